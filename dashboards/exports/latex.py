"""A comparison for a paper, with the columns of table 1 of Li and others, and its bibliography."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...hdl.operations.product import PRODUCT
from ...jobs.api.answers import Job
from ...jobs.api.tables import figure_text
from ...jobs.basics.caveats import POWER_KINDS
from ...jobs.catalogue.devices import known_device
from ...jobs.literature.published import OWN
from ...jobs.literature.references import paper_of, references
from ...jobs.metrics.registry import rests_on
from ...service.results.primes import in_full, short_name
from ...service.results.rankings import BY_INTERVAL
from ..arithmetic import RUN_TIME, r_text, result_text
from ..labels import atp_rule, setting_of, title_of
from .blocks import Block, Gain, notes_on
from .quoted import WORKED_OUT, Quoted
from .report import Report
from .tex_text import cite_key, escaped, formula

_TIME = {
    **{"cycles": "Cycles", "interval": "Interval", "period_ns": "Period", "latency_us": "Latency"},
    "throughput_mbps": "Mb/s",
}
_AREA = {
    **{"luts": "LUT", "ffs": "FF", "dsps": "DSP", "brams": "BRAM", "slices": "Slice"},
    **{"logic_elements": "LE", "sec": "Total"},
}
_COST = {"atp": "ATP", BY_INTERVAL: "ATP by interval"}
_TITLES = _TIME | _AREA | _COST
_UNITS = {"period_ns": "(ns)", "latency_us": r"($\mu$s)", **dict.fromkeys(_COST, r"(area $\times$ ms)")}
_LEADING = ("Work", "Platform", "R", "Result")
_DOCUMENT = r"""\begin{filecontents*}[overwrite]{\jobname.bib}
%s\end{filecontents*}
\documentclass{article}
\usepackage[paperwidth=210mm,paperheight=%dmm,margin=15mm]{geometry}
\usepackage{booktabs,graphicx}
\begin{document}
%s\clearpage
\bibliographystyle{unsrt}
\bibliography{\jobname}
\end{document}
"""
# In millimetres: an A4 page and the longest that TeX can make, a row, and the margins with the caption.
_A4, _LONGEST_PAGE, _ROW, _AROUND = 297, 5000, 3.4, 50
_LETTERS_IN_A_LINE = 140


class _Section(NamedTuple):
    """The rows under one heading."""

    n_bits: int
    operation: str | None
    prime: int | None

    def title(self, some_fixed: bool) -> str:
        if self.operation is None:
            return "Unverified designs"
        if self.prime:
            return f"{self.n_bits}-bit {self.operation} modulo {short_name(self.prime)}"
        kind = "modulus" if self.operation == PRODUCT.name else self.operation
        return f"{self.n_bits}-bit {kind}" + (", with p given at run time" if some_fixed else "")


@dataclass
class Comparison:
    report: Report
    # Footnotes and cited keys, in the order of their first use.
    _notes: dict[str, str] = field(default_factory=dict)
    _cited: dict[str, None] = field(default_factory=dict)

    def table(self) -> str:
        head, rows = self._head(), list(self._rows())
        notes = [f"\\textsuperscript{{{mark}}}~{escaped(text)}" for text, mark in self._notes.items()]
        notes += [escaped(broken.sentence) for block in self.report.blocks for broken in block.broken]
        lines = [
            "% Needs \\usepackage{booktabs,graphicx}.",
            *(f"% {escaped(text)}" for text in self.report.left_out),
            r"\begin{table*}",
            rf"\caption{{{self._caption()}}}\label{{tab:montbench}}\smallskip",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            r"\resizebox{\ifdim\width>\textwidth\textwidth\else\width\fi}{!}{%",
            *(*head, *rows, r"\bottomrule", r"\end{tabular}}"),
            *(r"\par\smallskip\parbox{\textwidth}{\scriptsize", *notes, "}", r"\end{table*}", ""),
        ]
        return "\n".join(lines)

    def bibliography(self) -> str:
        self.table()
        return "".join(map(_entry, self._cited))

    def document(self) -> str:
        """LaTeX cuts off a table that is longer than its page, so the page grows with it."""
        table = self.table()
        lines = table.count("\\\\\n") + table.count(r"\midrule") + sum(map(len, self._notes)) / _LETTERS_IN_A_LINE
        return _DOCUMENT % (self.bibliography(), min(_LONGEST_PAGE, max(_A4, _AROUND + _ROW * lines)), table)

    @cached_property
    def _columns(self) -> list[str]:
        """The figures of a row: the usual ones, those that the rows are ranked by, and those that only papers give."""
        blocks, quoted = self.report.blocks, [one.figures for one in self.report.quoted]
        pipelines = any(block.group.measure == BY_INTERVAL for block in blocks)
        needed = {
            **dict.fromkeys(("interval", BY_INTERVAL), pipelines),
            "logic_elements": any("logic_elements" in figures for figures in quoted),
            "throughput_mbps": any("throughput_mbps" in figures for figures in quoted),
        }
        # The period stands for fmax.
        ranked_by = dict.fromkeys(block.ranked_by for block in blocks if block.ranked_by != "fmax_mhz")
        usual = [name for name in _TITLES if needed.get(name, True) or name in ranked_by]
        return [*usual, *(name for name in ranked_by if name not in _TITLES)]

    @cached_property
    def _only_base(self) -> str | None:
        """What every gain means, if they all mean the same."""
        meanings = self.report.gain_meanings
        return meanings[0] if len(meanings) == 1 else None

    def _caption(self) -> str:
        blocks = self.report.blocks
        sentences = [f"{self.report.heading}."]
        if primes := list(dict.fromkeys(block.group.prime for block in blocks if block.group.prime)):
            measures = " or ".join(dict.fromkeys(_COST[block.group.measure] for block in blocks if block.group.prime))
            sentences.append(f"Cores that are built for {'; '.join(map(in_full, primes))} are compared by {measures}.")
        return " ".join([*map(formula, sentences), *map(escaped, self.report.scope)])

    def _head(self) -> list[str]:
        columns, blocks = self._columns, self.report.blocks
        jobs = [job for block in blocks for job in (*block.jobs, *block.beside)]
        loads = any(job.core and job.core.includes_loading for job in jobs)
        transfers = "with loading only where that is marked" if loads else "without loading or unloading"
        rules = dict.fromkeys(f"On {b.group.best.device}: {atp_rule(b.group.best.device)}" for b in blocks)
        area = "Unless a row is marked, its area is that of the core alone, with the storage of its operands."
        notes = {
            "cycles": f"Unless marked, from start to done of one operation: not the interval, and {transfers}.",
            "interval": "Clocks from the start of one operation to that of the next.",
            "logic_elements": "Logic elements, where a source counts those.",
            "sec": " ".join([area, *rules]).replace("SEC", "total"),
            BY_INTERVAL: "Total \u00d7 interval in ms: the measure of a pipeline.",
        }
        titles = [(_TITLES.get(name) or escaped(title_of(name))) + self._mark(notes.get(name)) for name in columns]
        gain = self._only_base or "How much lower the ATP of a bold row is; the mark beside a gain says which."
        if not self.report.gain_meanings:
            gain = "No row has figures that compare with those of a bold row."
        elif self.report.quoted:
            gain += " A published row has one only if it is for the same family, and gives an area and a time."
        times, areas = (sum(name in some for name in columns) for some in (_TIME, _AREA))
        first = len(_LEADING) + 1
        middle = first + times
        spans = [rf"\multicolumn{{{times}}}{{c}}{{Time}}", rf"\multicolumn{{{areas}}}{{c}}{{Area}}"]
        return [
            rf"\begin{{tabular}}{{@{{}}{'l' * len(_LEADING)}{'r' * (len(columns) + 1)}@{{}}}}",
            r"\toprule",
            _row([*[""] * len(_LEADING), *spans]),
            rf"\cmidrule(lr){{{first}-{middle - 1}}} \cmidrule(lr){{{middle}-{middle + areas - 1}}}",
            _row([*_LEADING, *titles, "Gain" + self._mark(gain)]),
            _row([*[""] * len(_LEADING), *(_UNITS.get(name, "") for name in columns), r"(\%)"]),
        ]

    def _rows(self) -> Iterator[str]:
        sections: dict[_Section, list[Block]] = {}
        for block in self.report.blocks:
            best = block.group.best
            sections.setdefault(_Section(best.n_bits or 0, best.operation, block.group.prime), []).append(block)
        some_fixed = any(section.prime for section in sections)
        for section in sorted(sections, key=lambda one: (one.operation != PRODUCT.name, one.n_bits, -(one.prime or 0))):
            blocks = sections[section]
            yield from self._heading(section.title(some_fixed))
            if printed := [one for one in self.report.quoted if blocks[0].computes_as(one.row)]:
                yield r"\midrule"
                yield from map(self._published_row, printed)
            for block in blocks:
                yield r"\midrule"
                yield from (self._result_row(job, block) for job in block.jobs)
                if block.beside:
                    yield r"\addlinespace"
                    yield from (self._result_row(job, block, run_time=True) for job in block.beside)

    def _heading(self, title: str) -> list[str]:
        return [r"\midrule", rf"\multicolumn{{{len(_LEADING) + len(self._columns) + 1}}}{{c}}{{{escaped(title)}}} \\"]

    def _result_row(self, job: Job, block: Block, run_time: bool = False) -> str:
        best = block.group.best
        device = known_device(best.device)
        part = f"{device.part}, speed grade {device.speed or 'as made'}" if device else best.device
        about = f"{part}: {block.group.flow}. {'' if run_time else block.extent}".strip()
        kind = f" (run-time p, {job.spec.n_bits} bits)" if run_time else ""
        name = escaped(f"{job.spec.name} {setting_of(job)}{kind}")
        shows_power = rests_on(block.ranked_by) & {"cycle_energy_pj", "static_mw"}
        of_power = {c.message for c in job.caveats if c.kind in POWER_KINDS.values() and not shows_power}
        remarks = [text for word, text in notes_on(job) if not (word.endswith("board") or text in of_power)]
        work = (rf"\textbf{{{name}}}" if job is block.bold else name) + self._mark(run_time and RUN_TIME, *remarks)
        if paper := paper_of(job.spec.algorithm):
            work += f", after {self._cite(paper)}"
        platform = escaped(best.device) + self._mark(about)
        cells = [self._figure(job, name) for name in self._columns]
        gain = "" if job is block.bold else self._gain(None if run_time else block.gain_over(job))
        return _row([work, platform, formula(r_text(job.core)), formula(result_text(job.core)), *cells, gain])

    def _figure(self, job: Job, name: str) -> str:
        if name == "logic_elements":
            return ""
        metric = "fmax_mhz" if name == "period_ns" else name
        if (value := getattr(job.metrics, metric)) is None:
            return "--" + self._mark(job.unknown.get(metric))
        return figure_text(name, 1000 / value if name == "period_ns" else value)

    def _published_row(self, quoted: Quoted) -> str:
        row = quoted.row
        cited = self._cite(row.key) if row.key in references() or row.added_by else self._cite(row.source)
        if row.key not in references():
            # Without an entry, a citation prints only a question mark.
            cited = f"{escaped(row.key)}{'' if row.work == OWN or row.added_by else ', in'} {cited}"
        origin = (
            f"As published, {row.stage_text}; its speed grade, its weights, and what its area and cycles include may "
            "differ from those of the rows below."
        )
        setting = escaped(f"{row.algorithm or ''} {row.setting}")
        work = f"{cited} {setting}".strip() + self._mark(origin, *quoted.doubts, *quoted.warnings)
        cells = [
            (quoted.text(name) or "--")
            + self._mark(
                name in quoted.worked_out and WORKED_OUT,
                name == "slices" and bool(row.slices_estimated) and "Estimated from the LUTs.",
            )
            for name in self._columns
        ]
        return _row([work, escaped(row.device) if row.device else "--", "", "", *cells, self._gain(quoted.gain)])

    def _gain(self, gain: Gain | None) -> str:
        return f"${gain.text}$" + self._mark(not self._only_base and gain.meaning) if gain else "--"

    def _mark(self, *texts: str | bool | None) -> str:
        """The marks of those of these footnotes that have a text."""
        notes = list(dict.fromkeys(text for text in texts if text and isinstance(text, str)))
        for text in notes:
            count = len(self._notes)
            self._notes.setdefault(text, chr(ord("a") + count % 26) * (1 + count // 26))
        return rf"\textsuperscript{{{','.join(self._notes[text] for text in notes)}}}" if notes else ""

    def _cite(self, source: str) -> str:
        self._cited[key := cite_key(source)] = None
        return rf"\cite{{{key}}}"


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _entry(key: str) -> str:
    if key not in references():
        return f"% Add your own entry for {key}.\n\n"
    fields = dict(references()[key])
    kind = fields.pop("type", "article" if "journal" in fields else "misc")
    texts = {name: escaped(text) for name, text in fields.items()}
    texts["title"] = f"{{{texts['title']}}}"
    return f"@{kind}{{{key},\n" + "".join(f"  {name} = {{{text}}},\n" for name, text in texts.items()) + "}\n\n"
