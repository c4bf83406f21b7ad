"""The typed client. These names, and the models in `montbench.jobs.views` that they return, are public."""

from .client import Client
from .connection import ApiError, UnavailableError

__all__ = ["ApiError", "Client", "UnavailableError"]
