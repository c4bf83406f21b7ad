"""Reads a Vivado `.xpr` project: what its current synthesis run would read."""

import posixpath
import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ...basics.problems import echo
from .draft import HEADER_SUFFIXES, MEMORY_SUFFIXES, MODULE_SUFFIXES, NOT_RTL, RTL_SUFFIXES, VENDOR_IP, Draft
from .files import folder_of, suffix_of
from .project import Place

MOST_TAGS = 100_000
_IP_SUFFIXES = (".xci", ".xcix", ".xco", ".bd", ".dcp", ".edf", ".edif", ".edn", ".ngc")
_PROJECT_FOLDERS = {"PSRCDIR": "srcs", "PGENDIR": "gen", "PIPUSERFILESDIR": "ip_user_files", "PRUNDIR": "runs"}
# No attribute of XML can have this name.
_LINE = " line"


def read_vivado(draft: Draft, path: str) -> None:
    _Reader(draft, path).read(_parsed(path, draft.files.text(path)))


def _parsed(path: str, text: str) -> Element:
    """The elements, each with its line. A DOCTYPE is refused, so there are no entities to expand or to fetch."""
    parser, builder = expat.ParserCreate(), TreeBuilder()
    body = text.lstrip()
    skipped = text.count("\n", 0, len(text) - len(body))

    def refuse_doctype(*_: object) -> None:
        raise Place(path, skipped + parser.CurrentLineNumber).error("a Vivado project has no DOCTYPE")

    if text.count("<") > MOST_TAGS:
        raise Place(path).error(f"it has more than {MOST_TAGS} tags")
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = lambda tag, attributes: builder.start(
        tag, attributes | {_LINE: str(skipped + parser.CurrentLineNumber)}
    )
    parser.EndElementHandler = builder.end
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        raise Place(path, skipped + error.lineno).error(f"this is not XML: {expat.ErrorString(error.code)}") from None
    return builder.close()


def _values(parent: Element, tag: str, name: str) -> list[str]:
    return [element.get("Val", "") for element in parent.iterfind(tag) if element.get("Name") == name]


def _attribute(file: Element, name: str) -> list[str]:
    return _values(file, "FileInfo/Attr", name)


def _is(file: Element, name: str) -> bool:
    return any(value.lower() in ("1", "true") for value in _attribute(file, name))


def _current(root: Element, kind: str) -> Element:
    """The active run of this kind, or an empty one if the project has none."""
    runs = [run for run in root.iterfind("Runs/Run") if kind in run.get("Type", "")]
    return next((run for run in runs if run.get("State") == "current"), runs[0] if runs else Element("Run"))


