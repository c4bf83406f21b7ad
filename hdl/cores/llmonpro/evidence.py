"""Test points and errata of LLMonPro."""

from ...description import Config, ceil_div
from ...evidence import Counterexample, Edit, Erratum, Evidence, Fault, grid


def _listing(config: Config, p: int, x: int, y: int, top_digits: bool = True) -> int:
    """The HLS listing with the right carry. It holds every digit of a product in k+1 bits, whether it fits or not."""
    k, n = config.k, ceil_div(config.n_bits, config.k)
    base = 1 << k

    def digits(value: int) -> list[int]:
        return [value >> k * i & base - 1 for i in range(n + 1)]

    def product(a: list[int], b: list[int]) -> list[int]:
        columns = [0] * (2 * n + 3)
        for i, left in enumerate(a):
            for j, right in enumerate(b):
                columns[i + j] += left * right % base
                columns[i + j + 1] += left * right // base % base
                columns[i + j + 2] += left * right // base**2
        return [
            (column % base + below // base) % (2 * base) for below, column in zip([0, *columns], columns, strict=False)
        ]

    t = product(digits(x), digits(y))
    s = product(product(t[:n], digits(-pow(p, -1, base**n)))[:n], digits(p))
    return ceil_div(t[n - 1] + s[n - 1], base) + sum(t[n + i] + s[n + i] << k * i for i in range(n + top_digits))


def _without_top_digits(config: Config, p: int, x: int, y: int) -> int:
    return _listing(config, p, x, y, top_digits=False)


EVIDENCE = Evidence(
    quick=[
        Config(24, 8, 4, {"rows": 3, "chainable": True}),
        Config(256, 16, 4, {"rows": 4}),
        Config(64, 16, 2),
        Config(21, 8, 1, {"chainable": True}),
        Config(64, 11, 3, {"rows": 1}),
    ],
    exhaustive=[Config(5, 4, 2), Config(4, 4, 3, {"rows": 1, "chainable": True})],
    full=[
        *grid((128,), (16,), (2,)),
        *grid((256,), (32,), (2,), chainable=(True,)),
        *grid((512,), (64,), (2,)),
        *grid((1024,), (32,), (4,), rows=(2,)),
        *grid((255,), (17,), (4,), rows=(6,), chainable=(True,)),
        *grid((381,), (24,), (4,), rows=(16,)),
        *grid((521,), (8,), (4,), rows=(1,)),
        *grid((16,), (64,), (2, 4)),
    ],
    source_cycles=lambda config: None if config.pipelined else 1,
    tolerance=lambda _: 0,
    errata=(
        Erratum(
            "The low halves of T and S are said to carry 1 whenever that of T is not zero. Redundant halves can sum to "
            "2R, and the result is then one too small: at k = 16 and 256 bits, in about 1 of 3,300 random products. At "
            "k = 32 or 64 only directed operands show it, such as p = 2^N - 1, X = 1 and Y = p - 1.",
            "The carry is the sum of the top digits of the two low halves, divided by 2^k and rounded up.",
            Fault(
                Config(256, 64, 2),
                Counterexample(Config(12, 4, 2), p=4093, x=63, y=62, faulty=1301),
                edits=(Edit("mb_llmonpro_unfolded.v", "carry_o = pair[K +: 2];", "carry_o = {1'b0, |t[L*D-1:0]};"),),
            ),
        ),
        Erratum(
            "Repeated squaring diverges with R = 2^N and a full-size p, since nothing is subtracted. With k = 4, "
            "N = 12 and p = 4093 the values run 4, 2734, 5770, 8332, 18020: each has the right residue, until one "
            "outgrows its digits.",
            "`chainable` divides out one more digit. Without it, results may be fed back only while 8p <= R.",
        ),
        Erratum(
            "The HLS listing leaves the top digits of T and S out of the result. They are not zero once an operand "
            "reaches 2^N, as in a chain, or when Q exceeds R and p is near 2^N.",
            "They are summed like the others.",
            Fault(
                Config(256, 8, 4),
                Counterexample(Config(64, 16, 2), p=2**64 - 59, x=2**64, y=2**64, faulty=0),
                model=_without_top_digits,
            ),
        ),
        Erratum(
            "The digits of a product are said to fit in k+1 bits, without a condition. They do not when there are "
            "many digits and k is small.",
            "A size is refused unless 2n + 8 <= 2^k, with n = ceil(N/k). That limits k = 8 to 992 bits.",
            Fault(
                Config(4096, 8, 4),
                Counterexample(
                    Config(64, 4, 2),
                    p=2**64 - 59,
                    x=0x86F52F2C3C34D8E6,
                    y=0x275672F2FE4EC66B,
                    faulty=0xF4DF9718E8FB0F9B,
                ),
                model=_listing,
            ),
        ),
    ),
)
