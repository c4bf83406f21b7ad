"""What the descriptions and the evidence of SOS, CIOS and FIOS have in common."""

from collections.abc import Callable
from functools import partial

from ...description import (
    PIPELINED_VERSIONS,
    Algorithm,
    Config,
    Constant,
    Contract,
    Core,
    Demand,
    Multipliers,
    Parameter,
    ceil_div,
)
from ...evidence import Counterexample, Edit, Erratum, Evidence, Fault, grid

_TILE = Parameter("tile", "bits on each side of a block of the multiplier", 16, (16, 17, 18), added_later=True)
_STORAGE = Parameter(
    "storage",
    "where the operands are, and the words of t that no wide addition spans: flip-flops or LUT RAM",
    "registers",
    ("registers", "lut"),
    added_later=True,
)
_RIPPLE = Parameter(
    "ripple",
    "how a carry goes up through t: in one wide addition, which then sets fmax, or a word with each shift",
    "wide",
    ("wide", "word"),
    added_later=True,
)


def words(config: Config) -> int:
    return ceil_div(config.n_bits, config.k)


def _latency(config: Config) -> int:
    """Clocks of the multiplier: one for a block, and two for each doubling."""
    return 1 + 2 * (ceil_div(config.k, int(_TILE.value_in(config))) - 1).bit_length()


def _build(module: str, extra_clocks: int, config: Config) -> Core:
    n_bits, k, n = config.n_bits, config.k, words(config)
    tile, lut_ram = int(_TILE.value_in(config)), _STORAGE.value_in(config) == "lut"
    block = min(k, tile)
    # Only what differs from the module's defaults: a release's export is known by the text of its top module.
    options = {_TILE.name: {"TILE": tile}, _STORAGE.name: {"LUT_RAM": 1}, _RIPPLE.name: {"WIDE": 0}}
    chosen = {key: value for name in config.params for key, value in options[name].items()}
    return Core(
        module=module,
        parameters={"N": n_bits, "K": k, "HARD": config.hard, **chosen},
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * n,
            expected_cycles=n * ((2 * n + 1) * (_latency(config) + 1) + extra_clocks),
            chain_bits=min(n_bits, k * n - 2),
            constant=Constant("neg_inverse", k),
        ),
        # Only the words of t that a start clears count: a vendor tool may pack plain shift registers into LUTs.
        demand=Demand((Multipliers((k // block) ** 2, block, block),), flip_flops=k if lut_ram else n * k),
    )


def algorithm(name: str, title: str, extra_clocks: int, ripples: bool = False) -> Algorithm:
    """A method that spends `extra_clocks` per word outside its products. One that `ripples` has a wide addition."""
    return Algorithm(
        name=name,
        title=title,
        citation='C. McIvor, M. McLoone and J. V. McCanny, "FPGA Montgomery Multiplier Architectures - A Comparison"',
        r="2^(kn), with n = ceil(N/k)",
        inputs="below p",
        output="below 2p",
        chaining="when 4p <= R",
        cycles=f"(2n^2+n)(l+1) + {extra_clocks}n, where the multiplier takes l = 1, 3, 5 or 7 clocks for k up to 1, "
        "2, 4 or 8 tiles",
        k=range(16, 129),
        default_k=32,
        versions=PIPELINED_VERSIONS,
        parameters=(_TILE, _STORAGE, _RIPPLE) if ripples else (_TILE, _STORAGE),
        build=partial(_build, f"mb_{name}", extra_clocks),
    )


def published_cios_cycles(config: Config) -> int:
    """The source's cycles for CIOS. It gives no formula, and this one is exact on all six rows of its table."""
    n = words(config)
    return (2 * n * n + n) * _latency(config) + 2 * n * n + 6 * n - 2


_TOP_WORD = Erratum(
    "Only n words of the result are read out, but it can have N+1 bits.",
    "Word n is read out too.",
    Fault(
        Config(128, 16, 4),
        Counterexample(Config(4, 2, 3), p=13, x=7, y=11, faulty=1),
        edits=(Edit("mb_scan_unit.v", "top), .digit_i(head_i)", "top), .digit_i(unload_top ? {K{1'b0}} : head_i)"),),
    ),
)


def evidence(
    source_cycles: Callable[[Config], int | None], odd_k: int, errata: tuple[Erratum, ...] = (), ripples: bool = False
) -> Evidence:
    """One method's evidence. Each has its own `odd_k`, so that they try several uneven splits of the multiplier."""
    small = {"tile": 18, "storage": "lut"} | ({"ripple": "word"} if ripples else {})
    return Evidence(
        quick=[
            Config(48, 16, 3),
            Config(256, 32, 4),
            Config(255, odd_k, 4),
            Config(17, 64, 4),
            Config(54, 18, 4, small),
        ],
        exhaustive=[Config(4, 2, 3), Config(5, 2, 4)],
        full=[
            *grid((128,), (16, 32, 64), (4,)),
            *grid((256,), (64, 128), (4,)),
            Config(255, 32, 3),
            Config(381, odd_k, 4),
            Config(521, 17, 4),
            Config(16, 16, 4),
            *(Config(n_bits, k, 4, small) for n_bits, k in ((16, 18), (72, 36), (256, 36), (521, odd_k))),
            Config(128, 34, 4, {"tile": 17, "storage": "lut"}),
        ],
        source_cycles=source_cycles,
        # Two clocks are more than a tenth only where an operand is a single word.
        tolerance=lambda cycles: max(2, cycles / 10),
        errata=(*errata, _TOP_WORD),
    )
