"""ISE: xst, ngdbuild, map, par and trce."""

import math
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ....hdl.sources import library
from ....jobs.basics.caveats import Caveat, listed
from ....jobs.catalogue.devices import family_options, has_four_input_luts
from ....jobs.designs.design import Design
from ...runtime.workspace import StageError
from ..vendor.constraints import Constraints, RunTiming
from ..vendor.installation import Installation
from ..vendor.project import Contents, Project, Rtl, Script, language, macros, root_of, text_file, with_suffix
from ..vendor.toolchain import Release, VendorToolchain
from ..vendor.wrapper import Style
from .ucf import ucf

_NETLISTS = (".ngc", ".edf", ".edif", ".edn")
_CLOG2 = "$clog2("
# Of the cells that SOS, CIOS and FIOS use, whose paper has a Virtex-II Pro, only these have such a `localparam`.
_MULTIPLIERS = ("mb_mul_lut", "mb_scan_mul")
_NESTED_LOCALPARAM = re.compile(r"^ {4,}localparam (\w+) += (.*);\n", re.MULTILINE)


class Ise(VendorToolchain):
    name, program = "ise", "xst"
    style = Style(
        '(* keep = "true", shreg_extract = "no", equivalent_register_removal = "no" *)',
        '(* keep_hierarchy = "yes" *)',
        serial=True,
    )
    specimen_parts = ("xc3s500e", "xc6slx45-csg324-3")

    def release(self, installation: Installation) -> Release:
        found = installation.ask(("xst", "-help"), r"Release (\d+)(\.\d[\w.]*) .*")

        def has(family: Mapping[str, Any]) -> bool:
            first, last = family.get("ise_releases", (0, math.inf))
            return first <= int(found[1]) <= last

        return Release(found[1] + found[2], found[0], has)

    def script_release(self) -> str:
        return self.release(self.installation()).version

    def specimen_scripts(self) -> Iterator[str]:
        yield from super().specimen_scripts()
        yield without_clog2(_without_nested_localparams("    localparam BITS = $clog2(N);\n    wire [BITS:0] a;\n"))

    def own_constraints(self, paths: Sequence[str]) -> list[str]:
        return with_suffix(paths, ".ucf")

    def constraints(self, run: RunTiming) -> Constraints:
        return ucf(run)

    def rtl(self, design: Design, contents: Contents) -> Rtl:
        if unreadable := [path for path in design.sources if language(path) == "systemverilog"]:
            raise StageError("source", f"ISE does not read SystemVerilog, which {unreadable[0]} is.")
        if unusable := with_suffix(design.scripts, ".tcl", ".xco"):
            raise StageError("source", f"With ISE, IP must come as a netlist such as .ngc; {unusable[0]} is not run.")
        rtl = super().rtl(design, contents)
        root = root_of(design)
        ours = filter(_is_our_cell, design.sources)
        copies = {path: for_xst(contents[path].decode("latin-1")).encode("latin-1") for path in ours}
        changed = {f"cells/{path}": copy for path, copy in copies.items() if copy != contents[path]}
        moved = {f"{root}/{path.removeprefix('cells/')}": path for path in changed}
        names = listed(posixpath.basename(path) for path in changed)
        message = f"XST gets copies of {names}, with $clog2 and the localparams of generate blocks written out."
        return replace(
            rtl,
            sources=tuple(moved.get(path, path) for path in rtl.sources),
            files={**rtl.files, **changed},
            caveats=(Caveat(kind="rewritten_source", message=message),) if changed else (),
        )

    def script(self, project: Project) -> Script:
        assert not project.bitstream
        part, rtl = project.device.part, project.rtl
        folders = dict.fromkeys(posixpath.dirname(path) for path in with_suffix(rtl.scripts, *_NETLISTS))
        searched = [word for folder in folders for word in ("-sd", folder)]
        seed = ("-ol", "high", "-t", str(project.seed))
        # With four-input LUTs, par places the design. On the later families map does, so the seed goes there.
        for_map, for_par = ((), seed) if has_four_input_luts(project.device) else (seed, seed[:2])
        commands = (
            ("xst", "-ifn", "run.xst", "-ofn", "top.syr"),
            # The wrapper lacks the pins that a design's own constraints may place.
            ("ngdbuild", "-p", part, "-aul", *searched, "-uc", *project.constraints, "top.ngc", "top.ngd"),
            ("map", "-p", part, "-detail", *for_map, *_packing(project), "-o", "top_map.ncd", "top.ngd", "top.pcf"),
            # With `-xe n`, par would stop at a period that it finds it cannot meet, as a search's often are.
            ("par", "-w", *for_par, "top_map.ncd", "top.ncd", "top.pcf"),
            ("trce", "-v", "3", "-o", "top.twr", "top.ncd", "top.pcf"),
        )
        files = {
            "run.prj": text_file(f'{language(p)} {rtl.libraries.get(p, "work")} "{p}"' for p in rtl.sources),
            "run.xst": text_file(["run", *_synthesis_options(project)]),
        }
        return Script(
            files,
            commands,
            reports=("top.syr", "top_map.mrp", "top.par", "top.twr"),
            intermediates=("top.ngc", "top.ngd", "top.bld", "top_map.ncd", "top_map.map", "top.pcf", "top.ncd"),
            # Or map and par refuse a period that the logic alone exceeds, where a search needs to learn by how much.
            environment={"XIL_TIMING_ALLOW_IMPOSSIBLE": "1"},
        )


