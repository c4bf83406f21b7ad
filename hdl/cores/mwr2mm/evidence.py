"""Test points and errata of MWR2MM."""

from ...description import Config, ceil_div
from ...evidence import Counterexample, Edit, Erratum, Evidence, Fault, grid


def _point(n_bits: int, w: int, ram: str = "block") -> Config:
    return Config(n_bits, 1, 1, {"w": w, "ram": ram})


EVIDENCE = Evidence(
    quick=[_point(24, 8), _point(256, 32), _point(255, 17, "lut"), _point(128, 64), _point(17, 48)],
    exhaustive=[_point(4, 2), _point(4, 4), _point(5, 2)],
    full=[
        *grid((128, 512, 1024), (1,), w=(16,)),
        *grid((16, 256), (1,), w=(2,)),
        *grid((381, 521), (1,), w=(24,)),
        _point(255, 5),
        _point(2048, 64),
        _point(4096, 128),
    ],
    source_cycles=lambda config: config.n_bits * (ceil_div(config.n_bits, config.number("w")) + 1),
    errata=(
        Erratum(
            "The listing clears the accumulator's extra top word after each bit of X, and so loses a bit when w "
            "divides N.",
            "That word is shifted right like the others.",
            Fault(
                _point(256, 32),
                Counterexample(_point(4, 2), p=11, x=7, y=10, faulty=6),
                edits=(Edit("mb_mwr2mm_element.v", "<= b[W-1:1];", "<= first_word_i ? {W-1{1'b0}} : b[W-1:1];"),),
            ),
        ),
    ),
)
