"""Reads the `design:` block of a job, and a design's top-level parameters."""

import re
from collections.abc import Callable
from typing import Any

from ...hdl.description import Value
from ..basics import values
from ..basics.names import IDENTIFIER_PATTERN, PATH_RULE, is_relative_path
from ..basics.problems import InvalidInputError, Problem, invalid
from .design import BoardTest, Design, Git
from .interface import read_interface

MOST_FILES = 2000

# What a Verilog or VHDL literal or a name may hold. It cannot end a word or a string in any tool's script.
_PLAIN = re.compile(r"(?!-\D)[A-Za-z0-9_.:/'+-]{1,1100}")
_PLAIN_RULE = "a number, a literal such as 8'hff, or a word of letters, digits and _.:/+-"
# A word in double quotes is a string, whatever it looks like. It has no dot or slash, so it is no path.
_QUOTED = re.compile(r'"[A-Za-z0-9_+-]{0,1100}"')
_WILDCARDS = str.maketrans("*?!", "xxx")


def read_design(value: object) -> Design:
    block = values.mapping("design", value, _READERS)
    given = {name: _READERS[name](f"design.{name}", item) for name, item in block.items()}
    for name in ("top", "sources"):
        if not given.get(name):
            raise InvalidInputError(Problem(field=f"design.{name}", message=f"design.{name}: this field is required."))
    return Design(**{"name": given["top"]} | given)


def identifier(field: str, value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(IDENTIFIER_PATTERN, value.strip()):
        raise invalid(field, value, "is not an identifier", "letters, digits and _, not starting with a digit")
    return value.strip()


def parameter_value(field: str, value: object) -> Value:
    """A plain number or truth value as such. Other text keeps its spelling, for `parameters` to give it a meaning."""
    if isinstance(value, int):
        return value
    if isinstance(value, str) and _QUOTED.fullmatch(value.strip()):
        return value.strip()
    text = _plain(field, value)
    if re.fullmatch(r"[+-]\d+|[1-9]\d*|0", text):
        return int(text)
    if re.fullmatch(r"0x[0-9a-f]+", text, re.IGNORECASE):
        return int(text, 16)
    return {"true": True, "false": False}.get(text, text)


def _plain(field: str, value: object) -> str:
    value = int(value) if isinstance(value, bool) else value
    if not isinstance(value, str | int | float) or not _PLAIN.fullmatch(text := str(value).strip()):
        raise invalid(field, value, "is not allowed", _PLAIN_RULE)
    return text


def _listed(field: str, value: object) -> list[Any]:
    items = list(value) if isinstance(value, list | tuple) else [value]
    if len(items) > MOST_FILES:
        raise invalid(field, len(items), "entries are too many", f"at most {MOST_FILES}")
    return items


def _pattern(field: str, value: object) -> str:
    """A path or a pattern, in one spelling. The design's own folder is `.`."""
    parts = [part for part in values.text(field, value).replace("\\", "/").split("/") if part != "."]
    pattern = "/".join(parts).rstrip("/")
    if (parts and not parts[0]) or (pattern and not is_relative_path(pattern.translate(_WILDCARDS))):
        raise invalid(field, value, "is not allowed", PATH_RULE)
    return pattern or "."


def _patterns(field: str, value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_pattern(field, item) for item in _listed(field, value)))


def _defines(field: str, value: object) -> dict[str, str]:
    """A mapping, or a list of NAME and NAME=VALUE."""
    if isinstance(value, dict):
        pairs = list(value.items())
    else:
        pairs = [values.text(field, item).partition("=")[::2] for item in _listed(field, value)]
    return {identifier(field, name): "" if v in (None, "") else _plain(f"{field}.{name}", v) for name, v in pairs}


def _files(field: str, value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise invalid(field, value, "is not a mapping of paths to SHA-256 digests; list files under `sources`")
    _listed(field, list(value))
    for path, digest in value.items():
        if not isinstance(path, str) or not is_relative_path(path):
            raise invalid(field, path, "is not allowed", PATH_RULE)
        if not isinstance(digest, str) or not re.fullmatch("[0-9a-f]{64}", digest):
            raise invalid(f"{field}.{path}", digest, "is not a SHA-256 digest in hex")
    return dict(sorted(value.items()))


def _git(field: str, value: object) -> Git:
    block = values.mapping(field, {"url": value} if isinstance(value, str) else value, Git.model_fields)
    path = _pattern(f"{field}.path", block.pop("path", "") or ".")
    texts = {name: values.text(f"{field}.{name}", item) for name, item in ({"url": ""} | block).items()}
    return Git(**texts, path="" if path == "." else path)


def _board_test(field: str, value: object) -> BoardTest:
    block = values.mapping(field, value, BoardTest.model_fields)
    command = block.get("command")
    if not isinstance(command, list | tuple) or not command:
        raise invalid(f"{field}.command", command, "is not a list of a program and its arguments")
    return BoardTest(
        top=identifier(f"{field}.top", block.get("top")),
        pins=_pattern(f"{field}.pins", block.get("pins", "")),
        command=tuple(values.text(f"{field}.command", word) for word in command),
        files=_patterns(f"{field}.files", block.get("files", [])),
    )


_READERS: dict[str, Callable[[str, Any], Any]] = {
    "name": values.text,
    "top": identifier,
    "clock": identifier,
    **dict.fromkeys(("sources", "include_dirs", "data", "constraints", "scripts"), _patterns),
    "defines": _defines,
    "interface": lambda _, value: read_interface(value),
    "board_test": _board_test,
    "git": _git,
    "files": _files,
}
