"""One module with an instance of each model that is wanted, so that one run of a reader makes them all."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..netlist import UNSET, Json, Netlist

SHELL = "mb_models"


@dataclass(frozen=True)
class Variant:
    """A type of cell with values for its parameters, as Yosys's JSON spells them."""

    name: str
    parameters: tuple[tuple[str, str], ...]

    @staticmethod
    def of(cell: Json) -> "Variant":
        given = [(key, value) for key, value in cell["parameters"].items() if value != UNSET]
        return Variant(cell["type"], tuple(sorted(given, key=lambda item: (len(item[0]), item[0]))))


def is_bits(value: str) -> bool:
    """Yosys puts a space after a string that would pass for bits."""
    return bool(re.fullmatch("[01xz]+", value))


def is_open(bits: Sequence[int | str]) -> bool:
    return all(bit in ("x", "z") for bit in bits)


def shell_text(variants: Sequence[Variant]) -> str:
    instances = [
        f"(* keep *) \\{variant.name} {_overrides(dict(variant.parameters))} model{index} ();"
        for index, variant in enumerate(variants)
    ]
    return "\n".join([f"module {SHELL};", *instances, "endmodule\n"])


def taken_in(netlist: Netlist, read: Netlist, variants: Sequence[Variant], prefix: str) -> dict[Variant, Json]:
    """Adds the models to the netlist, and returns the shell's instance of each."""
    cells = netlist.modules.pop(netlist.add(read, prefix))["cells"]
    return {variant: cells[f"model{index}"] for index, variant in enumerate(variants) if f"model{index}" in cells}


def _overrides(parameters: Mapping[str, str]) -> str:
    given = [
        _literal(value) if key.startswith("$") else f".\\{key} ({_literal(value)})" for key, value in parameters.items()
    ]
    return f"#({', '.join(given)})" if given else ""


def _literal(value: str) -> str:
    if not is_bits(value):
        text = value[:-1] if re.fullmatch("[01xz]* +", value) else value
        return '"' + re.sub(r'["\\\x00-\x1f]', lambda match: f"\\{ord(match[0]):03o}", text) + '"'
    # The JSON has lost the sign. Most values of 32 bits were plain integers.
    return str(int(value, 2)) if re.fullmatch("0[01]{31}", value) else f"{len(value)}'b{value}"
