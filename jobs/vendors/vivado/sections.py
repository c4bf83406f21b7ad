"""The sections and tables of a Vivado timing summary, and whether it is whole.

The report has no closing line, so its tables and the options of its command say what must be there.
"""

import re

from ..common.text import Report, decimal
from .header import Headed

Row = dict[str, str]
# A path group, which may be empty, and the clocks at both ends.
Ends = tuple[str, str, str]

_TABLES = ("Clock Summary", "Intra Clock Table", "Inter Clock Table", "Other Path Groups Table")
_DETAILS = {"WNS(ns)": "Max Delay Paths", "WHS(ns)": "Min Delay Paths", "WPWS(ns)": "Check Type"}
_DATA_SHEET = r"^(?:-+\n\| Data ?[Ss]heet|Input Ports Setup/Hold|Output Ports Clock-to-out|Setup between Clocks)"


class Summary:
    """A timing summary that has been checked to be whole."""

    def __init__(self, headed: Headed) -> None:
        self._headed, report = headed, headed.report
        report.need_whole_lines()
        sheet = re.search(_DATA_SHEET, report.text, re.MULTILINE)
        body = report.text[: sheet.start()] if sheet else report.text
        parts = re.split(r"^-+\n\| (\w[\w ]*?) *\n\| -+ *\n-+\n", body, flags=re.MULTILINE)
        sections = dict(zip(parts[1::2], parts[2::2], strict=True))
        detailed = not headed.has("no_det") and not headed.has("no_head")
        for title in (*_TABLES, "Timing Details") if detailed else _TABLES:
            if title not in sections:
                raise report.cut_short(f"its section '{title}'")
        self.clock_lines = sections["Clock Summary"]
        self.within = {row.get("Clock", ""): row for row in _table(sections["Intra Clock Table"])}
        self.between = _table(sections["Inter Clock Table"])
        self.other_groups = _table(sections["Other Path Groups Table"])
        self.details = _by_ends(sections.get("Timing Details", ""))
        if "Timing Details" in sections:
            self._need_all_details()
        if sheet or headed.has("da"):
            self._need_data_sheet(report.text[len(body) :])
        elif not self._is_closed(report, detailed="Timing Details" in sections):
            raise report.cut_short("the end of its last check")

    @property
    def _lists_every_check(self) -> bool:
        """Whether each check has its path in full. Some options leave paths out, or print them as rows of a table."""
        in_rows = self._headed.value("path_t") in ("end", "summary", "short")
        return not (in_rows or any(map(self._headed.has, ("sl", "inter", "ce", "setup", "hold", "delay_type m..\\b"))))

    def _need_all_details(self) -> None:
        rows = [(("", name, name), row) for name, row in self.within.items()]
        rows += [(ends_of(row), row) for row in self.between + self.other_groups]
        for ends, row in rows:
            titles = [title for column, title in _DETAILS.items() if decimal(row.get(column)) is not None]
            if not titles or not all(ends[1:]):
                continue
            detail = self.details.get(ends)
            if self._lists_every_check:
                whole = all(title in (detail or "") for title in titles)
            else:
                whole = detail is not None or any(map(self._headed.has, ("sl", "inter", "ce")))
            if not whole:
                raise self._headed.report.cut_short(f"the detailed checks of clock {ends[2]}")

    def _is_closed(self, report: Report, *, detailed: bool) -> bool:
        # Within a path, blank lines come singly.
        one_blank, two_blanks = report.text.endswith("\n\n"), report.text.endswith("\n\n\n")
        if not detailed:
            return one_blank
        last, last_block = report.last_line, next(reversed(self.details.values()), "")
        if self.details and "Slack" not in last_block:
            return False
        ends_a_path = re.match(r"slack |-+( +-+)?$", last)
        ends_a_table = re.match(r"\w+ (Period|Pulse Width|Skew) ", last) and (one_blank or last.startswith("High"))
        # An unconstrained path has no slack to end with, and neither has a path in one of the short forms.
        ends_otherwise = re.search(r"^Slack: +inf", last_block, re.MULTILINE) or not self._lists_every_check
        return bool(ends_a_path or ends_a_table or (ends_otherwise and two_blanks))

    def _need_data_sheet(self, sheet: str) -> None:
        """Refuses a data sheet that is cut short. Its tables have three rules each, and a bus's has its skew below."""
        last = sheet.rstrip().rpartition("\n\n")[2]
        rules = re.findall(r"^[-+]+ *$", last, re.MULTILINE)
        closed = (len(rules) >= 3 and last.endswith(rules[-1].rstrip())) or "Bus Skew" in last
        has_paths = any(decimal(row.get("WNS(ns)")) is not None for row in self.within.values())
        is_empty = bool(sheet) and "+" not in sheet and sheet.endswith("-\n\n\n")
        if not ((closed and "Setup between Clocks" in sheet) if has_paths else (closed or is_empty)):
            raise self._headed.report.cut_short("all or part of its data sheet")


def ends_of(row: Row) -> Ends:
    return row.get("Path Group", ""), row.get("From Clock", ""), row.get("To Clock", "")


def _by_ends(details: str) -> dict[Ends, str]:
    heading = r"^(?:Path Group: *(\S*) *\n)?From Clock: *(\S*) *\n +To Clock: *(\S*) *\n"
    parts = re.split(heading, details, flags=re.MULTILINE)
    found: dict[Ends, str] = {}
    for at in range(1, len(parts), 4):
        ends = parts[at] or "", parts[at + 1], parts[at + 2]
        # Ignored and unconstrained paths may repeat a heading. The report's last block must stay the last.
        found.pop(ends, None)
        found[ends] = parts[at + 3]
    return found


def _table(section: str) -> list[Row]:
    """The rows of a table. Cells may be blank, so each word goes to the column whose rule it lies under."""
    lines = section.strip("\n").split("\n\n")[0].splitlines()
    if len(lines) < 3 or not (rules := [rule.span() for rule in re.finditer(r"-+", lines[1])]):
        return []

    def column(word: re.Match[str]) -> str:
        # Generated clocks are indented, possibly past the end of the first rule.
        if not word.string[: word.start()].strip() and (len(rules) == 1 or word.start() < rules[1][0]):
            return lines[0][slice(*rules[0])]
        start, end = max(rules, key=lambda rule: min(rule[1], word.end()) - max(rule[0], word.start()))
        return lines[0][start:end]

    return [{column(word): word[0] for word in re.finditer(r"\S+", line)} for line in lines[2:] if line.strip()]
