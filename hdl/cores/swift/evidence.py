"""Test points of swift."""

from ...description import Config
from ...evidence import Evidence, grid

EVIDENCE = Evidence(
    quick=[
        # Rows of zeros, two banks, and a ring that is longer than a row.
        Config(190, 9, 4, {"multipliers": 6}),
        Config(256, 18, 4),
        # More digit bits than word bits.
        Config(63, 32, 3),
    ],
    exhaustive=[Config(4, 8, 4)],
    full=[
        *grid([255, 381, 384, 521, 1024, 2048, 4096], [18], [4]),
        *grid([256], [8, 16, 17, 27], [3, 4]),
        *grid([1024], [18], [4], multipliers=[2, 4, 6, 8, 10, 12, 16, 18]),
        Config(2048, 8, 4, {"multipliers": 8}),
    ],
)
