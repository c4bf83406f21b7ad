"""The waveforms that `create_clock` and `create_generated_clock` give."""

from ..waveform import Waveform
from .model import nanoseconds, waveform
from .options import Options
from .source import ConstraintError, Place
from .tcl import split_list

PRIMARY = "-name= -period= -waveform= -add"
GENERATED = """-name= -source= -master_clock= -add -divide_by= -multiply_by= -duty_cycle= -edges= -invert -phase=
    -combinational -edge_shift= -offset="""


def primary_waveform(options: Options, unit: str, place: Place) -> Waveform:
    """The waveform of `create_clock`. Raises `ValueError` for an unknown value, `ConstraintError` for a wrong one."""
    if "-period" not in options:
        raise ConstraintError(place, "create_clock needs a -period")
    period_ns = _time(options.text("-period"), unit, place)
    if "-waveform" not in options:
        return waveform(place, period_ns)
    edges = [_time(edge, unit, place) for edge in split_list(options.text("-waveform"))]
    if len(edges) != 2:
        raise ConstraintError(place, f"-waveform needs one rising and one falling edge, and has {len(edges)} edges")
    return waveform(place, period_ns, (edges[0], edges[1]))


def generated_waveform(options: Options, master: Waveform, place: Place) -> Waveform:
    """The waveform of a generated clock. Raises `ValueError` if it is unknown, or not in proportion to `master`."""
    if "-edge_shift" in options or "-offset" in options:
        raise ValueError("a shift by a fixed time")
    divisor, factor = (float(options.text(name, "1")) for name in ("-divide_by", "-multiply_by"))
    if not (divisor >= 1 and factor >= 1):
        raise ConstraintError(place, "-divide_by and -multiply_by need a number of at least 1")
    if "-edges" in options:
        rise_ns, fall_ns, next_ns = (_edge_ns(master, int(edge)) for edge in split_list(options.text("-edges")))
        period_ns = next_ns - rise_ns
    else:
        period_ns, rise_ns = master.period_ns * divisor / factor, master.rise_ns
        # A divider toggles on rising edges, so only an even one is sure to be high for half of its period.
        duty = 0.5 if factor == 1 and divisor % 2 == 0 else master.duty
        fall_ns = rise_ns + period_ns * (float(options.text("-duty_cycle")) / 100 if "-duty_cycle" in options else duty)
    if "-invert" in options:
        rise_ns, fall_ns = fall_ns, rise_ns + period_ns
    shift_ns = period_ns * float(options.text("-phase", "0")) / 360
    return waveform(place, period_ns, (rise_ns + shift_ns, fall_ns + shift_ns))


def _time(text: str, unit: str, place: Place) -> float:
    if (found := nanoseconds(text, unit)) is None:
        raise ConstraintError(place, f"a clock's period and edges must each be a plain number, and not {text[:40]!r}")
    return found


def _edge_ns(master: Waveform, number: int) -> float:
    """The time of an edge. They are counted from 1, which is the first rising one."""
    if not 0 < number < 2**32:
        raise ValueError(number)
    periods, falling = divmod(number - 1, 2)
    return periods * master.period_ns + (master.fall_ns if falling else master.rise_ns)
