"""Reads the values of a `design:` block, and a design's top-level parameters."""

import re
from typing import Any

from ...hdl.description import Value
from ..basics import values
from ..basics.names import IDENTIFIER_PATTERN, PATH_RULE, is_relative_path
from ..basics.problems import invalid
from .expressions import Expression, read_expression

MOST_FILES = 2000
_LONGEST_REMARK = 5000
# What a Verilog or VHDL literal or a name may hold. It cannot end a word or a string in any tool's script.
_PLAIN = re.compile(r"(?!-\D)[A-Za-z0-9_.:/'+-]{1,1100}")
_PLAIN_RULE = "a number, a literal such as 8'hff, or a word of letters, digits and _.:/+-"
# A word in double quotes is a string, whatever it looks like. It has no dot or slash, so it is no path.
_QUOTED = re.compile(r'"[A-Za-z0-9_+-]{0,1100}"')
_WILDCARDS = str.maketrans("*?!", "xxx")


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


def read_pattern(field: str, value: object) -> str:
    """A path or a pattern, in one spelling. The design's own folder is `.`."""
    parts = [part for part in values.text(field, value).replace("\\", "/").split("/") if part != "."]
    pattern = "/".join(parts).rstrip("/")
    if (parts and not parts[0]) or (pattern and not is_relative_path(pattern.translate(_WILDCARDS))):
        raise invalid(field, value, "is not allowed", PATH_RULE)
    return pattern or "."


def read_patterns(field: str, value: object) -> tuple[str, ...]:
    return tuple(dict.fromkeys(read_pattern(field, item) for item in _listed(field, value)))


def read_defines(field: str, value: object) -> dict[str, str]:
    """Macros, from a mapping or from a list of NAME and NAME=VALUE."""
    if isinstance(value, dict):
        pairs = list(value.items())
    else:
        pairs = [values.text(field, item).partition("=")[::2] for item in _listed(field, value)]
    return {identifier(field, name): "" if v in (None, "") else _plain(f"{field}.{name}", v) for name, v in pairs}


def read_files(field: str, value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise invalid(field, value, "is not a mapping of paths to SHA-256 digests; list files under `sources`")
    _listed(field, list(value))
    for path, digest in value.items():
        if not isinstance(path, str) or not is_relative_path(path):
            raise invalid(field, path, "is not allowed", PATH_RULE)
        if not isinstance(digest, str) or not re.fullmatch("[0-9a-f]{64}", digest):
            raise invalid(f"{field}.{path}", digest, "is not a SHA-256 digest in hex")
    return dict(sorted(value.items()))


def read_folder(field: str, value: object) -> str:
    """A folder of a repository, which is empty for its root."""
    path = read_pattern(field, value or ".")
    return "" if path == "." else path


def read_command(field: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not value:
        raise invalid(field, value, "is not a list of a program and its arguments")
    return tuple(values.text(field, word) for word in value)


def read_parameters(field: str, value: object) -> dict[str, Value]:
    entries = values.mapping(field, value, keep_case=True).items()
    return {identifier(field, name): parameter_value(f"{field}.{name}", item) for name, item in entries}


def read_port_params(field: str, value: object) -> dict[str, dict[str, Expression]]:
    def of_port(field: str, given: object) -> dict[str, Expression]:
        entries = values.mapping(field, given, keep_case=True).items()
        return {identifier(field, name): read_expression(f"{field}.{name}", item) for name, item in entries}

    ports = values.mapping(field, value, keep_case=True).items()
    return {identifier(field, port): of_port(f"{field}.{port}", given) for port, given in ports}


def read_texts(field: str, value: object) -> tuple[str, ...]:
    if any(not isinstance(item, str) or len(item) > _LONGEST_REMARK for item in _listed(field, value)):
        raise invalid(field, value, "is not a list of sentences")
    return tuple(_listed(field, value))
