"""Reads one target of a FuseSoC core, with its dependencies. No generator, hook or filter is run."""

import posixpath
import re
from typing import Any

from fusesoc.capi2.core import CoreInterface

from ...basics.problems import echo, not_one_of
from ..constraints import SUFFIXES as CONSTRAINT_SUFFIXES
from .core_dependencies import in_order, path_of
from .core_files import CoreFiles, blamed_on
from .draft import MEMORY_SUFFIXES, NOT_RTL, RTL_SUFFIXES, VENDOR_IP, Draft, without_library
from .files import folder_of, suffix_of
from .project import Place

_RTL_TYPES = ("verilogsource", "systemverilogsource", "vhdlsource")
_IP_TYPES = ("xci", "bd", "qip", "ip", "qsys", "edif", "dcp")


def read_core(draft: Draft, path: str, target: str) -> None:
    library = CoreFiles(draft.files)
    top = library.core(path)
    with blamed_on(path):
        if target not in (targets := list(top.get_data({}).targets)):
            raise not_one_of("design.target", target, targets, f"is not a target of {path}")
        flags = {**top.get_flags(target), "target": target}
        cores = in_order(library, top, flags)
        _take_target(draft, top, flags | {"is_toplevel": True})
    parameters: dict[str, Any] = {}
    # The file that each name stands for in FuseSoC's build folder.
    copies: dict[str, str] = {}
    for core in cores:
        own_flags = flags | {"is_toplevel": core is top}
        with blamed_on(path_of(core)):
            _remark_on_steps(draft, core, own_flags)
            for file in core.get_files(own_flags):
                _take_file(draft, file, Place(path_of(core)), library.is_remote(path_of(core)), copies)
            for name, parameter in core.get_parameters(own_flags, parameters).items():
                parameters[name] = parameters.get(name, {}) | parameter
    for name, parameter in parameters.items():
        if "default" in parameter:
            _take_parameter(draft, name, parameter, copies, Place(path))


def _take_target(draft: Draft, top: CoreInterface, flags: dict[str, Any]) -> None:
    target = top.get_target(flags)
    assert target is not None
    names = " ".join(target.toplevel).split()
    if len(names) == 1:
        draft.top = without_library(names[0])
    else:
        for name in names:
            draft.remark("The target has several tops, and none is chosen", name)
    options = {**target.tools.get(flags.get("tool", ""), {}), **target.flow_options}
    part = "part" if "part" in options else "device"
    draft.part = str(options.pop(part, "")) or None
    for name in sorted(options.keys() - {"tool", "family"}):
        draft.remark("These options of the target's tool are ignored", name)


def _remark_on_steps(draft: Draft, core: CoreInterface, flags: dict[str, Any]) -> None:
    for generator in core.get_ttptttg(flags):
        draft.remark("These generators are not run, so their output is left out", generator["name"])
    if target := core.get_target(flags):
        for name in (*target.hooks.pre_build, *target.filters):
            draft.remark("These scripts and filters are not run", name)


def _take_file(draft: Draft, file: dict[str, Any], place: Place, remote: bool, copies: dict[str, str]) -> None:
    written, kind, bases = file["name"], file.get("file_type", "").lower(), [folder_of(place.path)]
    if file.get("is_include_file"):
        if "include_path" in file:
            draft.add_include_dir(file["include_path"], bases, place)
        draft.add_data(written, bases, place)
    elif kind.startswith(_RTL_TYPES):
        if remote and not draft.files.find(written, bases, place):
            raise place.error(f"{echo(written)} comes from a provider, and nothing is fetched; put it beside the core")
        if file.get("define"):
            raise place.error(f"{echo(written)} has macros of its own; make them parameters of the type vlogdefine")
        if suffix_of(written) not in RTL_SUFFIXES:
            raise place.error(f"{echo(written)} must have one of the suffixes {', '.join(RTL_SUFFIXES)}")
        draft.sources.append(draft.files.file(written, bases, place))
    elif suffix_of(written) in CONSTRAINT_SUFFIXES:
        draft.add_constraints(written, bases, place)
    elif suffix_of(written) in MEMORY_SUFFIXES:
        draft.add_data(written, bases, place)
        if "copyto" in file and (path := draft.files.find(written, bases, place)):
            name = posixpath.basename(path)
            copy = name if file["copyto"] == "." else posixpath.normpath(file["copyto"])
            copies[copy] = path
            if copy != name:
                draft.remark("These files are not copied, so only a parameter can use the copy's name", copy)
    else:
        draft.remark(VENDOR_IP if kind in _IP_TYPES else NOT_RTL, written)


def _take_parameter(draft: Draft, name: str, parameter: dict[str, Any], copies: dict[str, str], place: Place) -> None:
    value = parameter["default"]
    if parameter["paramtype"] == "vlogdefine":
        # As in Edalize, a macro that is false is defined as 0.
        draft.define(f"{name}={int(value) if isinstance(value, bool) else value}", place)
    elif parameter["paramtype"] not in ("vlogparam", "generic"):
        draft.remark("These parameters are for a simulation's run, and are ignored", name)
    elif value in copies:
        draft.set_param(name, copies[value], place)
    elif isinstance(value, str) and re.fullmatch(r"[\w+-]+", value):
        draft.set_param(name, f'"{value}"', place)
    else:
        draft.set_param(name, value, place)