def for_xst(cell: str) -> str:
    """One of our cells, in plainer Verilog."""
    # Writing a name out takes no notice of scopes or widths, so it is only for the very texts that are tested with it.
    if cell in (library()[name] for name in _MULTIPLIERS):
        cell = _without_nested_localparams(cell)
    return without_clog2(cell)


def _without_nested_localparams(cell: str) -> str:
    while found := _NESTED_LOCALPARAM.search(cell):
        cell = cell[: found.start()] + re.sub(rf"\b{found[1]}\b", f"({found[2]})", cell[found.end() :])
    return cell


def without_clog2(verilog: str) -> str:
    """For our cells. XST lacks `$clog2` on families before Spartan-6, and release 13 takes it to the base e."""
    while (start := verilog.rfind(_CLOG2)) >= 0:
        end, depth = start + len(_CLOG2), 1
        while depth and end < len(verilog):
            depth += {"(": 1, ")": -1}.get(verilog[end], 0)
            end += 1
        argument = verilog[start + len(_CLOG2) - 1 : end]
        choices = "".join(f"{argument} <= {2**bits} ? {bits} : " for bits in range(31))
        verilog = f"{verilog[:start]}({choices}31){verilog[end:]}"
    return verilog


def _is_our_cell(path: str) -> bool:
    return posixpath.basename(path).removesuffix(".v") in library()


def _has_new_parser(release: str | None) -> bool:
    """It came with ISE 11.2."""
    return release is None or tuple(map(int, re.findall(r"\d+", release)[:2])) >= (11, 2)


def _packing(project: Project) -> tuple[str, ...]:
    if has_four_input_luts(project.device):
        return ("-cm", "speed" if project.strategy == "speed" else "area")
    return {"area": ("-lc", "area"), "speed": ("-logic_opt", "on")}.get(project.strategy, ())


def _synthesis_options(project: Project) -> Iterator[str]:
    rtl = project.rtl
    die, package, speed = project.device.part.split("-")
    yield from ("-ifn run.prj", "-ifmt mixed", "-ofn top.ngc", f"-top {project.top}", f"-p {die}-{speed}-{package}")
    yield f"-opt_mode {'area' if project.strategy == 'area' else 'speed'}"
    yield f"-opt_level {2 if project.strategy in ('area', 'speed') else 1}"
    yield "-iob false"
    # The old parser refuses a `localparam` in a generate block. No release has another for Virtex-II Pro.
    if (
        family_options(project.device.family).get("ise_old_parser")
        and _has_new_parser(project.release)
        and any(map(_is_our_cell, rtl.sources))
    ):
        yield "-use_new_parser yes"
    if not project.hard_multipliers:
        yield "-mult_style lut" if has_four_input_luts(project.device) else "-use_dsp48 no"
    yield "-vlgincdir { " + " ".join(f'"{folder}"' for folder in rtl.include_dirs) + " }"
    # Yosys defines it, so the circuit that was simulated had it.
    yield "-define { " + " ".join(macros({"SYNTHESIS": "1", **rtl.defines})) + " }"
