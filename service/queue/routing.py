"""Which worker may take which task. These are pure functions."""

from collections.abc import Callable, Mapping, Sequence

from ...jobs.api.answers import NO_WORKER
from ...jobs.api.protocol import Identity, WorkerInfo
from ...jobs.stages.routes import Route
from ..fleet.board_matching import suitable

Test = Callable[[WorkerInfo, Identity], bool]


def identity_for(route: Route, worker: WorkerInfo) -> Identity | None:
    """The toolchain with which this worker would run such a task, if it may."""
    tests = _tests(route)
    return next((identity for identity in worker.identities if all(test(worker, identity) for _, test in tests)), None)


def why_unserved(route: Route, workers: Sequence[WorkerInfo]) -> str | None:
    """The first demand that none of the workers meets together with those before it."""
    if not workers:
        return "No worker is online."
    if route.board and not any(suitable(route.board, worker) for worker in workers):
        return f"{NO_WORKER} {route.board.text}."
    candidates = [(worker, identity) for worker in workers for identity in worker.identities]
    met: list[str] = []
    for demand, test in _tests(route):
        candidates = [candidate for candidate in candidates if test(*candidate)]
        met += [demand] if demand else []
        if not candidates:
            return f"{NO_WORKER} {', '.join(met)}."
    return None


def _tests(route: Route) -> list[tuple[str, Test]]:
    """Each demand in words, which are empty where the route makes none, with its test."""
    board = route.board if route.holds_board else None
    return [
        (
            board.text if board else "",
            lambda worker, _: board is None or bool(suitable(board, worker)),
        ),
        ("" if board else route.toolchain, lambda _, identity: identity.toolchain == route.toolchain),
        (" and ".join(route.programs), lambda _, identity: set(route.programs) <= set(identity.tools)),
        (
            f"support for {route.device}" if route.device else "",
            lambda worker, identity: (
                route.device is None
                or (route.family in identity.families and (not worker.parts or route.device in worker.parts))
            ),
        ),
        (
            " and ".join(f"{name} {version}" for name, version in route.tools.items()),
            lambda _, identity: _has_versions(identity.tools, route.tools),
        ),
        (
            " and ".join(f"the label {name}={value}" for name, value in route.labels.items()),
            lambda worker, _: route.labels.items() <= worker.labels.items(),
        ),
        (
            "the very build of the tools that synthesised this job" if route.identity else "",
            lambda _, identity: route.identity in (None, identity.digest),
        ),
        (
            f"more than {route.above_memory_mb} MB per task" if route.above_memory_mb else "",
            lambda worker, _: not route.above_memory_mb or worker.memory_mb > route.above_memory_mb,
        ),
    ]


def _has_versions(tools: Mapping[str, str], pins: Mapping[str, str]) -> bool:
    """The pin 0.11 matches 0.11 and 0.11.1, but not 0.110."""
    return all(f"{tools.get(name)}.".startswith(f"{pin}.") for name, pin in pins.items())