class _Reader:
    def __init__(self, draft: Draft, path: str) -> None:
        self._draft, self._path, self._bases = draft, path, [folder_of(path)]
        self._global_includes = 0

    def read(self, root: Element) -> None:
        draft = self._draft
        synthesis, implementation = _current(root, "Synth"), _current(root, "EntireDesign")
        sets = {fileset.get("Name"): fileset for fileset in root.iterfind("FileSets/FileSet")}
        if (sources := sets.get(name := synthesis.get("SrcSet", "sources_1"))) is None:
            raise Place(self._path).error(f"it has no source set {echo(name)}; save it with Vivado 2014.1 or later")
        draft.part = synthesis.get("Part") or next(iter(_values(root, "Configuration/Option", "Part")), None)
        self._settings(sources)
        # What is synthesised out of context is kept in sets of its own.
        for fileset in (sources, *(other for other in sets.values() if other.get("Type") == "BlockSrcs")):
            for file in self._enabled(fileset, {"synthesis"}):
                self._source(file)
        constraints = sets.get(implementation.get("ConstrsSet") or synthesis.get("ConstrsSet", "constrs_1"))
        if constraints is not None:
            self._constraints(constraints)
        for run in (synthesis, implementation):
            for option in run.iterfind("Strategy/Step/Option"):
                draft.remark("These settings of the runs are ignored", option.get("Id", ""))
            for strategy in run.iterfind("Strategy/StratHandle"):
                if not strategy.get("Name", "").endswith("Defaults"):
                    draft.remark("These settings of the runs are ignored", strategy.get("Name", ""))

    def _settings(self, sources: Element) -> None:
        draft = self._draft
        for setting in sources.iterfind("Config/*"):
            name, value, place = setting.get("Name", ""), setting.get("Val", ""), self._place(setting)
            if setting.tag in ("Define", "Verilog_Define"):
                draft.define(f"{name}={value}" if value else name, place)
            elif setting.tag == "Generic":
                draft.set_param(name, value, place)
            elif name == "VerilogDir":
                draft.add_include_dir(self._expanded(value), self._bases, place)
            elif name == "TopModule":
                draft.top = value

    def _enabled(self, fileset: Element, steps: set[str]) -> list[Element]:
        files: list[Element] = []
        for file in fileset.iterfind("File"):
            name = posixpath.basename(self._written(file))
            used_in = _attribute(file, "UsedIn")
            if _is(file, "UserDisabled"):
                self._draft.remark("These files are disabled, and are left out", name)
            elif used_in and steps.isdisjoint(used_in):
                self._draft.remark("These files are not used in synthesis, and are left out", name)
            elif _is(file, "AutoDisabled") and suffix_of(name) in MODULE_SUFFIXES and not _is(file, "IsGlobalInclude"):
                self._draft.remark("Vivado found that its top does not use these files, so they are left out", name)
            else:
                files.append(file)
        return files

    def _source(self, file: Element) -> None:
        draft, written, place = self._draft, self._written(file), self._place(file)
        suffix = suffix_of(written)
        is_header = any("Header" in info.get("SFType", "") for info in file.iterfind("FileInfo"))
        if _is(file, "IsGlobalInclude"):
            if suffix not in RTL_SUFFIXES:
                raise place.error(f"the global include {echo(written)} must be named .vh, .svh, .v or .sv")
            draft.sources.insert(self._global_includes, draft.files.file(written, self._bases, place))
            self._global_includes += 1
        elif is_header or suffix in (*HEADER_SUFFIXES, ".h", *MEMORY_SUFFIXES):
            draft.add_data(written, self._bases, place)
        elif suffix in MODULE_SUFFIXES:
            draft.sources.append(draft.files.file(written, self._bases, place))
        else:
            draft.remark(VENDOR_IP if suffix in _IP_SUFFIXES else NOT_RTL, posixpath.basename(written))

    def _constraints(self, fileset: Element) -> None:
        files = self._enabled(fileset, {"synthesis", "implementation"})
        orders = {file: _attribute(file, "ProcessingOrder") for file in files}
        for file in sorted(files, key=lambda file: ("EARLY" not in orders[file], "LATE" in orders[file])):
            written = self._written(file)
            scoped = any(_attribute(file, "ScopedToRef") + _attribute(file, "ScopedToCell"))
            if scoped or suffix_of(written) not in (".xdc", ".sdc"):
                reason = "These constraint files are scripts or are scoped to a module, and are left out"
                self._draft.remark(reason, posixpath.basename(written))
            else:
                self._draft.add_constraints(written, self._bases, self._place(file))

    def _written(self, file: Element) -> str:
        return self._expanded(file.get("Path", ""))

    def _expanded(self, written: str) -> str:
        """The path from the project's folder."""
        stem = posixpath.splitext(posixpath.basename(self._path))[0]
        folders = {"PPRDIR": "."} | {name: f"{stem}.{ending}" for name, ending in _PROJECT_FOLDERS.items()}
        path = re.sub(r"^\$(\w+)", lambda match: folders.get(match[1], match[0]), written.replace("\\", "/"))
        return posixpath.normpath(path)

    def _place(self, element: Element) -> Place:
        return Place(self._path, int(element.attrib[_LINE]))
