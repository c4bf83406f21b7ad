"""What the stand-ins share: strict options, Tcl, SDC, compiling the RTL, and a model of timing."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path

from ..vendor_reports import Run

DSPS = 3
_TCL = r"""
proc mb_call {name args} {
    puts -nonewline @@
    foreach word [linsert $args 0 $name] {puts -nonewline " x[binary encode hex [encoding convertto $word]]"}
    puts ""
    return [lindex $args end]
}
"""
# A command's options: those that end in = take a value, and a number says how many other arguments there may be.
SDC = {
    "create_clock": "-name= -period= -waveform= -add -quiet 1",
    "create_generated_clock": "-name= -source= -divide_by= -multiply_by= 1",
    "get_ports": "-quiet 1",
    "get_clocks": "1",
    "get_pins": "1",
    "get_cells": "1",
    "get_nets": "1",
    "set_time_format": "-unit= -decimal_places= 0",
    "set_false_path": "-from= -to= 0",
    "set_input_delay": "-clock= 2",
    "set_clock_groups": "-asynchronous -group= 0",
}
_PRIMITIVES = "module BUFG (input I, output O); assign O = I; endmodule\n"


class RefusedError(Exception):
    """The real tool would not take this."""


class SourceError(Exception):
    pass


def need(condition, message):
    if not condition:
        raise RefusedError(message)


def parsed(command, arguments, syntax):
    """Each option with the list of its values, and under "" the other arguments."""
    *options, most = syntax.split()
    found, rest = {"": []}, list(arguments)
    while rest:
        word = rest.pop(0)
        if f"{word}=" in options:
            need(rest, f"{command}: {word} needs a value")
            found.setdefault(word, []).append(rest.pop(0))
        else:
            need(word in options or not word.startswith("-"), f"{command}: unknown option {word}")
            found.setdefault(word if word in options else "", []).append(word)
    need(len(found[""]) <= int(most), f"{command}: too many arguments: {found['']}")
    return found


def run_tcl(path, commands, preamble=""):
    """The calls that a script makes, when only these commands are added to Tcl's own."""
    need(Path(path).is_file(), f"there is no file {path}")
    aliases = "".join(f"interp alias {{}} {name} {{}} mb_call {name}\n" for name in commands)
    script = f"{_TCL}{aliases}{preamble}\nif {{[catch {{source $env(SCRIPT)}} why]}} {{puts stderr $why; exit 1}}\n"
    run = subprocess.run(["tclsh"], input=script.encode(), env=os.environ | {"SCRIPT": path}, capture_output=True)
    need(not run.returncode and not run.stderr, run.stderr.decode(errors="replace"))
    return [_call(line, commands) for line in run.stdout.decode().splitlines()]


def _call(line, commands):
    if not line.startswith("@@"):
        return "puts", {"": [line]}
    name, *arguments = (bytes.fromhex(word[1:]).decode() for word in line.split()[1:])
    return name, parsed(name, arguments, commands[name])


def items(tcl_list):
    """Enough of Tcl's lists for paths, which hold no braces."""
    return [
        braced or re.sub(r"\\(.)", r"\1", bare) for braced, bare in re.findall(r"\{([^}]*)\}|((?:\\.|\S)+)", tcl_list)
    ]


