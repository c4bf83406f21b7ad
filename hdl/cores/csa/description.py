"""The carry-save multipliers that scan one or two bits per clock."""

from ...description import Algorithm, Config, Contract, Core, Demand, Parameter, ceil_div

CITATION = 'V. Škobić, B. Dokić and Ž. Ivanović, "FPGA Implementation of Montgomery Modular Multiplier"'

MERGE = Parameter(
    "merge",
    "clocks to add the sum and carry vectors: 1 in one carry chain, which then sets fmax; 4 in short segments",
    4,
    (1, 4),
)
_RETIMED = Parameter(
    "retimed",
    "the quotient bits and the enables come from registers, Y shifts by words, and the result shifts out",
    False,
    (False, True),
    added_later=True,
)


def _build(config: Config) -> Core:
    n_bits, k, merge = config.n_bits, config.k, config.number("merge")
    steps = ceil_div(n_bits, k)
    retimed = bool(_RETIMED.value_in(config))
    cycles = steps + merge + retimed
    return Core(
        module="mb_csa_retimed" if retimed else "mb_csa",
        parameters={"N": n_bits, "K": k, "MERGE": merge},
        contract=Contract(n_bits=n_bits, r_exponent=k * steps, expected_cycles=cycles, chain_bits=k * steps - 2),
        # X, Y, p, the two vectors and the result.
        demand=Demand(flip_flops=6 * n_bits),
    )


ALGORITHM = Algorithm(
    name="csa",
    title="Carry-save bit-scanning multiplier",
    citation=CITATION,
    r="2^(kn), with n = ceil(N/k)",
    inputs="below p",
    output="below 2p",
    chaining="when 4p <= R",
    cycles="n + merge, and one more if retimed",
    k=(1, 2),
    default_k=2,
    versions=(1,),
    parameters=(MERGE, _RETIMED),
    build=_build,
)
