"""Test points and errata of the carry-save multipliers."""

from ...description import Config, ceil_div
from ...evidence import Counterexample, Edit, Erratum, Evidence, Fault, grid

EVIDENCE = Evidence(
    quick=[
        Config(33, 2),
        Config(256, 1),
        Config(64, 2, 1, {"merge": 1}),
        Config(255, 1, 1, {"merge": 1}),
        Config(65, 2, 1, {"retimed": True}),
    ],
    exhaustive=[Config(4, 1), Config(4, 2, 1, {"merge": 1}), Config(5, 2)],
    full=[
        *grid((16, 32, 64, 128, 256, 512, 1024, 2048), (1, 2)),
        *grid((255, 381, 521), (2,)),
        Config(17, 1),
        *grid((381, 2048), (1,), merge=(1,)),
        *grid((16, 33, 256, 521), (1, 2), merge=(1, 4), retimed=(True,)),
    ],
    source_cycles=lambda config: ceil_div(config.n_bits, config.k) + 2,
    errata=(
        Erratum(
            "The two-bit listings advance the bit index by 1. The published example then gives 258, not 111.",
            "The index advances by 2.",
            Fault(
                Config(256, 2),
                Counterexample(Config(16, 2), p=3337, x=688, y=640, faulty=258),
                edits=(Edit("mb_csa.v", ".ROTATE(K)", ".ROTATE(1)"),),
            ),
        ),
        Erratum(
            "The two-bit listing adds X to D before it forms the quotient bits, whose equations add X again. The "
            "published example does not show this.",
            "The quotient bits use D from before the step.",
            Fault(
                Config(256, 2),
                Counterexample(Config(4, 2), p=9, x=2, y=3, faulty=7),
                edits=(
                    Edit("mb_csa_accumulator.v", "sum_o[0] ^ carry_o[0] ^ x_low;", "sum_o[0] ^ carry_o[0];"),
                    Edit("mb_csa_accumulator.v", " ^ (y_i[0] & x_i[1]) ^ (y_i[1] & x_i[0])", ""),
                ),
            ),
        ),
        Erratum(
            "The listings call their output X*Y mod p. It carries the factor 1/R and is not reduced: with N = 4, "
            "p = 13, X = 7 and Y = 11 it is 17.",
            "The result is stated to be congruent to X*Y/R and below 2p, and has N+1 bits.",
        ),
        Erratum(
            "The one-bit multiplier at 1024 bits runs at 298.33 MHz in the table, but at 188 MHz in the conclusion.",
            "Unresolved: the table's column may be out of order.",
        ),
    ),
)
