"""Simulates synthesised netlists, for the check of every job and for the virtual board."""

from .stage import NetlistSimulator

RUNNERS = [NetlistSimulator()]
