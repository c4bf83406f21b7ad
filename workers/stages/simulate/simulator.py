"""Compiles a core with Yosys's CXXRTL backend and a C++ compiler, and runs scripts on it."""

from collections.abc import Sequence

from ....hdl.sources import TOP
from ....jobs.stages.simulate import Simulation
from ...runtime.tools import yowasp
from ...runtime.workspace import StageError, Tool, Workspace, error_lines
from .compiling import OWN_INLINING, USUAL_OPTIONS, compile_model
from .script import Script
from .structure import STRUCTURE, WRITE_STRUCTURE, Structure, read_structure
from .trace import Fault, Trace, read_trace

WAVEFORM = "waveform.vcd"

_PROBE = "-DMB_PROBE"
# A waveform ends at the fault, and is cut to this many clocks so that it stays a few megabytes.
_WAVEFORM_CLOCKS = 20_000
# In clocks times bits. Full optimisation takes twice as long to compile, and runs wide cores several times faster.
_LONG_RUN = 300_000_000
_LOOP = (
    "The design has a combinational loop, so it cannot be simulated. Without an `interface:` it gets its area, and the "
    "signals of the loop are named."
)


def model_script(files: Sequence[str], adapted: bool, waveform: bool = False) -> list[str]:
    """The Yosys commands that turn a core into `core.cc`."""
    verilog = [name for name in files if not name.endswith(".il")]
    return [
        *(f"read_rtlil {name}" for name in files if name not in verilog),
        f"read_verilog -defer {_PROBE if adapted else '-DMB_SIMULATION'} {' '.join(verilog)}",
        f"hierarchy -check -top {TOP}",
        "proc",
        *(["setattr -mod -unset keep_hierarchy", "setattr -unset keep_hierarchy"] if adapted else []),
        *(WRITE_STRUCTURE if adapted and not waveform else []),
        "flatten",
        "opt_clean" if waveform else "opt_clean -purge",
        "memory_collect",
        # Synthesis may give any value to what a user's design leaves open, so it must not pass by luck of zeros.
        *(["setundef -undriven -random 1"] if adapted else []),
        "check -assert",
        # CXXRTL has no unknown value, so our registers start at random ones, and a missing reset shows. A user's
        # start at zero, as on an FPGA.
        f"setundef {'-zero' if adapted else '-random 1'} -init",
        f"write_cxxrtl {'-g4' if waveform else '-g0'} core.cc",
    ]


class Simulator:
    """A compiled core. `files` are its Verilog or RTLIL sources, which must already be in the workspace."""

    def __init__(self, workspace: Workspace, files: Sequence[str], adapted: bool = False) -> None:
        self._workspace = workspace
        self._files = files
        self._adapted = adapted
        self._programs: dict[str, Tool] = {}
        self._script = "script.txt"
        self._write_model(waveform=False)

    def run(self, script: Script, prefix: str = "") -> Trace:
        """What the core did, without judging its results. With a prefix, the files of the run before it are kept."""
        self._script, trace = f"{prefix}script.txt", f"{prefix}trace.txt"
        self._workspace.write({self._script: script.text()})
        self._workspace.keep(self._script, trace)
        contract = script.contract
        long = not self._adapted and len(script.products) * contract.expected_cycles * contract.n_bits > _LONG_RUN
        program = self._compiled("-O3") if long or "host-o3" in self._programs else self._compiled(*USUAL_OPTIONS)
        return read_trace(script, self._traced(program, self._script, trace))

    def attempt(self, scripts: Sequence[Script]) -> list[Trace]:
        """Runs many scripts that may well fail, in one process. Each finds the core as it is at power-up."""
        self._workspace.write({"attempts.txt": "".join(f"attempt\n{script.text()};\n" for script in scripts)})
        _, *texts = self._traced(self._compiled(*USUAL_OPTIONS), "attempts.txt", "outcomes.txt").split("attempt\n")
        return [read_trace(script, text) for script, text in zip(scripts, texts, strict=True)]

    def structure(self) -> Structure:
        """Of a user's multiplier."""
        return read_structure(self._workspace.read(STRUCTURE))

    def verify(self, script: Script, waveform: bool = True) -> Simulation:
        """The cycle counts of a core that passes. Any other raises `wrong_result`."""
        trace = self.run(script)
        if fault := trace.fault():
            raise self.failure(fault, waveform)
        figures = trace.figures()
        self._workspace.log(f"All {figures.vectors} products are right; the longest took {figures.cycles} cycles.\n")
        return figures

    def failure(self, fault: Fault, waveform: bool = True) -> StageError:
        """For a fault in the latest run."""
        if waveform:
            self._record(fault)
        return StageError("wrong_result", fault.message, **fault.details)

    def _traced(self, program: Tool, script: str, trace: str) -> str:
        if self._workspace.run(program, [script, trace], "host.log"):
            raise StageError("tool", f"The simulation stopped: {error_lines(self._workspace.read('host.log'))}")
        return self._workspace.read(trace)

    def _record(self, fault: Fault) -> None:
        self._workspace.log(fault.message + "\n")
        first = max(0, fault.first_edge - 2, fault.last_edge - _WAVEFORM_CLOCKS)
        arguments = [self._script, "waveform-trace.txt", WAVEFORM, str(first), str(fault.last_edge + 1)]
        self._workspace.keep(WAVEFORM)
        try:
            self._write_model(waveform=True)
            self._workspace.run(self._compiled("-O1", "-DWAVEFORM"), arguments, "host.log")
        except StageError as error:
            self._workspace.log(f"No waveform could be made: {error}\n")

    def _write_model(self, waveform: bool) -> None:
        workspace = self._workspace
        workspace.write({"model.ys": "\n".join(model_script(self._files, self._adapted, waveform))})
        workspace.keep("model.log")
        if yowasp("yosys").run(workspace, ["-q", "-l", "model.log", "model.ys"], "console.log"):
            log = workspace.read("console.log")
            if "found logic loop" in log:
                raise StageError("source", _LOOP)
            raise StageError("source", f"Yosys cannot read the design: {error_lines(log)}")

    def _compiled(self, *options: str) -> Tool:
        name = "host" + "".join(options).lower()
        if name not in self._programs:
            options += (_PROBE, OWN_INLINING) if self._adapted else ()
            self._programs[name] = compile_model(self._workspace, options, name)
        return self._programs[name]
