"""What the commands of SDC, XDC and QSF files mean."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

from ..waveform import Waveform
from .interpreter import Interpreter, Item, Value, items_of, text_of
from .model import MOST_CLOCKS, Clock, Effect, Timing, matching
from .options import OptionError, Options, is_option, read_options
from .sdc_clocks import GENERATED, PRIMARY, generated_waveform, primary_waveform
from .source import ConstraintError, Place
from .tcl import split_list

_TIME_BASE = "sdc"
# Kinds of item. A `port` and a `cell` hold a pattern, and a `clock` the port that it is on.
_PORT, _CELL, _CLOCK, _OTHER_CLOCK, _NAME = "port", "cell", "clock", "other clock", "name"

_QUERY = """-hierarchical -nocase -nowarn -regexp -leaf -segments -compatibility_mode -no_duplicates -filter=
    -of_objects= -include_generated_clocks"""
_GROUPS = "-name= -group= -asynchronous -exclusive -logically_exclusive -physically_exclusive"
_CELL_QUERIES = ("get_cells", "get_pins", "get_nets", "get_registers", "get_keepers")
# As patterns. No output is a clock port, so that one need match nothing.
_ALL_PORTS = {"all_inputs": "*", "all_outputs": ""}
_OTHER_QUERIES = ("all_ffs", "all_registers", "current_design", "get_pblocks")
_EXCEPTIONS = ("set_false_path", "set_multicycle_path", "set_max_delay", "set_disable_timing", "set_case_analysis")
_SETTINGS = """add_cells_to_pblock create_pblock resize_pblock derive_clocks group_path set_bus_skew set_clock_latency
    set_clock_uncertainty set_input_jitter set_max_skew set_min_delay set_net_delay set_system_jitter"""
# Each flow derives a PLL's clocks and their uncertainty as far as its tool can, whether it is asked to or not.
_HARMLESS = "derive_clock_uncertainty derive_pll_clocks set_location_assignment set_load set_driving_cell"
_EFFECTS = {
    **dict.fromkeys(_EXCEPTIONS, Effect.EXCEPTION),
    **dict.fromkeys(_SETTINGS.split(), Effect.SETTING),
    **dict.fromkeys(_HARMLESS.split(), Effect.NONE),
    **dict.fromkeys(("set_input_delay", "set_output_delay"), Effect.PORTS),
}
_OF_PINS = re.compile(
    r"PACKAGE_PIN|IO_?STANDARD|DRIVE|SLEW(_RATE)?|PULL(UP|DOWN|TYPE)|DIFF_TERM|CFGBVS|CONFIG_(VOLTAGE|MODE)|"
    r"BITSTREAM\..*|CURRENT_STRENGTH_NEW|WEAK_PULL_UP_RESISTOR|VIRTUAL_PIN",
    re.IGNORECASE,
)


class SdcReader(Interpreter):
    def __init__(self, timing: Timing) -> None:
        super().__init__()
        self._timing, self._unit = timing, "ns"
        self._data_ports = {port.name for port in timing.top.ports} - set(timing.top.clocks)

    def followed(self, name: str, place: Place) -> None:
        self._remark(Effect.CONTROL, name, place)

    def not_followed(self, name: str, place: Place) -> None:
        self._remark(Effect.UNREAD, name, place)

    def call(self, name: str, arguments: list[Value], place: Place) -> Value:
        if name.startswith(("get_", "all_", "current_design")):
            return self._query(name, arguments)
        if name in ("create_clock", "create_generated_clock"):
            try:
                self._create(name, read_options(arguments, PRIMARY if name == "create_clock" else GENERATED), place)
            except OptionError as option:
                self.not_followed(f"{name} {option}", place)
        elif self.in_doubt:
            # The command that holds this one has its remark. A body within it may still create a clock.
            raise LookupError(name)
        elif name == "set_clock_groups":
            self._group(read_options(arguments, _GROUPS), place)
        elif name in ("set_time_format", "set_units"):
            self._set_unit(arguments)
        elif name in ("set_property", "set_global_assignment", "set_instance_assignment"):
            self._assign(name, arguments, place)
        elif name != "set_false_path" or not self._cut_between_clocks(arguments):
            self._remark(self._effect(name, arguments), name, place, arguments)
        return None

    def _remark(self, effect: Effect, what: str, place: Place, arguments: Iterable[Value] = ()) -> None:
        if not self.in_doubt:
            cells = tuple(item.name for item in _found(arguments) if item.kind == _CELL)
            self._timing.remark(effect, what, place, cells)

    def _effect(self, name: str, arguments: list[Value]) -> Effect:
        """What a command does. An exception at a port does not reach the paths from and to the wrapper's registers."""
        at_ports = any(item.kind == _PORT for item in _found(arguments)) or any(
            isinstance(argument, str) and argument.partition("[")[0] in self._data_ports for argument in arguments
        )
        return Effect.PORTS if name in _EXCEPTIONS and at_ports else _EFFECTS[name]

    def _query(self, name: str, arguments: list[Value]) -> Value:
        """What a query finds. One that cannot be answered matters only to the command that it is for."""
        # The tools take the singular for short.
        name = name if name.endswith("s") or name in _OTHER_QUERIES else f"{name}s"
        with suppress(ValueError):
            options = read_options(arguments, _QUERY)
            if name in ("get_clocks", "all_clocks"):
                return tuple(self._clocks_asked_for(options))
            if name in ("get_ports", *_ALL_PORTS):
                patterns = _patterns(options) if name == "get_ports" else [_ALL_PORTS[name]]
                return tuple(item for pattern in patterns for item in self._port(pattern, "-nocase" in options))
            if name in _CELL_QUERIES and "-hierarchical" not in options:
                return tuple(item for pattern in _patterns(options) for item in self._cell(name, pattern))
        return (Item(_CELL, "*"),) if name in (*_CELL_QUERIES, *_OTHER_QUERIES) else None

    def _port(self, pattern: str, any_case: bool) -> list[Item]:
        clocks = self._timing.clock_ports(pattern, any_case=True) if any_case else []
        return [Item(_PORT, name) for name in clocks or [pattern]]

    def _cell(self, query: str, pattern: str) -> list[Item]:
        """What a query of cells, pins or nets finds. A clock port's net has the port's name."""
        on_port = query in ("get_nets", "get_keepers") and self._timing.clock_ports(pattern)
        return [Item(_PORT if on_port else _CELL, pattern)]

    def _clocks_asked_for(self, options: Options) -> Iterator[Item]:
        if "-of_objects" in options:
            found = [Item(_CLOCK, port) for port in self._clock_ports(items_of(options.value("-of_objects")))]
        else:
            found = [item for pattern in _patterns(options) for item in self._clocks_named(pattern)]
        yield from found or [Item(_OTHER_CLOCK, "")]
        if "-include_generated_clocks" in options:
            masters = {item.name for item in found if item.kind == _CLOCK}
            ports = self._timing.by_port
            yield from (Item(_CLOCK, p) for p in ports if any(self._timing.follows(p, master) for master in masters))

    def _clocks_named(self, pattern: str) -> list[Item]:
        """The clocks that fit a pattern. One that no SDC command has named goes by the name of its port."""
        timing = self._timing
        named = [clock for clock in timing.declared if clock.time_base == _TIME_BASE]
        taken = {port for clock in named for port in clock.ports}
        ports = [port for clock in named if matching(pattern, [clock.name]) for port in clock.ports]
        ports += matching(pattern, [port for port in timing.top.clocks if port not in taken])
        return [Item(_CLOCK, port) for port in ports] or [Item(_OTHER_CLOCK, pattern)]

    def _clocks_in(self, value: Value) -> list[Item]:
        """The items of an argument that is to hold clocks, where a bare name is a clock's."""
        found: list[Item] = []
        for item in items_of(value):
            found += self._clocks_named(item.name) if item.kind == _NAME else [item]
        return found

    def _clock_ports(self, items: Iterable[Item]) -> tuple[str, ...]:
        patterns = (item.name for item in items if item.kind in (_PORT, _NAME))
        return tuple(dict.fromkeys(port for pattern in patterns for port in self._timing.clock_ports(pattern)))

    def _create(self, command: str, options: Options, place: Place) -> None:
        targets = [item for value in options.rest for item in items_of(value)]
        ports = self._clock_ports(targets)
        name = options.text("-name", "") or next(iter(ports), targets[0].name if targets else "")
        for item in targets:
            if item.kind == _CELL or re.search(r"[/|]", item.name):
                self._remark(Effect.SETTING, command, place, [(item,)])
            elif not self._clock_ports([item]):
                # A clock that is generated onto an output only times that port's neighbours.
                effect = Effect.NO_CLOCK if command == "create_clock" else Effect.PORTS
                self._remark(effect, f"{command} on {item.name[:40]!r}", place)
        if not ports:
            if len(self._timing.other_clocks) == MOST_CLOCKS:
                raise ConstraintError(place, f"the files declare more than {MOST_CLOCKS} clocks, which is the limit")
            self._timing.other_clocks.add(name)
            if not targets:
                self._remark(Effect.NONE, command, place)
            return
        master, waveform = self._waveform(command, options, place)
        self._timing.declare(Clock(name, ports, waveform, place, _TIME_BASE, master), added="-add" in options)

    def _waveform(self, command: str, options: Options, place: Place) -> tuple[str | None, Waveform | None]:
        """The port of its master, if it is generated, and its waveform, if that can be worked out."""
        with suppress(ValueError):
            if command == "create_clock":
                return None, primary_waveform(options, self._unit, place)
            if "-master_clock" in options:
                masters = [item.name for item in self._clocks_in(options.value("-master_clock")) if item.kind == _CLOCK]
            else:
                masters = self._clock_ports(items_of(options.value("-source")))
            if masters and (master := self._timing.waveforms().get(masters[0])):
                return masters[0], generated_waveform(options, master, place)
        return None, None

    def _group(self, options: Options, place: Place) -> None:
        groups = [self._clocks_in(value) for value in options.given.get("-group", ())]
        if not groups or options.rest or len(groups) > MOST_CLOCKS:
            raise ValueError("set_clock_groups")
        members = [{item.name for item in group if item.kind == _CLOCK} for group in groups]
        if len(members) == 1:
            members.append(set(self._timing.top.clocks) - members[0])
        everyone = set[str]().union(*members)
        for group in members:
            self._timing.leave_untimed(group, everyone - group)
        if any(item.kind != _CLOCK and item.name not in self._timing.other_clocks for g in groups for item in g):
            self._remark(Effect.SETTING, "set_clock_groups of a clock that is not declared", place)

    def _cut_between_clocks(self, arguments: list[Value]) -> bool:
        """Takes a false path that is all the paths from some clocks to others."""
        with suppress(ValueError):
            options = read_options(arguments, "-from= -to= -setup")
            sources, targets = (self._clocks_in(options.value(end)) for end in ("-from", "-to"))
            if all(item.kind == _CLOCK for item in (*sources, *targets)) and not set(sources) & set(targets):
                self._timing.leave_untimed({item.name for item in sources}, {item.name for item in targets})
                return True
        return False

    def _set_unit(self, arguments: list[Value]) -> None:
        for option, value in pairwise(arguments):
            if option in ("-unit", "-time"):
                if not (unit := re.fullmatch(r"(?:1(?:\.0*)?)?([pnum]s)", text_of(value).lower())):
                    raise ValueError(value)
                self._unit = unit[1]

    def _assign(self, command: str, arguments: list[Value], place: Place) -> None:
        if "-dict" in arguments[:-1]:
            names = split_list(text_of(arguments[arguments.index("-dict") + 1]))[::2]
        elif command == "set_property":
            names = [text_of(next((argument for argument in arguments if not is_option(argument)), None))]
        else:
            names = [text_of([*arguments, None][arguments.index("-name") + 1])]
        of_ports = {item.kind for item in _found(arguments)} == {_PORT}
        for name in names:
            harmless = _OF_PINS.fullmatch(name) or (of_ports and name.upper() == "LOC")
            self._remark(Effect.NONE if harmless else Effect.SETTING, name.upper(), place, arguments)


def _found(arguments: Iterable[Value]) -> Iterator[Item]:
    """What the queries among a command's arguments gave."""
    return (item for argument in arguments if isinstance(argument, tuple) for item in argument)


def _patterns(options: Options) -> list[str]:
    """The names that a query asks for. Raises `ValueError` if it asks in another way."""
    if "-regexp" in options or "-of_objects" in options:
        raise ValueError("query")
    if "-filter" in options:
        by_name = re.fullmatch(r'NAME\s*=[=~]\s*"?([^\s"&|]+)"?', options.text("-filter").strip(), re.IGNORECASE)
        if not by_name or options.rest not in ([], ["*"]):
            raise ValueError("filter")
        return [by_name[1]]
    return [item.name for value in options.rest for item in items_of(value)] if options.rest else ["*"]
