"""The worker's file, which lists the boards that are plugged into it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ....jobs.basics import values
from ....jobs.basics.documents import load_document
from ....jobs.basics.problems import InvalidInputError, Problem, describe, invalid, nearest
from ....jobs.catalogue.boards import Board, boards, read_board

SETTING = "MONTBENCH_BOARDS"
VIRTUAL_PREFIX = "virtual-"

_MOST_BOARDS = 100
_MOST_VIRTUAL = 1000
_ENTRY = ("board", "serial", "uart_serial", "port", "id")
_OWN_FILES = (".yaml", ".yml", ".json")


@dataclass(frozen=True)
class Plugged:
    """One physical board. Its serial line is `port`, or else the USB device with `uart_serial` or `serial`."""

    id: str
    kind: Board
    serial: str | None = None
    uart_serial: str | None = None
    port: str | None = None


@dataclass(frozen=True)
class Attached:
    physical: tuple[Plugged, ...] = ()
    # None for as many as the machine runs tasks at once.
    virtual: int | None = None
    chain_seconds: float = 60


def read_attached(file: Path | None = None) -> Attached:
    """From `file`, or the one that MONTBENCH_BOARDS names. Without either there are only virtual boards."""
    if file is None and not os.environ.get(SETTING):
        return Attached()
    file = (file or Path(os.environ[SETTING])).expanduser()
    try:
        return _attached(load_document(file.read_bytes()) or {}, file.parent)
    except InvalidInputError as error:
        raise _within(file, error) from None


def _attached(document: object, folder: Path) -> Attached:
    listed = {"boards": document} if isinstance(document, list) else document
    given = values.mapping("", listed, ("boards", "virtual", "chain_seconds"))
    entries = given.get("boards", [])
    if not isinstance(entries, list) or len(entries) > _MOST_BOARDS:
        raise invalid("boards", entries, f"is not a list of up to {_MOST_BOARDS} boards, each starting with a dash")
    physical = tuple(_plugged(f"boards[{index}]", entry, folder) for index, entry in enumerate(entries))
    for index, board in enumerate(physical):
        for name in ("serial", "uart_serial", "port", "id"):
            if (value := getattr(board, name)) and any(getattr(other, name) == value for other in physical[:index]):
                raise invalid(f"boards[{index}].{name}", value, "is given for two boards")
    virtual = given.get("virtual")
    return Attached(
        physical,
        None if virtual is None else values.integer("virtual", virtual, range(_MOST_VIRTUAL + 1)),
        values.number("chain_seconds", given.get("chain_seconds", Attached.chain_seconds), 0, 3600),
    )


def _plugged(field: str, value: object, folder: Path) -> Plugged:
    entry = values.mapping(field, value, _ENTRY)
    if "board" not in entry or not entry.keys() & {"serial", "uart_serial", "port"}:
        message = f"{field}: a board needs `board`, which is its kind, and its USB `serial` number or its `port`."
        raise InvalidInputError(Problem(field=field, message=message))
    words = {name: values.word(f"{field}.{name}", entry[name]) for name in entry.keys() - {"board", "port"}}
    port = values.text(f"{field}.port", entry["port"]) if "port" in entry else None
    from_port = re.sub(r"[^A-Za-z0-9_.-]+", "-", Path(port or "").name)[-60:].lstrip("_.-") or "board"
    name = words.get("id") or words.get("serial") or words.get("uart_serial") or from_port
    if name.startswith(VIRTUAL_PREFIX):
        raise invalid(f"{field}.id", name, "is the name of a virtual board")
    kind = _kind(f"{field}.board", entry["board"], folder)
    return Plugged(name, kind, words.get("serial"), words.get("uart_serial"), port)


def _kind(field: str, value: object, folder: Path) -> Board:
    """A name from the catalogue, a file, or what such a file holds."""
    if isinstance(value, dict):
        return _own(field, value)
    text = values.text(field, value)
    if text.lower() in boards():
        return boards()[text.lower()]
    if not text.lower().endswith(_OWN_FILES):
        allowed = f"{describe(list(boards()))}, or the path of your own board's .yaml file"
        raise invalid(field, text, "is not a known board", allowed, nearest(text, list(boards())))
    file = folder / Path(text).expanduser()
    try:
        return _own("", load_document(file.read_bytes()))
    except OSError as error:
        raise invalid(field, text, f"cannot be read at {file}: {error.strerror}") from None
    except InvalidInputError as error:
        raise _within(file, error) from None


def _own(field: str, value: object) -> Board:
    board = read_board(field, value)
    if boards().get(board.name, board) != board:
        raise invalid(f"{field}.name".lstrip("."), board.name, "is taken by a board of the catalogue")
    return board


def _within(file: Path, error: InvalidInputError) -> InvalidInputError:
    named = (problem.model_copy(update={"message": f"{file}: {problem.message}"}) for problem in error.problems)
    return InvalidInputError(*named)
