"""The panels of a Quartus `.rpt`: a title in a box, then a table or free text."""

import re
from collections import Counter
from dataclasses import dataclass

from ..common.text import Report, cells


@dataclass(frozen=True)
class Panel:
    title: str
    body: str

    @property
    def rows(self) -> list[list[str]]:
        return [cells(line, ";") for line in self.body.split("\n\n")[0].splitlines() if line.startswith(";")]

    @property
    def records(self) -> list[dict[str, str]]:
        rows = self.rows
        return [dict(zip(rows[0], row, strict=False)) for row in rows[1:]]

    @property
    def pairs(self) -> dict[str, str]:
        return {row[0]: row[1] for row in reversed(self.rows) if len(row) > 1}


class Panels:
    """All panels of a report, which must have those that its table of contents lists."""

    def __init__(self, report: Report) -> None:
        report.need_whole_lines()
        # The Pro edition puts text directly above some titles.
        parts = re.split(r"(?<=[^;+]\n)[+-]-+[+-]\n; ([^;\n]*);\n[+-][+-]+\n", report.text)
        self._panels = [Panel(title.strip(), body) for title, body in zip(parts[1::2], parts[2::2], strict=True)]
        if len(self._panels) < 2:
            raise report.cut_short("its panels")
        listed = re.findall(r"^ *\d+\. (.*\S)", self._panels[0].body, re.MULTILINE)
        for title in Counter(listed) - Counter(panel.title for panel in self._panels):
            if title == listed[-1] or title.endswith(("Fmax Summary", "Setup Summary", "Hold Summary")):
                raise report.cut_short(f"its panel '{title}'")
        if not _is_closed(self._panels[-1], pro="Pro Edition" in parts[0]):
            raise report.cut_short(f"the end of its panel '{self._panels[-1].title}'")

    def titled(self, pattern: str) -> list[Panel]:
        return [panel for panel in self._panels if re.fullmatch(pattern, panel.title)]

    def pairs(self, pattern: str) -> dict[str, str]:
        return next((panel.pairs for panel in self.titled(pattern)), {})

    def records(self, pattern: str) -> list[dict[str, str]]:
        return [record for panel in self.titled(pattern) for record in panel.records]


def _is_closed(last: Panel, *, pro: bool) -> bool:
    body = last.body.strip()
    if body.startswith(";"):
        return not body.endswith(";")
    if re.match(r"Info|Warning|Critical|Error", body):
        return re.search(r" was (un)?successful", body) is not None
    # The Pro edition keeps its messages in a database, and may leave their panel empty. So is that of a design rule
    # that has no violations.
    return bool(body) or (pro and re.search(r"Messages$|^[A-Z]+-\d+ - ", last.title) is not None)
