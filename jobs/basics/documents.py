"""Reads YAML or JSON as people save it: with a byte-order mark, in UTF-16, with any line ends."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import yaml

from .problems import InvalidInputError, invalid, refused

MOST_MB = 16
# YAML is slow to read, and its aliases can make a few lines stand for gigabytes. JSON has neither trouble.
MOST_YAML_VALUES = 50_000
MOST_YAML_LINES = 200_000
DEEPEST = 30
_LONGEST_TAGGED = 1000


class _TextLoader(yaml.CSafeLoader):
    """Leaves scalars as text, since each field knows its own type: YAML would read the hex modulus 1e5 as a float."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # pyright: ignore[reportIncompatibleVariableOverride]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


@dataclass
class _Collection:
    """A list or a mapping that is still being read."""

    anchor: str | None
    is_mapping: bool
    size_before: int
    # The text of each item, or None for one that is no scalar. A mapping's keys and values take turns.
    items: list[str | None] = field(default_factory=list)


def load_document(data: bytes) -> Any:
    if len(data) > MOST_MB * 2**20:
        raise _too_large(f"it has more than {MOST_MB} MB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _unreadable(f"line {line} is not {error.encoding.upper()} text; save the file as UTF-8") from None
    try:
        try:
            return json.loads(text, object_pairs_hook=_unique)
        except json.JSONDecodeError:
            documents = _yaml_documents(text)
    except yaml.MarkedYAMLError as error:
        place = error.problem_mark
        if place and place.line >= len(text.splitlines()):
            # What is still open at the end is found where it begins.
            place = error.context_mark
        where = f" at line {place.line + 1}, column {place.column + 1}" if place else ""
        hint = " (indent with spaces, not tabs)" if re.search(r"^ *\t", text, re.MULTILINE) else ""
        if re.search(r"^[ \t]*(//|/\*)", text, re.MULTILINE):
            hint += " (a comment starts with #, not //)"
        raise _unreadable(f"{error.context + ', ' if error.context else ''}{error.problem}{where}{hint}") from None
    except RecursionError:
        raise _too_large("it is nested too deeply") from None
    except InvalidInputError:
        raise
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        raise _unreadable(str(error).partition("\n")[0]) from None
    if len(documents) > 1:
        raise _unreadable(f"it holds {len(documents)} documents; put the blocks under `matrix:` in one")
    return documents[0] if documents else None


def _yaml_documents(text: str) -> list[Any]:
    lines = text.splitlines()
    if len(lines) > MOST_YAML_LINES:
        raise _too_large(f"it has more than {MOST_YAML_LINES} lines")
    # YAML refuses tabs, even after a value or between a key and its value.
    text = "\n".join(map(_spaces_after_indent, lines))
    _screen(text)
    return [item for item in yaml.load_all(text, _TextLoader) if item is not None]


def _screen(text: str) -> None:
    """Refuses YAML that is past a limit or repeats a key, before anything is built of it."""
    # The characters that aliases may add.
    most_size = len(text) + 2**20
    size = values = 0
    anchored: dict[str | None, int] = {}
    inside = [_Collection(None, False, 0)]
    for event in yaml.parse(text, _TextLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            ended = inside.pop()
            anchored[ended.anchor] = size - ended.size_before
            if ended.is_mapping:
                _unique((key, None) for key in ended.items[::2] if key is not None)
        elif isinstance(event, yaml.NodeEvent):
            values += 1
            inside[-1].items.append(getattr(event, "value", None))
            if isinstance(event, yaml.ScalarEvent):
                if event.tag and len(event.value) > _LONGEST_TAGGED:
                    raise _too_large(f"a value with a tag has more than {_LONGEST_TAGGED} characters")
                anchored[event.anchor] = len(event.value) + 1
                size += anchored[event.anchor]
            elif isinstance(event, yaml.CollectionStartEvent):
                inside.append(_Collection(event.anchor, isinstance(event, yaml.MappingStartEvent), size))
                size += 1
            elif event.anchor in anchored:
                size += anchored[event.anchor]
            else:
                raise _unreadable(f"the alias *{event.anchor} comes before the end of any &{event.anchor}")
        if len(inside) > DEEPEST:
            raise _too_large(f"it is nested too deeply, by more than {DEEPEST} levels")
        if values > MOST_YAML_VALUES:
            raise _too_large(f"it has more than {MOST_YAML_VALUES} values; write so large a document as JSON")
        if size > most_size:
            raise _too_large("its aliases stand for more than 1 MB")


def _spaces_after_indent(line: str) -> str:
    body = line.lstrip()
    indent = line[: len(line) - len(body)] if body and not body.startswith("#") else ""
    return indent.replace("\u00a0", " ") + body.replace("\t", " ").replace("\u00a0", " ")


def _unique(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise invalid("document", key, "is given twice; write several values as a list")
        mapping[key] = value
    return mapping


def _unreadable(reason: str) -> InvalidInputError:
    text = reason.encode(errors="replace").decode()[:300]
    return refused("document", f"The document is not valid YAML or JSON: {text}.")


def _too_large(reason: str) -> InvalidInputError:
    return refused("document", f"The document is too large: {reason}.")
