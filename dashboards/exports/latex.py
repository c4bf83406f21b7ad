"""A comparison for a paper, with the columns of table 1 of Li and others, and its bibliography."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...hdl.operations.product import PRODUCT
from ...jobs.api.answers import Job
from ...jobs.api.tables import figure_text
from ...jobs.catalogue.devices import known_device
from ...jobs.literature.published import OWN, Published
from ...jobs.literature.references import paper_of, references
from ..labels import atp_rule, remarks_on, setting_of
from .blocks import Block

_SPECIAL = {
    **{letter: "\\" + letter for letter in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", '"': "''", "[": "{[}", "]": "{]}", "*": "{*}", "`": "'"},
    **{"\u00d7": r"$\times$", "\u00b5": r"$\mu$", "\u0131": r"{\i}", "\u00df": r"{\ss}", "\u00f8": r"{\o}"},
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0307\u0308\u030c\u0306\u030a\u0327", "`'^~.\"vurc", strict=True))
_HEAD = r"""\begin{tabular}{@{}llrrrrrrrrrrr@{}}
\toprule
 & & \multicolumn{3}{c}{Time} & \multicolumn{6}{c}{Area} & & \\
\cmidrule(lr){3-5} \cmidrule(lr){6-11}
Work & Platform & Cycles%s & Period & Latency & LUT & FF & DSP & BRAM & Slice & Total%s & ATP & Gain%s \\
 & & & (ns) & ($\mu$s) & & & & & & & (area $\times$ ms) & (\%%) \\"""
_DOCUMENT = r"""\begin{filecontents*}[overwrite]{\jobname.bib}
%s\end{filecontents*}
\documentclass{article}
\usepackage[a4paper,margin=15mm]{geometry}
\usepackage{booktabs,graphicx}
\begin{document}
%s\clearpage
\bibliographystyle{unsrt}
\bibliography{\jobname}
\end{document}
"""
_COLUMNS = ("cycles", "period_ns", "latency_us", "luts", "ffs", "dsps", "brams", "slices", "sec", "atp")
_STAGES = {"post_route": "after routing", "hls_estimate": "an HLS estimate"}


def escaped(text: str) -> str:
    """Text for LaTeX. What pdfLaTeX has no glyph for is given by its code point."""
    return "".join(map(_letter, unicodedata.normalize("NFC", " ".join(text.split()))))


def _letter(letter: str) -> str:
    if letter in _SPECIAL or letter.isascii():
        return _SPECIAL.get(letter, letter)
    base, *marks = unicodedata.normalize("NFD", letter)
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"{{\\{_ACCENTS[marks[0]]}{{{base}}}}}"
    return f"{{[}}U+{ord(letter):04X}{{]}}"


@dataclass
class Comparison:
    blocks: Sequence[Block]
    published: Sequence[Published]
    # Footnotes and cited keys, in the order of their first use.
    _notes: dict[str, str] = field(default_factory=dict)
    _cited: dict[str, None] = field(default_factory=dict)

    def table(self) -> str:
        loads = any(job.core and job.core.includes_loading for block in self.blocks for job in block.jobs)
        transfers = "with loading only where that is marked" if loads else "without loading or unloading"
        cycles = f"Ours are from start to done of one product: not the interval, and {transfers}."
        area = (
            "Ours is the core alone, with the storage of its operands unless marked. "
            + " ".join(dict.fromkeys(f"On {b.group.best.device}: {atp_rule(b.group.best.device)}" for b in self.blocks))
        ).replace("SEC", "total")
        gain = (
            "How much lower the ATP of the bold row is. Figures of different families do not compare, and have no gain."
        )
        head = _HEAD % tuple(self._mark(text) for text in (cycles, area, gain))
        rows = list(self._rows())
        notes = [f"\\textsuperscript{{{mark}}}~{escaped(text)}" for text, mark in self._notes.items()]
        lines = [
            "% Needs \\usepackage{booktabs,graphicx}.",
            r"\begin{table*}",
            r"\caption{Montgomery multipliers on FPGAs.}\label{tab:montbench}\smallskip",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            r"\resizebox{\ifdim\width>\textwidth\textwidth\else\width\fi}{!}{%",
            *(head, *rows, r"\bottomrule", r"\end{tabular}}"),
            *(r"\par\smallskip\parbox{\textwidth}{\scriptsize", *notes, "}", r"\end{table*}", ""),
        ]
        return "\n".join(lines)

    def bibliography(self) -> str:
        self.table()
        return "".join(map(_entry, self._cited))

    def document(self) -> str:
        return _DOCUMENT % (self.bibliography(), self.table())

    def _rows(self) -> Iterator[str]:
        sections: dict[tuple[int, str | None], list[Block]] = {}
        for block in self.blocks:
            sections.setdefault((block.group.best.n_bits or 0, block.group.best.operation), []).append(block)
        for n_bits, operation in sorted(sections, key=lambda section: (section[1] != PRODUCT.name, section[0])):
            blocks, is_product = sections[n_bits, operation], operation == PRODUCT.name
            kind = "modulus" if is_product else operation
            title = f"{n_bits}-bit {kind}" if operation else "Unverified designs"
            yield r"\midrule"
            yield rf"\multicolumn{{13}}{{c}}{{{title}}} \\"
            if printed := [row for row in self.published if is_product and row.n_bits == n_bits]:
                yield r"\midrule"
                yield from (self._published_row(row, blocks) for row in printed)
            for block in blocks:
                yield r"\midrule"
                yield from (self._own_row(job, block) for job in block.jobs)

    def _own_row(self, job: Job, block: Block) -> str:
        best, m = block.group.best, job.metrics
        device = known_device(best.device)
        part = f"{device.part}, speed grade {device.speed or 'as made'}" if device else best.device
        more = f" The {len(block.jobs)} best of {block.group.count} results." if block.left_out else ""
        platform = escaped(best.device) + self._mark(f"{part}: {block.group.flow}.{more}")
        figures = m.model_dump() | {"period_ns": m.fmax_mhz and 1000 / m.fmax_mhz}
        reasons = job.unknown | {"period_ns": job.unknown.get("fmax_mhz", "")}
        cells = [
            figure_text(name, figures[name]) if figures[name] is not None else "--" + self._mark(reasons[name])
            for name in _COLUMNS
        ]
        name = escaped(f"{job.spec.name} {setting_of(job)}")
        is_reference = job is block.reference
        marks = self._mark(*(text for word, text in remarks_on(job) if not word.endswith("board")))
        paper = paper_of(job.spec.algorithm)
        work = (rf"\textbf{{{name}}}" if is_reference else name) + marks
        if paper:
            work += f", after {self._cite(paper)}"
        return _row([work, platform, *cells, "" if is_reference else _gain(block.gain_over(m.atp))])

    def _published_row(self, row: Published, blocks: Sequence[Block]) -> str:
        figures = row.model_dump() | {"period_ns": row.period_ns or (row.fmax_mhz and round(1000 / row.fmax_mhz, 2))}
        cells = {name: "--" if figures[name] is None else f"{figures[name]:.10g}" for name in _COLUMNS}
        if row.slices_estimated:
            cells["slices"] += self._mark("Estimated from the LUTs.")
        quoted = row.work != OWN and row.work not in references() and not row.added_by
        cited = f"{escaped(row.work)}, in {self._cite(row.source)}" if quoted else self._cite(row.key)
        setting = f"{row.algorithm or ''} {row.setting}"
        stage = _STAGES.get(row.stage, "at a stage that is not stated")
        origin = f"As published, {stage}; its speed grade, weights and what its area includes may differ from ours."
        doubt = ["The source's own figures disagree here."] if "CHECK" in (row.note or "") else []
        interval = ["Its cycles are the interval between products."] if "interval" in (row.note or "") else []
        alike = next((block for block in blocks if block.shares_family(row)), None)
        work = f"{cited} {escaped(setting)}".strip() + self._mark(origin, *doubt, *interval)
        return _row(
            [work, escaped(row.device or "--"), *cells.values(), _gain(alike.gain_over(row.atp) if alike else None)]
        )

    def _mark(self, *texts: str) -> str:
        for text in texts:
            count = len(self._notes)
            self._notes.setdefault(text, chr(ord("a") + count % 26) * (1 + count // 26))
        return rf"\textsuperscript{{{','.join(self._notes[text] for text in texts)}}}" if texts else ""

    def _cite(self, key: str) -> str:
        key = re.sub(r"[^A-Za-z0-9:._-]+", "-", key).strip("-") or "unnamed"
        self._cited[key] = None
        return rf"\cite{{{key}}}"


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _gain(percent: float | None) -> str:
    return "--" if percent is None else f"${percent:.1f}$"


def _entry(key: str) -> str:
    if key not in references():
        return f"% Add your own entry for {key}.\n\n"
    fields = dict(references()[key])
    kind = fields.pop("type", "article" if "journal" in fields else "misc")
    texts = {name: escaped(text) for name, text in fields.items()}
    texts["title"] = f"{{{texts['title']}}}"
    return f"@{kind}{{{key},\n" + "".join(f"  {name} = {{{text}}},\n" for name, text in texts.items()) + "}\n\n"
