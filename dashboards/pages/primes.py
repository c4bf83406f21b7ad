"""The best core for a prime on each part, with the cores that take p at run time beside it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from fastapi import Request, Response
from sqlalchemy.orm import Session

from ...hdl.operations.product import PRODUCT
from ...jobs.api.answers import Job
from ...jobs.basics.problems import InvalidInputError
from ...jobs.catalogue.moduli import NAMED_MODULI, canonical_modulus, decimal_hint, modulus_value
from ...service.context import ServiceDep
from ...service.results import rankings
from ...service.results.broken import broken_heads
from ...service.results.filters import Filters, result_filters
from ...service.results.primes import in_full, short_name
from ...service.results.rankings import BY_INTERVAL, BY_LATENCY, TAKES_NARROWER, Group
from ...service.results.tables import ResultRow
from ..links import Link
from ..rendering import page_router, render
from .compare_form import VIEW, checked
from .side_by_side import times_text
from .standings import Placed, Sources, own_rows, placed

router = page_router()

_MOST_PRIMES, _MOST_CONTESTS, _MOST_ANSWERS = 40, 100, 12
_MOST_BUILT, _MOST_RUN_TIME = 5, 3


@dataclass(frozen=True)
class _Contest:
    """One prime on one part, for one operation and with one set of tools."""

    prime: int
    # The group of the cores that are built for the prime, and that of the run-time cores. One of them may be missing.
    built: Group | None
    general: Group | None
    run_time: Sequence[ResultRow]

    @property
    def group(self) -> Group:
        group = self.built or self.general
        assert group
        return group

    @property
    def name(self) -> str:
        return canonical_modulus(hex(self.prime))

    @property
    def short_name(self) -> str:
        return short_name(self.prime)

    @property
    def winner(self) -> ResultRow:
        return self.built.best if self.built else self.run_time[0]

    @property
    def measure(self) -> str:
        if self.built:
            return self.built.measure
        return BY_INTERVAL if BY_INTERVAL in self.winner.metrics else BY_LATENCY


class _Contests:
    """Finds the contests of primes. It reads each run-time group at most twice, however many primes it serves."""

    def __init__(self, session: Session, filters: Filters) -> None:
        self.session, self.filters = session, filters
        self.groups = rankings.groups(session, filters)
        self._best: dict[tuple[str, bool, str], Sequence[ResultRow]] = {}

    def of(self, prime: int) -> list[_Contest]:
        """Those with cores built for the prime come first, and those of an earlier method last."""
        built = {_place(group): group for group in self.groups if group.prime == prime}
        products = (_place(group) for group in self.groups if group.best.operation == PRODUCT.name)
        found = (self._contest(prime, place, built.get(place)) for place in dict.fromkeys([*built, *products]))
        return sorted(filter(None, found), key=lambda one: (one.group.best.superseded, one.built is None))

    def _contest(self, prime: int, place: tuple[str, str | None], built: Group | None) -> _Contest | None:
        widths, measure = rankings.run_time_widths(prime), built.measure if built else BY_INTERVAL
        alike = [group for group in self.groups if not group.prime and _place(group) == place]
        for group in sorted(alike, key=lambda group: group.best.n_bits or 0):
            width = group.best.n_bits or 0
            if width in widths and (rows := self._run_time(group, width > widths[0], measure)):
                return _Contest(prime, built, group, rows)
        return built and _Contest(prime, built, None, [])

    def _run_time(self, group: Group, wider: bool, measure: str) -> Sequence[ResultRow]:
        key = (group.key, wider, measure)
        if key not in self._best:
            within = [*self.filters, ResultRow.group_key == group.key, ~ResultRow.dirty, ResultRow.atp.is_not(None)]
            of_all = self._run_time(group, False, measure) if wider else None
            if of_all is not None and all(row.algorithm for row in of_all):
                return of_all
            within += [TAKES_NARROWER] if wider else []
            self._best[key] = rankings.ranked(self.session, within, measure, _MOST_RUN_TIME)
        return self._best[key]


def _place(group: Group) -> tuple[str, str | None]:
    return group.best.flow_key, group.best.operation


@dataclass(frozen=True)
class _Answer:
    contest: _Contest
    built: list[Placed]
    run_time: list[Job]


@router.get("/primes")
def primes_page(service: ServiceDep, request: Request) -> Response:
    typed = request.query_params.get("modulus", "").strip()
    query, mistakes = checked(Link(request.query_params.multi_items()).without("modulus", *VIEW).query)
    try:
        name, mistake = canonical_modulus(typed) if typed else None, ""
    except InvalidInputError as error:
        name, mistake = None, str(error)
    prime = modulus_value(name) if name else None
    with service.database.read() as session:
        sources = Sources.of(session, query)
        contests = _Contests(session, result_filters(query))
        built = prime_names(contests.groups)
        general = {other: other for other in _by_size(NAMED_MODULI) if other not in built}
        asked = contests.of(prime) if prime else []
        every = (one for other in (*built, *general) for one in contests.of(modulus_value(other)))
        winners = list(islice((one for one in every if one.built or one.name in general), _MOST_CONTESTS + 1))
        rows = list(dict.fromkeys(row for one in winners for row in (one.winner, *one.run_time[:1])))
        return render(
            request,
            "primes.html",
            422 if mistake or mistakes else 200,
            mistakes=mistakes,
            sources=sources,
            here=Link([*query, ("modulus", name or "")]),
            typed=typed[:1100],
            name=name,
            title=prime and short_name(prime),
            in_full=prime and in_full(prime),
            bits=prime and prime.bit_length(),
            mistake=mistake or decimal_hint(name),
            built=built,
            general=general,
            answers=[_answer(contests, one) for one in asked[:_MOST_ANSWERS]],
            times_text=times_text,
            more_answers=len(asked) - _MOST_ANSWERS,
            winners=winners[:_MOST_CONTESTS],
            twins=Counter((one.prime, one.winner.device, one.winner.operation) for one in winners),
            more_winners=len(winners) > _MOST_CONTESTS,
            jobs=dict(zip(rows, rankings.jobs_of(session, rows), strict=True)),
            broken=broken_heads(
                session, [ResultRow.fixed_modulus == hex(prime) if prime else ResultRow.fixed_modulus.is_not(None)]
            ),
        )


def prime_names(groups: Sequence[Group]) -> dict[str, str]:
    """The primes that cores are built for, from the smallest, each with its short name."""
    names = {canonical_modulus(hex(group.prime)) for group in groups if group.prime}
    kept = sorted(names, key=lambda name: (name not in NAMED_MODULI, name))[:_MOST_PRIMES]
    return {name: short_name(modulus_value(name)) for name in _by_size(kept)}


def _by_size(names: Iterable[str]) -> list[str]:
    return sorted(names, key=modulus_value)


def _answer(contests: _Contests, contest: _Contest) -> _Answer:
    session, built = contests.session, []
    if group := contest.built:
        within = [*contests.filters, ResultRow.group_key == group.key]
        best = rankings.ranked(session, within, group.measure, _MOST_BUILT)
        rows = list(dict.fromkeys([*best, *own_rows(session, group, within, group.measure)]))
        built = placed(session, rows, rankings.Ranks(session, within, group.measure))
    return _Answer(contest, built, rankings.jobs_of(session, contest.run_time))
