"""The pages, made from the service's queries."""

from . import assets, compare, jobs, reference, sign_in

ROUTERS = [module.router for module in (compare, jobs, reference, sign_in, assets)]
