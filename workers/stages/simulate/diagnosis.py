"""Says what went wrong with a user's multiplier in the words of its `interface:`, and what might put it right."""

from dataclasses import replace

from ....hdl.description import WORD_BITS, Contract, ceil_div
from ....hdl.operations import operation_of
from ....jobs.designs.interface import Interface
from .trace import Fault, Trace

# Each entry is p, x, y and what came out.
Results = list[tuple[int, int, int, int]]

# A result may have lost this many multiples of the bus width, since the bus carries no more than its bound needs.
_LOST = range(8)


def fault_of(trace: Trace, interface: Interface, when: str = "") -> Fault | None:
    if fault := trace.wrong_result():
        hint = f"This happened {when}." if when else _hint(trace, interface)
        return replace(fault, message=f"{fault.message} {hint}".strip())
    if fault := trace.broken_protocol():
        message = _violation(trace, interface)
        return replace(fault, message=f"{message} This happened {when}." if when else message)
    return None


def _violation(trace: Trace, interface: Interface) -> str:
    text = trace.violation[1] if trace.violation else ""
    end = " and ".join(f"`{role}: {port}`" for role in ("done", "out_valid") if (port := getattr(interface, role)))
    if text.startswith("done_o is high"):
        return f"{end} gave more results than there were products. If it stays high after one, map it as `done`."
    waited = f"within {trace.script.contract.expected_cycles} clocks"
    checks = "the polarity of `reset`, the values in `tie`"
    if interface.start:
        checks += ", whether it needs `hold_start`"
    if all(seen.done is not None and (seen.result is not None or not seen.product.read) for seen in trace.products):
        return f"The design never raised `in_ready: {interface.in_ready}` {waited}. Check {checks}."
    if interface.in_valid and interface.in_ready and not end:
        return f"The design never took its operands: `in_ready: {interface.in_ready}` stayed low {waited}."
    finished = sum(seen.done is not None for seen in trace.products)
    which = f"product {finished + 1}" if finished else "its first product"
    return f"The design never raised {end} for {which}, {waited}. Check {checks}, or raise `max_cycles`."


def _hint(trace: Trace, interface: Interface) -> str:
    contract = trace.script.contract
    results = [(s.product.p, s.product.x, s.product.y, s.result) for s in trace.products if s.result is not None]
    if hint := _too_long(contract, results):
        return hint
    if (found := _explanation(contract, results)) is not None:
        exponent, bound = found
        settings = [f"`r_exponent: {exponent}`"] * (exponent != contract.r_exponent)
        settings += [f"`output_bound: {bound}`"] * (bound > contract.output_bound)
        cause = f"with R = 2^{exponent}" if exponent != contract.r_exponent else f"if they may reach {bound}p"
        return f"All {len(results)} results would be right {cause}: set {' and '.join(settings)}."
    wrong = [case for case in results if _is_wrong(contract, *case)]
    tried_full_width = any(p.bit_length() == contract.n_bits for p, *_ in results)
    if tried_full_width and all(p.bit_length() < contract.n_bits for p, *_ in wrong):
        return "Only moduli shorter than `n_bits` fail. If the design is not meant for them, set `full_width: true`."
    if len(wrong) == len(results) and interface.latency is not None:
        return "No result is right: is `latency` exactly the clocks from the operands to the result?"
    return f"{len(wrong)} of {len(results)} results are wrong."


def _too_long(contract: Contract, results: Results) -> str | None:
    """The adapter gives all ones for a result that the word bus cannot carry."""
    bits = WORD_BITS * contract.result_words
    moduli = [p for p, *_, got in results if got == 2**bits - 1]
    others = [case for case in results if case[3] != 2**bits - 1]
    if not moduli:
        return None
    exponent, bound = (others and _explanation(contract, others)) or (contract.r_exponent, 1)
    settings = [f"`r_exponent: {exponent}`"] * (exponent != contract.r_exponent)
    settings.append(f"`output_bound: {max(bound, 2**bits // min(moduli) + 1)}`")
    return (
        f"A result is shown as all ones if `z` has a bit set above its lowest {bits}. If that bit is part of the "
        f"result, set {' and '.join(settings)} or more. If not, give `z` as the slice that holds the result."
    )


def _is_wrong(contract: Contract, p: int, x: int, y: int, got: int) -> bool:
    return (
        operation_of(contract).fault_in(contract, p, operation_of(contract).expected(contract, p, x, y), got)
        is not None
    )


def _explanation(contract: Contract, results: Results) -> tuple[int, int] | None:
    """The exponent of R and the bound, nearest to those given, under which every result is right."""
    bus = 1 << WORD_BITS * contract.result_words
    exponents = sorted(range(4 * contract.n_bits + 256), key=lambda exponent: abs(exponent - contract.r_exponent))

    def whole(exponent: int, p: int, x: int, y: int, got: int) -> int | None:
        values = (got + lost * bus for lost in _LOST)
        return next((z for z in values if z < len(_LOST) * p and not ((z << exponent) - x * y) % p), None)

    for exponent in exponents:
        bound = 1
        for p, x, y, got in results:
            if (z := whole(exponent, p, x, y, got)) is None:
                break
            bound = max(bound, ceil_div(z + 1, p))
        else:
            return exponent, bound
    return None
