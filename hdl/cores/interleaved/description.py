"""The interleaved pipeline, IP-MWR2^kMM."""

from ...description import Algorithm, Config, Constant, Contract, Core, Demand, Multipliers, ceil_div
from ..chrp.description import PAPER, WORD, refuse_narrow_word


def _build(config: Config) -> Core:
    n_bits, k, w = config.n_bits, config.k, config.number("w")
    digits = ceil_div(n_bits, k) + 1
    elements = ceil_div(n_bits + 2, 2 * w)
    return Core(
        module="mb_interleaved",
        parameters={"N": n_bits, "K": k, "W": w, "HARD": config.hard, "PIPELINED": config.pipelined},
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * digits,
            expected_cycles=4 * elements + 4 * digits - 3,
            chain_bits=n_bits,
            constant=Constant("neg_inverse", k),
            input_bound=2,
            overlaps=True,
        ),
        # The last element may hold little but padding, and so may a digit that is wider than the operands.
        demand=Demand(
            multipliers=(
                Multipliers(elements - 1, k, w),
                Multipliers(1, k, min(w, n_bits + 1 - 2 * w * (elements - 1))),
                Multipliers(2, min(k, n_bits), min(k, n_bits), product_bits=k),
            ),
            # p, two each of X, Y and the result, and the accumulator of every element but the last.
            flip_flops=7 * n_bits + (elements - 1) * (w + k),
        ),
    )


ALGORITHM = Algorithm(
    name="interleaved",
    title="Interleaved pipeline",
    citation=PAPER,
    r="2^(kh), with h = ceil(N/k)+1",
    inputs="below 2p",
    output="below 2p",
    chaining="always",
    cycles="2g+4h-3, with g = 2*ceil((N+2)/(2w)); independent products start every 4h+1",
    k=range(2, 65),
    default_k=16,
    parameters=(WORD,),
    build=_build,
    refuse=refuse_narrow_word,
)
