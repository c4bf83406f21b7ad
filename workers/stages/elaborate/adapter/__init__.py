"""Puts a user's multiplier on the common port list, so that it is simulated and checked like any other core."""

from .guessing import guess_interface
from .writing import write_adapter

__all__ = ["guess_interface", "write_adapter"]
