"""Figures from the literature, as printed. None of them was measured by montbench."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from ...hdl.operations.product import PRODUCT
from ..basics import values
from ..basics.digests import json_digest
from ..basics.problems import InvalidInputError, Problem, describe, echo, nearest
from ..basics.spreadsheets import Sheet, decimal_mark, read_number, read_sheet, unreadable
from .families import family_of
from .headings import COUNTS, MEASURES, Column, column_of, factor_of, field_of
from .subjects import prime_of, read_modulus, read_operation, read_stage

OWN = "own"
MOST_ROWS = 2000

_REQUIRED = ("source", "n_bits")
_EMPTY = ("", "-", "\u2013", "\u2014", "n/a", "na", "null", "#n/a")
# Columns of numbers that are no figures of the design, and so may join the note.
_OF_THE_PAPER = ("year", "date", "page", "pages", "volume", "issue", "doi", "arxiv", "ref", "speed_grade", "gain", "r")
_STAGES = {
    "post_route": "after routing",
    "post_synthesis": "after synthesis, before routing",
    "hls_estimate": "an HLS estimate, before synthesis",
    "unknown": "at a stage that is not stated",
}
_SUMS = ("total", "totals", "sum", "average", "mean")
_LONGEST_NOTE = 1000
_MOST_PROBLEMS = 20


class Published(BaseModel):
    id: str = ""
    source: str = Field(description="The key of the paper that prints the row.")
    table: str | None = None
    work: str = Field(default=OWN, description="`own`, or the key of another work that the paper quotes.")
    algorithm: str | None = None
    variant: str | None = None
    version: int | None = None
    n_bits: int
    k: int | None = None
    device: str | None = None
    tool: str | None = None
    stage: str = Field(
        default="unknown", description="`post_route`, `post_synthesis`, `hls_estimate`, `unknown`, or in other words."
    )
    luts: int | None = None
    ffs: int | None = None
    slices: int | None = None
    slices_estimated: bool | None = Field(default=None, description="They were worked out from the LUTs.")
    dsps: int | None = None
    brams: float | None = None
    logic_elements: int | None = None
    fmax_mhz: float | None = None
    period_ns: float | None = None
    cycles: int | None = None
    latency_us: float | None = None
    throughput_mbps: float | None = None
    sec: float | None = None
    atp: float | None = None
    note: str | None = None
    modulus: str | None = Field(default=None, description="The one that it is built for. Null if it takes any.")
    operation: str = Field(default=PRODUCT.name, description="`product`, `reduction`, or as the row's author put it.")
    added_by: str | None = Field(default=None, description="Null for a row that ships with montbench.")

    @property
    def key(self) -> str:
        """The key of the work whose figures these are."""
        return self.source if self.work == OWN else self.work

    @property
    def setting(self) -> str:
        """What tells the row from others of its algorithm, such as `arch2 k=32 v4`."""
        parts = self.variant, f"k={self.k}" if self.k else "", f"v{self.version}" if self.version else ""
        return " ".join(filter(None, parts))

    @property
    def family(self) -> str | None:
        """The family of its device. Papers name a part, or only its family."""
        return family_of(self.device or "")

    @property
    def prime(self) -> int | None:
        return prime_of(self.modulus)

    @property
    def subject(self) -> str:
        """What it computes, such as `256-bit` or `reduction modulo kyber`."""
        if self.modulus:
            return f"{self.operation} modulo {self.modulus}"
        return f"{self.n_bits}-bit" + ("" if self.operation == PRODUCT.name else f" {self.operation}")

    def goes_beside(self, n_bits: int | None, operation: str | None, prime: int | None) -> bool:
        """Whether it computes what such results do. Without a `prime`, they take their modulus at run time."""
        if self.modulus or prime:
            return prime is not None and (self.operation, self.prime) == (operation, prime)
        return (self.operation, self.n_bits) == (operation, n_bits)

    @property
    def stage_text(self) -> str:
        """When its figures were taken. Earlier releases stored the stage as it was typed."""
        return _STAGES.get(read_stage(self.stage), f"at the stage \u201c{self.stage}\u201d")

    @property
    def counts_the_interval(self) -> bool:
        """Whether its note says that its cycles are the interval between products."""
        return bool(
            re.search(r"(?:^|[;.] )cycles are the (?:back-to-back |initiation )?interval", self.note or "", re.I)
        )

    def corrects(self, earlier: "Published") -> bool:
        """Whether the two are of the same design in the same paper, whatever their figures."""
        return self.design == earlier.design and _plain(earlier.device) in ("", _plain(self.device))

    @property
    def design(self) -> tuple[object, ...]:
        """What tells it from the other rows of its paper on the same part."""
        names = (self.work, self.algorithm, self.variant, self.modulus, self.operation)
        return self.source, self.n_bits, self.k, self.version, *map(_plain, names)

    def caveats(self) -> list[str]:
        stages = {"post_route": None, "unknown": "The source does not say whether this is after routing."}
        remarks = [
            stages.get(read_stage(self.stage), f"The figures are {self.stage_text}."),
            self.slices_estimated and "The slices are estimated from the LUTs.",
            self.note and f"Note: {self.note.rstrip('.')}.",
        ]
        return [remark for remark in remarks if remark]


class Added(BaseModel):
    added: int
    known: int = Field(description="Rows that were there already.")
    replaced: int = Field(default=0, description="Rows that were added earlier, and that this file has replaced.")
    kept: int = Field(
        default=0, description="Rows of the same sources that were added earlier, and are not in the file."
    )
    sources: list[str] = Field(default=[], description="Those of the rows that were added.")
    message: str = Field(default="", description="All of this in words.")


COLUMNS = [name for name in Published.model_fields if name not in ("id", "added_by")]


@cache
def shipped() -> list[Published]:
    return read_published(Path(__file__).with_name("published.csv").read_bytes())


def of_modulus(rows: Iterable[Published], modulus: str) -> list[Published]:
    """The rows that are built for a modulus, which is given by name or in hex."""
    prime = prime_of(modulus)
    return [row for row in rows if row.modulus == modulus or (prime is not None and row.prime == prime)]


def read_published(data: bytes) -> list[Published]:
    sheet = read_sheet(data, _is_header, "`source` and `n_bits`")
    columns, body = _columns(sheet)
    if not 0 < len(body) <= MOST_ROWS:
        raise unreadable(f"The file has {len(body)} rows under its header. Allowed: 1 to {MOST_ROWS}.")
    tables = [(number, _cells(number, cells, [column.name for column in columns])) for number, cells in body]
    counts, measures = (
        [_without_unit(name, row[name].rstrip("*"))[0] for _, row in tables for name in some if name in row]
        for some in (COUNTS, MEASURES)
    )
    numbers = _Numbers({column.name: column for column in columns}, decimal_mark(counts, measures), sheet.separator)
    rows: list[Published] = []
    problems: list[Problem] = []
    for number, cells in tables:
        try:
            rows.append(_row(f"Row {number}", cells, numbers))
        except InvalidInputError as error:
            problems += error.problems
    if problems:
        raise InvalidInputError(*problems[:_MOST_PROBLEMS])
    return rows


def one_line(text: str) -> str:
    """Text as it looks: with plain spaces, and without the invisible marks that come with copying from a PDF."""
    return " ".join(re.sub("[\u00ad\u200b\u200e\u200f\u2060\ufeff]", "", unicodedata.normalize("NFC", text)).split())


def _plain(text: str | None) -> str:
    return re.sub(r"[\s_-]", "", text or "").casefold()


def _is_header(cells: list[str]) -> bool:
    names = set(map(field_of, cells))
    return "n_bits" in names and not names.isdisjoint(("source", "work"))


def _columns(sheet: Sheet) -> tuple[list[Column], list[tuple[int, list[str]]]]:
    """The columns, and the rows under their units. Unknown figures are refused, or they would be lost."""
    rows = [(number, cells) for number, cells in sheet.rows if any(cell.lower() not in _EMPTY for cell in cells)]
    first = rows[0][1] if rows else []
    units = first if _are_units(sheet.header, first) else []
    body = rows[1:] if units else rows
    below = ["" if cell.lower() in _EMPTY else cell for cell in units]
    columns = [column_of(title, "".join(below[index : index + 1])) for index, title in enumerate(sheet.header)]
    if all(column.name != "source" for column in columns):
        # The page heads each row with its work alone.
        columns = [Column(column.title, "source") if column.name == "work" else column for column in columns]
    names = [column.name for column in columns]
    for index, (title, name) in enumerate(zip(sheet.header, names, strict=True)):
        figures = any(re.fullmatch(r"\d[\d.,]*", cell) for _, cells in body for cell in cells[index : index + 1])
        if title and figures and name not in (*Published.model_fields, *_OF_THE_PAPER):
            hint = f" Did you mean {echo(guess)}?" if (guess := nearest(name, COLUMNS)) else ""
            raise unreadable(f"The column {echo(title)} is not known. Allowed: {describe(COLUMNS)}.{hint}")
        if title and names.count(name) > 1:
            raise unreadable(f"The column {name} is there twice.")
    return columns, body


def _are_units(header: list[str], cells: list[str]) -> bool:
    """A row of units has words, and no number, under the headings of figures."""
    under = [
        (name, cell) for name, cell in zip(map(field_of, header), cells, strict=False) if cell.lower() not in _EMPTY
    ]
    figures = [(name, cell) for name, cell in under if name in (*COUNTS, *MEASURES)]
    has_source = any(name == "source" and not re.search("unit", cell, re.I) for name, cell in under)
    known = any(factor_of(name, cell) for name, cell in figures)
    return bool(figures) and not any(cell[0].isdigit() for _, cell in figures) and (known or not has_source)


def _cells(number: int, cells: list[str], names: list[str]) -> dict[str, str]:
    if any(cell for index, cell in enumerate(cells) if index >= len(names) or not names[index]):
        raise unreadable(f"Row {number} has a cell under no heading. Is there a separator in a number or a note?")
    given = {name: one_line(cell) for name, cell in zip(names, cells, strict=False)}
    given = {name: cell for name, cell in given.items() if cell.lower() not in _EMPTY}
    if given.get("source", "").lower().rstrip(":") in _SUMS:
        raise unreadable(f"Row {number} is the {given['source']} of the others, and no publication. Remove it.")
    others = [f"{name}: {cell}" for name, cell in given.items() if name not in Published.model_fields]
    note = "; ".join(filter(None, [given.get("note"), *others]))
    return {name: cell for name, cell in given.items() if name in COLUMNS} | ({"note": note} if note else {})


def _without_unit(name: str, cell: str) -> tuple[str, float | None]:
    """The number of a cell such as "250 MHz", and the factor of its unit if it has one."""
    parts = re.fullmatch(r"(.*\d) ?([^\W\d_][^\d]*)", cell)
    factor = factor_of(name, parts[2]) if parts else None
    return (parts[1], factor) if parts and factor else (cell, None)


@dataclass(frozen=True)
class _Numbers:
    """How one file writes its figures."""

    columns: dict[str, Column]
    mark: str | None
    separator: str

    def read(self, where: str, name: str, cell: str) -> float:
        text, factor = _without_unit(name, cell)
        column = self.columns[name]
        if not (factor := factor or column.factor):
            raise unreadable(f"The column {echo(column.title)} has no unit. Add one in brackets, or call it {name}.")
        try:
            number = read_number(text, self.mark, self.separator)
        except ValueError as error:
            raise unreadable(f"{where}: {echo(cell)} {error}.") from None
        if factor != 1:
            number = float(f"{number * factor:.12g}")
        if number > 1e15 or (name in COUNTS and not number.is_integer()):
            raise unreadable(f"{where}: {echo(cell)} is {'too large' if number > 1e15 else 'not a whole number'}.")
        return number


def _row(where: str, cells: dict[str, str], numbers: _Numbers) -> Published:
    fields: dict[str, Any] = {}
    for name in _REQUIRED:
        if name not in cells:
            raise unreadable(f"{where} has no {name}.")
    for name, cell in cells.items():
        if name == "slices" and cell.endswith("*"):
            cell, fields["slices_estimated"] = cell.rstrip("* "), True
        if name in COUNTS or name in MEASURES:
            fields[name] = numbers.read(f"{where}, {name}", name, cell)
        elif name == "operation":
            fields[name] = read_operation(values.text(f"{where}, {name}", cell))
        elif name == "stage":
            fields[name] = read_stage(values.text(f"{where}, {name}", cell))
        elif name == "slices_estimated":
            fields[name] = values.boolean(f"{where}, {name}", cell) or name in fields
        else:
            # Our own CSV puts an apostrophe before text that a spreadsheet would run.
            text = re.sub(r"^'(?=[=+@-])", "", cell)
            if name != "note":
                fields[name] = values.text(f"{where}, {name}", text)
            elif len(text) > _LONGEST_NOTE:
                raise unreadable(f"{where}, note: this is longer than {_LONGEST_NOTE} characters.")
            else:
                fields[name] = "".join(filter(str.isprintable, text))
    if "modulus" in fields:
        fields["modulus"] = read_modulus(f"{where}, modulus", fields["modulus"], int(fields["n_bits"]))
    row = Published(**fields)
    # A row that an earlier release stored keeps its id, or adding its file again would add it twice.
    unsaid = {name for name in ("modulus", "operation") if getattr(row, name) == Published.model_fields[name].default}
    return row.model_copy(update={"id": json_digest(row.model_dump(exclude=unsaid))[:16]})
