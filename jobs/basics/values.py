"""Turns one value, as a user wrote it, into its type: numbers may be quoted, and names may be in either case."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...hdl.description import Value
from .names import WORD_PATTERN, WORD_RULE
from .problems import describe, invalid, nearest, not_one_of, unknown_name

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_LONGEST_TEXT = 200
# Persian and emoji need these two, which Python does not count as printable.
_JOINERS = str.maketrans("", "", "\u200c\u200d")
# No-break and narrow spaces, which come with text that is copied from a paper.
_OTHER_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f]")


def integer(field: str, value: object, choices: Sequence[Any]) -> int:
    if isinstance(value, str) and re.fullmatch(r"[+-]?[0-9]{1,30}(\.0*)?", value.strip()):
        value = int(value.partition(".")[0])
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise invalid(field, value, "is not a whole number", describe(choices))
    if value not in choices:
        raise not_one_of(field, value, choices)
    return value


def number(field: str, value: object, lowest: float, highest: float) -> float:
    try:
        parsed = math.nan if isinstance(value, bool) or not isinstance(value, str | int | float) else float(value)
    except (ValueError, OverflowError):
        parsed = math.nan
    if not lowest <= parsed <= highest:
        raise invalid(field, value, "is not allowed", f"a number from {lowest:g} to {highest:g}")
    return parsed


def boolean(field: str, value: object) -> bool:
    truth = _TRUTH.get(str(value).strip().lower()) if isinstance(value, str | bool) or value in (0, 1) else None
    if truth is None:
        raise invalid(field, value, "is not allowed", "true, false", nearest(value, ["true", "false"]))
    return truth


def text(field: str, value: object) -> str:
    if isinstance(value, int) and not isinstance(value, bool) and value.bit_length() < 200:
        value = str(value)
    if not isinstance(value, str) or not value.strip():
        raise invalid(field, value, "is not text" if value != "" else "is empty")
    value = _OTHER_SPACES.sub(" ", value)
    if len(value) > _LONGEST_TEXT or not value.strip().translate(_JOINERS).isprintable():
        raise invalid(field, value, "is not allowed", f"one line of at most {_LONGEST_TEXT} printable characters")
    return value.strip()


def name(field: str, value: object, choices: Sequence[Any]) -> str:
    chosen = value.strip().lower() if isinstance(value, str) else None
    if chosen is None or chosen not in choices:
        raise not_one_of(field, value, choices, "is not known")
    return chosen


def like(field: str, value: object, choices: Sequence[Value]) -> Value:
    """One of the choices, whichever type they have."""
    if isinstance(choices[0], bool):
        return boolean(field, value)
    return integer(field, value, choices) if isinstance(choices[0], int) else name(field, value, choices)


def mapping(field: str, value: object, known: Iterable[str] | None = None, keep_case: bool = False) -> dict[str, Any]:
    """The entries that have a value, under lower-case keys. `field` is empty for the document itself."""
    if not isinstance(value, Mapping):
        raise invalid(field or "document", value, "is not a mapping of names to values")
    entries: dict[str, Any] = {}
    for key, item in value.items():
        spelt = text(field or "document", key)
        if not keep_case:
            spelt = spelt.lower()
        if known is not None:
            spelt = spelt.replace("-", "_")
        path = f"{field}.{spelt}".lstrip(".")
        if known is not None and spelt not in known:
            raise unknown_name(path, spelt, item, known)
        if spelt in entries:
            raise invalid(path, item, "is the second value for this field; write several values as a list")
        entries[spelt] = item
    return {key: item for key, item in entries.items() if item is not None}


def word(field: str, value: object) -> str:
    given = text(field, value)
    if not re.fullmatch(WORD_PATTERN, given):
        raise invalid(field, given, "is not allowed", WORD_RULE)
    return given


def pairs(field: str, value: object) -> tuple[tuple[str, str], ...]:
    """Names with a value each, such as labels."""
    entries = mapping(field, value).items()
    return tuple(sorted((word(field, key), word(f"{field}.{key}", item)) for key, item in entries))


def name_values(option: str, given: Iterable[str] | None) -> dict[str, str]:
    """From a command's option that is given once for each NAME=VALUE."""
    found: dict[str, str] = {}
    for text in given or []:
        name, equals, value = text.partition("=")
        if not equals or name in found:
            raise invalid(option, text, "is given twice" if equals else "has no value", "NAME=VALUE, once per name")
        found[name] = value
    return found
