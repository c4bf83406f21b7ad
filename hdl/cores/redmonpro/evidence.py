"""Test points and errata of RedMonPro."""

from ...description import Config
from ...evidence import Erratum, Evidence, grid

EVIDENCE = Evidence(
    quick=[
        Config(37, 8, 4, {"rows": 3}),
        Config(256, 16, 4, {"rows": 4}),
        Config(64, 16, 2),
        Config(29, 8, 1),
        Config(48, 9, 3, {"rows": 1}),
    ],
    exhaustive=[Config(5, 2, 2), Config(5, 2, 3, {"rows": 2})],
    full=[
        *grid((128, 512, 1024), (32,), (4,)),
        *grid((256,), (16,), (2,)),
        *grid((255,), (17,), (4,), rows=(15,)),
        *grid((381,), (64,), (2,)),
        *grid((521,), (18,), (4,), rows=(3,)),
        *grid((16,), (64,), (2, 4)),
    ],
    errata=(
        Erratum(
            "The listing reduces T modulo `r` and shifts `s`, neither of which it defines.",
            "They are R and S.",
        ),
    ),
)
