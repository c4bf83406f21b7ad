"""Test points and errata of IDDMM."""

from ...description import Config, ceil_div
from ...evidence import Counterexample, Edit, Erratum, Evidence, Fault, grid
from ...operations.product import raw_product

_PAPER_K = (2, 4, 8, 16, 32, 64)


def _source_cycles(config: Config) -> int | None:
    # The source has only architectures 1 and 2.
    if config.number("arch") == 3:
        return None
    n = ceil_div(config.n_bits, config.k)
    stages = config.number("stages") if config.pipelined else 0
    return (n + config.number("chainable")) * (n + 2 + stages)


def _one_pass_more(config: Config, p: int, x: int, y: int) -> int:
    return raw_product(p, x, y, config.k * (ceil_div(config.n_bits, config.k) + 1))


def operands_cut_to_n_digits(config: Config, p: int, x: int, y: int) -> int:
    limit = 1 << (config.k * ceil_div(config.n_bits, config.k))
    return _one_pass_more(config, p, x % limit, y % limit)


# Width, k and stages, most with the fewest digits that they allow.
_WITH_BOOTH = ((30, 6, 7), (60, 12, 9), (126, 21, 10), (168, 24, 12), (384, 48, 14), (1024, 45, 12))

EVIDENCE = Evidence(
    quick=[
        Config(64, 8, 3, {"arch": 1, "chainable": True}),
        Config(256, 16, 4),
        Config(256, 8, 1, {"arch": 1}),
        Config(255, 17, 2, {"chainable": True}),
        Config(381, 24, 4, {"arch": 1, "stages": 2, "ram": "lut"}),
        Config(521, 64, 4, {"stages": 2, "chainable": True}),
        Config(128, 64, 4, {"arch": 1}),
        Config(16, 48, 4, {"stages": 2}),
        Config(16, 33, 2, {"arch": 1, "chainable": True}),
        Config(120, 24, 4, {"arch": 3, "stages": 4, "ram": "lut", "port": "digit"}),
    ],
    exhaustive=[Config(4, 2, 1), Config(4, 2, 3, {"arch": 1, "stages": 2, "chainable": True})],
    full=[
        # The published vectors cover 256, 512 and 1024 bits at every k, architecture and version.
        *grid((128, 2048), _PAPER_K, (4,)),
        *grid((512, 1024), (32,), (1, 2), arch=(1,)),
        *grid((255, 381, 521), (5,), (3,), chainable=(True,)),
        *grid((255, 381, 521), (16,), (2,)),
        *grid((17, 40), (18,), (4,), arch=(1, 2), stages=(1, 2), chainable=(True,)),
        *grid((4096,), (2, 63), (4,), stages=(2,)),
        *grid((256,), (16, 18, 26, 32), (4,), arch=(3,), stages=(2,), ram=("lut",), port=("chunk", "digit")),
        *grid((255,), (19,), (4,), arch=(3,), stages=(3, 5, 6), chainable=(True,), port=("digit",)),
        *grid((381, 521), (5, 40, 64), (4,), arch=(3,), stages=(6,), chainable=(True,)),
        *grid((16,), (3,), (3,), arch=(3,), stages=(2, 6), port=("chunk", "digit")),
        Config(1024, 36, 4, {"arch": 3, "stages": 6, "ram": "lut"}),
        *grid(
            (256,), (20,), (3,), arch=(3,), stages=(9,), ram=("lut",), port=("chunk", "digit"), chainable=(False, True)
        ),
        *(Config(n_bits, k, 3, {"arch": 3, "stages": stages}) for n_bits, k, stages in _WITH_BOOTH),
    ],
    source_cycles=_source_cycles,
    tolerance=lambda _: 2,
    errata=(
        Erratum(
            "The two values of R are exchanged: the listing with n+1 passes claims R = 2^(kn), and the one with n "
            "passes claims 2^(k(n+1)).",
            "Both architectures make n passes, with R = 2^(kn).",
            Fault(Config(256, 16, 2), Counterexample(Config(4, 2), p=9, x=2, y=2, faulty=4), model=_one_pass_more),
        ),
        Erratum(
            "The carry out of a pass is said to be zero, and is dropped. It can be 1, and most products modulo "
            "secp256k1 are then wrong.",
            "It is kept as digit n of the accumulator, which costs no cycle.",
            Fault(
                Config(256, 16, 2),
                Counterexample(Config(4, 2), p=13, x=7, y=11, faulty=1),
                edits=(Edit("mb_iddmm.v", "top_q      <= top_d;", "top_q      <= {TOP{1'b0}};"),),
            ),
        ),
        Erratum(
            "Operands up to 2p are allowed, but they do not fit in n digits.",
            "Operands are below p, unless `chainable` gives them a digit n and adds a pass.",
            Fault(
                Config(256, 16, 2, {"chainable": True}),
                Counterexample(Config(4, 2, 1, {"chainable": True}), p=9, x=2, y=16, faulty=0),
                model=operands_cut_to_n_digits,
            ),
        ),
        Erratum(
            "The result is not reduced: the published 1024-bit result is larger than its modulus.",
            "The result is stated to be below 2p, and has N+1 bits.",
        ),
        Erratum(
            "The published times of version 4 use n(n+2) cycles, although that version is pipelined.",
            "Cycles are counted. With n(n+3), those times are 1.5% (n = 64) to 17% (n = 4) longer.",
        ),
    ),
)
