"""Drives Quartus. `jobs/vendors/quartus` reads its reports."""

from .driver import Quartus

RUNNERS = [Quartus()]
