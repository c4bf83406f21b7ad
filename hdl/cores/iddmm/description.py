"""IDDMM, the iterative digit-digit multiplier."""

from ...description import (
    PIPELINED_VERSIONS,
    RAM,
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

PAPER = (
    'M. Morales-Sandoval and A. Diaz Perez, "Novel algorithms and hardware architectures for Montgomery '
    'Multiplication over GF(p)"'
)


def _build(config: Config) -> Core:
    n_bits, k = config.n_bits, config.k
    chainable = config.number("chainable")
    stages = config.number("stages") if config.pipelined else 0
    n = ceil_div(n_bits, k)
    passes = n + chainable
    return Core(
        module="mb_iddmm",
        parameters={
            "N": n_bits,
            "K": k,
            "ARCH": config.number("arch"),
            "HARD": config.hard,
            "STAGES": stages,
            "CHAINABLE": chainable,
            "BLOCK": config.params["ram"] == "block",
        },
        contract=Contract(
            n_bits=n_bits,
            r_exponent=k * passes,
            expected_cycles=passes * (n + 2 + stages) + stages,
            chain_bits=min(n_bits, k * passes - 2),
            constant=Constant("neg_inverse", k),
            input_bound=2 if chainable else 1,
        ),
        demand=Demand(multipliers=(Multipliers(2, k, k), Multipliers(1, k, k, product_bits=k))),
    )


ALGORITHM = Algorithm(
    name="iddmm",
    title="Iterative digit-digit multiplier",
    citation=PAPER,
    r="2^(kn), with n = ceil(N/k); 2^(k(n+1)) if chainable",
    inputs="below p; below 2p if chainable",
    output="below 2p",
    chaining="if chainable, or when 4p <= R",
    cycles="n(n+2) in versions 1 and 2; n(n+3)+1 with one pipeline stage and n(n+4)+2 with two; "
    "one more pass of n+2, n+3 or n+4 if chainable",
    k=range(2, 65),
    default_k=16,
    parameters=(
        Parameter("arch", "1: three narrow adders with a carry each; 2: wide adders with one carry", 2, (1, 2)),
        Parameter("chainable", "one more pass, so that operands may be as large as results", False, (False, True)),
        Parameter(
            "stages",
            "pipeline levels: 1 after the multipliers, 2 also after the adders",
            1,
            (1, 2),
            versions=PIPELINED_VERSIONS,
        ),
        RAM,
    ),
    build=_build,
)
