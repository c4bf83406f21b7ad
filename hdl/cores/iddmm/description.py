"""IDDMM, the iterative digit-digit multiplier."""

from ...description import (
    PIPELINED_VERSIONS,
    RAM,
    WORD_BITS,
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
from ...piped_multiplier import piped_latency, plain_bits

PAPER = (
    'M. Morales-Sandoval and A. Diaz Perez, "Novel algorithms and hardware architectures for Montgomery '
    'Multiplication over GF(p)"'
)

RETIMED = 3
# Its clocks after the last pass, by its stages.
_DRAINS = {2: 2, 3: 2, 4: 3, 5: 4, 6: 4}
# As mb_mul_tiled cuts a product.
_TILE_BITS, _WIDEST_RIM = 18, 8

# With more stages, its multipliers are Booth's rows in LUTs.
_MOST_TILED_STAGES = max(_DRAINS)

_PORT = Parameter(
    "port",
    "what the word port moves in a clock: a chunk of gcd(32, k) bits, or a whole digit, which needs `arch` 3",
    "chunk",
    ("chunk", "digit"),
    versions=PIPELINED_VERSIONS,
    added_later=True,
)


def _tiled_bits(k: int) -> int:
    """The bits of a digit that architecture 3 does not leave to the rim."""
    rest = k % _TILE_BITS
    return k - rest if k > _TILE_BITS and rest <= _WIDEST_RIM else k


def _booth_stages(k: int) -> int:
    """Those of two multipliers, one after the other, as mb_mul_piped makes them in LUTs."""
    return 2 * piped_latency(k, hard=False) + 1 + (k > 20)


def _build(config: Config) -> Core:
    n_bits, k = config.n_bits, config.k
    chainable = config.number("chainable")
    stages = config.number("stages") if config.pipelined else 0
    n = ceil_div(n_bits, k)
    passes = n + chainable
    shared = {"HARD": config.hard, "STAGES": stages, "CHAINABLE": chainable, "BLOCK": config.params["ram"] == "block"}
    if config.number("arch") == RETIMED:
        module = "mb_iddmm_retimed"
        parameters = {"N": n_bits, "K": k, **shared, "DIGIT_PORT": _PORT.value_in(config) == "digit"}
        drain, side = (_DRAINS[stages], _tiled_bits(k)) if stages in _DRAINS else (stages // 2 + 1, plain_bits(k))
    else:
        module = "mb_iddmm"
        parameters = {"N": n_bits, "K": k, "ARCH": config.number("arch"), **shared}
        drain, side = stages, k
    return Core(
        module=module,
        parameters=parameters,
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * passes,
            expected_cycles=passes * (n + 2 + stages) + drain,
            chain_bits=min(n_bits, k * passes - 2),
            constant=Constant("neg_inverse", k),
            input_bound=2 if chainable else 1,
        ),
        demand=Demand(multipliers=(Multipliers(2, side, side), Multipliers(1, side, side, product_bits=side))),
    )


def _refuse(config: Config) -> str | None:
    stages = config.number("stages") if config.pipelined else 0
    digit_port = _PORT.value_in(config) == "digit"
    if config.number("arch") != RETIMED:
        return "more than two stages, and port=digit, need arch=3" if stages > 2 or digit_port else None
    if stages < 2:
        return "arch=3 needs version 3 or 4, and two stages or more"
    if ceil_div(config.n_bits, config.k) < 5:
        return "arch=3 needs operands of five digits or more"
    if stages > _MOST_TILED_STAGES:
        if config.hard or config.k < 6:
            return f"more than {_MOST_TILED_STAGES} stages need version 3, and a k of 6 or more"
        if stages != _booth_stages(config.k):
            return f"Booth's rows take {_booth_stages(config.k)} stages with this k"
        if ceil_div(config.n_bits, config.k) <= stages // 2:
            return f"{stages} stages need operands of more than {stages // 2} digits"
    return "port=digit needs a k of at most 32" if digit_port and config.k > WORD_BITS else None


ALGORITHM = Algorithm(
    name="iddmm",
    title="Iterative digit-digit multiplier",
    citation=PAPER,
    r="2^(kn), with n = ceil(N/k); 2^(k(n+1)) if chainable",
    inputs="below p; below 2p if chainable",
    output="below 2p",
    chaining="if chainable, or when 4p <= R",
    cycles="n(n+2) in versions 1 and 2; n(n+3)+1 with one pipeline stage and n(n+4)+2 with two; "
    "n(n+5)+2, n(n+6)+3, n(n+7)+4 and n(n+8)+4 with three to six; n(n+2+stages)+floor(stages/2)+1 with more; "
    "one more pass if chainable",
    k=range(2, 65),
    default_k=16,
    parameters=(
        Parameter(
            "arch",
            "1: three narrow adders with a carry each; 2: wide adders with one carry; 3: the first, retimed for FPGAs",
            2,
            (1, 2, RETIMED),
        ),
        Parameter("chainable", "one more pass, so that operands may be as large as results", False, (False, True)),
        Parameter(
            "stages",
            "pipeline levels: 1 after the multipliers, 2 also after the adders; `arch` 3 needs 2 or more, and "
            "puts further ones into multipliers that are wider than a block. In its version 3, more than 6 choose "
            "Booth's rows: 7 for a k from 6, 9 from 12, 10 from 21, 12 from 24 and 14 from 48",
            1,
            range(1, 15),
            versions=PIPELINED_VERSIONS,
        ),
        RAM,
        _PORT,
    ),
    build=_build,
    refuse=_refuse,
)
