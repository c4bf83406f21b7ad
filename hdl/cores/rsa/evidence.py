"""Test points and errata of the RSA exponentiators."""

from collections.abc import Callable

from ...description import Config, ceil_div
from ...evidence import Counterexample, Erratum, Evidence, Fault, grid

_ORDERS = ("l2r", "r2l")


def _source_cycles(config: Config) -> int:
    """The source's counts for a scan of N+2 bits. Its product has one clock to load and one to merge."""
    products = config.n_bits + 3 if config.params["order"] == "r2l" else 2 * config.n_bits + 3
    return products * (1 + ceil_div(config.n_bits + 2, config.k) + config.number("merge"))


def _listing(n_bits: int, p: int, x: int, exponent: int, constant: int, keep: Callable[[int], int]) -> int:
    """The left-to-right listing with R = 2^N, where `keep` is what is stored of each product."""
    r = 1 << n_bits
    p_inverse = -pow(p, -1, r)

    def product(held: int, scanned: int) -> int:
        total = held * (scanned % r)
        return keep((total + total * p_inverse % r * p) >> n_bits)

    z, t = product(1, constant), product(x, constant)
    for i in reversed(range(n_bits)):
        z = product(z, z)
        if exponent >> i & 1:
            z = product(z, t)
    return product(1, z)


def _printed_constant(config: Config, p: int, x: int, y: int) -> int:
    return _listing(config.n_bits, p, x, y, pow(2, 2**config.n_bits, p), lambda value: value % p)


def _unreduced(config: Config, p: int, x: int, y: int) -> int:
    return _listing(config.n_bits, p, x, y, pow(2, 2 * config.n_bits, p), lambda value: value)


EVIDENCE = Evidence(
    # A power takes N^2 clocks or so, which puts 256 bits beyond a quick test.
    quick=[
        Config(17, 2, 1, {"order": "l2r", "merge": 4}),
        Config(40, 2, 1, {"order": "r2l", "merge": 4}),
        Config(32, 1, 1, {"order": "l2r"}),
        Config(33, 1, 1, {"order": "r2l"}),
    ],
    # At 4 bits, p = 9 and X = 3 give a last product of p.
    exhaustive=[Config(4, 1, 1, {"order": "l2r", "merge": 4}), Config(4, 2, 1, {"order": "r2l"})],
    # The wide points take the form that simulates fastest. Even so, 2048 bits takes a quarter of an hour.
    full=[
        *grid((16, 32), (1,), order=_ORDERS),
        Config(64, 1, 1, {"order": "r2l"}),
        Config(128, 2, 1, {"order": "l2r"}),
        Config(256, 2, 1, {"order": "r2l", "merge": 4}),
        Config(381, 1, 1, {"order": "l2r"}),
        *grid((255, 512, 521, 1024, 2048), (2,), order=("l2r",)),
    ],
    source_cycles=_source_cycles,
    errata=(
        Erratum(
            "The listings print the constant as 2^(2^N) mod p, and the prose converts operands with R.",
            "Both must be R^2 mod p. For p = 3337 and R = 2^16 that is 1358, not 2204.",
            Fault(
                Config(256, 1), Counterexample(Config(16, 1), p=3337, x=688, y=79, faulty=1946), model=_printed_constant
            ),
        ),
        Erratum(
            "Products of N+1 bits are fed back into a scan of N bits, which misses their top bit. About 60% of "
            "random powers with a full-size modulus are wrong.",
            "A product scans N+2 bits, so R is at least 4p and every value stays below 2p. The last product can "
            "then be p for a true 0, and is cleared if so.",
            Fault(Config(256, 1), Counterexample(Config(4, 1), p=15, x=14, y=5, faulty=0), model=_unreduced),
        ),
        Erratum(
            "Left to right is said to take 2(N+3) product times.",
            "It takes N+3, and one more for each set bit of the exponent: at most 2N+3.",
        ),
    ),
)
