"""CHRP, the classic high-radix pipeline."""

from ...description import Algorithm, Config, Constant, Contract, Core, Demand, Multipliers, Parameter, ceil_div

PAPER = (
    'H. Li, S. Ren, W. Wang, J. Zhang and X. Wang, "A Low-Cost High-Performance Montgomery Modular Multiplier '
    'Based on Pipeline Interleaving for IoT Devices", Electronics 12, 3241, 2023'
)
WORD = Parameter(
    "w",
    "bits in a word of Y and p, at least k; by default 24, or k if that is more",
    24,
    range(2, 65),
    default_for=lambda config: max(24, config.k),
)


def refuse_narrow_word(config: Config) -> str | None:
    return "w must be at least k" if config.number("w") < config.k else None


def _build(config: Config) -> Core:
    n_bits, k, w = config.n_bits, config.k, config.number("w")
    digits = ceil_div(n_bits, k) + 1
    skew = 3 if config.pipelined else 2
    elements = ceil_div(n_bits + 2, skew * w)
    return Core(
        module="mb_chrp",
        parameters={"N": n_bits, "K": k, "W": w, "HARD": config.hard, "PIPELINED": config.pipelined},
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * digits,
            expected_cycles=skew * digits + ceil_div(n_bits + 1, w) + 1,
            chain_bits=n_bits,
            constant=Constant("neg_inverse", k),
            input_bound=2,
        ),
        demand=Demand(
            multipliers=(
                Multipliers(elements, min(k, n_bits), w),
                Multipliers(elements, k, w),
                Multipliers(elements, k, k, product_bits=k),
            ),
            # X, Y, p and the result, and the accumulator of each element.
            flip_flops=4 * n_bits + elements * (w + k),
        ),
    )


ALGORITHM = Algorithm(
    name="chrp",
    title="Classic high-radix pipeline",
    citation=f"{PAPER} (its baseline, algorithm 2)",
    r="2^(kh), with h = ceil(N/k)+1",
    inputs="below 2p",
    output="below 2p",
    chaining="always",
    cycles="2h+ceil((N+1)/w)+1 in versions 1 and 2, and h more in 3 and 4; "
    "the next product waits for the end of a round of the ring",
    k=range(2, 65),
    default_k=16,
    parameters=(WORD,),
    build=_build,
    refuse=refuse_narrow_word,
)
