"""Test points and errata of MWR2^kMM."""

from ...description import Config, ceil_div
from ...evidence import Counterexample, Erratum, Evidence, Fault


def _booth_digit(x: int, i: int, k: int) -> int:
    window = (x << 1) >> (i * k) & ((2 << k) - 1)
    return (window >> 1) + (window & 1) - (window >> k << k)


def _top_digit_left_out(config: Config, p: int, x: int, y: int) -> int:
    """The product for the value of the first ceil(N/k) digits. It keeps our R, so that only the recoding differs."""
    k = config.k
    recoded = sum(_booth_digit(x, i, k) << (i * k) for i in range(ceil_div(config.n_bits, k)))
    return recoded * y * pow(2, -k * ceil_div(config.n_bits + 1, k), p) % p


def _sign_from_the_carries(config: Config, p: int, x: int, y: int) -> int:
    """The working form, except that each shift brings in the OR of the two carries out of the top word."""
    k, w = config.k, config.number("w")
    bits = w * ceil_div(config.n_bits + k + 2, w)
    base, limit = 1 << k, 1 << bits
    s = 0
    for i in range(ceil_div(config.n_bits + 1, k)):
        carry_a, s = divmod(s + _booth_digit(x, i, k) * y % limit, limit)
        carry_b, s = divmod(s + -s * pow(p, -1, base) % base * p, limit)
        s = (s - (carry_a | carry_b) * limit >> k) % limit
    return (s - p if s >= p else s) % (1 << config.n_bits)


EVIDENCE = Evidence(
    quick=[
        Config(40, 3, 3, {"w": 8}),
        Config(255, 18, 4, {"w": 18, "ram": "lut"}),
        Config(256, 16, 4),
        Config(127, 6, 2, {"w": 15}),
        Config(65, 2, 1, {"w": 16}),
        Config(16, 17, 2, {"w": 17}),
    ],
    exhaustive=[Config(4, 2, 1, {"w": 4}), Config(5, 3, 3, {"w": 5}), Config(4, 2, 4, {"w": 2})],
    full=[
        Config(128, 2, 3, {"w": 8}),
        Config(128, 32, 4, {"w": 64}),
        Config(255, 8, 1, {"w": 32}),
        Config(256, 3, 1, {"w": 16}),
        Config(381, 17, 4, {"w": 24}),
        Config(512, 4, 3, {"w": 16}),
        Config(521, 16, 2, {"w": 128}),
        Config(1024, 16, 4, {"w": 16}),
        Config(2048, 32, 2, {"w": 32}),
        Config(4096, 31, 4, {"w": 64}),
        Config(16, 32, 4, {"w": 48}),
    ],
    errata=(
        Erratum(
            "The listing cannot be run: its inner indices, the name of its quotient and the index of its top word are "
            "mixed up, and its Booth window is one bit too wide.",
            "Digit i is bits ik to ik+k-1 of X read as signed, plus bit ik-1. S is in two's complement, in "
            "ceil((N+k+2)/w) words.",
        ),
        Erratum(
            "Only N/k digits are scanned, so an X with its top bit set is recoded as X - 2^N.",
            "There are ceil((N+1)/k) digits, and R grows with them.",
            Fault(
                Config(256, 16, 2),
                Counterexample(Config(4, 2, 1, {"w": 4}), p=9, x=8, y=1, faulty=1),
                model=_top_digit_left_out,
            ),
        ),
        Erratum(
            "The sign of S is taken from the OR of the two carries out of the top word.",
            "S is wide enough to hold its sign, and is shifted arithmetically.",
            Fault(
                Config(256, 16, 2),
                Counterexample(Config(4, 2, 1, {"w": 4}), p=9, x=2, y=2, faulty=8),
                model=_sign_from_the_carries,
            ),
        ),
    ),
)
