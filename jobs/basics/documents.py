"""Reads YAML or JSON as people save it: with a byte-order mark, in UTF-16, with any line ends."""

import json
import re
from collections.abc import Iterable
from typing import Any, ClassVar

import yaml

from .problems import InvalidInputError, invalid, refused

_MOST_MERGED_KEYS = 1000


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text, since each field knows its own type: YAML would read the hex modulus 1e5 as a float."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # pyright: ignore[reportIncompatibleVariableOverride]
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        _unique((key.value, None) for key, _ in node.value if isinstance(key.value, str))
        return node

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        super().flatten_mapping(node)
        # Merges of merges double in size at each level.
        if len(node.value) > _MOST_MERGED_KEYS:
            raise _unreadable(f"a mapping has more than {_MOST_MERGED_KEYS} keys")


def load_document(data: bytes) -> Any:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _unreadable(f"line {line} is not {error.encoding.upper()} text; save the file as UTF-8") from None
    try:
        try:
            return json.loads(text, object_pairs_hook=_unique)
        except json.JSONDecodeError:
            # YAML refuses tabs, even after a value or between a key and its value.
            lines = (_spaces_after_indent(line) for line in text.splitlines())
            documents = [item for item in yaml.load_all("\n".join(lines), _TextLoader) if item is not None]
    except yaml.MarkedYAMLError as error:
        place = error.problem_mark
        where = f" at line {place.line + 1}, column {place.column + 1}" if place else ""
        hint = " (indent with spaces, not tabs)" if "'\\t'" in str(error.problem) else ""
        if re.search(r"^\s*(//|/\*)", text, re.MULTILINE):
            hint += " (a comment starts with #, not //)"
        raise _unreadable(f"{error.context + ', ' if error.context else ''}{error.problem}{where}{hint}") from None
    except RecursionError:
        raise _unreadable("it is nested too deeply") from None
    except InvalidInputError:
        raise
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        raise _unreadable(str(error).partition("\n")[0]) from None
    if len(documents) > 1:
        raise _unreadable(f"it holds {len(documents)} documents; put the blocks under `matrix:` in one")
    return documents[0] if documents else None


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
