"""The pages and exports, made from the service's queries."""

from .exports import routes as exports
from .pages import (
    assets,
    bundles,
    compare,
    fleet,
    jobs,
    literature,
    overview,
    primes,
    reference,
    sign_in,
    sweeps,
    trends,
)

_PAGES = (overview, compare, primes, jobs, sweeps, trends, literature, bundles, fleet, reference, sign_in)
ROUTERS = [module.router for module in (*_PAGES, exports, assets)]
