"""What all code shares that makes or walks a netlist in Yosys's JSON."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeVar

Json = Mapping[str, Any]
# The number of a net, or a constant as text.
Bit = int | str
Node = TypeVar("Node", bound=Hashable)

FLATTEN = ("setattr -unset keep_hierarchy", "setattr -mod -unset keep_hierarchy", "flatten")


def net_names(routed: Json) -> dict[int, str]:
    """The one name that each net has in a module that nextpnr wrote."""
    return {net["bits"][0]: name for name, net in routed["netnames"].items() if len(net["bits"]) == 1}


def reached(starts: Iterable[Node], edges: Mapping[Node, Iterable[Node]]) -> set[Node]:
    """These nodes, and all to which the edges lead from them."""
    seen = set(starts)
    queue = list(seen)
    while queue:
        new = set(edges.get(queue.pop(), ())) - seen
        seen |= new
        queue += new
    return seen
