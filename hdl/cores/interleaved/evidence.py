"""Test points and errata of the interleaved pipeline."""

from collections import defaultdict

from ...description import Config, ceil_div
from ...evidence import Counterexample, Edit, Erratum, Evidence, Fault, grid


def _digits(config: Config) -> int:
    return ceil_div(config.n_bits, config.k) + 1


def _source_cycles(config: Config) -> int:
    words = 2 * ceil_div(config.n_bits + 2, 2 * config.number("w"))
    return 2 * words + 4 * _digits(config) - 3


def _digit_index_restarts(config: Config, p: int, x: int, y: int) -> int:
    """The interleaved listing with its printed loop bounds. Each digit has a whole accumulator, of unshifted words."""
    k, w, digits = config.k, config.number("w"), _digits(config)
    pairs = ceil_div(config.n_bits, w) // 2 + 1
    words: defaultdict[tuple[int, int], int] = defaultdict(int)
    carries: defaultdict[tuple[int, int], int] = defaultdict(int)
    quotients: dict[int, int] = {}

    def part(value: int, bits: int, index: int) -> int:
        return value >> bits * index & (1 << bits) - 1

    def before(j: int) -> int:
        total = sum(words[j - 1, t] << w * t for t in range(2 * pairs))
        return total + (carries[j - 1, 2 * pairs - 1] << w * 2 * pairs) >> k

    for i in range(digits + pairs - 1):
        quotients[i] = -(before(i) + part(x, k, i) * y) * pow(p, -1, 1 << k) % (1 << k)
        top = 2 * min(i, pairs - 1) if i < digits else digits - 1 + pairs - i
        for j in range(top // 2 + 1):
            for t in (top - 2 * j, top - 2 * j + 1):
                total = part(before(j), w, t) + part(x, k, j) * part(y, w, t) + quotients[j] * part(p, w, t)
                carries[j, t], words[j, t] = divmod(total + carries[j, t - 1], 1 << w)
    return before(digits)


EVIDENCE = Evidence(
    quick=[
        Config(61, 6, 3, {"w": 9}),
        Config(256, 16, 4),
        Config(255, 17, 2, {"w": 17}),
        Config(30, 16, 4, {"w": 16}),
        Config(47, 5, 1, {"w": 12}),
    ],
    exhaustive=[Config(4, 2, 1, {"w": 2}), Config(4, 2, 4, {"w": 3})],
    full=[
        *grid((256, 512, 1024, 2048), (16,), (4,)),
        *grid((255, 381, 521), (18,), (2,), w=(18,)),
        Config(381, 24, 4, {"w": 34}),
        Config(512, 64, 4),
        Config(16, 2, 1, {"w": 4}),
        Config(16, 33, 2, {"w": 64}),
    ],
    source_cycles=_source_cycles,
    source_interval=lambda config: 4 * _digits(config) + 1,
    tolerance=lambda _: 0,
    errata=(
        Erratum(
            "p' is defined modulo the digit width k.",
            "It is -1/p modulo 2^k.",
            Fault(
                Config(256, 16, 4),
                Counterexample(Config(4, 2, 1, {"w": 2}), p=9, x=2, y=2, faulty=5),
                edits=(Edit("mb_interleaved_array.v", ".b_i(p_inv_i)", ".b_i(p_inv_i % K)"),),
            ),
        ),
        Erratum(
            "The listing restarts its digit index at 0 in every wave, so it never reads X beyond digit g/2-1, and its "
            "last waves pick the wrong words.",
            "Wave i takes digits j = max(0, i-g/2+1) to min(i, h-1), each on words 2(i-j) and 2(i-j)+1.",
            Fault(
                Config(256, 16, 4),
                Counterexample(Config(16, 2, 1, {"w": 4}), p=65521, x=3, y=5, faulty=0),
                model=_digit_index_restarts,
            ),
        ),
        Erratum(
            "With g = 2 the listing's case for the first element hides the one for the last, and the top carry is "
            "lost.",
            "A single element is both the first and the last.",
            Fault(
                Config(30, 16, 4, {"w": 16}),
                Counterexample(Config(4, 4, 1, {"w": 4}), p=9, x=9, y=17, faulty=8),
                edits=(Edit("mb_interleaved_array.v", "top = gen_element", "top = LAST == 0 ? 0 : gen_element"),),
            ),
        ),
        Erratum(
            "The printed g, the even number next above ceil(N/w), needs 14 and 46 DSPs at 512 and 2048 bits, where 13 "
            "and 45 are published.",
            "g = 2*ceil((N+2)/(2w)) is enough, and gives all four published counts.",
        ),
        Erratum(
            "The published cycles, latencies and area-time products use 4h+1, which is the interval between products.",
            "Latency and interval are counted apart. One product takes about 30% longer: 89 clocks, not 69, at 256 "
            "bits.",
        ),
    ),
)
