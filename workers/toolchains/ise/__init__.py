"""Drives ISE. `jobs/vendors/ise` reads its reports."""

from .driver import Ise

RUNNERS = [Ise()]
