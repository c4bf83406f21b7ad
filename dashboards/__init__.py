"""The pages and exports, made from the service's queries."""

from .exports import routes as exports
from .pages import assets, compare, fleet, jobs, literature, overview, primes, reference, sign_in, sweeps, trends

_PARTS = (overview, compare, primes, jobs, sweeps, trends, literature, fleet, exports, reference, sign_in, assets)
ROUTERS = [module.router for module in _PARTS]
