"""Says when the worker's copy of a source is rewritten, and tells the user. `outline/idioms.py` finds the places."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ....jobs.basics.caveats import Caveat, listed
from ....jobs.designs.outline import Repair


@dataclass(frozen=True)
class Idiom:
    # What a reader says of it, with {path} for its file. None for one that is silently read as another circuit.
    symptom: str | None
    meaning: str
    # False for one that is only reported, since no simple text has its meaning.
    rewritten: bool = True


IDIOMS = {
    "function_initialiser": Idiom(None, "the initial value of a static function's variable is taken in every call"),
    "block_initialiser": Idiom(None, "the initial value of a variable in an always block is taken in every pass"),
    "prototype": Idiom("prototype", "a modport imports a task or a function by its name, without its prototype"),
    "mixed_assignment": Idiom(None, "a register with both `=` and `<=` gets one kind, where that changes nothing"),
    "unclear_assignment": Idiom(
        None,
        "a variable has both `=` and `<=`, and is used after either. Synthesis may give another circuit than a "
        "simulator does. Give it one kind",
        rewritten=False,
    ),
    "monitor": Idiom("{path}:", "a module that has only inputs is left empty"),
    "dead_select": Idiom(
        "Feature unimplemented", "a reversed range, in an arm of `?:` that is never chosen, is one bit"
    ),
}


class Repairs:
    """The places in a design's files that could be rewritten, and the idioms for which they are."""

    def __init__(self, contents: Mapping[str, bytes], found: Mapping[str, Sequence[Repair]]) -> None:
        self._contents, self._found = contents, found
        self._idioms = {name for name, idiom in IDIOMS.items() if idiom.symptom is None}

    def add_for(self, error: str) -> bool:
        """Takes on the idioms that may have caused a reader's error. False if there is none left to try."""
        present = {(repair.idiom, path) for path, repairs in self._found.items() for repair in repairs}
        shown = {name for name, path in present if (IDIOMS[name].symptom or "").format(path=path) in error}
        new = shown - self._idioms
        self._idioms |= new
        return bool(new)

    def text_of(self, path: str) -> bytes:
        """Every line keeps its number."""
        content, parts, reached = self._contents[path], [], 0
        for repair in sorted(set(self._found.get(path, ())), key=lambda repair: repair.start):
            if repair.idiom in self._idioms and repair.start >= reached:
                lines = b"\n" * content.count(b"\n", repair.start, repair.end)
                parts += [content[reached : repair.start], repair.text.encode("latin-1"), lines]
                reached = repair.end
        return b"".join([*parts, content[reached:]])

    def caveats(self) -> Iterator[Caveat]:
        for name in sorted(self._idioms):
            places = [
                f"{path}:{len(self._contents[path][: repair.start + 1].splitlines())}"
                for path, repairs in self._found.items()
                for repair in [repair for repair in repairs if repair.idiom == name][:6]
            ]
            where, idiom = listed(dict.fromkeys(places)), IDIOMS[name]
            if places and idiom.rewritten:
                message = f"Our copy of the RTL is rewritten at {where}: {idiom.meaning}."
                yield Caveat(kind="rewritten_source", message=message)
            elif places:
                yield Caveat(kind="tool_warning", message=f"At {where}, {idiom.meaning}.")
