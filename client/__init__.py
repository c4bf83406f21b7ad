"""The typed client, and the models that it returns. These names are public."""

from ..jobs.api.answers import (
    AlgorithmInfo,
    Artifact,
    AuditEntry,
    BoardState,
    Deleted,
    Job,
    LogChunk,
    Stage,
    Sweep,
    Token,
    TokenLimits,
    Withdrawn,
    Worker,
)
from ..jobs.api.bundles import OpenedBundle
from ..jobs.api.claims import ClaimCheck
from ..jobs.api.notices import Channel, Delivery
from ..jobs.api.schedules import Schedule, ScheduledRun
from ..jobs.api.verdicts import HistoryPoint, Regression, Series, SweepCheck
from ..jobs.catalogue.devices import Device
from ..jobs.literature.published import Added, Published
from ..jobs.metrics.registry import Metrics
from ..jobs.spec.job import JobSpec
from ..jobs.vendors.imports import Imported
from .client import Client
from .connection import ApiError, UnavailableError

__all__ = [
    "Added", "AlgorithmInfo", "ApiError", "Artifact", "AuditEntry", "BoardState", "Channel", "ClaimCheck", "Client",
    "Deleted", "Delivery", "Device", "HistoryPoint", "Imported", "Job", "JobSpec", "LogChunk", "Metrics",
    "OpenedBundle", "Published", "Regression", "Schedule", "ScheduledRun", "Series", "Stage", "Sweep", "SweepCheck",
    "Token", "TokenLimits", "UnavailableError", "Withdrawn", "Worker",
]  # fmt: skip
