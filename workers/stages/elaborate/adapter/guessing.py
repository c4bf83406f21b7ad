"""Guesses an `interface:` from the names and widths of a design's ports. Simulation then shows whether it is right."""

import re
from collections.abc import Mapping, Sequence

from .....hdl.description import Value
from .....jobs.designs.top import Port, Top

_SMALLEST_WIDTH = 8
_IN, _OUT = "(s|s_axis|in|input|req)_?t?", "(m|m_axis|out|output|res|result|rsp)_?t?"
_WORD = "(_?(word|data|val))?"
# Each role with its direction and the names that it goes by, the likeliest first. A control has one bit.
_CONTROLS = {
    "reset": ("input", ["(a|s|sys_?)?n?_?(rst|reset)_?[nb]?i?"]),
    "start": ("input", ["start|go|begin", r"\w+_start|start_\w+"]),
    "done": ("output", ["done|finish(ed)?|complete", r"\w+_done|done_\w+"]),
    "in_valid": ("input", [f"{_IN}(valid|val|vld)", "valid|val|vld"]),
    "in_ready": ("output", [f"{_IN}(ready|rdy)", "ready|rdy"]),
    "in_last": ("input", [f"({_IN})?last"]),
    "out_valid": ("output", [f"{_OUT}(valid|val|vld)", "valid|val|vld"]),
    "out_ready": ("input", [f"{_OUT}(ready|rdy)", "ready|rdy"]),
    "busy": ("output", ["busy"]),
}
_DATA = {
    "x": ("input", [f"(op_?|operand_?|dat_)?(a|x){_WORD}", "op_?1|multiplicand"]),
    "y": ("input", [f"(op_?|operand_?|dat_)?(b|y){_WORD}", "op_?2|multiplier"]),
    "p": ("input", [f"(p|m|n|q|mod|modulus|prime){_WORD}"]),
    "z": ("output", [f"(z|r|c|s|res|result|product|prod|out|dout){_WORD}", r"\w+"]),
    "constant": ("input", [r"\w*(inv|prime|dash|neg)\w*|mu|[pmn]_?0"]),
}
_STREAM = {"stream": ("input", ["t?data|din|word"])}


def guess_interface(top: Top, params: Mapping[str, Value]) -> list[str] | None:
    """The lines of the block, or None if the design does not look like a multiplier."""
    left = [port for port in top.ports if port.name not in top.clocks]
    data = _assign(_DATA, [port for port in left if port.width > 1])
    controls = _assign(_CONTROLS, [port for port in left if port.width == 1])
    # A lone stream is taken to bring every operand, if a constant shows that this is modular arithmetic.
    if stream := "constant" in data and not data.keys() & {"x", "y"} and _assign(_STREAM, left).get("stream"):
        data = dict.fromkeys(("p", "x", "y"), stream) | data
    if not {"x", "y", "z"} <= data.keys() or len(top.clocks) > 1:
        return None
    width, serial = _width(data, params)
    lines = [
        f"n_bits: {width}  # the widest modulus",
        f"r_exponent: {width}  # z = x * y / 2^this mod p; a failed check says which value would be right",
        *(f"{role}: {data[role].name}" for role in ("x", "y", "p", "z") if role in data),
    ]
    if "p" not in data:
        lines.append("modulus: FILL-IN  # no port takes it; give the fixed one, in hex or by name")
    if "constant" in data:
        lines.append(f"constants: {{{data['constant'].name}: -1/p}}  # or 1/p, R mod p, R^2 mod p")
    if serial:
        lines.append(f"serial: [{', '.join(serial)}]  # word by word, the lowest first; on one port, in this order")
    mapped = _handshake(controls, bool(serial))
    lines += [f"{role}: {text}" for role, text in mapped.items()]
    if not top.clocks and "out_valid" not in mapped:
        lines.append("latency: 0  # it has no clock, so z follows the operands at once")
    elif not mapped.keys() & {"done", "out_valid"}:
        lines.append("latency: FILL-IN  # no port says when z is there; give the clocks from the operands to z")
    used = {port.name for port in data.values()} | {text.removeprefix("not ") for text in mapped.values()}
    if spare := [port.name for port in left if port.direction == "input" and port.name not in used]:
        levels = ", ".join(f"{name}: {int(_stem(name) in ('en', 'ce', 'enable'))}" for name in spare)
        lines.append(f"tie: {{{levels}}}  # inputs without a role; check these values")
    return ["interface:  # a guess from the names of the ports", *(f"  {line}" for line in lines)]


def _stem(name: str) -> str:
    return re.sub(r"^(i|o|io)_|_(i|o|in|out)$", "", name.lower())


def _assign(roles: Mapping[str, tuple[str, list[str]]], ports: Sequence[Port]) -> dict[str, Port]:
    found: dict[str, Port] = {}
    for role, (direction, patterns) in roles.items():
        free = [port for port in ports if port.direction == direction and port not in found.values()]
        matches = (port for pattern in patterns for port in free if _is_called(port, pattern))
        if port := next(matches, None):
            found[role] = port
    return found


def _is_called(port: Port, pattern: str) -> bool:
    stem = _stem(port.name)
    return any(re.fullmatch(pattern, name) for name in (stem, re.sub(f"^({_IN}|{_OUT})(?<=_)", "", stem)))


def _width(data: Mapping[str, Port], params: Mapping[str, Value]) -> tuple[str, list[str]]:
    """The width of the modulus, by a parameter if one has it, and the ports that are too narrow for it."""
    operands = {role: port for role, port in data.items() if role != "constant"}
    widest = max(port.width for role, port in operands.items() if role != "z")
    if "p" in data and data["p"].width > widest // 2:
        widest = data["p"].width
    numbers = {name: value for name, value in params.items() if type(value) is int and value >= _SMALLEST_WIDTH}
    # A parameter that is several words long is taken for the width of a word-serial design.
    multiples = [
        name for name, value in numbers.items() if widest <= 64 and widest < value <= 4096 and not value % widest
    ]
    name = next(iter(multiples or [name for name, value in numbers.items() if value == widest]), None)
    bits = numbers[name] if name else widest
    return name or str(bits), [role for role, port in operands.items() if port.width < bits]


def _handshake(controls: Mapping[str, Port], serial: bool) -> dict[str, str]:
    mapped = {role: port.name for role, port in controls.items()}
    if re.search(r"(rst|reset)_?[nb]|(?<!i)n_?(rst|reset)", mapped.get("reset", "").lower()):
        mapped["reset"] = f"not {mapped['reset']}"
    busy = mapped.pop("busy", None)
    if "start" in mapped and not serial:
        mapped.pop("in_valid", None)
        # Beside a start, a lone ready or valid marks the end, and so does a busy that falls.
        end = mapped.pop("out_valid", None) if "out_ready" not in mapped else None
        if "done" not in mapped and "out_valid" not in mapped:
            mapped |= {"done": text} if (text := end or mapped.pop("in_ready", busy and f"not {busy}")) else {}
    return mapped
