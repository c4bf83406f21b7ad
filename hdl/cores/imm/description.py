"""IMM, the digit-serial multiplier from which IDDMM is derived."""

from ...description import (
    HARD_VERSIONS,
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
from ..iddmm.description import PAPER

_TILE = Parameter(
    "tile",
    "bits of X or p for each hard multiplier: 17 fit every family's, and 18 an unsigned one",
    17,
    (17, 18),
    versions=HARD_VERSIONS,
    added_later=True,
)


def _build(config: Config) -> Core:
    n_bits, k = config.n_bits, config.k
    n = ceil_div(n_bits, k)
    stages = int(config.pipelined)
    # Only if it differs from the module's default: a release's export is known by the text of its top module.
    tile = {"TILE": config.number("tile")} if "tile" in config.params else {}
    return Core(
        module="mb_imm",
        parameters={"N": n_bits, "K": k, "HARD": config.hard, "STAGES": stages, **tile},
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * (n + 1),
            expected_cycles=(n + 2) * (stages + 1),
            chain_bits=n_bits,
            constant=Constant("neg_inverse", k),
            input_bound=2,
        ),
        demand=Demand(
            multipliers=(*_tiles(config), Multipliers(1, k, k, product_bits=k)),
            # X, Y, p and the accumulator, and the two products if they are registered.
            flip_flops=(4 + 2 * stages) * n_bits,
        ),
    )


def _tiles(config: Config) -> tuple[Multipliers, ...]:
    """The tiles of X*Y[i] and q*p, as mb_imm_mul cuts them."""
    block = int(_TILE.value_in(config)) if config.hard else 16
    tile = block * ceil_div(config.k, block)
    whole, rest = divmod(config.n_bits, tile)
    return tuple(Multipliers(count, bits, config.k) for count, bits in ((2 * whole, tile), (2, rest)) if count and bits)


ALGORITHM = Algorithm(
    name="imm",
    title="Iterative digit-serial multiplier",
    citation=f"C. Walter's algorithm, as listed by {PAPER}",
    r="2^(k(n+1)), with n = ceil(N/k)",
    inputs="below 2p",
    output="below 2p",
    chaining="always",
    cycles="n+2 in versions 1 and 2; 2(n+2) in versions 3 and 4",
    k=range(2, 65),
    default_k=16,
    parameters=(_TILE,),
    build=_build,
)
