"""Which worker may take which task. These are pure functions."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from ...jobs.api.answers import NO_WORKER
from ...jobs.api.protocol import Identity, WorkerInfo
from ...jobs.stages.routes import Route
from ..fleet.board_matching import suitable

Test = Callable[[WorkerInfo, Identity], bool]


def identity_for(route: Route, worker: WorkerInfo) -> Identity | None:
    """The toolchain with which this worker would run such a task, if it may."""
    tests = [test for _, test in _demands(route)]
    return next((identity for identity in worker.identities if all(test(worker, identity) for test in tests)), None)


def why_unserved(route: Route, workers: Sequence[WorkerInfo]) -> str | None:
    """The first demand that none of the workers meets together with those before it."""
    if not workers:
        return "No worker is online."
    if route.board and not any(suitable(route.board, worker) for worker in workers):
        return f"{NO_WORKER} {route.board.text}."
    candidates = [(worker, identity) for worker in workers for identity in worker.identities]
    met: list[str] = []
    for demand, test in _demands(route):
        candidates = [candidate for candidate in candidates if test(*candidate)]
        met.append(demand)
        if not candidates:
            return f"{NO_WORKER} {', '.join(met)}.{_how_to_get(route.toolchain, workers) if len(met) == 1 else ''}"
    return None


def _how_to_get(toolchain: str, workers: Sequence[WorkerInfo]) -> str:
    lacking = (worker for worker in workers if toolchain in worker.lacking)
    return next((f" On {worker.name}: {worker.lacking[toolchain]}" for worker in lacking), "")


def _demands(route: Route) -> Iterator[tuple[str, Test]]:
    """Each demand that the route makes, in words and with its test."""
    if route.holds_board and (board := route.board):
        yield board.text, lambda worker, tool: bool(suitable(board, worker)) and tool.toolchain == route.toolchain
    else:
        yield route.toolchain, lambda _, identity: identity.toolchain == route.toolchain
    if route.programs:
        yield " and ".join(route.programs), lambda _, identity: set(route.programs) <= set(identity.tools)
    if route.device:
        yield f"support for {route.device}", partial(_builds_for, route)
    if route.tools:
        pins = " and ".join(f"{name} {version}" for name, version in route.tools.items())
        yield pins, lambda _, identity: _has_versions(identity.tools, route.tools)
    if route.labels:
        labels = " and ".join(f"the label {name}={value}" for name, value in route.labels.items())
        yield labels, lambda worker, _: route.labels.items() <= worker.labels.items()
    if digest := route.identity:
        yield "the very build of the tools that synthesised this job", lambda _, identity: identity.digest == digest
    if least_mb := route.above_memory_mb:
        yield f"more than {least_mb} MB per task", lambda worker, _: worker.memory_mb > least_mb


def _builds_for(route: Route, worker: WorkerInfo, identity: Identity) -> bool:
    return route.family in identity.families and (not worker.parts or route.device in worker.parts)


def _has_versions(tools: Mapping[str, str], pins: Mapping[str, str]) -> bool:
    """The pin 0.11 matches 0.11 and 0.11.1, but not 0.110."""
    return all(f"{tools.get(name)}.".startswith(f"{pin}.") for name, pin in pins.items())