class Session:
    """One call of a program.

    The behaviour may have: `version`; `error`, a log to fail with; `errors`, how often to do so; `hang`; `best_ns`, the
    shortest period that can be reached; `dsps`, to use even when they are banned; `silent`, to write no reports;
    `power`, which is `error` or `crash` for a power analysis that fails; `reports`, fields of the `Run` to replace; and
    `primitives`, the Verilog of further cells in Vivado's library.
    """

    def __init__(self):
        self.home, self.program, self.arguments = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
        self.behaviour = json.loads((self.home / "behaviour.json").read_text())
        self.primitives = self.behaviour.get("primitives", "")

    def misbehave(self):
        if self.behaviour.get("hang"):
            time.sleep(600)
        count = self.home / "errors"
        so_far = len(count.read_text()) if count.exists() else 0
        if (log := self.behaviour.get("error")) and so_far < self.behaviour.get("errors", so_far + 1):
            count.write_text("x" * (so_far + 1))
            print(log)
            sys.exit(1)

    def run(self, part, top, clocks, seed, dsps_allowed):
        """A tool meets an easy period with little to spare, and gives up on one that is far too short."""
        need(clocks, "no clock is constrained")
        (clock, period), *others = clocks.items()
        best = self.behaviour.get("best_ns", 5.0) + 0.01 * (seed - 1)
        reached = max(best, 0.96 * period) if period > 0.8 * best else 1.2 * best
        run = Run(
            part=part,
            top=top,
            dsps=self.behaviour.get("dsps", DSPS * dsps_allowed),
            clock=clock,
            other_clocks=tuple(name for name, _ in others),
            period_ns=period,
            slack_ns=round(period - reached, 3),
            date=datetime.now(),
        )
        return replace(run, **self.behaviour.get("reports", {}))

    def refusing_power(self, command, when="1"):
        """Tcl that makes the command of the power analysis raise an error, if it is to."""
        if self.behaviour.get("power") != "error":
            return ""
        return f"proc {command} {{args}} {{if {{{when}}} {{error failed}}; mb_call {command} {{*}}$args}}"

    def write_power(self, name, report):
        if self.behaviour.get("power") == "crash":
            self.write(name, report[:200])
            print("Abnormal program termination (11)")
            sys.exit(139)
        self.write(name, report)

    def write(self, name, content):
        if not self.behaviour.get("silent"):
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def note(self, **facts):
        with (self.home / "notes.jsonl").open("a") as notes:
            notes.write(json.dumps(facts | {"environment": dict(os.environ)}) + "\n")


def compile_rtl(top, sources, include_dirs, macros, parameters=(), standard="08", primitives=""):
    """`sources` are a language, a library and a path each. Returns the top's ports, and what its start-up printed."""
    for path in (*include_dirs, *(path for *_, path in sources)):
        need(Path(path).exists(), f"there is no file {path}")
    verilog = [path for language, _, path in sources if language != "vhdl"]
    text = "".join(Path(path).read_text(errors="replace") for path in verilog)
    Path("primitives.stand-in").write_text(_PRIMITIVES + primitives)
    elsewhere = len(verilog) < len(sources) or re.search(r"\b(altpll|MMCME\d_BASE|IBUFDS)\b", text)
    new = any(language == "systemverilog" for language, *_ in sources)
    ghdl = os.path.realpath(shutil.which("ghdl"))
    vhdl = [(library, path) for language, library, path in sources if language == "vhdl"]
    steps = [[ghdl, "-a", f"--std={standard}", f"--work={library}", path] for library, path in vhdl]
    options = ["-g2012" if new else "-g2005", "-grelative-include", "-Wportbind", *["-i"] * bool(elsewhere)]
    options += [*(f"-I{one}" for one in include_dirs), *(f"-D{one}" for one in macros)]
    options += [f"-P{top}.{one}" for one in parameters]
    steps += [["iverilog", *options, "-s", top, "-o", "rtl.stand-in", *verilog, "primitives.stand-in"]]
    # Icarus hands the path of its temporary files to a shell.
    for step in [*steps, ["vvp", "-n", "rtl.stand-in"]]:
        run = subprocess.run(step, env=os.environ | {"TMP": "."}, capture_output=True, text=True, errors="replace")
        if run.returncode or re.search(rf"(wrapper|{top})\.v:\d+: warning", run.stderr):
            raise SourceError(" ".join((run.stdout + run.stderr).split()))
    header = re.search(rf"module {top}\b(.*?)\);", text, re.DOTALL)[1]
    ports = re.findall(r"(?:input|output|inout)(?: wire| reg)? *(\[.*?\] *)?\\?(\w+)", header)
    return [name + "[0]" * bool(bus) for bus, name in ports], run.stdout


def matching(pattern, ports):
    return [port for port in ports if fnmatchcase(port, pattern.replace("[", "[[]")) or port == f"{pattern}[0]"]


def read_clocks(paths, commands, ports):
    """The period of each clock by its name, and all the calls. A later clock on a port replaces an earlier one."""
    calls, by_port = [call for path in paths for call in run_tcl(path, commands)], {}
    for name, given in calls:
        for pattern in given[""][0].split() if name == "get_ports" else ():
            need(matching(pattern, ports), f"get_ports: nothing matches {pattern}")
        if name == "create_clock":
            port = given[""][0].strip()
            by_port[port] = given.get("-name", [port])[0], float(given["-period"][0].split()[0])
    return dict(by_port.values()), calls


def guarded(main, refusal, source):
    """Ends as the tool would, with one of these two messages."""
    try:
        main(Session())
    except (RefusedError, SourceError) as error:
        print((source if isinstance(error, SourceError) else refusal).format(error))
        sys.exit(1)
