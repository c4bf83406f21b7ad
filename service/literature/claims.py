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
    # What the claim needs, as a sentence with a place for the limits.
    label: str
    points: Callable[[Measure], Points]
    lowest: float = 0
    highest: float = inf
    noise: float = NOISE

    @property
    def sentence(self) -> str:
        if self.lowest and self.highest < inf:
            limits = f"{self.lowest:g} to {self.highest:g} times"
        else:
            words, limit = ("at least", self.lowest) if self.lowest else ("at most", self.highest)
            limits = words if limit == 1 else f"{words} {limit:g} times"
        return self.label.format(limits, lowest=self.lowest, highest=self.highest) + "."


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
    # The suite that decides it, where no open part is large enough for the suite `claims` to.
    suite: str | None = None


def _about(*algorithms: str, covers: Callable[[Place], bool] = lambda _: True) -> Callable[..., Claim]:
    def claim(
        name: str, text: str, chart: str, *tests: Test, family: str | None = None, suite: str | None = None
    ) -> Claim:
        metric, axis = chart.split()
        return Claim(f"{algorithms[0]}-{name}", algorithms, text, (metric, axis), tests, family, covers, suite)

    return claim


def _elements(at: Place) -> int:
    return ceil_div(at["n_bits"] + 2, 2 * at["w"]) + 2


def _rival_atp(at: Place) -> float:
    """The best in Li's table, or at 1024 bits, where the paper takes second place, the next best."""
    rows = (row for row in shipped() if (row.source, row.n_bits) == ("li2023", at["n_bits"]) and row.work != OWN)
    return sorted(row.atp for row in rows if row.atp)[1 if at["n_bits"] == 1024 else 0]


def _as_published(points: Points) -> Points:
    return points.where(lambda at: at["n_bits"] in (256, 512, 1024, 2048), k=16, w=24, version=4)


