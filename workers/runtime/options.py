"""A worker's options, as `montbench worker` and `celery worker` both take them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...jobs.basics import values
from ...jobs.catalogue.devices import find_device
from . import machine

DEFAULT_DISK_MB = 20_000
HELP = {
    "name": "By default the host's name.",
    "memory_mb": "For all slots; by default 80% of it.",
    "disk_mb": "What the folder of one task may hold.",
    "label": "A label that jobs can ask for.",
    "part": "Build only for these devices.",
    "boards": "The boards that are attached here.",
}


@dataclass(frozen=True)
class WorkerOptions:
    name: str = field(default_factory=machine.host_name)
    slots: int | None = None
    memory_mb: int | None = None
    disk_mb: int = DEFAULT_DISK_MB
    labels: dict[str, str] = field(default_factory=dict)
    parts: tuple[str, ...] = ()
    # Where the folder of each stage that runs is left.
    keep_in: Path | None = None


def read_options(
    name: str | None,
    slots: int | None,
    memory_mb: int | None,
    disk_mb: int,
    labels: Iterable[str] | None,
    parts: Iterable[str] | None,
) -> WorkerOptions:
    return WorkerOptions(
        name=values.word("--name", name or machine.host_name()),
        slots=slots,
        memory_mb=memory_mb,
        disk_mb=disk_mb,
        labels=dict(values.pairs("--label", values.name_values("--label", labels))),
        parts=tuple(find_device(device).name for device in parts or ()),
    )
