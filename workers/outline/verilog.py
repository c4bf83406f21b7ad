"""The units of Verilog and SystemVerilog files, by slang's parser. That is native code, so it runs apart.

Usage: python -m montbench.workers.outline.verilog FILE. That has a JSON object of texts by path, and the outline
goes to standard output. Once it has read that file, it gives up the right to open any other.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyslang import Bag, LanguageVersion, SourceManager
from pyslang.ast import VisitAction
from pyslang.parsing import PreprocessorOptions
from pyslang.syntax import SyntaxKind, SyntaxTree

from ..runtime import confinement
from .idioms import edits_in

_KINDS = {
    SyntaxKind.ModuleDeclaration: "module",
    SyntaxKind.InterfaceDeclaration: "interface",
    SyntaxKind.PackageDeclaration: "package",
}
_REPAIR = ("idiom", "start", "end", "text")
_NAMED = (SyntaxKind.NamedParamAssignment, SyntaxKind.NamedPortConnection)
# The macros are not known here, and every branch counts. So directives become blanks, and a macro an identifier.
_DIRECTIVE = re.compile(
    r"`(?:define\b(?:\\\r?\n|.)*|(?:ifn?def|elsif|undef|default_nettype)\s+\w+|(?:timescale|line|pragma)\b.*"
    r'|(?:include|begin_keywords)\b\s*(?:"[^"\n]*"|\S*)|(?:else|endif|resetall|end_keywords|(?:end)?celldefine)\b)'
)
# A macro that begins a line stands for a statement, unless an instance follows of the module that it names.
_STATEMENT = re.compile(r"^[ \t]*`\w+(?=[ \t]*(?:\(|\r?$))", re.MULTILINE)
_WORD = re.compile(r'"(?:\\.|[^"\\\n])*"|[`$]?\w[\w$]*')

Node = Any


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0])


def _parse(path: str, plain: str) -> SyntaxTree:
    """The tree of a text without directives. A `.v` file may use the keywords of SystemVerilog as names."""
    # slang passes over an unknown macro with its arguments, which is right for those that are statements.
    statements = {match.end() - len(match[0].lstrip()) for match in _STATEMENT.finditer(plain)}
    plain = re.sub("`", lambda mark: "`" if mark.start() in statements else "_", plain)
    plain = re.sub(r"[^\x01-\x7f]", " ", plain)
    trees = []
    for version in (LanguageVersion.v1800_2023, LanguageVersion.v1364_2005):
        options = PreprocessorOptions()
        options.languageVersion, options.maxIncludeDepth = version, 0
        trees.append(SyntaxTree.fromFileInMemory(plain, SourceManager(), options=Bag([options])))
        if not path.lower().endswith((".v", ".vh")) or not len(trees[-1].diagnostics):
            break
    return min(trees, key=lambda tree: len(tree.diagnostics))


class _File:
    def __init__(self, path: str, code: str) -> None:
        self._path, self._code, self._plain = path, code, _DIRECTIVE.sub(_blank, code)
        self._tree = _parse(path, self._plain)

    def units(self) -> Iterator[dict[str, Any]]:
        declarations: list[Node] = []
        self._tree.root.visit(lookup_table=dict.fromkeys(_KINDS, declarations.append))
        # What stands outside any unit, such as an import, holds for those after it.
        outside, done = set[str](), 0
        for node in declarations:
            start, end = node.header.moduleKeyword.location.offset, node.sourceRange.end.offset
            outside.update(_WORD.findall(self._code, done, start))
            done = max(done, end)
            name, ports = node.header.name.valueText, node.header.ports
            instances = _inside(node, SyntaxKind.HierarchyInstantiation)
            if name and not self._is_macro(node.header.name):
                yield {
                    "name": name,
                    "kind": _KINDS[node.kind],
                    "path": self._path,
                    "has_ports": ports is not None and bool(self._text(ports).strip("( )")),
                    "parameters": self._parameters(node),
                    "instances": [self._instance(one) for one in instances if not self._is_macro(one.type)],
                    "interfaces": dict(_interface_ports(ports)) if ports is not None else {},
                    "words": sorted(outside.union(_WORD.findall(self._code, start, end))),
                }

    def repairs(self) -> list[dict[str, Any]]:
        return [dict(zip(_REPAIR, edit, strict=True)) for edit in edits_in(self._tree.root, self._code)]

    def _parameters(self, unit: Node) -> dict[str, dict[str, str]]:
        """The parameters that an instance can set. Where two branches declare one, the first stands."""
        parameters: dict[str, dict[str, str]] = {}
        # With a list in the header, those in the body are local.
        where, local = unit.header.parameters or unit, False
        for node in _inside(where, SyntaxKind.ParameterDeclaration, SyntaxKind.TypeParameterDeclaration):
            local = node.keyword.valueText == "localparam" if node.keyword.valueText else local
            is_type = node.kind == SyntaxKind.TypeParameterDeclaration
            for one in () if local else list(node.declarators)[::2]:
                default = (
                    one.assignment and one.assignment.type if is_type else one.initializer and one.initializer.expr
                )
                kind = "type" if is_type else " ".join(filter(None, map(self._text, (node.type, *one.dimensions))))
                parameters.setdefault(one.name.valueText, {"type": kind, "default": self._text(default)})
        return parameters

    def _instance(self, node: Node) -> dict[str, Any]:
        def named(items: Node) -> list[str]:
            return [item.name.valueText for item in items if item.kind in _NAMED]

        return {
            "module": node.type.valueText,
            "parameters": named(node.parameters.parameters) if node.parameters else [],
            "ports": [name for instance in list(node.instances)[::2] for name in named(instance.connections)],
        }

    def _is_macro(self, token: Node) -> bool:
        return self._code.startswith("`", token.location.offset)

    def _text(self, node: Node) -> str:
        if node is None or not str(node).strip():
            return ""
        return " ".join(self._plain[node.sourceRange.start.offset : node.sourceRange.end.offset].split())


def _interface_ports(ports: Node) -> Iterator[tuple[str, str]]:
    """Those that name a modport. Without one, a reader cannot tell the inputs from the outputs."""
    kind = None
    for port in _inside(ports, SyntaxKind.ImplicitAnsiPort):
        if port.header.kind == SyntaxKind.InterfacePortHeader:
            kind = port.header.nameOrKeyword.valueText
        elif str(port.header).strip():
            kind = None
        if kind and not list(port.declarator.dimensions):
            yield port.declarator.name.valueText, kind


def _inside(node: Node, *kinds: SyntaxKind) -> list[Node]:
    """The nodes of these kinds below one, but not those of a class, a function or a task."""
    found: list[Node] = []
    apart = (SyntaxKind.ClassDeclaration, SyntaxKind.FunctionDeclaration, SyntaxKind.TaskDeclaration)
    node.visit(lookup_table=dict.fromkeys(kinds, found.append) | dict.fromkeys(apart, lambda _: VisitAction.Skip))
    return found


if __name__ == "__main__":
    texts = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    if confinement.landlock_version():
        confinement.restrict(confinement.Reach())
    outline = {"units": [], "repairs": {}}
    for path, code in texts.items():
        file = _File(path, code)
        outline["units"] += file.units()
        outline["repairs"][path] = file.repairs()
    json.dump(outline, sys.stdout)
