"""Finds, in slang's syntax tree, the idioms that Vivado takes and our readers do not, and what to write for each."""

from collections.abc import Iterator
from typing import Any

from pyslang.parsing import Token, TokenKind
from pyslang.syntax import SyntaxKind

Node = Any
# The idiom, where its text starts and ends, and the new text.
Edit = tuple[str, int, int, str]

_LOOPS = (SyntaxKind.ForLoopStatement, SyntaxKind.LoopStatement, SyntaxKind.ForeachLoopStatement)
_UNITS = (SyntaxKind.ModuleDeclaration, SyntaxKind.InterfaceDeclaration, SyntaxKind.PackageDeclaration)
_PLAIN_PORTS = (SyntaxKind.VariablePortHeader, SyntaxKind.NetPortHeader)
_ASSIGNMENTS = (SyntaxKind.AssignmentExpression, SyntaxKind.NonblockingAssignmentExpression)
_BLOCKS = (SyntaxKind.AlwaysBlock, SyntaxKind.AlwaysFFBlock, SyntaxKind.AlwaysCombBlock)


def edits_in(root: Node, code: str) -> Iterator[Edit]:
    """`code` is the text of the file, with its macros."""
    yield from _prototypes(root)
    yield from _function_initialisers(root)
    for module in _all(root, SyntaxKind.ModuleDeclaration):
        yield from _block_initialisers(module)
        yield from _mixed_assignments(module)
        yield from _dead_selects(module, code)
        yield from _monitors(module)


def _all(node: Node, *kinds: SyntaxKind) -> list[Node]:
    found: list[Node] = []
    node.visit(lookup_table=dict.fromkeys(kinds, found.append))
    return found


def _names(node: Node) -> list[Token]:
    found: list[Token] = []
    node.visit(lambda item: found.append(item) if item.kind == TokenKind.Identifier else None)
    return found


def _span(node: Node) -> tuple[int, int]:
    return node.sourceRange.start.offset, node.sourceRange.end.offset


def _prototypes(unit: Node) -> Iterator[Edit]:
    """A modport may import a task by its name alone, and then no prototype can disagree with it."""
    for port in _all(unit, SyntaxKind.ModportSubroutinePort):
        yield "prototype", *_span(port), str(port.prototype.name).strip()


def _function_initialisers(root: Node) -> Iterator[Edit]:
    """By the standard they run once, at time zero. Synthesis tools run them in each call."""
    for routine in _all(root, SyntaxKind.FunctionDeclaration, SyntaxKind.TaskDeclaration):
        if _is_static(routine):
            yield from (_made_automatic("function_initialiser", one) for one in _initialised(routine))


def _is_static(routine: Node) -> bool:
    lifetime, node = routine.prototype.lifetime.valueText, routine
    while not lifetime and (node := node.parent) is not None:
        if node.kind == SyntaxKind.ClassDeclaration:
            return False
        lifetime = node.header.lifetime.valueText if node.kind in _UNITS else ""
    return lifetime != "automatic"


def _block_initialisers(unit: Node) -> Iterator[Edit]:
    """With a constant, a variable of an always block is a register with a first value. With a signal it is none."""
    for block in _all(unit, *_BLOCKS):
        yield from (
            _made_automatic("block_initialiser", one) for one in _initialised(block) if _reads_signals(one, unit)
        )


def _made_automatic(idiom: str, declaration: Node) -> Edit:
    start, _ = _span(declaration.type)
    return idiom, start, start, "automatic "


def _initialised(node: Node) -> list[Node]:
    declarations = _all(node, SyntaxKind.DataDeclaration)
    return [one for one in declarations if not list(one.modifiers) and _all(one, SyntaxKind.EqualsValueClause)]


def _reads_signals(declaration: Node, unit: Node) -> bool:
    used = {name.valueText for value in _all(declaration, SyntaxKind.EqualsValueClause) for name in _names(value)}
    return bool(used - _constants(unit))


def _constants(unit: Node) -> set[str]:
    parameters = _all(unit, SyntaxKind.ParameterDeclaration)
    names = {one.name.valueText for declaration in parameters for one in _all(declaration, SyntaxKind.Declarator)}
    return names | {loop.identifier.valueText for loop in _all(unit, SyntaxKind.LoopGenerate)}


