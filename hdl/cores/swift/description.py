"""swift, our own systolic multiplier."""

from dataclasses import dataclass

from ...description import (
    PIPELINED_VERSIONS,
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

# The clocks from one element to the next.
_SKEW = 7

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
    elements = multipliers // 2
    mapping = {"DSP48": 1} if _MAPPING.value_in(config) == "dsp48" else {}
    return Core(
        module="mb_swift",
        parameters={"N": config.n_bits, "K": k, "ELEMENTS": elements, "HARD": config.hard, **mapping},
        contract=Contract(
            n_bits=config.n_bits,
            r_exponent=k * shape.digits,
            expected_cycles=shape.cycles(elements),
            chain_bits=config.n_bits,
            constant=Constant("neg_inverse", k),
            input_bound=2,
        ),
        # The four sums of each element.
        demand=Demand(multipliers=(Multipliers(multipliers, k, k),), flip_flops=4 * k * elements),
    )


def _refuse(config: Config) -> str | None:
    most = _Shape.of(config).most_multipliers
    if config.number("multipliers") > most:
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
    "r is one more from 16 digits, two from 64 and three from 256",
    k=range(8, 33),
    default_k=18,
    versions=PIPELINED_VERSIONS,
    parameters=(
        Parameter(
            "multipliers",
            "k x k multipliers, an even number up to 2 ceil((s+1)/7); by default the most that never wait",
            4,
            range(2, 149, 2),
            versions=PIPELINED_VERSIONS,
            default_for=lambda config: _Shape.of(config).busy_multipliers,
        ),
        _MAPPING,
    ),
    build=_build,
    refuse=_refuse,
)
