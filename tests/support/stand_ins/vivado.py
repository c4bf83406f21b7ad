"""Stands in for `vivado`."""

import re
from pathlib import Path

from .. import vendor_reports
from .common import SDC, SourceError, compile_rtl, guarded, items, need, parsed, read_clocks, run_tcl

_DIRECTIVES = {
    "synth_design": "Default RuntimeOptimized AreaOptimized_high AreaOptimized_medium PerformanceOptimized",
    "opt_design": "Default Explore ExploreArea ExploreWithRemap RuntimeOptimized",
    "place_design": "Default Explore ExtraTimingOpt RuntimeOptimized Quick",
    "phys_opt_design": "Default Explore AggressiveExplore",
    "route_design": "Default Explore AggressiveExplore RuntimeOptimized Quick",
}
_COMMANDS = {
    **dict.fromkeys(_DIRECTIVES, "-directive= 0"),
    "synth_design": "-top= -part= -mode= -directive= -max_dsp= -include_dirs= -verilog_define= -generic= 0",
    "set_param": "2",
    "set_msg_config": "-id= -new_severity= 0",
    "create_project": "-in_memory -part= 1",
    "read_verilog": "-sv -library= 1",
    "read_vhdl": "-vhdl2008 -library= 1",
    **dict.fromkeys(("read_xdc", "read_ip", "read_edif", "read_checkpoint", "synth_ip", "get_cells", "get_ips"), "1"),
    "generate_target": "2",
    "report_utilization": "-file= -cells= -hierarchical 0",
    **dict.fromkeys(("report_timing_summary", "report_route_status"), "-file= 0"),
    "set_units": "-power= 0",
    "set_switching_activity": "-deassert_resets 0",
    "report_power": "-file= 0",
    "write_bitstream": "-force 1",
}


def _synthesise(session, given, earlier):
    def files(*commands):
        return [(name, one, path) for name, one in earlier if name in commands for path in items(one[""][0])]

    for *_, path in files("read_ip", "read_edif"):
        need(Path(path).is_file(), f"there is no file {path}")
    sources = [
        ("vhdl" if name == "read_vhdl" else "systemverilog" if "-sv" in one else "verilog", library, path)
        for name, one, path in files("read_verilog", "read_vhdl")
        for library in one.get("-library", ["work"])
    ]
    [top], [part], folders = given["-top"], given["-part"], items(given.get("-include_dirs", [""])[0])
    need(given.get("-mode", ["default"])[0] in ("default", "out_of_context"), "unknown -mode")
    macros = ["SYNTHESIS", *given.get("-verilog_define", [])]
    standard = "08" if any("-vhdl2008" in one for _, one, _ in files("read_vhdl")) else "93c"
    ports, printed = compile_rtl(top, sources, folders, macros, given.get("-generic", []), standard, session.primitives)
    raised = [one for name, one in earlier if name == "set_msg_config" and one["-id"] == ["Synth 8-4445"]]
    if "Unable to open" in printed and raised and raised[0]["-new_severity"] == ["ERROR"]:
        raise SourceError(f"could not open $readmem data file: {printed}")
    clocks, calls = read_clocks([path for *_, path in files("read_xdc")], SDC | {"set_property": "-dict= 3"}, ports)
    run = session.run(part, top, clocks, 1, given.get("-max_dsp") != ["0"])
    return run, {"clocks": clocks, "constraints": calls, "printed": printed, "pins": "-mode" not in given}


def _report(name, given, run):
    if name != "report_utilization":
        return (vendor_reports.vivado_timing if "timing" in name else vendor_reports.vivado_route_status)(run)
    if "-hierarchical" in given:
        return vendor_reports.vivado_hierarchy(run)
    return vendor_reports.vivado_utilization(run, *given.get("-cells", []))


def _vivado(session):
    given = parsed("vivado", session.arguments, "-mode= -source= -nojournal -nolog -notrace -log= -version 0")
    if "-version" in given:
        return print(f"vivado v{session.behaviour.get('version', '2023.2')} (64-bit)\nSW Build 4029153 on Fri Oct 13")
    need(given.get("-mode") == ["batch"], "the GUI cannot start")
    session.misbehave()
    calls = run_tcl(given["-source"][0], _COMMANDS, session.refusing_power("report_power"))
    done, run, facts, unit = [], None, {}, "W"
    for index, (name, one) in enumerate(calls):
        if name in _DIRECTIVES:
            need(one.get("-directive", ["Default"])[0] in _DIRECTIVES[name].split(), f"{name}: unknown directive")
            need((done := [*done, name]) == [*_DIRECTIVES][: len(done)], f"{name} is out of order")
        if name == "set_param":
            need(re.fullmatch(r"general\.maxThreads [1-8]", " ".join(one[""])), "bad parameter")
        elif name == "synth_design":
            run, facts = _synthesise(session, one, calls[:index])
        elif name == "puts":
            print(*one[""])
        elif name == "set_units":
            [unit] = one["-power"]
        elif name == "report_power":
            need("route_design" in done, "the design is not routed")
            session.write_power(one["-file"][0], vendor_reports.vivado_power(run, unit))
        elif name.startswith("report_"):
            need("route_design" in done, "the design is not routed")
            session.write(one["-file"][0], _report(name, one, run))
        elif name == "write_bitstream":
            need("route_design" in done and facts["pins"], "[DRC HDOOC-3] no bitstream for an out-of-context module")
            session.write(one[""][0], f"bitstream of {run.top}")
    return session.note(calls=calls, **facts)


def main():
    guarded(_vivado, "ERROR: [Common 17-170] {}", "ERROR: [Synth 8-2715] {}")
