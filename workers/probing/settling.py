"""Goes on from one right wiring to a whole interface: the widths, the bounds, and what it needs between products."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from random import Random
from typing import Any

from ...jobs.catalogue.moduli import NAMED_MODULI
from ..stages.elaborate.adapter.pins import Pins
from .names import CONTROLS, is_called
from .readings import Case, Trace, exponents
from .rig import Rig
from .search import Hit, confirmed, odd_number, traces_of
from .wirings import HOLD, PULSE, RESET, Wiring

_CASES = 48
# So many bits of the modulus's port may be headroom.
_SPARE_BITS = 4


@dataclass
class Finding:
    """The fields of an `interface:`, and for some of them a remark."""

    fields: dict[str, Any]
    remarks: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Trial:
    hit: Hit
    all_right: bool
    bound: int
    latency: int


def settle(rig: Rig, hit: Hit) -> Finding:
    finding, hit = Finding({}), _without_needless_start(rig, hit)
    trial = _widest(rig, hit, finding) if hit.wiring.pins_of("p") else _tried(rig, hit, [hit.modulus])
    hit, fields = trial.hit, finding.fields
    if not hit.wiring.pins_of("p"):
        fields["modulus"] = next((name for name, p in NAMED_MODULI.items() if p == hit.modulus), hex(hit.modulus))
        if any(isinstance(role, int) for role in hit.wiring.roles.values()):
            finding.remarks["modulus"] = "this is the one that it has with the values under `tie`"
    fields["r_exponent"] = hit.r_exponent
    if trial.bound > 1:
        fields["output_bound"] = trial.bound
        if _takes_results(rig, trial):
            fields["input_bound"] = trial.bound
    roles = hit.wiring.roles
    fields |= {role: _named(rig, pins) for role in ("x", "y", "p") if (pins := hit.wiring.pins_of(role))}
    fields["z"] = _named(rig, hit.reading.z)
    fields["constants"] = {_named(rig, pins): role for pins, role in roles.items() if str(role).endswith("/p")}
    fields["tie"] = {_named(rig, pins): role for pins, role in roles.items() if isinstance(role, int)}
    _add_handshake(rig, trial, fields)
    if any("addr" in port.name.lower() for port in rig.outputs):
        finding.remarks["x"] = "it gives addresses, so these may be single words: `memories` takes longer numbers"
    finding.fields = {name: value for name, value in fields.items() if value != {}}
    return finding


def _without_needless_start(rig: Rig, hit: Hit) -> Hit:
    """Where nothing marks the end, what seems to start a product may just as well be tied."""
    start = hit.wiring.pins_of(PULSE, HOLD)
    if not start or hit.reading.done:
        return hit
    others = {pins: role for pins, role in hit.wiring.roles.items() if pins != start}
    tied = (Wiring(others | {replace(start, inverted=False): level}) for level in (0, 1))
    hits = (confirmed(rig, wiring, hit.modulus, hit.clocks) for wiring in tied)
    return next((one for one in hits if one and one.reading == hit.reading and _follows_itself(rig, one)), hit)


def _widest(rig: Rig, hit: Hit, finding: Finding) -> _Trial:
    """The widest modulus at which every product is right. For a design that is never quite right, its port's width."""
    width, random = hit.wiring.width, Random(1)

    @cache
    def trial_at(bits: int) -> _Trial | None:
        moduli = [odd_number(bits, random), 2**bits - 1, 2 ** (bits - 1) + 1]
        own = confirmed(rig, hit.wiring, moduli[0], hit.clocks)
        return own and _tried(rig, own, moduli)

    def is_right(bits: int) -> bool:
        """The port of the result must be able to carry its bound, too."""
        found = trial_at(bits)
        return bool(found and found.all_right and found.bound << bits <= 2**found.hit.reading.z.width)

    widths = range(width, max(width - _SPARE_BITS, 3), -1)
    widest = next(filter(is_right, widths), None)
    if not widest and not any(map(trial_at, widths)):
        shorter = range(widths.stop, hit.modulus.bit_length() - 1, -1)
        widest = next(iter(shorter[bisect_left(shorter, True, key=is_right) :]), None)
    trial = next(filter(None, map(trial_at, [widest] if widest else widths)), None) or _tried(rig, hit, [hit.modulus])
    finding.fields["n_bits"] = bits = trial.hit.modulus.bit_length()
    if bits < width:
        finding.remarks["n_bits"] = f"its ports have {width} bits, but with a wider modulus some products are wrong"
    short = confirmed(rig, hit.wiring, odd_number(max(bits // 2 + 1, 3), random), hit.clocks)
    if not short or (
        short.r_exponent != trial.hit.r_exponent and not _tried(rig, trial.hit, [short.modulus]).all_right
    ):
        finding.fields["full_width"] = True
        finding.remarks["full_width"] = "with a shorter modulus it is wrong, or has another R"
    return trial


def _tried(rig: Rig, hit: Hit, moduli: Sequence[int], input_bound: int = 1) -> _Trial:
    random, cases = Random(2), list[Case]()
    for index in range(_CASES):
        p = moduli[index % len(moduli)]
        limit = input_bound * p
        # Large operands give the largest results.
        x, y = (limit - 1 - random.randrange(max(limit >> 4 * (index % 2), 1)) for _ in "xy")
        cases.append((p, x, y))
    traces = traces_of(rig, [(hit.wiring, case) for case in cases], hit.clocks)
    right = [(case, trace) for case, trace in zip(cases, traces, strict=True) if _is_right(hit, case, trace)]
    bound = max(((hit.reading.value(trace) or 0) // p + 1 for (p, _, _), trace in right), default=1)
    latency = max((hit.reading.clocks(trace) for _, trace in right), default=0)
    return _Trial(hit, len(right) == len(cases), bound, latency)


def _is_right(hit: Hit, case: Case, trace: Trace) -> bool:
    return hit.r_exponent in exponents(case, hit.reading.value(trace))


def _takes_results(rig: Rig, trial: _Trial) -> bool:
    """Whether its operands may be as large as its results."""
    hit = trial.hit
    p = 2 ** hit.modulus.bit_length() - 1 if hit.wiring.pins_of("p") else hit.modulus
    if any(trial.bound * p > 2**pins.width for pins, role in hit.wiring.roles.items() if role in ("x", "y")):
        return False
    larger = _tried(rig, hit, [p], trial.bound)
    return larger.all_right and larger.bound <= trial.bound


def _add_handshake(rig: Rig, trial: _Trial, fields: dict[str, Any]) -> None:
    wiring, done = trial.hit.wiring, trial.hit.reading.done
    if reset := wiring.pins_of(RESET):
        fields["reset"] = _named(rig, reset)
        if not _follows_itself(rig, trial.hit) and _follows_itself(rig, trial.hit, with_reset=True):
            fields["reset_each"] = 1
    start = wiring.pins_of(PULSE, HOLD)
    ready = [port.name for port in rig.outputs if port.width == 1 and is_called(port.name, CONTROLS["in_ready"])]
    if start and done and is_called(start.port, CONTROLS["in_valid"]) and set(ready) - {done.port}:
        fields |= {"in_valid": _named(rig, start), "in_ready": min(set(ready) - {done.port})}
        fields["out_valid"] = _named(rig, done)
        tied_high = (name for name, level in fields["tie"].items() if level)
        if name := next((name for name in tied_high if is_called(name, CONTROLS["out_ready"])), None):
            fields["out_ready"] = name
            del fields["tie"][name]
        return
    if start:
        fields |= {"start": _named(rig, start)} | ({"hold_start": True} if wiring.pins_of(HOLD) else {})
    fields |= {"done": _named(rig, done)} if start and done else {"latency": trial.latency}


def _follows_itself(rig: Rig, hit: Hit, with_reset: bool = False) -> bool:
    """Whether a second product is right."""
    random = Random(3)
    wiring, p = hit.wiring, hit.modulus
    first, second = ((p, random.randrange(p), random.randrange(p)) for _ in range(2))
    [alone] = traces_of(rig, [(wiring, first)], hit.clocks)
    if hit.reading.value(alone) is None:
        return False
    before = [replace(step, watched=False) for step in wiring.product(*first, hit.reading.clocks(alone))]
    between = [wiring.step(*first, 1, RESET) if with_reset else wiring.step(*first, 1), wiring.step(*first, 2)]
    [trace] = rig.run([wiring.reset(p) + before + between + wiring.product(*second, hit.clocks)])
    return _is_right(hit, second, trace)


def _named(rig: Rig, pins: Pins) -> str:
    whole = any(port.name == pins.port and port.width == pins.width for port in (*rig.inputs, *rig.outputs))
    name = pins.port if whole else f"{pins.port}[{pins.bits[-1]}:{pins.low}]"
    return f"not {name}" if pins.inverted else name
