"""The stage that simulates the netlist which is placed, since synthesis can turn right RTL into a wrong circuit."""

from pathlib import Path

from filelock import FileLock

from ....jobs.api.protocol import Identity
from ....jobs.catalogue.devices import families_of, family_options
from ....jobs.catalogue.moduli import modulus_value
from ....jobs.stages.resimulate import NETLIST_SIMULATOR, NetlistCheck, NetlistOrder
from ...runtime.runner import Runner
from ...runtime.tools import cache_folder, code_in, compiler, digest_of, yowasp
from ...runtime.workspace import StageError, Tool, Workspace, error_lines, fresh_workspace
from ..simulate.sample import sample_script
from ..simulate.stage import host_texts
from ..simulate.trace import read_trace
from .assembly import core_circuit
from .circuit import INTERPRETER
from .models import lowering_script

_HERE = Path(__file__).parent
_SIMULATION = _HERE.with_name("simulate")
_PROGRAM_SOURCES = (_HERE / "model.cc", INTERPRETER, _SIMULATION / "model.h", _SIMULATION / "host.cc")

_BLAME = "The RTL is right, but its netlist is not: synthesis is at fault"
_BLAME_DESIGN = (
    ", or the design relies on something that synthesis does not keep, such as the first value of a register that has "
    "no reset, or code that only a simulator reads"
)


class NetlistSimulator(Runner):
    name = NETLIST_SIMULATOR

    def identities(self) -> list[Identity]:
        compiler()
        yosys = yowasp("yosys")
        modelled = (family for family in families_of("yosys") if "yosys_models" in family_options(family))
        scripts = [line for family in modelled for line in lowering_script(family, "top")]
        decides = [yosys.build, *scripts, *code_in(_HERE), *host_texts()]
        return [self.identity(decides, {"yosys": yosys.version})]

    def run(self, workspace: Workspace, order: NetlistOrder) -> NetlistCheck:
        return resimulate(workspace, order)


def resimulate(workspace: Workspace, order: NetlistOrder) -> NetlistCheck:
    """Raises `wrong_result` for a netlist that differs from the RTL. Any other failure leaves it unchecked."""
    modulus = modulus_value(order.modulus) if order.modulus else None
    script = sample_script(order.contract, len(order.sample_cycles), modulus)
    workspace.write({"circuit.txt": core_circuit(workspace, order), "script.txt": script.text()})
    workspace.keep("script.txt", "trace.txt")
    if workspace.run(_program(workspace), ["script.txt", "trace.txt"], "host.log"):
        raise StageError("tool", f"The simulation stopped: {error_lines(workspace.read('host.log'))}")
    trace = read_trace(script, workspace.read("trace.txt"))
    if fault := trace.fault() or trace.other_cycles(order.sample_cycles):
        blame = _BLAME + _BLAME_DESIGN if order.contract.adapted else _BLAME
        raise StageError("wrong_result", f"{blame}. {fault.message}", **fault.details)
    workspace.log(f"The netlist gives all {len(trace.products)} products right, each in as many clocks as the RTL.\n")
    return NetlistCheck(vectors=len(trace.products))


def _program(parent: Workspace) -> Tool:
    """The host with the interpreter. It serves every netlist, so it is compiled once per machine."""
    cxx = compiler()
    files = {path.name: path.read_text(encoding="utf-8") for path in _PROGRAM_SOURCES}
    program = cache_folder() / "netlist" / digest_of([*cxx.command, *files.values()])[:16] / "host"
    program.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(program.with_name("lock")):
        if not program.exists():
            with fresh_workspace(program.parent, stop=parent.stop) as workspace:
                workspace.write(files)
                if workspace.run(cxx, ["-std=c++17", "-w", "-O2", "model.cc", "host.cc", "-o", "host"], "compile.log"):
                    reason = error_lines(workspace.read("compile.log"))
                    raise StageError("tool", f"{cxx.name} cannot build the simulator of netlists: {reason}")
                (workspace.folder / "host").replace(program)
    return Tool("./host", (str(program),))
