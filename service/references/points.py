"""The sweeps that the reference results come from."""

from pathlib import Path
from typing import Any

import yaml

from ...jobs.suites import suites


def reference_sweeps() -> dict[str, dict[str, Any]]:
    """Each by the name of the suite that it is, or is a part of."""
    entries = yaml.safe_load(Path(__file__).with_name("points.yaml").read_bytes())
    return {
        entry["suite"]: (entry.get("sweep") or yaml.safe_load(suites()[entry["suite"]].read_bytes()))
        | {"name": entry["suite"]}
        for entry in entries
    }
