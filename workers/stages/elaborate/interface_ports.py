"""Sets the parameters of the SystemVerilog interfaces that are ports of the top. No reader has an option for them."""

from collections.abc import Iterator, Mapping

from ....hdl.description import Value
from ....jobs.basics.caveats import Caveat, listed
from ....jobs.basics.problems import InvalidInputError, not_one_of
from ....jobs.designs.expressions import evaluate
from ....jobs.designs.outline import Unit
from .netlist import Json, Netlist
from .sources import Sources, source_error
from .verilog import read_verilog

_FIELD = "design.port_params"
_SHELL, _INSTANCE = "mb_port_shell", "mb_top"


def with_port_params(
    sources: Sources, top: Unit, literals: Mapping[str, str], params: Mapping[str, Value], first: Netlist
) -> Netlist:
    """`first` was read with the interfaces' defaults. It gives the ports, and a shell with those is read next."""
    try:
        settings = dict(_settings(sources, top, params))
    except InvalidInputError as error:
        raise source_error(str(error)) from None
    ports = first.modules[first.top]["ports"]
    names = {f"mb_port_{number}": name for number, name in enumerate(ports)}
    netlist = read_verilog(sources, _SHELL, {}, "\n".join(_shell(top, literals, settings, ports, names)))
    module = netlist.modules[netlist.top]
    module["ports"] = {name: module["ports"][own] for own, name in names.items()}
    module["netnames"] |= {name: module["netnames"].pop(own) for own, name in names.items()}
    return netlist


def default_port_caveats(sources: Sources, top: Unit) -> Iterator[Caveat]:
    unset = [
        port for port in top.interfaces if port not in sources.design.port_params and _parameters(sources, top, port)
    ]
    if unset:
        message = f"The interfaces of {listed(unset)} have their default parameters. `port_params` sets others."
        yield Caveat(kind="default_interface", message=message)


def _parameters(sources: Sources, top: Unit, port: str) -> list[str]:
    declared = (unit for unit in sources.units if unit.kind == "interface" and unit.name == top.interfaces[port])
    return next((list(unit.parameters) for unit in declared), [])


def _settings(sources: Sources, top: Unit, params: Mapping[str, Value]) -> Iterator[tuple[str, dict[str, int]]]:
    for port, given in sources.design.port_params.items():
        if port not in top.interfaces:
            raise not_one_of(_FIELD, port, list(top.interfaces), f"is no port of {top.name} that is one interface")
        known = _parameters(sources, top, port)
        for name in given.keys() - set(known):
            raise not_one_of(f"{_FIELD}.{port}", name, known, f"is no parameter of {top.interfaces[port]}")
        yield port, {name: evaluate(f"{_FIELD}.{port}.{name}", at, params, range(2**31)) for name, at in given.items()}


def _shell(
    top: Unit,
    literals: Mapping[str, str],
    settings: Mapping[str, Mapping[str, int]],
    ports: Json,
    names: Mapping[str, str],
) -> Iterator[str]:
    yield f"module {_SHELL} ({', '.join(names)});"
    yield from (f"{kind} {_overrides(settings.get(port, {}))} {port} ();" for port, kind in top.interfaces.items())
    plain = {name: own for own, name in names.items() if name.partition(".")[0] not in top.interfaces}
    connections = ", ".join(f".{port}({plain.get(port, port)})" for port in (*top.interfaces, *plain))
    yield f"{top.name} {_overrides(literals)} {_INSTANCE} ({connections});"
    for own, name in names.items():
        direction = ports[name]["direction"]
        yield f"{direction} [$bits({f'{_INSTANCE}.{name}' if name in plain else name})-1:0] {own};"
        if name not in plain:
            yield f"assign {name} = {own};" if direction == "input" else f"assign {own} = {name};"
    yield "endmodule"


def _overrides(values: Mapping[str, object]) -> str:
    return f"#({', '.join(f'.{name}({value})' for name, value in values.items())})" if values else ""
