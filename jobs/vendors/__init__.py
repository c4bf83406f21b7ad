"""Reads the reports and logs of Vivado, Quartus and ISE. Files come in as bytes, by relative path."""

from .common.model import Area, Clock, LogFailure, VendorRun
from .common.text import same_part
from .failures import failure_in
from .reading import HEAD_BYTES, read_run, worth_reading
from .runs import ChosenRun, choose_run
from .stored import placement

__all__ = [
    "HEAD_BYTES",
    "Area",
    "ChosenRun",
    "Clock",
    "LogFailure",
    "VendorRun",
    "choose_run",
    "failure_in",
    "placement",
    "read_run",
    "same_part",
    "worth_reading",
]
