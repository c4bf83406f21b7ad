"""Binary modular exponentiation on the carry-save multipliers."""

from dataclasses import replace

from ...description import Algorithm, Config, Constant, Contract, Core, Demand, Parameter, ceil_div
from ..csa.description import CITATION, MERGE


def _build(config: Config) -> Core:
    n_bits, k, merge = config.n_bits, config.k, config.number("merge")
    right_to_left = config.params["order"] == "r2l"
    steps = ceil_div(n_bits + 2, k)
    products = n_bits + 3 if right_to_left else 2 * n_bits + 3
    return Core(
        module="mb_rsa",
        parameters={"N": n_bits, "K": k, "MERGE": merge, "RIGHT_TO_LEFT": right_to_left},
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * steps,
            expected_cycles=products * (steps + merge + 1),
            chain_bits=n_bits,
            constant=Constant("r_squared", n_bits),
            operation="exponentiation",
            output_bound=1,
            raw=False,
            constant_time=right_to_left,
        ),
        # X, Y, p, the constant, Z, T, the shift register, and two vectors for each multiplier.
        demand=Demand(flip_flops=(11 if right_to_left else 9) * n_bits),
    )


ALGORITHM = Algorithm(
    name="rsa",
    title="Modular exponentiation on carry-save multipliers",
    citation=CITATION,
    r="2^(kn), with n = ceil((N+2)/k); the result carries no factor of R",
    inputs="X below p; the exponent Y below 2^N",
    output="X^Y mod p, below p",
    chaining="always",
    cycles="(N+3)(n + merge + 1) right to left; left to right, n + merge + 1 more for each set bit of Y",
    k=(1, 2),
    default_k=2,
    versions=(1,),
    parameters=(
        Parameter(
            "order",
            "of the exponent's bits: l2r on one multiplier; r2l on two, in constant time",
            "r2l",
            ("l2r", "r2l"),
        ),
        replace(MERGE, default=1),
    ),
    build=_build,
)
