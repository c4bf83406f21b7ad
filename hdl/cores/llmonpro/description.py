"""LLMonPro, the low-latency multiplier on redundant digits."""

from collections import Counter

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

CITATION = 'I. San, "LLMonPro: Low-Latency Montgomery Modular Multiplication Suitable for Verifiable Delay Functions"'

# Clocks from a group of digits entering the folded array until its low digits can enter it again.
_LOOP = 3


def folded_cycles(digits: int, rows: int) -> int:
    steps = ceil_div(digits, rows)
    return 2 * max(steps, _LOOP) + steps + _LOOP


ROWS = Parameter(
    "rows",
    "rows of digit multipliers in the one array that the three products share, at most one for each digit",
    1,
    range(1, 514),
    versions=PIPELINED_VERSIONS,
)


def digit_widths(bits: int, k: int, count: int, widest: int) -> list[int]:
    """The bits that can be set in each digit of a number below 2^bits."""
    return [max(0, min(widest, bits - k * i)) for i in range(count)]


def array(a: list[int], b: list[int], k: int, first: int = 0, low_digits: int | None = None) -> tuple[Multipliers, ...]:
    """The multipliers for digits of these widths, from diagonal `first` up, or for only the product's `low_digits`."""
    shapes = Counter(
        (a_bits, b_bits, None if low_digits is None else min(a_bits + b_bits, k * (low_digits - i - j)))
        for i, a_bits in enumerate(a)
        for j, b_bits in enumerate(b)
        if a_bits and b_bits and i + j >= first and (low_digits is None or i + j < low_digits)
    )
    return tuple(Multipliers(count, *shape) for shape, count in shapes.items())


def _demand(n_bits: int, k: int, length: int, rows: int) -> Demand:
    operand = digit_widths(min(n_bits + 1, k * length), k, length, k + 1)
    # X, Y, p, p' and the result.
    flip_flops = 2 * sum(operand) + 2 * n_bits + k * length
    # No carry reaches the lowest two digits of a product.
    low_half = [k if i < 2 else k + 1 for i in range(length)]
    if not rows:
        multipliers = (
            *array(operand, operand, k),
            *array(low_half, [k] * length, k, low_digits=length),
            *array(low_half, digit_widths(n_bits, k, length, k), k, first=length - 3),
            # Diagonal L-4 gives only its top pieces, and Q's lowest two digits have none.
            Multipliers(max(0, length - 5), k + 1, k),
        )
        return Demand(multipliers, flip_flops)
    shared = [max(k, bits) for bits in operand]
    # The queue and the accumulators. The registers around the multipliers may be in DSPs.
    flip_flops += 2 * k * (length - 1)
    return Demand(array(low_half[:rows], shared, k), flip_flops)


def _chain_bits(n_bits: int, k: int, length: int) -> int:
    """The widest p that chains. A redundant Q is below R(1 + 2L/(2^k - 1)), and 4p/R must fit in the rest of 2."""
    return min(n_bits, k * length - (3 if 4 * length + 5 <= 2**k else k))


def _length(config: Config) -> int:
    return ceil_div(config.n_bits, config.k) + config.number("chainable")


def _build(config: Config) -> Core:
    n_bits, k, length = config.n_bits, config.k, _length(config)
    chainable = config.number("chainable")
    rows = config.number("rows") if config.pipelined else 0
    return Core(
        module="mb_llmonpro",
        parameters={"N": n_bits, "K": k, "HARD": config.hard, "ROWS": rows, "CHAINABLE": chainable},
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * length,
            expected_cycles=folded_cycles(length, rows) if rows else 1,
            chain_bits=_chain_bits(n_bits, k, length),
            constant=Constant("neg_inverse", k * length),
            input_bound=2 if chainable else 1,
            output_bound=2 if chainable else 3,
            raw=False,
        ),
        demand=_demand(n_bits, k, length, rows),
    )


def refuse_rows(config: Config, digits: int) -> str | None:
    if config.pipelined and config.number("rows") > digits:
        return f"rows can be at most {digits}, the number of digits in an operand"
    return None


def _refuse(config: Config) -> str | None:
    most_digits = 2 ** (config.k - 1) - 4
    if config.n_bits > config.k * most_digits:
        return f"with k = {config.k}, n_bits can be at most {config.k * most_digits}, or a digit outgrows its k+1 bits"
    return refuse_rows(config, _length(config))


ALGORITHM = Algorithm(
    name="llmonpro",
    title="Low-latency multiplier on redundant digits",
    citation=CITATION,
    r="2^(kL), with L = ceil(N/k), or one more if chainable",
    inputs="below p; below 2p if chainable",
    output="below 3p; below 2p if chainable",
    chaining="if chainable, or when 8p <= R (2^k p <= R, if 4L+5 > 2^k)",
    cycles="1 in versions 1 and 2; 2 max(s, 3) + s + 3 in versions 3 and 4, with s = ceil(L/rows)",
    k=range(8, 65),
    default_k=16,
    parameters=(
        Parameter(
            "chainable", "one more digit in R, so that operands may be as large as results", False, (False, True)
        ),
        ROWS,
    ),
    build=_build,
    refuse=_refuse,
)
