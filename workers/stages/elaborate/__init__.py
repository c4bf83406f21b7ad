"""Reads a user's design, and puts a multiplier on the common port list."""

from .stage import FrontEnd

RUNNERS = [FrontEnd()]
