"""Reads a `.f` file list, as Verilator, VCS and Xcelium take it."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from ...basics.problems import echo
from ..constraints import SUFFIXES as CONSTRAINT_SUFFIXES
from .draft import MEMORY_SUFFIXES, NOT_RTL, RTL_SUFFIXES, Draft, without_library
from .files import check_nesting, folder_of, joined, suffix_of
from .libraries import add_used
from .project import Place
from .variables import Variables, has_variable

MOST_WORDS = 20_000
MOST_PATTERNS = 200
# A comment starts where a word could, or right after a source's name: rtl//a.v and rtl/*.v are paths.
_TOKEN = re.compile(
    r"""(?P<gap>\s+|\\(?=\s|\Z)|(?://|\#)[^\n]*|/\*.*?\*/)
    |(?P<open>/\*)
    |(?P<word>'[^'\n]*'|(?:\\"|"(?:\\"|[^"\n])*+"|(?!(?:(?<=\.v)|(?<=\.sv))/[/*]|\\\n)[^\s"])++)""",
    re.DOTALL | re.VERBOSE,
)
# Each spelling of an option whose value is the next word, and its meaning.
_SEPARATE = {
    **{"-f": "list", "-file": "list", "-F": "own list", "-v": "library", "-y": "library folder"},
    **dict.fromkeys(("-I", "-incdir", "--include", "-i"), "incdir"),
    **dict.fromkeys(("-D", "-define", "--define"), "define"),
    **dict.fromkeys(("-top", "--top", "-top-module", "--top-module"), "top"),
    **dict.fromkeys(("-G", "-defparam"), "param"),
    "-libext": "libext",
}
_ATTACHED = re.compile(
    r"(?P<incdir>-I)|(?P<define>-D(?=\w+(?:=|$)))|(?P<undefine>-U(?=\w+$))|(?P<param>-[Gg](?=\w+=)|-pvalue\+)"
    r"|(?P<top>--top(?:-module)?=)"
)
_WITH_PLUSES = re.compile(r"\+(incdir|define|libext)\+(.*)", re.IGNORECASE)


def read_filelist(draft: Draft, path: str) -> None:
    reader = _Reader(draft)
    reader.read(path, _upwards(folder_of(path)), ())
    reader.finish()


def _upwards(folder: str) -> list[str]:
    """Where a list in this folder may be run from."""
    return [folder] if folder == "." else [folder, *_upwards(folder_of(folder))]


def _words(path: str, text: str) -> Iterator[tuple[str, Place]]:
    at, line = 0, 1
    while at < len(text):
        token = _TOKEN.match(text, at)
        if not token or token["open"]:
            raise Place(path, line).error("a /* has no */" if token else 'a " has no closing "')
        if word := token["word"]:
            if len(word) > 1 and word[0] == word[-1] == "'":
                yield word[1:-1], Place(path, line)
            else:
                yield re.sub(r'\\(")|"', r"\1", word), Place(path, line)
        at, line = token.end(), line + token[0].count("\n")


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._files = draft, draft.files
        self._variables = Variables(draft.files)
        self._word_count = self._pattern_count = 0
        self._libraries: list[str] = []
        self._suffixes: list[str] = []
        # These wait for the end, when the files have shown what the variables and the top are.
        self._folders: list[tuple[str, str, list[str], Place]] = []
        self._params: list[tuple[str, Place]] = []

    def read(self, path: str, bases: list[str], parents: tuple[str, ...]) -> None:
        """Reads one list, whose paths start from one of `bases`."""
        entries = list(self._entries(path))
        plain = [text for kind, text, _ in entries if kind == "source" and not re.search(r"[$%*?]", text)]
        bases = [base for base in bases if all(self._files.names.at(text, [base]) for text in plain)] or bases
        for kind, text, place in entries:
            if kind in ("list", "own list"):
                inner = self._file(text, bases, place)
                check_nesting(inner, (*parents, path), place)
                inner_bases = [folder_of(inner)] if kind == "own list" else [*bases, folder_of(inner)]
                self.read(inner, list(dict.fromkeys(inner_bases)), (*parents, path))
            else:
                self._take(kind, text, bases, place)

    def finish(self) -> None:
        draft = self._draft
        searched: list[str] = []
        # As in Verilator, both kinds of folder are searched for both includes and modules.
        for kind, text, bases, place in sorted(self._folders, key=lambda entry: entry[0] != "incdir"):
            if has_variable(text):
                text, bases = self._variables.folder(text, place), ["."]
            if (folder := draft.add_include_dir(text, bases, place)) and kind != "incdir":
                searched.append(folder)
        for text, place in self._params:
            name, _, value = text.partition("=")
            owner, _, name = name.rpartition(".")
            if owner and owner != draft.top:
                raise place.error(f"{echo(text)} does not set a parameter of the module that -top names")
            draft.set_param(name, value, place)
        for name, folder in self._variables.values.items():
            draft.remark("These variables were worked out from the files that exist", f"{name} = {echo(folder)}")
        add_used(draft, self._libraries, [*searched, *draft.include_dirs], self._suffixes or (".v", ".sv"))

    def _entries(self, path: str) -> Iterator[tuple[str, str, Place]]:
        """The kind, the text and the place of each thing that a list says."""
        words = _words(path, self._files.text(path))
        after_option = False
        for word, place in words:
            self._count(1, place)
            ignored = False
            # Xcelium takes its options in any case.
            option = word.lower() if len(word) > len("-f") else word
            if option in _SEPARATE:
                if not (value := next(words, ("",))[0]):
                    raise place.error(f"{word} has no value")
                yield _SEPARATE[option], value, place
            elif match := _WITH_PLUSES.fullmatch(word):
                self._count(match[2].count("+"), place)
                yield from ((match[1].lower(), value, place) for value in match[2].split("+") if value)
            elif match := _ATTACHED.match(word):
                yield match.lastgroup or "", word[match.end() :], place
            elif word.startswith(("-", "+")):
                ignored = True
            elif suffix_of(word) in RTL_SUFFIXES:
                yield "source", word, place
            elif suffix_of(word) == ".f":
                yield "list", word, place
            elif after_option:
                ignored = True
            else:
                yield "other", word, place
            if ignored:
                self._draft.remark("These options are ignored", word)
            after_option = ignored and word.startswith("-")

    def _count(self, words: int, place: Place) -> None:
        self._word_count += words
        if self._word_count > MOST_WORDS:
            raise place.error(f"the lists have more than {MOST_WORDS} entries")

    def _take(self, kind: str, text: str, bases: list[str], place: Place) -> None:
        draft = self._draft
        if kind == "source":
            draft.sources += self._sources(text, bases, place)
        elif kind == "library" and suffix_of(text) in RTL_SUFFIXES:
            self._libraries.append(self._file(text, bases, place))
        elif kind in ("incdir", "library folder"):
            self._folders.append((kind, text, bases, place))
        elif kind == "libext":
            self._suffixes += [s for s in re.split("[+,]", text.lower()) if s in RTL_SUFFIXES]
        elif kind == "define":
            if has_variable(text):
                raise place.error(f"the value of the variable in {echo(text)} is not known; write the value itself")
            draft.define(text, place)
        elif kind == "undefine":
            draft.defines.pop(text, None)
        elif kind == "param":
            self._params.append((text, place))
        elif kind == "top":
            # Xcelium writes library.module:view.
            top = without_library(text.partition(":")[0])
            if draft.top not in (None, top):
                raise place.error(f"{echo(top)} is a second top, after {echo(draft.top)}")
            draft.top = top
        elif suffix_of(text) in CONSTRAINT_SUFFIXES:
            draft.constraints.append(self._file(text, bases, place))
        elif suffix_of(text) in MEMORY_SUFFIXES:
            draft.add_data(self._file(text, bases, place), ["."], place)
        elif re.fullmatch(r"\.\w+", suffix_of(text)):
            draft.remark(NOT_RTL, text)
        else:
            raise place.error(f"{echo(text)} is neither an option nor a source; a path with spaces needs quotes")

    def _sources(self, text: str, bases: list[str], place: Place) -> list[str]:
        written, pattern = posixpath.split(joined(".", text))
        if not re.search(r"[*?]", pattern):
            return [self._file(text, bases, place)]
        self._pattern_count += 1
        if self._pattern_count > MOST_PATTERNS:
            raise place.error(f"the lists have more than {MOST_PATTERNS} patterns")
        if has_variable(written):
            written, bases = self._variables.folder(written, place), ["."]
        inside = self._files.inside.get(self._files.folder(written, bases, place) or "", [])
        if matches := [path for path in inside if fnmatchcase(posixpath.basename(path), pattern)]:
            return matches
        raise place.error(f"{echo(text)} matches no file")

    def _file(self, text: str, bases: list[str], place: Place) -> str:
        return self._variables.file(text, place) if has_variable(text) else self._files.file(text, bases, place)
