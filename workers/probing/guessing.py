"""Guesses the `interface:` of a design that goes word by word, or that cannot be simulated, from its ports alone."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...hdl.description import Value
from ...jobs.designs.signals import NEGATIVE_INVERSE
from ...jobs.designs.top import Port, Top
from .names import CONTROLS, DATA, OUTPUTS, STREAM, is_active_low, is_called, stem
from .settling import Finding

FILL_IN = "FILL-IN"
_SMALLEST_WIDTH = 8


def guess_interface(top: Top, params: Mapping[str, Value]) -> Finding | None:
    """None if the design does not look like a multiplier."""
    left = [port for port in top.ports if port.name not in top.clocks]
    data = _assign(DATA, [port for port in left if port.width > 1])
    controls = _assign(CONTROLS, [port for port in left if port.width == 1])
    # A lone stream is taken to bring every operand, if a constant shows that this is modular arithmetic.
    if stream := "constant" in data and not data.keys() & {"x", "y"} and _assign(STREAM, left).get("stream"):
        data = dict.fromkeys(("p", "y", "x"), stream) | data
    if not {"x", "y", "z"} <= data.keys() or len(top.clocks) > 1:
        return None
    width, serial = _width(data, params)
    fields: dict[str, Any] = {"n_bits": width, "r_exponent": width}
    fields |= {role: data[role].name for role in ("x", "y", "p", "z") if role in data}
    remarks = {"modulus": "no port takes it; give the fixed one, in hex or by name"}
    fields |= {} if "p" in data else {"modulus": FILL_IN}
    fields |= {"constants": {data["constant"].name: NEGATIVE_INVERSE}} if "constant" in data else {}
    fields |= ({"serial": serial} if serial else {}) | (mapped := _handshake(controls, bool(serial)))
    if not mapped.keys() & {"done", "out_valid"}:
        fields["latency"] = FILL_IN if top.clocks else 0
        remarks["latency"] = "no port says when z is there; this is the clocks from the operands to z"
    elif not mapped.keys() & {"start", "in_valid"}:
        fields["start"], remarks["start"] = FILL_IN, "the input that begins a product"
    used = {port.name for port in data.values()} | {text.removeprefix("not ") for text in mapped.values()}
    if spare := [port.name for port in left if port.direction == "input" and port.name not in used]:
        fields["tie"] = {name: int(stem(name) in ("en", "ce", "enable")) for name in spare}
        remarks["tie"] = "inputs without a role; check these values"
    return Finding(fields, remarks)


def _assign(roles: Mapping[str, list[str]], ports: Sequence[Port]) -> dict[str, Port]:
    found: dict[str, Port] = {}
    for role, patterns in roles.items():
        direction = "output" if role in OUTPUTS else "input"
        free = [port for port in ports if port.direction == direction and port not in found.values()]
        if port := next((port for pattern in patterns for port in free if is_called(port.name, [pattern])), None):
            found[role] = port
    return found


def _width(data: Mapping[str, Port], params: Mapping[str, Value]) -> tuple[int, list[str]]:
    """The width of the modulus, and the ports that are too narrow for it."""
    operands = {role: port for role, port in data.items() if role != "constant"}
    widest = max(port.width for role, port in operands.items() if role != "z")
    if "p" in data and data["p"].width > widest // 2:
        widest = data["p"].width
    numbers = {name: value for name, value in params.items() if type(value) is int and value >= _SMALLEST_WIDTH}
    # A parameter that is several words long is taken for the width of a word-serial design.
    multiples = [
        name for name, value in numbers.items() if widest <= 64 and widest < value <= 4096 and not value % widest
    ]
    bits = numbers[multiples[0]] if multiples else widest
    return bits, [role for role, port in operands.items() if port.width < bits]


def _handshake(controls: Mapping[str, Port], serial: bool) -> dict[str, str]:
    mapped = {role: port.name for role, port in controls.items()}
    if is_active_low(mapped.get("reset", "")):
        mapped["reset"] = f"not {mapped['reset']}"
    busy = mapped.pop("busy", None)
    if "start" in mapped and not serial:
        mapped.pop("in_valid", None)
        # Beside a start, a lone ready or valid marks the end, and so does a busy that falls.
        end = mapped.pop("out_valid", None) if "out_ready" not in mapped else None
        if "done" not in mapped and "out_valid" not in mapped:
            mapped |= {"done": text} if (text := end or mapped.pop("in_ready", busy and f"not {busy}")) else {}
    return mapped
