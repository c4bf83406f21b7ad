"""The public surface as it is now, against its snapshots. Run as a module, it writes them, unless that hides a break.

Beside the OpenAPI document it is a list of facts, each "SUBJECT: FACT". A fact that goes is a break, and so is a new
one that an existing subject `requires`.
"""

import inspect
import json
import re
import sys
import tempfile
from enum import Enum

import typer

from montbench import client
from montbench.cli.commands import COMMANDS, load
from montbench.cli.main import app
from montbench.dashboards import ROUTERS
from montbench.hdl.catalogue import algorithms
from montbench.hdl.ports import PORT_LIST_VERSION, PORTS, Feedback, Select
from montbench.jobs.api.protocol import API, PROTOCOL
from montbench.jobs.api.tables import columns
from montbench.jobs.catalogue.boards import boards
from montbench.jobs.catalogue.devices import devices
from montbench.jobs.spec.sweep import expand_job
from montbench.jobs.suites import suites
from montbench.service.settings import Settings

from . import openapi_changes
from .cores import needs_of
from .data import ROOT
from .site import Site

OPENAPI, FACTS = (ROOT / "tests/compatibility" / name for name in ("openapi.json", "surface.txt"))


def openapi_text():
    with tempfile.TemporaryDirectory() as home, Site(home=home) as site:
        return openapi_changes.snapshot_text(site.http.get("/openapi.json").json())


def facts():
    found = [*_command("montbench", typer.main.get_command(app), deep=False), *_client(), *_sweeps(), *_others()]
    return sorted({*found, *(fact for name in COMMANDS for fact in _command(f"montbench {name}", load(name)))})


def broken_facts(old, new):
    subjects = {fact.partition(": ")[0] for fact in old}
    gone = [f"No longer so: {fact}" for fact in old if fact not in new and ": requires " not in fact]
    demands = [fact for fact in new if fact not in old and fact.partition(": requires ")[0] in subjects]
    return gone + [f"New: {fact}" for fact in demands]


def breaks(openapi, current):
    found = openapi_changes.breaks(json.loads(OPENAPI.read_text()), json.loads(openapi))
    return found + broken_facts(FACTS.read_text().splitlines(), current)


def _command(path, command, deep=True):
    yield f"{path}: exists"
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    for one in command.params:
        names = [f"argument {arguments.index(one) + 1}"] if one in arguments else [*one.opts, *one.secondary_opts]
        kind = "flag" if getattr(one, "is_flag", False) else "values" if one.multiple or one.nargs < 0 else "value"
        yield from (f"{path}: takes {name} ({kind})" for name in names)
        choices = type(one.default) if isinstance(one.default, Enum) else ()
        yield from (f"{path}: takes {names[0]} {choice}" for choice in choices)
        if one.required:
            yield f"{path}: requires {names[0]}"
        elif one.default is not None and one.default is not False:
            yield f"{path}: {names[0]} defaults to {one.default}"
        if one.envvar:
            yield f"{path}: {names[0]} comes from {one.envvar}"
    for name, inner in getattr(command, "commands", {}).items() if deep else ():
        yield from _command(f"{path} {name}", inner)


def _client():
    yield from (f"montbench.client: exports {name}" for name in client.__all__)
    for name, method in inspect.getmembers(client.Client, inspect.isfunction):
        if name.startswith("_") and not name.endswith("__"):
            continue
        subject = f"Client.{name}"
        yield f"{subject}: exists"
        for index, one in list(enumerate(inspect.signature(method).parameters.values()))[1:]:
            if one.kind in (one.VAR_KEYWORD, one.VAR_POSITIONAL):
                yield f"{subject}: takes {one.kind.description} arguments"
                continue
            yield f"{subject}: takes {one.name}"
            if one.kind is one.POSITIONAL_OR_KEYWORD:
                yield f"{subject}: argument {index} is {one.name}"
            default = f"requires {one.name}" if one.default is one.empty else f"{one.name} defaults to {one.default!r}"
            yield f"{subject}: {default}"


def _sweeps():
    for name in algorithms():
        spec = expand_job(needs_of(name)).jobs[0]
        shape = spec.model_dump(include={"device", "n_bits", "k", "version", "seeds"}) | spec.params
        yield from (f"algorithm {name}: {field} defaults to {value}" for field, value in shape.items())
        # These are part of a job's series. A parameter that is added later must leave them as they are.
        yield f"algorithm {name}: stores the parameters {', '.join(sorted(spec.params)) or 'none'}"
    yield from (f"device {name}: is {device.part}" for name, device in devices().items())
    yield from (f"board {name}: carries {board.device}" for name, board in boards().items())
    yield from (f"suite {name}: exists" for name in suites())


def _others():
    yield from (f"CSV: has {name}" for name in columns([]))
    yield from (f"settings: MONTBENCH_{name.upper()}" for name in Settings.model_fields)
    code = "".join(
        path.read_text() for folder in ("cli", "client", "workers") for path in (ROOT / folder).rglob("*.py")
    )
    yield from (f"settings: {name}" for name in re.findall(r"\bMONTBENCH_[A-Z_]*[A-Z]\b", code))
    pages = (route for router in ROUTERS if router.prefix != API for route in router.routes)
    yield from (f"pages: {route.path}" for route in pages if "GET" in route.methods and "/static" not in route.path)
    ports = f"port list {PORT_LIST_VERSION}"
    yield from (f"{ports}: has {port.name}[{port.width}]" for port in PORTS)
    yield from (f"{ports}: requires {port.name}" for port in PORTS if port.is_input)
    for kind in (Select, Feedback):
        yield from (f"{ports}: {kind.__name__} {name} is {int(value)}" for name, value in kind.__members__.items())
    yield f"worker protocol: is {PROTOCOL}"


if __name__ == "__main__":
    openapi, current = openapi_text(), facts()
    if OPENAPI.exists() and FACTS.exists() and (found := breaks(openapi, current)):
        sys.exit("\n".join(["These changes would break users' programs:", *found]))
    OPENAPI.write_text(openapi)
    FACTS.write_text("\n".join(current) + "\n")
