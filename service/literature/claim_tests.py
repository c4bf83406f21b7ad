"""Holds each claim to the results of one part and one version of the tools."""

from collections import Counter
from collections.abc import Callable, Sequence

from sqlalchemy import ColumnElement, false, func, select
from sqlalchemy.orm import Session

from ...hdl.catalogue import algorithms
from ...hdl.description import HARD_VERSIONS, PIPELINED_VERSIONS
from ...jobs.api.claims import DOES_NOT_HOLD, HOLDS, NOT_MEASURED, ClaimCheck, Evidence
from ...jobs.basics.caveats import distinct
from ...jobs.catalogue.devices import known_device
from ...jobs.catalogue.toolchains import DEFAULT_STRATEGY
from ...jobs.literature.references import paper_of
from ...jobs.metrics.registry import METRICS, Metrics
from ...jobs.spec.resolution import DEFAULT_SEEDS
from ...jobs.stages.placements import counted_runs
from ..browsing import records
from ..database.tables import JobRow
from ..results.filters import result_filters
from ..results.rankings import groups
from ..results.tables import MEASURED_HERE, ResultRow
from .claim_points import Figure, Place, Point, Points
from .claim_runs import Part, command_for, more_seeds
from .claim_words import and_list, figures_text, place_text
from .claims import CLAIMS, PARTS, UNFOLDED, Claim, Test

_ALGORITHMS = sorted({name for claim in CLAIMS for name in claim.algorithms})
# Another lab's results were not checked here, and one seed of a reference result is too noisy to decide a claim.
_EVIDENCE = ResultRow.lab.is_(None) & (~ResultRow.reference | (ResultRow.seeds >= DEFAULT_SEEDS))
# A target or a strategy changes what the tools aim for, so such results are not held against others.
_PLAIN = (ResultRow.strategy == DEFAULT_STRATEGY, ResultRow.target_mhz.is_(None))
MOST_RESULTS = 1000
_NOISY = "The figures are within placement noise of the limit. More seeds may settle it."


def flows(session: Session) -> list[ResultRow]:
    """A result of each part and version of the tools that has multipliers.

    Today's method comes first; then where the papers' cores were measured here, before those of the reference results.
    """
    here, elsewhere = _of_the_papers(session, MEASURED_HERE), _of_the_papers(session, ~MEASURED_HERE & _EVIDENCE)
    own, useful, counts = Counter[str](), Counter[str](), Counter[str]()
    found = [group for group in groups(session, result_filters([])) if group.best.operation]
    for group in found:
        own[group.best.flow_key] += here[group.key]
        useful[group.best.flow_key] += here[group.key] + elsewhere[group.key]
    rows: dict[str, ResultRow] = {}
    for group in found:
        if group.own or useful[group.best.flow_key]:
            counts[group.best.flow_key] += group.count
            rows[group.best.flow_key] = group.best
    first = sorted(rows, key=lambda key: (not rows[key].superseded, own[key], useful[key], counts[key]), reverse=True)
    return [rows[key] for key in first]


def _of_the_papers(session: Session, whose: ColumnElement[bool]) -> Counter[str]:
    """How many results of the papers' cores each group has."""
    wanted = (*result_filters([]), whose, ResultRow.algorithm.in_(_ALGORITHMS))
    counted = select(ResultRow.group_key, func.count()).where(*wanted).group_by(ResultRow.group_key)
    return Counter(dict(session.execute(counted).all()))


def results_of(session: Session, flow: str) -> Sequence[ResultRow]:
    """Of the results that stand in one flow, the latest of each configuration, whatever its branch."""
    standing = result_filters([("flow", flow), ("dirty", "false")]) if flow else [false()]
    latest = select(func.max(ResultRow.serial)).where(*standing, _EVIDENCE).group_by(ResultRow.series_key)
    wanted = (ResultRow.serial.in_(latest.correlate(None)), ResultRow.algorithm.in_(_ALGORITHMS), *_PLAIN)
    return session.scalars(select(ResultRow).where(*wanted).order_by(ResultRow.serial.desc()).limit(MOST_RESULTS)).all()


def check_claims(
    session: Session, rows: Sequence[ResultRow], claims: Sequence[Claim] = CLAIMS, part: Part | None = None
) -> list[ClaimCheck]:
    """`part` is where more results would be needed, if there are no `rows` to say so."""
    places = [(row, _place(row)) for row in rows]
    part = Part(rows[0].device, rows[0].toolchain) if rows else part
    return [_check(session, claim, places, part) for claim in claims]


def figure(row: ResultRow, metric: str) -> float | None:
    """A metric, a column, or one of the figures that only the claims use."""
    metrics = Metrics.model_construct(**row.metrics)
    if metric == "efficiency":
        if not (row.n_bits and row.latency_us and metrics.slices):
            return None
        return row.n_bits / row.latency_us / metrics.slices
    if metric == "fitting_dsps":
        return metrics.dsps if _digits_fit_one_dsp(row) else None
    return getattr(metrics if metric in METRICS else row, metric)


