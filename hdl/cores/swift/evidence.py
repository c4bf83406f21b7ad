"""Test points of swift."""

from ...description import Config
from ...evidence import Evidence, grid

_PORTS = ["chunk", "digit"]

EVIDENCE = Evidence(
    quick=[
        # Rows of zeros, two banks, and a ring that is longer than a row.
        Config(190, 9, 4, {"multipliers": 6}),
        Config(256, 18, 4, {"port": "digit"}),
        # More digit bits than word bits.
        Config(63, 32, 3),
        # One multiplier. T[0] waits for its slot, and Booth's rows are not a power of two.
        Config(200, 13, 3, {"multipliers": 1, "port": "digit"}),
        # The quotient sets the length of a row, and the constant has two words.
        Config(140, 37, 4, {"multipliers": 1}),
    ],
    exhaustive=[Config(4, 8, 4)],
    full=[
        *grid([255, 381, 384, 521, 1024, 2048, 4096], [18], [4]),
        *grid([256], [8, 16, 17, 18, 27], [3, 4]),
        *grid([1024], [18], [4], multipliers=[2, 4, 6, 8, 10, 12, 16, 18]),
        Config(2048, 8, 4, {"multipliers": 8}),
        *grid([16, 255, 256], [8, 32], [4], port=["digit"]),
        # One multiplier: with few digits, with a full bank, and at the settings of the suite `champions`.
        *grid([16, 64], [8, 17, 32], [3, 4], multipliers=[1], port=_PORTS),
        *grid([255, 256], [16, 19, 22], [3], multipliers=[1], port=_PORTS),
        *grid([381, 521, 1024], [45], [3], multipliers=[1]),
        *grid([1024, 4096], [35, 71], [4], multipliers=[1]),
        *grid([4096], [46, 89], [3], multipliers=[1]),
        Config(2048, 8, 4, {"multipliers": 1}),
        # For AMD parts.
        *grid([134, 256, 270, 381, 521, 1024], [17], [4], mapping=["dsp48"]),
        Config(256, 17, 4, {"mapping": "dsp48", "multipliers": 6}),
        Config(256, 17, 4, {"mapping": "dsp48", "port": "digit"}),
    ],
)
