"""A report as text, the numbers and dates in it, and the errors that all three tools' readers raise."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import combinations
from pathlib import PurePosixPath

from ...basics.problems import InvalidInputError, Problem, refused
from ...basics.text import as_text

NUMBER = r"-?\d+(?:[.,]\d+)?"
_COMMON_WORD = re.compile(
    r"(pre|post)?(syn|synth|synthesi[sz]ed|synthesis|opt|opted|phys|physopt|physopted|placed?|routed?|impl|implemented"
    r"|implementation)|pre|post|util|utili[sz]ation|area|resources?|flat|hier|hierarchy|hierarchical|timing|sta|setup"
    r"|hold|summary|status|reports?|rpts?|logs?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class DifferentRunsError(InvalidInputError):
    """Reports that cannot be of one run."""


@dataclass(frozen=True)
class Report:
    name: str
    text: str

    @property
    def folder(self) -> PurePosixPath:
        return PurePosixPath(self.name).parent

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def find(self, pattern: str) -> str | None:
        return find(pattern, self.text)

    def need(self, pattern: str, what: str) -> str:
        if (found := self.find(pattern)) is None:
            raise self.cut_short(what)
        return found

    def cut_short(self, what: str) -> InvalidInputError:
        return refusal(f"{self.name} is truncated or incomplete: it lacks {what}. Copy or write it again.", self.name)

    def need_whole_lines(self) -> None:
        if not self.text.endswith("\n"):
            raise self.cut_short("the end of its last line")

    @property
    def last_line(self) -> str:
        return self.text.rstrip().rpartition("\n")[2].strip()


def decode(content: bytes) -> str:
    """A report's text, without what terminals and editors add: colours, other line ends and spaces."""
    text = re.sub(r"\x1b\[[\d;]*m|\0", "", as_text(content)).replace("\xa0", " ")
    *lines, unfinished = re.split(r"\r\r\n|\r\n|\r|\n", text)
    return "".join(f"{line.rstrip()}\n" for line in lines) + unfinished


def find(pattern: str, text: str) -> str | None:
    """The first group of the first match, with ^ and $ at each line."""
    match = re.search(pattern, text, re.MULTILINE)
    return match[1].strip() if match else None


def decimal(text: str | None) -> float | None:
    """The number that `text` starts with, under either locale's decimal mark. `inf` and `NA` are none."""
    match = re.match(NUMBER, (text or "").strip())
    value = float(match[0].replace(",", ".")) if match else math.inf
    return value if math.isfinite(value) else None


def is_negative(text: str | None) -> bool:
    """Whether a slack fails. The sign tells, since a small one may be printed as -0.000."""
    return decimal(text) is not None and (text or "").strip().startswith("-")


def count(text: str | None) -> int | None:
    """The whole number that `text` starts with, which may have thousands separators."""
    match = re.match(r"\d{1,3}(?:[,.]\d{3}){1,4}(?!\d)|\d{1,15}(?!\d)", (text or "").strip())
    return int(re.sub(r"\D", "", match[0])) if match else None


def halves(value: float | None) -> int | float | None:
    """A count of block RAMs, which may end in .5."""
    if value is not None and not (0 <= value < 1e15 and value % 0.5 == 0):
        raise refusal(f"A report gives {value:g} block RAMs, which no tool does. Copy or write it again.")
    return int(value) if value is not None and value == int(value) else value


def megahertz(period_ns: float | None) -> float | None:
    return round(1000 / period_ns, 2) if period_ns is not None and period_ns > 0 else None


def lowest(values: Iterable[float | None]) -> float | None:
    return min((value for value in values if value is not None), default=None)


def moment(text: str | None) -> datetime | None:
    """A date such as `Wed Dec  4 12:52:28 2019`, in the local time of the machine that ran the tool."""
    match = re.search(r"([A-Za-z]{3}) +(\d+) +(\d+):(\d+):(\d+) +(\d{4})", text or "")
    if not match:
        return None
    month, day, hour, minute, second, year = match.groups()
    try:
        return datetime(int(year), _MONTHS.index(month.lower()) + 1, int(day), int(hour), int(minute), int(second))
    except (ValueError, OverflowError):
        return None


def own_words(name: str) -> tuple[str, ...]:
    """The words of a file's or folder's name without those for a step or a kind of report: `k16` of `k16_timing`."""
    return tuple(word for word in re.findall(r"[^\W_]+", name.lower()) if not _COMMON_WORD.fullmatch(word))


def cells(line: str, bar: str) -> list[str]:
    return [cell.strip() for cell in line.strip().split(bar)[1:-1]]


def labelled(row: Mapping[str, str], pattern: str) -> str | None:
    """The first cell of a row whose label starts with the pattern."""
    return next((cell for label, cell in row.items() if re.match(pattern, label)), None)


def same_part(one: str, other: str) -> bool:
    """Whether two spellings can name one part. Vivado may leave out `xc`, dashes, or all that follows the die."""
    a, b = (re.sub(r"^x[caq]|[^a-z0-9]", "", part.lower()) for part in (one, other))
    return a.startswith(b) or b.startswith(a)


def refusal(message: str, value: str | None = None) -> InvalidInputError:
    return refused("reports", message, value=value)


def two_runs(one: Report, other: Report, why: str) -> DifferentRunsError:
    message = f"{one.name} and {other.name} are reports of different runs: {why}."
    return DifferentRunsError(Problem(field="reports", message=message))


def need_same(
    what: str, values: Sequence[tuple[Report, str | None]], same: Callable[[str, str], bool] = str.__eq__
) -> None:
    """Refuses reports that disagree about `what`. One that does not say agrees with all."""
    known = list({value: report for report, value in reversed(values) if value}.items())[::-1]
    for (a, one), (b, other) in combinations(known, 2):
        if not same(a, b):
            raise two_runs(one, other, f"the {what} is {a} in one and {b} in the other")


def need_order(first: tuple[Report, datetime | None], then: tuple[Report, datetime | None]) -> None:
    """Refuses a later step's report that is older than an earlier step's: it is left over from another run."""
    if first[1] and then[1] and then[1] < first[1]:
        raise two_runs(then[0], first[0], f"the former ({then[1]}) is stale, since the latter is newer ({first[1]})")
