"""A report in Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ...jobs.api.answers import Job
from ...jobs.api.tables import figure_text
from ...jobs.literature.published import Published
from ...jobs.literature.references import reference_text
from ..labels import COLUMNS, atp_rule, remarks_on, setting_of, title_of
from .blocks import Block


def markdown(blocks: Sequence[Block], published: Sequence[Published], columns: Sequence[str]) -> str:
    return "\n".join([line for block in blocks for line in _block(block, columns)] + list(_published(published)))


def _block(block: Block, columns: Sequence[str]) -> Iterator[str]:
    group = block.group
    yield from (f"## {_text(group.title)}", "", f"{_text(group.flow.capitalize())}. {atp_rule(group.best.device)}", "")
    yield from _table("Design", columns, [_cells(job, columns) for job in block.jobs])
    if block.left_out:
        yield from (f"{block.left_out} more results are not listed.", "")


def _cells(job: Job, columns: Sequence[str]) -> list[str]:
    unknown = dict.fromkeys(job.unknown[name] for name in columns if name in job.unknown)
    remarks = " ".join([*(text for _, text in remarks_on(job)), *unknown])
    return [
        job.spec.name,
        setting_of(job),
        *(figure_text(name, getattr(job.metrics, name)) for name in columns),
        remarks,
    ]


def _published(rows: Sequence[Published]) -> Iterator[str]:
    if not rows:
        return
    yield from (
        "## Published figures",
        "",
        "As printed, for other parts and tools. They are not ranked with the above.",
        "",
    )
    cells = [
        [
            f"{row.key}: {' '.join(filter(None, (row.algorithm, row.setting)))}".rstrip(": "),
            f"{row.n_bits}-bit on {row.device or 'no named part'}",
            *("-" if (value := getattr(row, name)) is None else f"{value:.10g}" for name in COLUMNS),
            " ".join([f"From {reference_text(row.source)}.", *row.caveats()]),
        ]
        for row in rows
    ]
    yield from _table("Work", COLUMNS, cells)


def _table(first: str, columns: Sequence[str], rows: Iterable[list[str]]) -> Iterator[str]:
    yield "| " + " | ".join([first, "Setting", *map(title_of, columns), "Remarks"]) + " |"
    yield "|---|---|" + "--:|" * len(columns) + "---|"
    yield from ("| " + " | ".join(map(_text, row)) + " |" for row in rows)
    yield ""


def _text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#@])", r"\\\1", " ".join(text.split()))
