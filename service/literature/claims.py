"""The testable claims of the five papers. Where a paper says "about" or "hardly", the limits here say how far."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from ...hdl.description import ceil_div
from ...jobs.literature.published import OWN, shipped
from .claim_points import Place, Points

# The points of a metric, among the results of a claim's algorithms.
Measure = Callable[[str], Points]

# `rows` of the single-cycle LLMonPro.
UNFOLDED = 10**6
# Figures that move with the placement seed, and counts that do not.
NOISE, EXACT = 0.03, 0

PARTS = {
    "morales2015": "Spartan-3E and Virtex-5",
    "skobic2014": "Cyclone IV",
    "li2023": "Virtex-7",
    "san2021": "Virtex UltraScale+",
    "mcivor2004": "Virtex-II Pro",
}


@dataclass(frozen=True)
class Test:
    label: str
    points: Callable[[Measure], Points]
    lowest: float = 0
    highest: float = inf
    noise: float = NOISE


@dataclass(frozen=True)
class Claim:
    id: str
    algorithms: tuple[str, ...]
    text: str
    # The metric and the axis of the chart that shows it.
    chart: tuple[str, str]
    tests: tuple[Test, ...]
    # The only family on which it means anything.
    family: str | None = None
    # Which configurations are the paper's at all.
    covers: Callable[[Place], bool] = lambda _: True


def _about(*algorithms: str, covers: Callable[[Place], bool] = lambda _: True) -> Callable[..., Claim]:
    def claim(name: str, text: str, chart: str, *tests: Test, family: str | None = None) -> Claim:
        metric, axis = chart.split()
        return Claim(f"{algorithms[0]}-{name}", algorithms, text, (metric, axis), tests, family, covers)

    return claim


def _elements(at: Place) -> int:
    return ceil_div(at["n_bits"] + 2, 2 * at["w"]) + 2


def _rival_atp(at: Place) -> float:
    """The best in Li's table, or at 1024 bits, where the paper takes second place, the next best."""
    rows = (row for row in shipped() if (row.source, row.n_bits) == ("li2023", at["n_bits"]) and row.work != OWN)
    return sorted(row.atp for row in rows if row.atp)[1 if at["n_bits"] == 1024 else 0]


def _as_published(points: Points) -> Points:
    return points.where(lambda at: at["n_bits"] in (256, 512, 1024, 2048), k=16, w=24, version=4)


def _scans_as_published(at: Place) -> bool:
    return at.keys().isdisjoint(("tile", "storage", "ripple"))


# The forms that we have retimed are not the papers'.
_iddmm = _about("iddmm", covers=lambda at: not at["chainable"] and at["arch"] in (1, 2))
_csa, _rsa = (_about(name, covers=lambda at: at["merge"] == 1 and not at.get("retimed")) for name in ("csa", "rsa"))
_interleaved, _both = _about("interleaved"), _about("interleaved", "chrp")
_llmonpro = _about("llmonpro", covers=lambda at: at["n_bits"] >= 64)
_scan = _about("cios", "sos", "fios", covers=_scans_as_published)

