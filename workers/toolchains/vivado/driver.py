"""Vivado, in batch mode and without a project on disk."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....jobs.catalogue.boards import Board
from ....jobs.designs.constraints.caveats import ignored
from ....jobs.designs.constraints.model import Effect
from ....jobs.stages.synthesise import INSTANCE
from ...stages.board.pins import BoardFormat, lines, pinned_ports, serial_timing
from ..dsp48 import dsp48_defines
from ..vendor.constraints import Constraints, RunTiming
from ..vendor.installation import Installation
from ..vendor.project import ANNOUNCE_POWER, Project, Rtl, Script, language, macros, text_file, with_suffix
from ..vendor.sdc import sdc
from ..vendor.tcl import listed, word, words
from ..vendor.toolchain import Release, VendorToolchain
from ..vendor.wrapper import Style

_READERS = {"verilog": "read_verilog", "systemverilog": "read_verilog -sv", "vhdl": "read_vhdl -vhdl2008"}
_STEPS = ("opt_design", "place_design", "phys_opt_design", "route_design")
_DIRECTIVES = {
    "area": {"synth_design": "AreaOptimized_high", "opt_design": "ExploreArea"},
    "speed": {"synth_design": "PerformanceOptimized", **dict.fromkeys(_STEPS, "Explore")},
}
_REPORTS = {
    "route_status.rpt": "report_route_status",
    "utilization.rpt": "report_utilization",
    "hierarchy.rpt": "report_utilization -hierarchical",
    "timing.rpt": "report_timing_summary",
}
# Only this one counts the core's slices.
_CORE_REPORT = {"core_utilization.rpt": f"report_utilization -cells [get_cells {INSTANCE}]"}
_POWER_REPORT = "power.rpt"
_POWER = (
    ANNOUNCE_POWER,
    "# In watts, a small core would be rounded to nothing.",
    "catch {set_units -power mW}",
    "# Vivado would otherwise guess how often a reset is active, and a design in reset takes little power.",
    f"catch {{set_switching_activity -deassert_resets; report_power -file {_POWER_REPORT}}}",
)


def _xdc(board: Board) -> dict[str, str]:
    places = (
        f"set_property -dict {{PACKAGE_PIN {pin} IOSTANDARD {{{standard}}}}} [get_ports {port}]"
        for port, pin, standard in pinned_ports(board, "LVCMOS33")
    )
    return {"board.xdc": lines(*places, *serial_timing(board))}


class Vivado(VendorToolchain):
    name = program = "vivado"
    # Out of context, a clock is routed and its skew timed only from a buffer inside the design.
    style = Style('(* dont_touch = "true" *)', '(* keep_hierarchy = "yes" *)', clock_buffer="BUFG")
    specimen_parts = ("xc7a35t", "xcku040-ffva1156-2-e", "xcvu9p")
    board_format = BoardFormat(_xdc, "bit", differential_buffer="IBUFDS")

    def release(self, installation: Installation) -> Release:
        found = installation.ask(("vivado", "-version"), r"(?i)vivado v(\d{4}\.\d[\w.]*).*(?:\s+\w+ Build \d+)?")
        return Release(found[1], found[0])

    def own_constraints(self, paths: Sequence[str]) -> list[str]:
        return with_suffix(paths, ".xdc") or with_suffix(paths, ".sdc")

    def constraints(self, run: RunTiming) -> Constraints:
        written = sdc(run, list(run.given.values()), ".xdc", "Vivado")
        skipped = ignored(
            (remark for remark in run.timing.with_effect(Effect.CONTROL) if remark.place.path in run.given),
            "Vivado runs no condition or loop in an XDC file, so of these it gets only the clocks and their groups",
        )
        return replace(written, caveats=(*written.caveats, *skipped))

    def script(self, project: Project) -> Script:
        reports = _REPORTS if project.bitstream else _REPORTS | _CORE_REPORT
        script = [
            f"set_param general.maxThreads {project.threads}",
            "# A memory file that is not found would only be a warning, and leave the memory empty.",
            "set_msg_config -id {Synth 8-4445} -new_severity ERROR",
            f"create_project -in_memory -part {word(project.device.part)}",
            *_sources(project),
            *_scripts(project.rtl),
            *(f"read_xdc {listed([path])}" for path in project.constraints),
            f"{_step('synth_design', project)} {' '.join(_synthesis_options(project))}",
            *(_step(step, project) for step in _STEPS),
            *(f"{command} -file {name}" for name, command in reports.items()),
            *([f"write_bitstream -force {project.bitstream}"] if project.bitstream else _POWER),
        ]
        command = ("vivado", "-mode", "batch", "-nojournal", "-nolog", "-notrace", "-source", "run.tcl")
        written = tuple(reports) if project.bitstream else (*reports, _POWER_REPORT)
        return Script({"run.tcl": text_file(script)}, (command,), written)


def _step(command: str, project: Project) -> str:
    directive = _DIRECTIVES.get(project.strategy, {}).get(command)
    return f"{command} -directive {directive}" if directive else command


def _sources(project: Project) -> Iterator[str]:
    rtl = project.rtl
    readers = _READERS | ({"vhdl": "read_vhdl"} if project.vhdl_1993 else {})
    for path in rtl.sources:
        library = f" -library {word(rtl.libraries[path])}" if path in rtl.libraries else ""
        yield f"{readers[language(path)]}{library} {listed([path])}"


def _scripts(rtl: Rtl) -> Iterator[str]:
    cores = with_suffix(rtl.scripts, ".xci", ".xcix")
    yield from (f"read_ip {listed([path])}" for path in cores)
    yield from (f"read_checkpoint {word(path)}" for path in with_suffix(rtl.scripts, ".dcp"))
    yield from (f"read_edif {listed([path])}" for path in with_suffix(rtl.scripts, ".edf", ".edif", ".edn"))
    if cores:
        yield from ("generate_target all [get_ips]", "synth_ip [get_ips]")
    yield from (f"source {word(path)}" for path in with_suffix(rtl.scripts, ".tcl"))


def _synthesis_options(project: Project) -> Iterator[str]:
    rtl = project.rtl
    yield words(["-top", project.top, "-part", project.device.part])
    if not project.bitstream:
        yield "-mode out_of_context"
    if not project.hard_multipliers:
        yield "-max_dsp 0"
    if rtl.include_dirs:
        yield f"-include_dirs {listed(rtl.include_dirs)}"
    defines = {**dsp48_defines(project.device, rtl.sources), **rtl.defines}
    yield from (f"-verilog_define {word(macro)}" for macro in macros(defines))
    yield from (f"-generic {word(setting)}" for setting in macros(rtl.parameters))
