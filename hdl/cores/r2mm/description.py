"""R2MM, the plain radix-2 multiplier."""

from ...description import Algorithm, Config, Contract, Core, Demand
from ..iddmm.description import PAPER


def _build(config: Config) -> Core:
    n_bits = config.n_bits
    return Core(
        module="mb_r2mm",
        parameters={"N": n_bits},
        contract=Contract(
            n_bits=n_bits, r_exponent=n_bits, expected_cycles=n_bits + 2, chain_bits=n_bits, output_bound=1, raw=False
        ),
        # X, Y, the accumulator, and p without its lowest bit.
        demand=Demand(flip_flops=4 * n_bits),
    )


ALGORITHM = Algorithm(
    name="r2mm",
    title="Radix-2 multiplier",
    citation=f"As listed by {PAPER}",
    r="2^N",
    inputs="below p",
    output="below p",
    chaining="always",
    cycles="N + 2",
    k=(1,),
    default_k=1,
    versions=(1,),
    build=_build,
)
