"""Puts a user's multiplier on the common port list, so that it is simulated and checked like any other core."""

from .writing import write_adapter

__all__ = ["write_adapter"]
