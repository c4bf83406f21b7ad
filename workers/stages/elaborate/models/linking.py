"""Puts a model in the place of each black box of a netlist."""

import copy
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from ..netlist import Json, Netlist, place_of
from ..sources import Sources, source_error
from .blocks import BLOCKS, gathered
from .library import library_for, models_in, read_models
from .modes import NotCoveredError, covered
from .own import add_own_models
from .shell import Variant, is_open, taken_in

# Far above the number of any net that a reader gives.
_FIRST_NEW_NET = 10**9
_ADVICE = "so the multiplier cannot be simulated. Add a model of your own under `design.models`."


def modelled(sources: Sources, netlist: Netlist, own: Sequence[str]) -> Netlist:
    """A copy of the netlist in which every box has a body. The models in the files `own` come before the library's."""
    netlist = copy.deepcopy(netlist)
    new_nets = itertools.count(_FIRST_NEW_NET)
    if own:
        boxes = list(netlist.boxes())
        instances = add_own_models(sources, netlist, own)
        for cell in boxes:
            if instance := instances.get(Variant.of(cell)):
                _bind(netlist, cell, instance, new_nets)
    # These include the primitives that the user's models instantiate.
    if boxes := list(netlist.boxes()):
        _bind_to_library(sources, netlist, boxes, new_nets)
    return netlist


def _bind_to_library(sources: Sources, netlist: Netlist, boxes: list[Json], new_nets: Iterator[int]) -> None:
    library = library_for({cell["type"] for cell in boxes}, {port for cell in boxes for port in cell["connections"]})
    models = models_in(library)
    wanted: list[Variant] = []
    _drop_loose_ends(netlist)
    for cell in boxes:
        name = cell["type"]
        if name not in models:
            raise source_error(f"{place_of(cell)}montbench has no model of {name}, {_ADVICE}")
        try:
            if name in BLOCKS:
                variant, cell["connections"] = gathered(cell)
            else:
                variant = covered(Variant.of(cell), models[name])
        except NotCoveredError as error:
            raise source_error(f"{place_of(cell)}the model of {name} does not cover {error}, {_ADVICE}") from None
        wanted.append(variant)
    variants = list(dict.fromkeys(wanted))
    instances = taken_in(netlist, read_models(sources, library, variants), variants, "model_")
    for cell, variant in zip(boxes, wanted, strict=True):
        _bind(netlist, cell, instances[variant], new_nets)


def _drop_loose_ends(netlist: Netlist) -> None:
    """Disconnects the pins of blocks that lead nowhere, since their models need not have those."""
    for module in (netlist.modules[name] for name in netlist.used()):
        cells = module["cells"].values()
        ends = Counter(bit for cell in cells for bits in cell["connections"].values() for bit in bits)
        ends.update(bit for port in module["ports"].values() for bit in port["bits"])
        for cell in (cell for cell in cells if cell["type"] in BLOCKS and netlist.is_box(cell["type"])):
            cell["connections"] = {
                pin: bits
                for pin, bits in cell["connections"].items()
                if not is_open(bits) and any(isinstance(bit, str) or ends[bit] > 1 for bit in bits)
            }


def _bind(netlist: Netlist, cell: Json, instance: Json, new_nets: Iterator[int]) -> None:
    """Makes the cell an instance of the same module as `instance`, with every port connected at its full width."""
    model = netlist.modules[instance["type"]]
    given = _by_port(cell, list(model["ports"]))
    connections = {}
    for name, port in model["ports"].items():
        width = len(port["bits"])
        bits = given.get(name, [])[:width]
        if port["direction"] != "input":
            bits = [bit if isinstance(bit, int) else next(new_nets) for bit in bits]
            bits += itertools.islice(new_nets, width - len(bits))
        elif is_open(bits):
            bits = _default(model, instance, name)
        elif len(bits) < width and bits[-1] != "0":
            # The netlist no longer says whether the value had a sign to extend.
            raise source_error(
                f"{place_of(cell)}the port {name} of {cell['type']} has {width} bits, and is given {len(bits)}."
            )
        connections[name] = bits + ["0"] * (width - len(bits))
    directions = {name: model["ports"][name]["direction"] for name in connections}
    cell.update(type=instance["type"], parameters={}, connections=connections, port_directions=directions)


def _by_port(cell: Json, ports: list[str]) -> Json:
    """The cell's connections under the model's names. They may go by position, and in VHDL by any case."""
    names = {port.lower(): port for port in ports} | {port: port for port in ports}
    names |= {f"${index}": port for index, port in enumerate(ports, 1)}
    connections = {}
    for key, bits in cell["connections"].items():
        if name := names.get(key) or names.get(key.lower()):
            connections[name] = bits
        elif not is_open(bits):
            raise source_error(f"{place_of(cell)}the model of {cell['type']} has no port {key}, {_ADVICE}")
    return connections


def _default(model: Json, instance: Json, port: str) -> list[str]:
    """Yosys's reader leaves a port's default in an attribute, and slang connects it to the shell's instance."""
    width = len(model["ports"][port]["bits"])
    attribute = model["netnames"].get(port, {}).get("attributes", {}).get("defaultvalue", "")
    bits = list(reversed(attribute)) or instance["connections"].get(port, [])
    return ["1" if bit == "1" else "0" for bit in [*bits, *"0" * width][:width]]
