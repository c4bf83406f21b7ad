"""Reads a table however a spreadsheet saved it: any encoding or separator, a title above, either decimal mark."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .problems import InvalidInputError, refused
from .text import as_text

MOST_MB = 1
MOST_COLUMNS = 200

_SEPARATORS = ",;\t"
_MOST_TITLE_ROWS = 20
_SPACES = str.maketrans("", "", " \u00a0\u202f\u2009'\u2019")
# 1,234 may be a whole number or one with three decimals.
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NUMBER = {
    ".": re.compile(r"(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d*)?(e[+-]?\d{1,2})?"),
    ",": re.compile(r"(\d+|[1-9]\d{0,2}(\.\d{3})+|(?=,\d))(,\d*)?(e[+-]?\d{1,2})?"),
}


@dataclass(frozen=True)
class Sheet:
    separator: str
    header: list[str]
    # Each with the number that a spreadsheet shows beside it.
    rows: list[tuple[int, list[str]]]


def unreadable(message: str) -> InvalidInputError:
    return refused("file", message)


def read_sheet(data: bytes, is_header: Callable[[list[str]], bool], wanted: str) -> Sheet:
    """The table under the first row that is a header. `wanted` says what `is_header` looks for."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise unreadable("This is a workbook. Save the sheet as CSV.")
    if len(data) > MOST_MB * 2**20:
        raise unreadable(f"The file has more than {MOST_MB} MB, which is the limit.")
    text = unicodedata.normalize("NFC", as_text(data).rstrip("\x1a"))
    if "\0" in text:
        raise unreadable("This is not text in UTF-8, UTF-16 or Windows-1252. Save the sheet as CSV in UTF-8.")
    for separator in _SEPARATORS:
        rows: list[tuple[int, list[str]]] = []
        fault, number = None, 0
        try:
            for cells in csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True):
                number += 1
                # A spreadsheet may save thousands of empty columns and rows.
                if any(cells[MOST_COLUMNS:]):
                    raise unreadable(f"Row {number} has more than {MOST_COLUMNS} columns, which is the limit.")
                if any(cells) or number <= _MOST_TITLE_ROWS:
                    rows.append((number, [cell.strip() for cell in cells[:MOST_COLUMNS]]))
        except csv.Error as error:
            fault = error
        start = next((index for index, (_, cells) in enumerate(rows[:_MOST_TITLE_ROWS]) if is_header(cells)), None)
        if start is not None and fault:
            raise unreadable(f"Row {number + 1} has a quotation mark that is not closed or not doubled ({fault}).")
        if start is not None:
            header = rows[start][1]
            body = [(number, cells) for number, cells in rows[start + 1 :] if any(cells) and cells != header]
            return Sheet(separator, header, body)
    raise unreadable(f"None of the first {_MOST_TITLE_ROWS} rows is a header with {wanted}, separated by , ; or tabs.")


def decimal_mark(counts: Iterable[str], measures: Iterable[str]) -> str | None:
    """The decimal mark that the cells show, if any does. `counts` are those that are whole numbers."""
    shown: dict[str, str] = {}
    for cells, whole in ((counts, True), (measures, False)):
        for cell in (text.translate(_SPACES).lower() for text in cells):
            fits = [mark for mark, form in _NUMBER.items() if form.fullmatch(cell)]
            if len(fits) == 1:
                shown.setdefault(fits[0], cell)
            elif whole and _EITHER.fullmatch(cell) and not cell.endswith(("000", "500")):
                shown.setdefault("." if "," in cell else ",", cell)
    if len(shown) > 1:
        raise unreadable(f"The file mixes decimal points ({shown['.']}) with decimal commas ({shown[',']}).")
    return next(iter(shown), None)


def read_number(cell: str, mark: str | None, separator: str) -> float:
    """The number in a cell, by the sheet's decimal mark if it is known. Raises `ValueError`, with the reason."""
    text = cell.translate(_SPACES).lower()
    usual = {",": ".", ";": ","}.get(separator)
    if mark is None and _EITHER.fullmatch(text) and not (usual and usual in text):
        raise ValueError("may have three decimals or a thousands mark, and no other cell shows which")
    mark = mark or usual or "."
    if not _NUMBER[mark].fullmatch(text):
        raise ValueError("is not a number")
    return float(text.replace("," if mark == "." else ".", "").replace(",", "."))