def _as_ozturk(points: Points) -> Points:
    return points.where(n_bits=512, k=16, rows=UNFOLDED)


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
        Test("The width with most LUTs must have {} as many as that with fewest",
            lambda m: m("luts").spread("n_bits"), 0, 1.15, EXACT)),
    _iddmm("time", "Time falls as k grows.", "latency_us k",
        Test("Each k must take {} as long as the next smaller one", lambda m: m("latency_us").steps("k"), 0, 1)),
    _iddmm("best", "Architecture 2, version 4, k=16 has the most Mb/s per slice.", "efficiency k",
        Test("That setting must give {} as many Mb/s per slice as the best of five or more others",
            lambda m: m("efficiency").against(max, 5, arch=2, version=4, k=16), 1)),
    _iddmm("worst", "Versions 1 and 3 have the fewest Mb/s per slice.", "efficiency k",
        Test("Version 1 must give {} as many Mb/s per slice as version 2",
            lambda m: m("efficiency").ratio("version", 1, 2), 0, 1),
        Test("Version 3 must give {} as many Mb/s per slice as version 4",
            lambda m: m("efficiency").ratio("version", 3, 4), 0, 1)),
    _iddmm("architectures", "Architecture 2 is a little smaller than architecture 1, and about as fast.", "luts k",
        Test("Architecture 2 must have {} as many LUTs as architecture 1",
            lambda m: m("luts").ratio("arch", 2, 1), 0.7, 1, EXACT),
        Test("Architecture 2 must take {} as long as architecture 1",
            lambda m: m("latency_us").ratio("arch", 2, 1), 0.85, 1.15)),
    _iddmm("hard", "Hard multipliers remove most LUTs from k=16 up.", "luts k",
        Test("Version 2 must have {} as many LUTs as version 1",
            lambda m: m("luts").where(lambda at: at["k"] >= 16).ratio("version", 2, 1), 0, 0.5, EXACT),
        Test("Version 4 must have {} as many LUTs as version 3",
            lambda m: m("luts").where(lambda at: at["k"] >= 16).ratio("version", 4, 3), 0, 0.5, EXACT)),
    _iddmm("fastest", "Version 3 is the fastest.", "latency_us version",
        Test("Version 3 must take {} as long as the quickest of the other three",
            lambda m: m("latency_us").against(min, 3, version=3), 0, 1)),
    _iddmm("equal", "Versions 2 and 4 are nearly equally fast.", "latency_us version",
        Test("Version 4 must take {} as long as version 2",
            lambda m: m("latency_us").ratio("version", 4, 2), 0.9, 1.1)),
    _iddmm("second-level", "The multiplier is the critical path, so a second pipeline level gains nothing.",
        "latency_us k",
        Test("Two pipeline levels must take {} as long as one", lambda m: m("latency_us").ratio("stages", 2, 1), 0.95)),
    _iddmm("pipelining", "Pipelining helps most up to k=16.", "fmax_mhz k",
        Test("Going from version 2 to 4 must raise the clock {} as much at k=16 as at k=32",
            lambda m: m("fmax_mhz").ratio("version", 4, 2).ratio("k", 16, 32), 1)),

    _csa("clock", "One bit per cycle clocks faster than two, at every width.", "fmax_mhz n_bits",
        Test("k=1 must clock {} as fast as k=2", lambda m: m("fmax_mhz").ratio("k", 1, 2), 1)),
    _csa("area", "Two bits per cycle need about 55% more logic.", "luts n_bits",
        Test("k=2 must have {} as many LUTs as k=1",
            lambda m: m("luts").where(lambda at: at["n_bits"] >= 128).ratio("k", 2, 1), 1.4, 1.7, EXACT)),
    _csa("time", "Two bits per cycle take about 23% less time.", "latency_us n_bits",
        Test("k=2 must take {} as long as k=1", lambda m: m("latency_us").ratio("k", 2, 1), 0.69, 0.85)),
    _rsa("order", "Right to left with two bits is the fastest and largest RSA; left to right with one, the smallest.",
        "luts k",
        Test("Right to left with k=2 must take {} as long as the quickest of the other three",
            lambda m: m("latency_us").against(min, 3, order="r2l", k=2), 0, 1),
        Test("Right to left with k=2 must have {} as many LUTs as the largest of the other three",
            lambda m: m("luts").against(max, 3, order="r2l", k=2), 1, inf, EXACT),
        Test("Left to right with k=1 must have {} as many LUTs as the smallest of the other three",
            lambda m: m("luts").against(min, 3, order="l2r", k=1), 0, 1, EXACT)),

    _interleaved("clock", "The clock period is nearly independent of the width.", "fmax_mhz n_bits",
        Test("The fastest width must clock {} as fast as the slowest",
            lambda m: m("fmax_mhz").spread("n_bits"), 0, 1.1)),
    _interleaved("linear", "Area and time are linear in the width.", "luts n_bits",
        Test("Each doubling of the width must need {} as many LUTs",
            lambda m: m("luts").steps("n_bits", True), 1.5, 2.3, EXACT),
        Test("Each doubling of the width must take {} as long",
            lambda m: m("latency_us").steps("n_bits", True), 1.7, 2.3)),
    _interleaved("dsps", "Each element needs one DSP, where k and w fit one.", "dsps n_bits",
        Test("The core must have {} as many DSPs as elements",
            lambda m: m("fitting_dsps").over(_elements, "it has {} elements"), 0, 1, EXACT)),
    _interleaved("atp", "It has the lowest ATP of its comparison, or at 1024 bits the second lowest.", "atp n_bits",
        Test("Its ATP by interval must be {} as high as the published rival's",
            lambda m: _as_published(m("atp_interval")).over(_rival_atp, "the published rival has {:g}"), 0, 1),
        family="virtex7", suite="li2023"),
    _interleaved("latency", "By the latency of one product, its ATP is about 30% higher than by the interval.",
        "cycles n_bits",
        Test("One product must take {} as many cycles as the interval",
            lambda m: _as_published(m("cycles")).per(m("interval")), 1.2, 1.4, EXACT)),
    _both("classic", "It matches the classic pipeline in cycles, but clocks faster.", "fmax_mhz n_bits",
        Test("The interval of interleaved must be {} as long as that of chrp, the classic pipeline",
            lambda m: m("interval").ratio("algorithm", "interleaved", "chrp"), 0, 1.1, EXACT),
        Test("interleaved must clock {} as fast as chrp, the classic pipeline",
            lambda m: m("fmax_mhz").ratio("algorithm", "interleaved", "chrp"), 1)),

    _llmonpro("delay", "The delay grows only a little with each doubling of the width.", "latency_us n_bits",
        Test("In the single-cycle form, each doubling of the width must take {} as long",
            lambda m: m("latency_us").where(rows=UNFOLDED).steps("n_bits", True), 0, 1.25), suite="san2021"),
    _llmonpro("wiring", "After routing, 58% to 69% of the delay is wiring.", "fmax_mhz n_bits",
        Test("In the single-cycle form, routing must be {lowest:.0%} to {highest:.0%} of the critical path",
            lambda m: m("unfolded_routing"), 0.5, 0.75)),
    _llmonpro("latency", "k=16 gives the lowest latency, from 128 bits up.", "latency_us k",
        Test("In the single-cycle form, k=16 must take {} as long as the quickest larger k", lambda m: m("latency_us")
            .where(lambda at: at["n_bits"] >= 128 and at["k"] >= 16, rows=UNFOLDED).against(min, k=16), 0, 1),
        suite="san2021"),
    _llmonpro("luts", "k=64 gives the fewest LUTs, from 256 bits up.", "luts k",
        Test("In the single-cycle form, k=64 must have {} as many LUTs as the smallest other k", lambda m: m("luts")
            .where(lambda at: at["n_bits"] >= 256, rows=UNFOLDED).against(min, k=64), 0, 1, EXACT),
        suite="san2021"),
    _llmonpro("folding", "No form that shares its multipliers beats the latency of the one that does not.",
        "latency_us n_bits",
        Test("The single-cycle form must take {} as long as the quickest folded one",
            lambda m: m("latency_us").against(min, rows=UNFOLDED), 0, 1)),
    _llmonpro("ozturk", "At 512 bits it is slower than Ozturk's table-based reduction, with a fifth of the LUTs.",
        "luts n_bits",
        Test("It must take {} as long as Ozturk's design",
            lambda m: _as_ozturk(m("latency_us")).over(lambda _: 0.0256, "Ozturk's takes {} \u00b5s"), 1),
        Test("It must have {} as many LUTs as Ozturk's design",
            lambda m: _as_ozturk(m("luts")).over(lambda _: 330_000, "Ozturk's has {}"), 0, 0.3, EXACT),
        family="ultrascaleplus", suite="san2021"),

    _scan("best", "CIOS has the fewest slices, and the most Mb/s per slice.", "slices k",
        Test("CIOS must have {} as many slices as the smaller of SOS and FIOS",
            lambda m: m("slices").against(min, 2, algorithm="cios"), 0, 1),
        Test("CIOS must give {} as many Mb/s per slice as the better of SOS and FIOS",
            lambda m: m("efficiency").against(max, 2, algorithm="cios"), 1)),
    _scan("lead", "The lead of CIOS grows as k shrinks.", "efficiency k",
        Test("Its lead over SOS in Mb/s per slice must be {} as large at the largest k as at the smallest",
            lambda m: m("efficiency").ratio("algorithm", "cios", "sos").span("k"), 0, 1)),
    _scan("words", "In Mb/s per slice, SOS beats FIOS for large words, and FIOS wins for small ones.", "efficiency k",
        Test("In two words, SOS must give {} as many Mb/s per slice as FIOS", lambda m: m("efficiency")
            .where(lambda at: at["k"] * 2 >= at["n_bits"]).ratio("algorithm", "sos", "fios"), 1),
        Test("In eight words or more, SOS must give {} as many Mb/s per slice as FIOS", lambda m: m("efficiency")
            .where(lambda at: at["k"] * 8 <= at["n_bits"]).ratio("algorithm", "sos", "fios"), 0, 1)),
    _scan("slowest", "FIOS always has the slowest clock.", "fmax_mhz k",
        Test("FIOS must clock {} as fast as the slower of SOS and CIOS",
            lambda m: m("fmax_mhz").against(min, 2, algorithm="fios"), 0, 1)),
    _scan("sos-clock", "The clock of SOS depends on k by under 9%.", "fmax_mhz k",
        Test("The fastest k must clock {} as fast as the slowest",
            lambda m: m("fmax_mhz").where(algorithm="sos").spread("k"), 0, 1.09)),
    _scan("clock", "The delay of CIOS drops by about a third from the largest word to the smallest.", "fmax_mhz k",
        Test("The largest k must clock {} as fast as the smallest",
            lambda m: m("fmax_mhz").where(algorithm="cios").span("k"), 0.57, 0.8)),
    _scan("larger", "Larger words raise both throughput and area.", "throughput_mbps k",
        Test("Each k must give {} as many Mb/s as the next smaller one", lambda m: m("throughput_mbps").steps("k"), 1),
        Test("Each k must have {} as many slices as the next smaller one", lambda m: m("slices").steps("k"), 1)),
)
# fmt: on
