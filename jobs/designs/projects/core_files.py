"""Hands the tree's `.core` files to FuseSoC, which is given no path to open and no provider to fetch from."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any, cast

import yaml
from fusesoc.capi2.core import CoreInterface
from fusesoc.capi2.coreparser import Core2Parser
from fusesoc.utils import Inheritance
from fusesoc.vlnv import Vlnv
from pydantic import ValidationError

from ...basics.documents import load_document
from ...basics.problems import InvalidInputError
from .files import Files, folder_of, suffix_of
from .project import Place

MOST_USED_WORDS = 20_000
DEEPEST_CONDITION = 4
_schema = cache(Core2Parser)


@contextmanager
def blamed_on(path: str) -> Iterator[None]:
    """Turns FuseSoC's errors, which have many types, into a refusal that names the core file."""
    try:
        yield
    except InvalidInputError:
        raise
    except ValidationError as error:
        first = error.errors()[0]
        raise Place(path).error(f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}") from None
    except (SyntaxError, ValueError, RuntimeError, LookupError, TypeError, AttributeError, yaml.YAMLError) as error:
        raise Place(path).error(f"FuseSoC says: {' '.join(str(error).split())[:400].rstrip('.')}") from None


class _Loader(yaml.CSafeLoader):
    """Leaves `<<` to FuseSoC's rules of merging. Its own way to do that takes quadratic time."""

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        for key, _ in node.value:
            if key.tag == "tag:yaml.org,2002:merge":
                key.tag, key.value = "tag:yaml.org,2002:str", Inheritance.MERGE_OPERATOR


class _Parsed:
    """Stands in for FuseSoC's parser, which would open the file."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data

    def read(self, _: Path) -> dict[str, Any]:
        return self._data


class CoreFiles:
    """The cores of a tree. Only those that are asked for are checked and built."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._documents: dict[str, dict[str, Any]] = {}
        self._by_name: dict[str, list[str]] | None = None
        self._words = 0
        self.unreadable: list[str] = []

    def core(self, path: str) -> CoreInterface:
        with blamed_on(path):
            document = self._documents.get(path) or _document(path, self._files.text(path))
            self._documents[path] = document
            self._check_size(document, Place(path))
            data = Inheritance.elaborate_inheritance(dict(document))
            data.pop("provider", None)
            _schema().validate(data)
            return CoreInterface(cast(Core2Parser, _Parsed(data)), Path(path))

    def is_remote(self, path: str) -> bool:
        return "provider" in self._documents[path]

    def providing(self, name: Vlnv) -> list[str]:
        """The files of all versions of a core, or of the cores that stand for a virtual one."""
        if self._by_name is None:
            self._by_name = self._index()
        return self._by_name.get(name.vln_str(), [])

    def _index(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = defaultdict(list)
        paths = sorted(self._files.tree.paths)
        ignored = tuple(f"{folder_of(path)}/" for path in paths if posixpath.basename(path) == "FUSESOC_IGNORE")
        for path in paths:
            if suffix_of(path) != ".core" or path.startswith(ignored):
                continue
            text = "" if path in self._documents else self._files.text(path)
            try:
                with blamed_on(path):
                    document = self._documents[path] = self._documents.get(path) or _document(path, text)
                    for name in (document["name"], *document.get("virtual", ())):
                        by_name[Vlnv(name).vln_str()].append(path)
            except InvalidInputError as error:
                self.unreadable.append(str(error))
        return by_name

    def _check_size(self, value: object, place: Place) -> None:
        """FuseSoC is slow to parse a word, and takes twice as long for each level of conditions."""
        words, depth = 1, 0
        if isinstance(value, str):
            words += value.count(" ") + value.count("(")
            if "?" in value:
                depth = max(0, *accumulate((character == "(") - (character == ")") for character in value))
        if depth > DEEPEST_CONDITION:
            raise place.error(f"conditions are nested more than {DEEPEST_CONDITION} deep")
        self._words += words * 2**depth
        if self._words > MOST_USED_WORDS:
            raise place.error(f"with this, the cores have more than {MOST_USED_WORDS} words")
        if isinstance(value, dict | list):
            for item in [*value, *value.values()] if isinstance(value, dict) else value:
                self._check_size(item, place)


def _document(path: str, text: str) -> dict[str, Any]:
    first, _, rest = text.partition("\n")
    if first.split()[:1] != ["CAPI=2:"]:
        raise Place(path, 1).error("the first line of a FuseSoC core must be CAPI=2:")
    # The empty line keeps the numbers of the others.
    body = f"\n{rest}"
    try:
        # This applies montbench's limits on YAML. Its result has no numbers or truth values, which FuseSoC needs.
        load_document(body.encode())
    except InvalidInputError as error:
        raise Place(path).error(str(error).rstrip(".")) from None
    if not isinstance(document := yaml.load(body, _Loader), dict) or "name" not in document:
        raise Place(path).error("the core has no name")
    return document
