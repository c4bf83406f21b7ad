"""Test points and errata of the classic high-radix pipeline."""

from ...description import Config, ceil_div
from ...evidence import Counterexample, Erratum, Evidence, Fault, grid


def _words(config: Config) -> int:
    return ceil_div(config.n_bits, config.number("w")) + 1


def _source_cycles(config: Config) -> int | None:
    """g + 2h - 2, which the source gives for both of its pipelines when the last round is full."""
    return None if config.pipelined else _words(config) + 2 * (ceil_div(config.n_bits, config.k) + 1) - 2


def _inverse_modulo_k(config: Config, p: int, x: int, y: int) -> int:
    """The listing with its printed p'. Our elements rely on the low bits that a right p' clears, and it does not."""
    k, base = config.k, 1 << config.k
    inverse = -pow(p, -1, base) % k
    total = 0
    for j in range(ceil_div(config.n_bits, k) + 1):
        total += (x >> k * j) % base * y
        total = (total + total * inverse % base * p) >> k
    return total


EVIDENCE = Evidence(
    quick=[
        Config(61, 6, 3, {"w": 7}),
        Config(256, 16, 2),
        Config(255, 17, 4, {"w": 17}),
        Config(30, 16, 2, {"w": 16}),
        Config(46, 6, 1, {"w": 8}),
    ],
    exhaustive=[Config(4, 2, 1, {"w": 2}), Config(4, 2, 4, {"w": 2})],
    full=[
        Config(256, 16, 4),
        *grid((512, 1024, 2048), (16,), (2,)),
        *grid((255, 381, 521), (18,), (2,), w=(18,)),
        Config(381, 24, 4, {"w": 34}),
        Config(512, 64, 2),
        Config(16, 2, 1, {"w": 64}),
        Config(16, 33, 4, {"w": 64}),
    ],
    source_cycles=_source_cycles,
    errata=(
        Erratum(
            "p' is defined modulo the digit width k.",
            "It is -1/p modulo 2^k.",
            Fault(
                Config(256, 16, 2),
                Counterexample(Config(4, 2, 1, {"w": 2}), p=9, x=2, y=2, faulty=5),
                model=_inverse_modulo_k,
            ),
        ),
        Erratum(
            "A round of the ring is counted as g clocks. When g is odd, its ceil(g/2) elements take g+1.",
            "A round takes two clocks per element.",
        ),
    ),
)
