"""Drives Vivado. `jobs/vendors/vivado` reads its reports."""

from .driver import Vivado

RUNNERS = [Vivado()]
