"""swift for one modulus of few terms, whose multiples need no multiplier."""

from dataclasses import dataclass, replace
from itertools import pairwise

from ...description import PIPELINED_VERSIONS, Algorithm, Config, Core, Demand, Multipliers, Parameter, Sized
from ...pipelines.constants import signed_digits
from ..swift.description import ALGORITHM as SWIFT
from ..swift.description import SYSTOLIC_K

_MOST_TERMS = 6
# FACTOR has at most so many bits, and so many nonzero signed digits.
_FACTOR_BITS, _FACTOR_TERMS = 16, 4


@dataclass(frozen=True)
class _Terms:
    """p = 1 + the powers of two of `plus` - those of `minus` - factor. The first two are exponents."""

    plus: list[int]
    minus: list[int]
    factor: int

    @classmethod
    def of(cls, p: int) -> "_Terms":
        factor = (1 - p) % 2**_FACTOR_BITS
        digits = signed_digits(p - 1 + factor)
        plus, minus = ([place for place, digit in digits.items() if digit == sign] for sign in (1, -1))
        return cls(plus, minus, factor)


def _unsuited(p: int) -> str | None:
    terms = _Terms.of(p)
    if len(terms.plus + terms.minus) <= _MOST_TERMS and len(signed_digits(terms.factor)) <= _FACTOR_TERMS:
        return None
    return (
        f"p - 1 must be a sum of up to {_MOST_TERMS} signed powers of two, less a number of {_FACTOR_BITS} bits that "
        f"is a sum of up to {_FACTOR_TERMS} more. Use swift"
    )


def _as_swift(config: Config) -> Config:
    return replace(config, params={"multipliers": 2 * config.number("multipliers")})


def _build(config: Config) -> Core:
    assert config.modulus
    swift, terms, k = SWIFT.build(_as_swift(config)), _Terms.of(config.modulus), config.k
    plus, minus = (Sized(sum(1 << at for at in places), config.n_bits + 1) for places in (terms.plus, terms.minus))
    return Core(
        module="mb_swiftfix",
        parameters={**swift.parameters, "PLUS": plus, "MINUS": minus, "FACTOR": terms.factor},
        contract=replace(swift.contract, modulus=config.modulus),
        demand=Demand((Multipliers(config.number("multipliers"), k, k),), swift.demand.flip_flops),
    )


def _refuse(config: Config) -> str | None:
    assert config.modulus
    terms, k = _Terms.of(config.modulus), config.k
    apart = [*pairwise([0, *terms.plus]), *pairwise([terms.factor.bit_length(), *terms.minus])]
    if any(high - low < k for low, high in apart):
        return "two terms of the modulus that have one sign are closer than k bits"
    if max(terms.minus, default=0) + k > _build(config).contract.r_exponent:
        return "a negative term of the modulus lies within k bits of R"
    if SWIFT.refuse(_as_swift(config)):
        return "so many multipliers would only wait for each other at this width and k"
    return None


ALGORITHM = Algorithm(
    name="swiftfix",
    title="swift for a fixed modulus of few terms, with half the multipliers",
    citation=SWIFT.citation,
    r=SWIFT.r,
    inputs=SWIFT.inputs,
    output=SWIFT.output,
    chaining=SWIFT.chaining,
    cycles="those of swift with twice the multipliers",
    k=SYSTOLIC_K,
    default_k=SWIFT.default_k,
    versions=PIPELINED_VERSIONS,
    n_bits=range(32, 4097),
    parameters=(
        Parameter(
            "multipliers",
            "k x k multipliers, up to ceil((s+1)/7); by default the most that never wait",
            2,
            range(1, 75),
            versions=PIPELINED_VERSIONS,
            default_for=lambda config: SWIFT.with_defaults(config).number("multipliers") // 2,
        ),
    ),
    build=_build,
    refuse=_refuse,
    example_modulus=2**255 - 19,
    unsuited=_unsuited,
)
