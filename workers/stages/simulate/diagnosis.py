"""Says what went wrong with a user's multiplier in the words of its `interface:`."""

from dataclasses import replace

from ....jobs.designs.interface import Interface
from .trace import Fault, Trace


def fault_of(trace: Trace, interface: Interface, when: str = "") -> Fault | None:
    happened = f" This happened {when}." if when else ""
    if fault := trace.wrong_result():
        return replace(fault, message=fault.message + happened)
    if fault := trace.broken_protocol():
        return replace(fault, message=_violation(trace, interface) + happened)
    return None


def _violation(trace: Trace, interface: Interface) -> str:
    text = trace.violation[1] if trace.violation else ""
    end = " and ".join(f"`{role}: {port}`" for role in ("done", "out_valid") if (port := getattr(interface, role)))
    if text.startswith("done_o is high"):
        return f"{end} gave more results than there were products. If it stays high after one, map it as `done`."
    waited = f"within {trace.script.contract.expected_cycles} clocks"
    checks = "the polarity of `reset`, the values in `tie`"
    if interface.bus:
        return f"A product on the bus did not end {waited}. Check {checks}, and the bus's `start` and `done`."
    if interface.reset and not interface.reset_each and any(seen.done is not None for seen in trace.products):
        checks += ", whether it needs `reset_each`"
    if interface.start:
        checks += ", whether it needs `hold_start`"
    if all(seen.done is not None and (seen.result is not None or not seen.product.read) for seen in trace.products):
        return f"The design never raised `in_ready: {interface.in_ready}` {waited}. Check {checks}."
    if interface.in_valid and interface.in_ready and not end:
        return f"The design never took its operands: `in_ready: {interface.in_ready}` stayed low {waited}."
    finished = sum(seen.done is not None for seen in trace.products)
    which = f"product {finished + 1}" if finished else "its first product"
    return f"The design never raised {end} for {which}, {waited}. Check {checks}, or raise `max_cycles`."
