"""RedMonPro, the binary form from which LLMonPro is derived."""

from ...description import Algorithm, Config, Constant, Contract, Core, Demand, ceil_div
from ..llmonpro.description import CITATION, ROWS, array, digit_widths, folded_cycles, refuse_rows


def _demand(n_bits: int, k: int, rows: int) -> Demand:
    n = ceil_div(n_bits, k)
    operand, full = digit_widths(n_bits, k, n, k), [k] * n
    # X, Y, p, the result and p'.
    flip_flops = 4 * n_bits + k * n
    if not rows:
        multipliers = (*array(operand, operand, k), *array(full, full, k, low_digits=n), *array(full, operand, k))
        return Demand(multipliers, flip_flops)
    # The queue and the accumulator. The registers around the multipliers may be in DSPs.
    return Demand(array(full[:rows], full, k), flip_flops + 2 * k * (n - 1))


def _build(config: Config) -> Core:
    n_bits, k = config.n_bits, config.k
    n = ceil_div(n_bits, k)
    rows = config.number("rows") if config.pipelined else 0
    return Core(
        module="mb_redmonpro",
        parameters={"N": n_bits, "K": k, "HARD": config.hard, "ROWS": rows},
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * n,
            expected_cycles=folded_cycles(n, rows) if rows else 1,
            chain_bits=n_bits,
            constant=Constant("neg_inverse", k * n),
            output_bound=1,
            raw=False,
        ),
        demand=_demand(n_bits, k, rows),
    )


ALGORITHM = Algorithm(
    name="redmonpro",
    title="Reduced full-width multiplier",
    citation=f"{CITATION}, algorithm 3",
    r="2^(kn), with n = ceil(N/k)",
    inputs="below p",
    output="below p",
    chaining="always",
    cycles="1 in versions 1 and 2; 2 max(s, 3) + s + 3 in versions 3 and 4, with s = ceil(n/rows)",
    k=range(8, 65),
    default_k=16,
    parameters=(ROWS,),
    build=_build,
    refuse=lambda config: refuse_rows(config, ceil_div(config.n_bits, config.k)),
)
