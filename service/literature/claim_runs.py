"""The commands that give a claim the evidence that it lacks."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from ...jobs.basics.documents import load_document
from ...jobs.catalogue.devices import known_device
from ...jobs.suites import suites
from ..results.tables import ResultRow
from .claims import Claim

_SUITE = "claims"
_MORE_SEEDS, _MOST_POINTS = 9, 6


@dataclass(frozen=True)
class Part:
    device: str
    toolchain: str | None = None

    @property
    def fields(self) -> dict[str, str]:
        """Those of a sweep. The part's usual toolchain need not be named."""
        device = known_device(self.device)
        usual = self.toolchain is None or (device and device.toolchains[0] == self.toolchain)
        return {"device": self.device} | ({} if usual else {"toolchain": str(self.toolchain)})


def command_for(claim: Claim, part: Part | None) -> str:
    """The suite, or on another part than the suite's, its points for this claim's cores."""
    if claim.suite:
        return f"montbench run {claim.suite}"
    suite = _suite()
    if part is None or part.fields == {"device": suite["device"]}:
        return f"montbench run {_SUITE}"
    points = [point for point in suite["matrix"] if not set(claim.algorithms).isdisjoint(_listed(point["algorithm"]))]
    return _command(part.fields | {"matrix": points})


def more_seeds(rows: Sequence[ResultRow]) -> str:
    """Places these results again, with more seeds than any of them has had."""
    points = [
        {"algorithm": row.algorithm, "n_bits": row.n_bits, "k": row.k, "version": row.version, "params": row.settings}
        for row in rows[:_MOST_POINTS]
    ]
    seeds = max(_MORE_SEEDS, *(row.seeds + 2 for row in rows))
    matrix = [{name: value for name, value in point.items() if value} for point in points]
    return _command(Part(rows[0].device, rows[0].toolchain).fields | {"seeds": seeds, "matrix": matrix})


@cache
def _suite() -> Any:
    return load_document(suites()[_SUITE].read_bytes())


def _listed(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


def _command(sweep: dict[str, Any]) -> str:
    return f"echo {shlex.quote(json.dumps(sweep))} | montbench run -"
