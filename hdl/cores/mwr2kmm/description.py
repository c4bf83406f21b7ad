"""MWR2^kMM, the word-serial multiplier with Booth digits."""

from ...description import RAM, Algorithm, Config, Constant, Contract, Core, Demand, Multipliers, Parameter, ceil_div
from ..iddmm.description import PAPER


def _build(config: Config) -> Core:
    n_bits, k, w = config.n_bits, config.k, config.number("w")
    stages = int(config.pipelined)
    block = config.params["ram"] == "block"
    digits = ceil_div(n_bits + 1, k)
    words = max(ceil_div(n_bits + k + 2, w), stages + 3)
    return Core(
        module="mb_mwr2kmm",
        parameters={"N": n_bits, "K": k, "W": w, "HARD": config.hard, "STAGES": stages, "BLOCK": block},
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * digits,
            expected_cycles=(digits + 1) * (words + stages + 1) + stages + 1,
            chain_bits=n_bits,
            constant=Constant("neg_inverse", k),
            output_bound=1,
            raw=False,
        ),
        demand=Demand(
            multipliers=(
                Multipliers(1, w, k if config.hard else k - 1),
                Multipliers(1, w, k),
                Multipliers(1, k, k, product_bits=k),
            )
        ),
    )


def _refuse(config: Config) -> str | None:
    w = config.number("w")
    return f"A digit must fit in a word, but k is {config.k} and w is {w}." if config.k > w else None


ALGORITHM = Algorithm(
    name="mwr2kmm",
    title="Word-serial high-radix multiplier with Booth digits",
    citation=f"A. F. Tenca, G. Todorov and Ç. K. Koç's algorithm, as listed by {PAPER}",
    r="2^(kD), with D = ceil((N+1)/k)",
    inputs="below p",
    output="below p",
    chaining="always",
    cycles="(D+1)(e+1)+1 in versions 1 and 2, with e = ceil((N+k+2)/w) but at least 3; (D+1)(e+2)+2 in versions 3 "
    "and 4, with e at least 4",
    k=range(2, 33),
    default_k=16,
    parameters=(Parameter("w", "bits in a word of Y, p and the accumulator; at least k", 32, range(2, 129)), RAM),
    refuse=_refuse,
    build=_build,
)
