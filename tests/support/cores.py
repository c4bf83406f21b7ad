"""Builds the cores for tests."""

import pytest

from montbench.hdl.catalogue import algorithms, evidence
from montbench.workers.runtime.workspace import Workspace
from montbench.workers.stages.elaborate.adapter.pipelines import on_port_list
from montbench.workers.stages.simulate.simulator import Simulator


def label(name, config):
    params = "".join(f"-{key}={value}" for key, value in config.params.items())
    params += f"-p{config.modulus % 2**16:x}" if config.modulus else ""
    return f"{name}-n{config.n_bits}-k{config.k}-v{config.version}{params}"


# Those that take their modulus at run time, and those on the common port list.
RUN_TIME = [name for name, algorithm in algorithms().items() if not algorithm.fixed]
ON_PORT_LIST = [name for name, algorithm in algorithms().items() if not algorithm.generated]
GENERATORS = [name for name in algorithms() if name not in ON_PORT_LIST]


def needs_of(name):
    """The fields without which an algorithm gives no job."""
    return {"algorithm": name} | ({"modulus": hex(p)} if (p := algorithms()[name].example_modulus) else {})


def points(kind, marks=(), first=None, skip=0, step=1, names=ON_PORT_LIST):
    """Each algorithm's test points of one kind, as parameters `name, config`."""
    return [
        pytest.param(name, algorithms()[name].with_defaults(config), id=label(name, config), marks=marks)
        for name in names
        for config in getattr(evidence(name), kind)[skip:first:step]
    ]


def edited(files, edits):
    files = dict(files)
    for edit in edits:
        assert files[edit.file].count(edit.old) == 1, f"{edit.file} must hold {edit.old!r} once"
        files[edit.file] = files[edit.file].replace(edit.old, edit.new)
    return files


def compiled(core, folder, edits=()):
    folder.mkdir(exist_ok=True)
    workspace = Workspace(folder)
    files = edited(on_port_list(core), edits)
    workspace.write(files)
    return Simulator(workspace, list(files), core.contract.adapted)
