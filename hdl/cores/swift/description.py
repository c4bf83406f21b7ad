"""swift, our own multiplier: a systolic array, or with `multipliers` 1 the core of `paired`."""

from dataclasses import dataclass

from ...description import (
    PIPELINED_VERSIONS,
    WORD_BITS,
    Algorithm,
    Config,
    Constant,
    Contract,
    Core,
    Demand,
    Multipliers,
    Parameter,
    ceil_div,
)
from .paired import Paired

SYSTOLIC_K = range(8, 33)
# The clocks from one element to the next.
_SKEW = 7
_DSP48_K = 17

_PORT = Parameter(
    "port",
    "what the word port moves in a clock: a chunk of one or two bits, or a whole digit",
    "chunk",
    ("chunk", "digit"),
    versions=PIPELINED_VERSIONS,
    added_later=True,
)
_MAPPING = Parameter(
    "mapping",
    "where an element adds and delays: in LUTs and LUT RAM, or in the DSP48s and shift registers of an AMD part",
    "fabric",
    ("fabric", "dsp48"),
    versions=(4,),
    added_later=True,
)


@dataclass(frozen=True)
class _Shape:
    digits: int
    # The clocks from a store's address to its data.
    read: int

    @classmethod
    def of(cls, config: Config) -> "_Shape":
        digits = max(2, ceil_div(config.n_bits + 2, config.k))
        return cls(digits, 2 + ceil_div((digits // 16).bit_length(), 2))

    @property
    def busy_multipliers(self) -> int:
        """The most that never wait for T to come round."""
        return 2 * max(1, (self.digits + 1 - self.read) // _SKEW)

    @property
    def most_multipliers(self) -> int:
        return 2 * ceil_div(self.digits + 1, _SKEW)

    def cycles(self, elements: int) -> int:
        ring = _SKEW * elements + self.read
        return (ceil_div(self.digits + 1, elements) - 1) * max(self.digits + 1, ring) + ring + self.digits


def _build(config: Config) -> Core:
    shape, k, multipliers = _Shape.of(config), config.k, config.number("multipliers")
    # These two are named only where they are set, so that the other cores keep the top module of their release.
    options = {"DSP48": _MAPPING.value_in(config) == "dsp48", "WORD_PORT": _PORT.value_in(config) == "digit"}
    chosen = {name: 1 for name, wanted in options.items() if wanted}
    if multipliers == 1:
        paired = Paired(config, shape.digits)
        module, size, cycles, demand = "mb_swift_paired", {}, paired.cycles, paired.demand
    else:
        elements = multipliers // 2
        module, size, cycles = "mb_swift", {"ELEMENTS": elements}, shape.cycles(elements)
        # The sums of each element that are not inside a DSP.
        sums = 2 if options["DSP48"] else 4
        demand = Demand(multipliers=(Multipliers(multipliers, k, k),), flip_flops=sums * k * elements)
    return Core(
        module=module,
        parameters={"N": config.n_bits, "K": k, **size, "HARD": config.hard, **chosen},
        contract=Contract(
            n_bits=config.n_bits,
            r_exponent=k * shape.digits,
            expected_cycles=cycles,
            chain_bits=config.n_bits,
            constant=Constant("neg_inverse", k),
            input_bound=2,
        ),
        demand=demand,
    )


def _refuse(config: Config) -> str | None:
    multipliers, most = config.number("multipliers"), _Shape.of(config).most_multipliers
    if _MAPPING.value_in(config) == "dsp48" and (config.k != _DSP48_K or multipliers == 1):
        return f"mapping=dsp48 needs k={_DSP48_K}, by which a DSP48 shifts its sum, and two multipliers or more"
    if config.k > WORD_BITS and _PORT.value_in(config) == "digit":
        return f"port=digit takes digits of up to {WORD_BITS} bits"
    if multipliers == 1:
        return None
    if multipliers % 2:
        return "multipliers must be 1 or an even number, since each element has two"
    if config.k not in SYSTOLIC_K:
        return f"digits of more than {SYSTOLIC_K[-1]} bits need multipliers=1"
    if multipliers > most:
        return f"more than {most} multipliers would only wait for each other at this width and k"
    return None


ALGORITHM = Algorithm(
    name="swift",
    title="Systolic multiplier with every multiplier busy",
    citation="montbench's own",
    r="2^(ks), with s = ceil((N+2)/k), and at least 2",
    inputs="below 2p",
    output="below 2p",
    chaining="always",
    cycles="(ceil((s+1)/e)-1) max(s+1, r) + r + s, for e = multipliers/2 and a ring of r = 7e+2 clocks; "
    "r is one more from 16 digits, two from 64 and three from 256. With one multiplier, about (s+1)(s+4)",
    k=range(8, 90),
    default_k=18,
    versions=PIPELINED_VERSIONS,
    parameters=(
        Parameter(
            "multipliers",
            "multipliers of one digit by another: 1, which makes two products at once, or an even number up to "
            "2 ceil((s+1)/7); by default the most that never wait, and 1 for k above 32",
            4,
            range(1, 149),
            versions=PIPELINED_VERSIONS,
            default_for=lambda config: _Shape.of(config).busy_multipliers if config.k in SYSTOLIC_K else 1,
        ),
        _PORT,
        _MAPPING,
    ),
    build=_build,
    refuse=_refuse,
)
