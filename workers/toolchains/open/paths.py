"""A critical path in the names of the RTL. Yosys names a new cell after any neighbour, which often misleads."""

import re
from collections.abc import Sequence

from ....jobs.stages.placements import PathStep
from ....jobs.stages.synthesise import CELL_PREFIX, INSTANCE
from ...stages.netlists import Json, net_names

_KINDS = {"clk-to-q": "clock-to-output", "source": "clock-to-output"}
# A name that Yosys made has the type of a cell in it, or a port of one block of a memory.
_MADE_UP = re.compile(r"\$|_(LUT4|CCU2C|PFUMX|L6MUX21|TRELLIS_|MULT18X18D|DP16KD|PDPW16KD|SB_)|\.\d+\.\d+_")
_LONGEST = 200


class Names:
    """Signal names, from the netlist that nextpnr was given. Its own output has only one name for each net."""

    def __init__(self, netlist: Json, routed: Json) -> None:
        self._cells = routed["cells"]
        self._routed = net_names(routed)
        self._bits: dict[str, int] = {}
        self._best: dict[int, str] = {}
        # The last one wins: the name nearest to the top, and of those the shortest.
        for name, net in sorted(netlist["netnames"].items(), key=lambda item: (-item[0].count("."), -len(item[0]))):
            own = name.startswith(f"{INSTANCE}.") and not _MADE_UP.search(name)
            indices = range(net.get("offset", 0), net.get("offset", 0) + len(net["bits"]))
            for index, bit in zip(reversed(indices) if net.get("upto") else indices, net["bits"], strict=True):
                full = name if indices == range(1) else f"{name}[{index}]"
                self._bits[full] = bit
                if own:
                    self._best[bit] = full.removeprefix(f"{INSTANCE}.")

    def signal(self, net: str) -> str | None:
        return self._best.get(self._bits.get(net.removeprefix("$glbnet$").partition("_$glb_")[0], -1))

    def end(self, name: str) -> str:
        """The register or memory that a cell is."""
        if name.startswith(CELL_PREFIX):
            return "the wrapper's register"
        connections = self._cells[name]["connections"]
        outputs = (self.signal(self._routed.get(bit, "")) for pin in ("Q", "O") for bit in connections.get(pin, ()))
        return next(filter(None, outputs), None) or _MADE_UP.split(name.removeprefix(f"{INSTANCE}."))[0] or name

    def cell(self, name: str) -> str:
        """Its type, and its line of RTL where Yosys kept that."""
        cell = self._cells[name]
        places = (place for place in cell["attributes"].get("src", "").split("|") if "/share/" not in place)
        line = next(filter(None, (re.match(r"(?:design/)?(.+:[1-9]\d*)", place) for place in places)), None)
        return cell["type"] + (f" ({line[1]})" if line else "")


def named_path(steps: Sequence[Json], names: Names) -> list[PathStep]:
    """A step whose own signal has no name in the RTL is called after the next one that has."""
    path: list[PathStep] = []
    ahead = ""
    exact = True
    for step in reversed(steps):
        kind, cell = _KINDS.get(step["type"]) or step["type"], step["to"]["cell"]
        ahead = ahead or names.end(cell)
        if kind == "routing":
            signal = names.signal(step["net"])
            ahead, exact = signal or ahead, bool(signal)
            name = signal or f"towards {ahead}"
        elif kind == "logic":
            name = f"{names.cell(cell)} {'to' if exact else 'towards'} {ahead}"
        else:
            name = ahead if kind == "clock-to-output" and exact else names.end(cell)
        path.append(PathStep(kind=kind, delay_ns=round(step["delay"], 3), name=name[:_LONGEST]))
    return path[::-1]


def path_text(steps: list[PathStep]) -> str:
    total = 0.0
    lines = [f"{'delay ns':>8}  {'total ns':>8}  {'kind':<15}  name"]
    for step in steps:
        total += step.delay_ns
        lines.append(f"{step.delay_ns:8.3f}  {total:8.3f}  {step.kind:<15}  {step.name}")
    return "\n".join(lines) + "\n"
