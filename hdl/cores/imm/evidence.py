"""Test points and errata of IMM."""

from ...description import Config, ceil_div
from ...evidence import Counterexample, Edit, Erratum, Evidence, Fault
from ...operations.product import raw_product
from ..iddmm.evidence import operands_cut_to_n_digits


def _n_iterations(config: Config, p: int, x: int, y: int) -> int:
    """What the listing's header promises: R = 2^(kn)."""
    return raw_product(p, x, y, config.k * ceil_div(config.n_bits, config.k))


EVIDENCE = Evidence(
    quick=[Config(40, 4, 3), Config(256, 16, 2), Config(255, 19, 4), Config(16, 33, 2), Config(65, 2, 1)],
    exhaustive=[Config(4, 2, 1), Config(4, 3, 4)],
    full=[
        Config(128, 8, 1),
        Config(128, 64, 4),
        Config(255, 5, 4),
        Config(256, 32, 4),
        Config(256, 18, 2, {"tile": 18}),
        Config(381, 17, 2),
        Config(512, 8, 2),
        Config(521, 64, 2),
        Config(1024, 16, 4),
        Config(2048, 32, 2),
    ],
    errata=(
        Erratum(
            "The header gives R = 2^(kn), but the listing makes n+1 iterations.",
            "R is 2^(k(n+1)), which is what lets results be fed back without a subtraction.",
            Fault(Config(256, 16, 2), Counterexample(Config(4, 2), p=9, x=2, y=2, faulty=7), model=_n_iterations),
        ),
        Erratum(
            "Operands up to 2p are said to have n digits, with digit n of Y zero, but they can have N+1 bits.",
            "X and Y have a digit n.",
            Fault(
                Config(256, 16, 2),
                Counterexample(Config(4, 2), p=9, x=2, y=16, faulty=0),
                model=operands_cut_to_n_digits,
            ),
        ),
        Erratum(
            "The result is given n digits, but it can have N+1 bits.",
            "Bit N is kept.",
            Fault(
                Config(64, 2, 1),
                Counterexample(Config(4, 2), p=15, x=11, y=13, faulty=1),
                edits=(Edit("mb_imm.v", "= s_q[N:0];", "= {1'b0, s_q[N-1:0]};"),),
            ),
        ),
    ),
)
