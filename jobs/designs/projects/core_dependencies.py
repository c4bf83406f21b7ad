"""Finds the cores that a core depends on, in FuseSoC's order, and refuses what FuseSoC would leave to chance."""

from typing import Any

from fusesoc.capi2.core import CoreInterface
from fusesoc.coremanager import CoreDB, DependencyError
from fusesoc.vlnv import Vlnv
from simplesat.errors import SolverException

from .core_files import CoreFiles, blamed_on
from .files import some
from .project import Place

MOST_USED_CORES = 300


def path_of(core: CoreInterface) -> str:
    return core.core_file.as_posix()


def in_order(library: CoreFiles, top: CoreInterface, flags: dict[str, Any]) -> list[CoreInterface]:
    """The top and all that it needs, each after its own dependencies."""
    database = CoreDB()
    for core in _candidates(library, top, flags):
        database.add(core, None)
    if top.mapping:
        database.mapping_set([str(top.name)])
    top.name.relation = "=="
    try:
        return database.solve(top.name, flags)
    except (DependencyError, SolverException) as error:
        reason = " ".join(str(getattr(error, "msg", "") or error).split())[:400]
        raise Place(path_of(top)).error(f"no choice of versions meets its dependencies: {reason}") from None


def _candidates(library: CoreFiles, top: CoreInterface, flags: dict[str, Any]) -> list[CoreInterface]:
    mapping = {Vlnv(source).vln_str(): Vlnv(destination) for source, destination in top.mapping.items()}
    cores = {path_of(top): top}
    waiting = [top]
    # Dependencies that cores of several names can meet. They wait until the others are known, which may choose.
    choices: list[tuple[Vlnv, dict[str, CoreInterface], Place]] = []
    built = dict(cores)
    while waiting:
        core = waiting.pop()
        place = Place(path_of(core))
        with blamed_on(place.path):
            depends: list[Vlnv] = core.get_depends(flags | {"is_toplevel": core is top})
        for name in (mapping.get(depend.vln_str(), depend) for depend in depends):
            if not (paths := library.providing(name)):
                unread = f". These could not be read: {some(library.unreadable)}" if library.unreadable else ""
                reason = f"it depends on {name.vln_str()}, which no core among the design's files provides"
                raise place.error(f"{reason}, and nothing is fetched{unread}".rstrip("."))
            if len(built.keys() | paths) > MOST_USED_CORES:
                raise place.error(f"the dependencies have more than {MOST_USED_CORES} cores")
            built |= {path: library.core(path) for path in paths if path not in built}
            offers = {path: built[path] for path in paths}
            if len({offer.name.vln_str() for offer in offers.values()}) > 1:
                choices.append((name, offers, place))
            else:
                _check_distinct(offers, place)
                waiting += [offer for path, offer in offers.items() if path not in cores]
                cores |= offers
    for name, offers, place in choices:
        if cores.keys().isdisjoint(offers):
            names = some(offer.name.vln_str() for offer in offers.values())
            raise place.error(f"{name.vln_str()} could be any of {names}; depend on one, or give the top a `mapping`")
    return list(cores.values())


def _check_distinct(offers: dict[str, CoreInterface], place: Place) -> None:
    first: dict[str, str] = {}
    for path, core in offers.items():
        if (other := first.setdefault(str(core.name), path)) != path:
            raise place.error(f"both {other} and {path} are {core.name}; put a file FUSESOC_IGNORE beside one")
