"""Checks that synthesis has left the logic between a design's ports."""

from collections.abc import Iterator, Sequence

from ....jobs.basics.caveats import Caveat, listed
from ....jobs.catalogue.devices import Resources
from ....jobs.designs.top import Top
from ....jobs.stages.synthesise import CELL_PREFIX, Synthesis
from ...runtime.workspace import StageError
from ...stages.netlists import Json


def driven_bits(module: Json) -> set[int | str]:
    """The nets that a cell or a port drives. A pin of unknown direction may be a driver."""
    driven = {bit for port in module["ports"].values() if port["direction"] != "output" for bit in port["bits"]}
    for cell in module["cells"].values():
        driven.update(_bits_at(cell, other_than="input"))
    return driven


def check_ports(module: Json, top: Top, synthesis: Synthesis, prefix: str = "") -> list[Caveat]:
    """Refuses a design of which nothing is left, and gives a caveat for ports that have lost their logic.

    The module has a wire for each port of the design, named with the prefix.
    """
    bits = {port.name: set(module["netnames"][prefix + port.name]["bits"]) for port in top.ports}
    inputs = [port for port in top.ports if port.direction == "input"]
    outputs = [port for port in top.ports if port.direction != "input"]

    live = {bit for bit in driven_bits(module) if isinstance(bit, int)}
    constant = [port for port in outputs if live.isdisjoint(bits[port.name])]
    if constant == outputs and synthesis.cells == Resources() and not synthesis.unweighted:
        raise StageError("source", _nothing_left([port.name for port in outputs], top.undriven))

    read = {bit for port in outputs for bit in bits[port.name]}
    for name, cell in module["cells"].items():
        if not (prefix and name.startswith(CELL_PREFIX)):
            read.update(_bits_at(cell, other_than="output"))
    unread = [port for port in inputs if read.isdisjoint(bits[port.name])]

    caveats: list[Caveat] = []
    # An undriven output has a caveat of its own.
    if names := listed(port.name for port in constant if not port.idle and port.name not in top.undriven):
        message = f"Synthesis made outputs constant ({names}), so the figures leave out the logic behind them."
        caveats.append(Caveat(kind="optimised_away", message=message))
    if names := listed(port.name for port in unread if not port.idle):
        message = f"No output depends on some inputs ({names}), so the figures leave out any logic that reads them."
        caveats.append(Caveat(kind="optimised_away", message=message))
    return caveats


def _bits_at(cell: Json, other_than: str) -> Iterator[int | str]:
    """The nets at a cell's pins, but for those of one direction."""
    for pin, bits in cell["connections"].items():
        if cell.get("port_directions", {}).get(pin) != other_than:
            yield from bits


def _nothing_left(outputs: Sequence[str], undriven: Sequence[str]) -> str:
    cause = f"Nothing drives {listed(undriven)}." if undriven else "Look for a reset or an enable that never changes."
    return f"Synthesis left nothing to measure: every output ({listed(outputs)}) is constant. {cause}"