def _digits_fit_one_dsp(row: ResultRow) -> bool:
    device = known_device(row.device)
    if not (device and device.dsp_bits and row.version in HARD_VERSIONS):
        return False
    # AMD's multipliers are signed, which costs a bit on each side.
    narrow, wide = sorted(bits - 1 if device.dsp_signed else bits for bits in device.dsp_bits)
    return (row.k or 0) <= narrow and row.settings["w"] <= wide


def _defaults(algorithm: str) -> Place:
    """A parameter that was added later is no coordinate at its default, so that cores with and without it compare."""
    return {one.name: one.default for one in algorithms()[algorithm].parameters if not one.added_later}


def _place(row: ResultRow) -> Place:
    """A result's coordinates. Parameters that its version lacks have their default, so that versions compare."""
    place = {"algorithm": row.name, "n_bits": row.n_bits, "k": row.k, "version": row.version}
    place |= _defaults(row.name) | row.settings
    if "rows" in place:
        version = place.pop("version")
        place |= {"hard": version in HARD_VERSIONS} | ({} if version in PIPELINED_VERSIONS else {"rows": UNFOLDED})
    return place


def _check(session: Session, claim: Claim, places: list[tuple[ResultRow, Place]], part: Part | None) -> ClaimCheck:
    own = [(row, place) for row, place in places if row.name in claim.algorithms and claim.covers(place)]

    def measure(metric: str) -> Points:
        if metric == "unfolded_routing":
            found = ((row, at, _routing_share(session, row)) for row, at in own if at["rows"] == UNFOLDED)
        else:
            found = ((row, at, figure(row, metric)) for row, at in own)
        return Points(
            Point(at, value, (Figure(at, metric, value, row.id),)) for row, at, value in found if value is not None
        )

    first = places[0][0] if places else None
    device, paper = first and known_device(first.device), paper_of(claim.algorithms[0]) or ""
    if claim.family and not (device and device.family == claim.family):
        status, evidence = NOT_MEASURED, []
        reason = f"It compares with figures from {PARTS[paper]}, so it needs that part."
    else:
        status, reason, evidence = _judge(claim, measure)
    used = {job for item in evidence for job in item.jobs}
    to_run = None
    if status == NOT_MEASURED:
        doubtful = {job for item in evidence if item.holds is None for job in item.jobs}
        to_run = (
            more_seeds([row for row, _ in own if row.id in doubtful]) if reason == _NOISY else command_for(claim, part)
        )
    return ClaimCheck(
        claim=claim.id,
        paper=paper,
        text=claim.text,
        cores=list(claim.algorithms),
        papers_part=PARTS[paper],
        device=first and first.device,
        tools=first and first.tools,
        origin=first and first.origin,
        status=status,
        reason=reason,
        evidence=evidence,
        caveats=distinct(caveat for row, _ in own if row.id in used for caveat in row.caveat_list),
        references=sum(row.reference for row, _ in own if row.id in used),
        to_run=to_run,
    )


def _judge(claim: Claim, measure: Callable[[str], Points]) -> tuple[str, str | None, list[Evidence]]:
    """One clear exception refutes a claim. To hold, each of its tests needs more clear points than doubtful ones."""
    by_test = [(test, [_evidence(test, point) for point in test.points(measure)]) for test in claim.tests]
    evidence = [item for _, items in by_test for item in items]
    if any(item.holds is False for item in evidence):
        return DOES_NOT_HOLD, None, evidence
    for test, items in by_test:
        if not items:
            lacking = f"It needs more results of {and_list(claim.algorithms)} for this test: {test.sentence}"
            return NOT_MEASURED, lacking, evidence
    if any(2 * sum(item.holds is None for item in items) >= len(items) for _, items in by_test):
        return NOT_MEASURED, _NOISY, evidence
    return HOLDS, None, evidence


def _evidence(test: Test, point: Point) -> Evidence:
    margin = 1 + test.noise
    inside = test.lowest * margin <= point.value <= test.highest / margin
    near = test.lowest / margin <= point.value <= test.highest * margin
    return Evidence(
        test=test.sentence,
        at=place_text(point),
        figures=figures_text(point),
        value=float(f"{point.value:.4g}"),
        holds=inside or (None if near else False),
        jobs=list(dict.fromkeys(one.job for one in point.figures)),
    )


def _routing_share(session: Session, row: ResultRow) -> float | None:
    """The share of routing in the delay, over the critical paths of all its seeds."""
    if not row.measured_here:
        return None
    job = session.get_one(JobRow, row.serial)
    steps = [step for task in counted_runs(job.state) for step in records.critical_path(session, job, task.seed)]
    total = sum(step.delay_ns for step in steps)
    return sum(step.delay_ns for step in steps if step.kind == "routing") / total if total else None
