"""MWR2MM, the word-serial radix-2 multiplier."""

from ...description import RAM, Algorithm, Config, Contract, Core, Demand, Parameter, ceil_div
from ..iddmm.description import PAPER


def _build(config: Config) -> Core:
    n_bits, w = config.n_bits, config.number("w")
    return Core(
        module="mb_mwr2mm",
        parameters={"N": n_bits, "W": w, "BLOCK": config.params["ram"] == "block"},
        contract=Contract(
            n_bits=n_bits,
            r_exponent=n_bits,
            expected_cycles=n_bits * (ceil_div(n_bits, w) + 1) + 2,
            chain_bits=n_bits - 2,
        ),
        # A word each of X, Y and the new S. Some tools move the element's other two into the RAMs.
        demand=Demand(flip_flops=3 * min(w, n_bits)),
    )


ALGORITHM = Algorithm(
    name="mwr2mm",
    title="Multiple-word radix-2 multiplier",
    citation=f"Tenca and Koç's algorithm, as listed by {PAPER}",
    r="2^N",
    inputs="below p",
    output="below 2p",
    chaining="when 4p <= R",
    cycles="N(e+1) + 2, with e = ceil(N/w)",
    k=(1,),
    default_k=1,
    versions=(1,),
    parameters=(Parameter("w", "word width of Y, p and the accumulator, in bits", 32, range(2, 129)), RAM),
    build=_build,
)