def _mixed_assignments(unit: Node) -> Iterator[Edit]:
    """A register with both `=` and `<=` gets one kind, if nothing reads it after an assignment of the other."""
    for block in _all(unit, SyntaxKind.AlwaysBlock, SyntaxKind.AlwaysFFBlock):
        blocking, delayed = (_by_target(block, kind) for kind in _ASSIGNMENTS)
        for name in blocking.keys() & delayed.keys():
            # `<=` wins over a later `=`, which it would not if they were of one kind.
            overridden = any(
                name in _by_target(later, _ASSIGNMENTS[0]) for one in delayed[name] for later in _after(one)
            )
            for assignments, operator in () if overridden else ((blocking[name], "<="), (delayed[name], "=")):
                if all(_is_last_use(one, name) for one in assignments):
                    for token in (one.operatorToken for one in assignments):
                        start = token.location.offset
                        yield "mixed_assignment", start, start + len(token.valueText), operator
                    break
            else:
                start = delayed[name][0].operatorToken.location.offset
                yield "unclear_assignment", start, start, ""


def _by_target(node: Node, kind: SyntaxKind) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for assignment in _all(node, kind):
        found.setdefault(_target(assignment).valueText, []).append(assignment)
    return found


def _target(assignment: Node) -> Token:
    return next(iter(_names(assignment.left)), assignment.operatorToken)


def _is_last_use(assignment: Node, name: str) -> bool:
    is_statement = assignment.parent.kind == SyntaxKind.ExpressionStatement
    is_plain = is_statement and assignment.left.kind != SyntaxKind.ConcatenationExpression
    return is_plain and not any(_reads(statement, name) for statement in _after(assignment))


def _after(node: Node) -> Iterator[Node]:
    """The statements that may run after this one, in the same pass of its always block."""
    while (parent := node.parent).kind not in _BLOCKS:
        if parent.kind in _LOOPS:
            yield parent
        elif parent.kind == SyntaxKind.SequentialBlockStatement:
            yield from (item for item in parent.items if _span(item)[0] >= _span(node)[1])
        node = parent


def _reads(statement: Node, name: str) -> bool:
    written = {_target(one).location.offset for one in _all(statement, *_ASSIGNMENTS)}
    return any(token.valueText == name and token.location.offset not in written for token in _names(statement))


def _monitors(module: Node) -> Iterator[Edit]:
    """A module that has only inputs, such as a logger, is no part of the circuit, whatever its body does."""
    ports, members = module.header.ports, list(module.members)
    headers = _all(ports, SyntaxKind.ImplicitAnsiPort) if ports is not None else []
    directions = [port.header.direction.valueText if port.header.kind in _PLAIN_PORTS else "?" for port in headers]
    if members and directions and directions[0] == "input" and set(directions) <= {"input", ""}:
        yield "monitor", _span(members[0])[0], _span(members[-1])[1], "wire mb_unused = 1'b0;"


def _dead_selects(unit: Node, code: str) -> Iterator[Edit]:
    """In an arm of `?:` that the parameters rule out, a range may be back to front. It then becomes one bit."""

    def text(node: Node) -> str:
        return " ".join(code[slice(*_span(node))].split())

    constants = _constants(unit)
    for select in _all(unit, SyntaxKind.SimpleRangeSelect):
        dead, node = [], select
        while node.parent is not None and node.kind != SyntaxKind.ModuleDeclaration:
            choice = node.parent
            if choice.kind == SyntaxKind.ConditionalExpression and _span(node) != _span(choice.predicate):
                names = [name for name in _names(choice.predicate) if code[name.location.offset] != "`"]
                if {name.valueText for name in names} <= constants:
                    dead.append(f"{'!' if _span(node) == _span(choice.left) else ''}({text(choice.predicate)})")
            node = choice
        if dead and _names(select):
            left, right = text(select.left), text(select.right)
            yield (
                "dead_select",
                *_span(select.left),
                f"(({' || '.join(dead)}) && ({left}) < ({right}) ? ({right}) : ({left}))",
            )
