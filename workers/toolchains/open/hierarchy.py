"""Area by module. Flattening moves logic between modules and renames it, so this is from a synthesis without it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from ....jobs.catalogue.devices import Resources
from .families.base import ResourceOf
from .steps import resources

TOP_PATH = "(top)"
_MOST_INSTANCES = 300

Instance = tuple[str, str]


def instance_areas(netlist: Mapping[str, Any], top: str, resource_of: ResourceOf) -> dict[str, Resources]:
    """As many levels as give a readable list. An instance on the last of them includes what is below it."""
    modules = {name: module for name, module in netlist["modules"].items() if "blackbox" not in module["attributes"]}

    def children(path: str, module: str) -> Iterator[Instance]:
        for name, cell in modules[module]["cells"].items():
            if cell["type"] in modules:
                yield (name if path == TOP_PATH else f"{path}.{name}"), cell["type"]

    @cache
    def cells(module: str, whole: bool) -> Counter[str]:
        own = Counter(cell["type"] for cell in modules[module]["cells"].values())
        for _, child in children("", module) if whole else ():
            own.update(cells(child, True))
        return own

    areas: dict[str, Resources] = {}
    level = [(TOP_PATH, top)]
    while level:
        below: list[Instance] = []
        room = _MOST_INSTANCES - len(areas) - len(level)
        for path, module in level:
            inner = list(children(path, module))
            opened = len(below) + len(inner) <= room
            below += inner if opened else []
            areas[path[:300]] = resources(cells(module, not opened), resource_of)
        level = below
    return {path: area for path, area in areas.items() if area != Resources()}
