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
    ceil_div,
)
from ...evidence import Counterexample, Edit, Erratum, Evidence, Fault, grid

_BLOCK_BITS = 16


def words(config: Config) -> int:
    return ceil_div(config.n_bits, config.k)


def _latency(k: int) -> int:
    """Clocks of the multiplier: one for a block, and two for each doubling."""
    return 1 + 2 * (ceil_div(k, _BLOCK_BITS) - 1).bit_length()


def _build(module: str, extra_clocks: int, config: Config) -> Core:
    n_bits, k, n = config.n_bits, config.k, words(config)
    block = min(k, _BLOCK_BITS)
    return Core(
        module=module,
        parameters={"N": n_bits, "K": k, "HARD": config.hard},
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * n,
            expected_cycles=n * ((2 * n + 1) * (_latency(k) + 1) + extra_clocks),
            chain_bits=min(n_bits, k * n - 2),
            constant=Constant("neg_inverse", k),
        ),
        # Only the words of t that a start clears count: a vendor tool may pack plain shift registers into LUTs.
        demand=Demand(multipliers=(Multipliers((k // block) ** 2, block, block),), flip_flops=n * k),
    )


def algorithm(name: str, title: str, extra_clocks: int) -> Algorithm:
    """A method that spends `extra_clocks` per word outside its products."""
    return Algorithm(
        name=name,
        title=title,
        citation='C. McIvor, M. McLoone and J. V. McCanny, "FPGA Montgomery Multiplier Architectures - A Comparison"',
        r="2^(kn), with n = ceil(N/k)",
        inputs="below p",
        output="below 2p",
        chaining="when 4p <= R",
        cycles=f"(2n^2+n)(l+1) + {extra_clocks}n, where the multiplier takes l = 1, 3, 5 or 7 clocks for k up to 16, "
        "32, 64 or 128",
        k=range(16, 129),
        default_k=32,
        versions=PIPELINED_VERSIONS,
        build=partial(_build, f"mb_{name}", extra_clocks),
    )


def published_cios_cycles(config: Config) -> int:
    """The source's cycles for CIOS. It gives no formula, and this one is exact on all six rows of its table."""
    n = words(config)
    return (2 * n * n + n) * _latency(config.k) + 2 * n * n + 6 * n - 2


_TOP_WORD = Erratum(
    "Only n words of the result are read out, but it can have N+1 bits.",
    "Word n is read out too.",
    Fault(
        Config(128, 16, 4),
        Counterexample(Config(4, 2, 3), p=13, x=7, y=11, faulty=1),
        edits=(Edit("mb_scan_unit.v", ".digit_i(head_i)", ".digit_i(unload_top ? {K{1'b0}} : head_i)"),),
    ),
)


def evidence(source_cycles: Callable[[Config], int | None], odd_k: int, errata: tuple[Erratum, ...] = ()) -> Evidence:
    """One method's evidence. Each has its own `odd_k`, so that they try several uneven splits of the multiplier."""
    return Evidence(
        quick=[Config(48, 16, 3), Config(256, 32, 4), Config(255, odd_k, 4), Config(17, 64, 4)],
        exhaustive=[Config(4, 2, 3), Config(5, 2, 4)],
        full=[
            *grid((128,), (16, 32, 64), (4,)),
            *grid((256,), (64, 128), (4,)),
            Config(255, 32, 3),
            Config(381, odd_k, 4),
            Config(521, 17, 4),
            Config(16, 16, 4),
        ],
        source_cycles=source_cycles,
        # Two clocks are more than a tenth only where an operand is a single word.
        tolerance=lambda cycles: max(2, cycles / 10),
        errata=(*errata, _TOP_WORD),
    )
