"""What a report holds: for each group its best results, and the published rows of the same widths."""

from dataclasses import dataclass

from ...hdl.operations.product import PRODUCT
from ...jobs.api.answers import Job
from ...jobs.basics.problems import InvalidInputError, Problem
from ...jobs.catalogue.devices import known_device
from ...jobs.literature.published import Published
from ...service.literature.routes import all_published
from ...service.results import rankings
from ...service.results.rankings import Group
from ..selection import Selection

MOST_GROUPS = 20


@dataclass(frozen=True)
class Block:
    group: Group
    jobs: list[Job]

    @property
    def reference(self) -> Job | None:
        """What gains are measured for: the best of the user's own designs, or else the best of all."""
        ranked = [job for job in self.jobs if job.metrics.atp]
        return min(ranked, key=lambda job: (job.spec.design is None, job.metrics.atp or 0), default=None)

    def gain_over(self, atp: float | None) -> float | None:
        """By how many per cent the reference's ATP is lower."""
        own = self.reference and self.reference.metrics.atp
        return 100 * (1 - own / atp) if own and atp else None

    def shares_family(self, row: Published) -> bool:
        best = self.group.best
        device = known_device(best.device)
        return bool(device) and (device.family, best.n_bits, best.operation) == (row.family, row.n_bits, PRODUCT.name)

    @property
    def left_out(self) -> int:
        return self.group.count - len(self.jobs)


def need_groups(selection: Selection) -> list[Group]:
    groups = selection.groups
    if not groups:
        raise InvalidInputError(Problem(field="filters", message="No result matches."))
    if len(groups) > MOST_GROUPS:
        many = f"The results fall into {len(groups)} groups, and a report holds {MOST_GROUPS}."
        raise InvalidInputError(Problem(field="filters", message=f"{many} Name a device or a width."))
    return groups


def blocks_of(selection: Selection, top: int) -> list[Block]:
    groups = need_groups(selection)
    return [Block(group, rankings.jobs_of(selection.session, selection.ranked(group, top))) for group in groups]


def published_beside(selection: Selection, blocks: list[Block]) -> list[Published]:
    """Multipliers on FPGAs with a time and an area: a row without them has nothing to compare."""
    widths = {block.group.best.n_bits for block in blocks if block.group.best.operation == PRODUCT.name}
    return [
        row
        for row in all_published(selection.session)
        if row.n_bits in widths
        and row.source in (selection.given("source") or [row.source])
        and (row.latency_us or row.atp or (row.cycles and (row.period_ns or row.fmax_mhz)))
        and (row.slices or row.luts or row.logic_elements or row.atp)
        and row.algorithm != "RSA"
    ]