# fmt: off
CLAIMS = (
    _iddmm("area", "Logic area depends on k, and hardly on the width.", "luts n_bits",
        Test("most LUTs over fewest, across widths", lambda m: m("luts").spread("n_bits"), 0, 1.15, EXACT)),
    _iddmm("time", "Time falls as k grows.", "latency_us k",
        Test("latency over that at the k before", lambda m: m("latency_us").steps("k"), 0, 1)),
    _iddmm("best", "Architecture 2, version 4, k=16 has the most Mb/s per slice.", "efficiency k",
        Test("its Mb/s per slice over the best other's",
            lambda m: m("efficiency").against(max, 5, arch=2, version=4, k=16), 1)),
    _iddmm("worst", "Versions 1 and 3 have the fewest Mb/s per slice.", "efficiency k",
        Test("Mb/s per slice, version 1 over 2", lambda m: m("efficiency").ratio("version", 1, 2), 0, 1),
        Test("Mb/s per slice, version 3 over 4", lambda m: m("efficiency").ratio("version", 3, 4), 0, 1)),
    _iddmm("architectures", "Architecture 2 is a little smaller than architecture 1, and about as fast.", "luts k",
        Test("LUTs, 2 over 1", lambda m: m("luts").ratio("arch", 2, 1), 0.7, 1, EXACT),
        Test("latency, 2 over 1", lambda m: m("latency_us").ratio("arch", 2, 1), 0.85, 1.15)),
    _iddmm("hard", "Hard multipliers remove most LUTs from k=16 up.", "luts k",
        Test("LUTs, version 2 over 1",
            lambda m: m("luts").where(lambda at: at["k"] >= 16).ratio("version", 2, 1), 0, 0.5, EXACT),
        Test("LUTs, version 4 over 3",
            lambda m: m("luts").where(lambda at: at["k"] >= 16).ratio("version", 4, 3), 0, 0.5, EXACT)),
    _iddmm("fastest", "Version 3 is the fastest.", "latency_us version",
        Test("its latency over the best other's", lambda m: m("latency_us").against(min, 3, version=3), 0, 1)),
    _iddmm("equal", "Versions 2 and 4 are nearly equally fast.", "latency_us version",
        Test("latency, version 4 over 2", lambda m: m("latency_us").ratio("version", 4, 2), 0.9, 1.1)),
    _iddmm("second-level", "The multiplier is the critical path, so a second pipeline level gains nothing.",
        "latency_us k",
        Test("latency, two levels over one", lambda m: m("latency_us").ratio("stages", 2, 1), 0.95)),
    _iddmm("pipelining", "Pipelining helps most up to k=16.", "fmax_mhz k",
        Test("the gain in fmax of version 4 over 2, at k=16 over k=32",
            lambda m: m("fmax_mhz").ratio("version", 4, 2).ratio("k", 16, 32), 1)),

    _csa("clock", "One bit per cycle clocks faster than two, at every width.", "fmax_mhz n_bits",
        Test("fmax, k=1 over k=2", lambda m: m("fmax_mhz").ratio("k", 1, 2), 1)),
    _csa("area", "Two bits per cycle need about 55% more logic.", "luts n_bits",
        Test("LUTs, k=2 over k=1",
            lambda m: m("luts").where(lambda at: at["n_bits"] >= 128).ratio("k", 2, 1), 1.4, 1.7, EXACT)),
    _csa("time", "Two bits per cycle take about 23% less time.", "latency_us n_bits",
        Test("latency, k=2 over k=1", lambda m: m("latency_us").ratio("k", 2, 1), 0.69, 0.85)),
    _rsa("order", "Right to left with two bits is the fastest and largest RSA; left to right with one, the smallest.",
        "luts k",
        Test("latency of r2l, k=2 over the best other's",
            lambda m: m("latency_us").against(min, 3, order="r2l", k=2), 0, 1),
        Test("LUTs of r2l, k=2 over the most of another",
            lambda m: m("luts").against(max, 3, order="r2l", k=2), 1, inf, EXACT),
        Test("LUTs of l2r, k=1 over the fewest of another",
            lambda m: m("luts").against(min, 3, order="l2r", k=1), 0, 1, EXACT)),

    _interleaved("clock", "The clock period is nearly independent of the width.", "fmax_mhz n_bits",
        Test("highest fmax over lowest, across widths", lambda m: m("fmax_mhz").spread("n_bits"), 0, 1.1)),
    _interleaved("linear", "Area and time are linear in the width.", "luts n_bits",
        Test("LUTs, per doubling", lambda m: m("luts").steps("n_bits", True), 1.5, 2.3, EXACT),
        Test("latency, per doubling", lambda m: m("latency_us").steps("n_bits", True), 1.7, 2.3)),
    _interleaved("dsps", "Each element needs one DSP, where k and w fit one.", "dsps n_bits",
        Test("DSPs per element", lambda m: m("fitting_dsps").times(lambda at: 1 / _elements(at)), 0, 1, EXACT)),
    _interleaved("atp", "It has the lowest ATP of its comparison, or at 1024 bits the second lowest.", "atp n_bits",
        Test("ATP by the interval, over the published rival's",
            lambda m: _as_published(m("atp_interval")).times(lambda at: 1 / _rival_atp(at)), 0, 1), family="virtex7"),
    _interleaved("latency", "By the latency of one product, its ATP is about 30% higher than by the interval.",
        "cycles n_bits",
        Test("cycles over interval", lambda m: _as_published(m("cycles_per_interval")), 1.2, 1.4, EXACT)),
    _both("classic", "It matches the classic pipeline in cycles, but clocks faster.", "fmax_mhz n_bits",
        Test("interval over the classic one's",
            lambda m: m("interval").ratio("algorithm", "interleaved", "chrp"), 0, 1.1, EXACT),
        Test("fmax over the classic one's", lambda m: m("fmax_mhz").ratio("algorithm", "interleaved", "chrp"), 1)),

    _llmonpro("delay", "The delay grows only a little with each doubling of the width.", "latency_us n_bits",
        Test("latency unfolded, per doubling",
            lambda m: m("latency_us").where(rows=UNFOLDED).steps("n_bits", True), 0, 1.25)),
    _llmonpro("wiring", "After routing, 58% to 69% of the delay is wiring.", "fmax_mhz n_bits",
        Test("the share of routing in the critical path, unfolded", lambda m: m("unfolded_routing"), 0.5, 0.75)),
    _llmonpro("latency", "k=16 gives the lowest latency, from 128 bits up.", "latency_us k",
        Test("its latency over the best other's, unfolded", lambda m: m("latency_us")
            .where(lambda at: at["n_bits"] >= 128 and at["k"] >= 16, rows=UNFOLDED).against(min, k=16), 0, 1)),
    _llmonpro("luts", "k=64 gives the fewest LUTs, from 256 bits up.", "luts k",
        Test("its LUTs over the fewest of another, unfolded", lambda m: m("luts")
            .where(lambda at: at["n_bits"] >= 256, rows=UNFOLDED).against(min, k=64), 0, 1, EXACT)),
    _llmonpro("folding", "No form that shares its multipliers beats the latency of the one that does not.",
        "latency_us n_bits",
        Test("latency unfolded over the best folded", lambda m: m("latency_us").against(min, rows=UNFOLDED), 0, 1)),
    _llmonpro("ozturk", "At 512 bits it is slower than Ozturk's table-based reduction, with a fifth of the LUTs.",
        "luts n_bits",
        Test("latency over the published 25.6 ns",
            lambda m: m("latency_us").where(n_bits=512, k=16, rows=UNFOLDED).times(lambda _: 1 / 0.0256), 1),
        Test("LUTs over the published 330,000",
            lambda m: m("luts").where(n_bits=512, k=16, rows=UNFOLDED).times(lambda _: 1 / 330_000), 0, 0.3, EXACT),
        family="ultrascaleplus"),

    _scan("best", "CIOS has the fewest slices, and the most Mb/s per slice.", "slices k",
        Test("its slices over the fewest of another", lambda m: m("slices").against(min, 2, algorithm="cios"), 0, 1),
        Test("its Mb/s per slice over the best other's",
            lambda m: m("efficiency").against(max, 2, algorithm="cios"), 1)),
    _scan("lead", "The lead of CIOS grows as k shrinks.", "efficiency k",
        Test("its lead over SOS in Mb/s per slice, at the largest k over the smallest",
            lambda m: m("efficiency").ratio("algorithm", "cios", "sos").span("k"), 0, 1)),
    _scan("words", "In Mb/s per slice, SOS beats FIOS for large words, and FIOS wins for small ones.", "efficiency k",
        Test("SOS over FIOS, in two words", lambda m: m("efficiency")
            .where(lambda at: at["k"] * 2 >= at["n_bits"]).ratio("algorithm", "sos", "fios"), 1),
        Test("SOS over FIOS, in eight or more", lambda m: m("efficiency")
            .where(lambda at: at["k"] * 8 <= at["n_bits"]).ratio("algorithm", "sos", "fios"), 0, 1)),
    _scan("slowest", "FIOS always has the slowest clock.", "fmax_mhz k",
        Test("its fmax over the lowest other", lambda m: m("fmax_mhz").against(min, 2, algorithm="fios"), 0, 1)),
    _scan("sos-clock", "The clock of SOS depends on k by under 9%.", "fmax_mhz k",
        Test("highest fmax over lowest, across k",
            lambda m: m("fmax_mhz").where(algorithm="sos").spread("k"), 0, 1.09)),
    _scan("clock", "The delay of CIOS drops by about a third from the largest word to the smallest.", "fmax_mhz k",
        Test("fmax at the largest k over the smallest",
            lambda m: m("fmax_mhz").where(algorithm="cios").span("k"), 0.57, 0.8)),
    _scan("larger", "Larger words raise both throughput and area.", "throughput_mbps k",
        Test("throughput over that at the k before", lambda m: m("throughput_mbps").steps("k"), 1),
        Test("slices over those at the k before", lambda m: m("slices").steps("k"), 1)),
)
# fmt: on
