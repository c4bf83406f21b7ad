"""Vendor toolchains run against the stand-ins, in folders whose names would break an unquoted script."""

import json

import pytest

from montbench.cli.commands.export import _from_file, _jobs
from montbench.jobs.spec.sweep import expand_job
from montbench.workers.exporting.export import core_job, vendor_toolchains
from montbench.workers.runtime.workspace import StageError, Workspace, write_files

from . import designs
from .stand_ins import PARTS, PROGRAMS, StandIn

AWKWARD = "a b [c] $d"
CORE = {"algorithm": "iddmm", "n_bits": 64, "k": 16}
each_tool = pytest.mark.parametrize("tool", PROGRAMS)


class Lab:
    def __init__(self, folder, monkeypatch):
        self.folder, self._monkeypatch, self._runs = folder / AWKWARD, monkeypatch, 0

    def install(self, tool, **behaviour):
        stand_in = StandIn(self.folder / tool, tool, **behaviour)
        self._monkeypatch.setenv(f"MONTBENCH_{tool.upper()}", str(stand_in.folder))
        return stand_in

    def sweep_file(self, document, files=None):
        designs.write_files(self.folder / "project", {**(files or {}), "sweep.json": json.dumps(document)})
        return self.folder / "project/sweep.json"

    def core(self, tool, **fields):
        return core_job(expand_job(CORE | {"device": PARTS[tool]} | fields).jobs[0])

    def design(self, tool, files, params=None, **block):
        sources = [name for name in files if name.endswith((".v", ".sv", ".vhd"))]
        document = {"design": {"top": "top", "sources": sources} | block, "params": params or {}, "device": PARTS[tool]}
        [job] = _jobs(*_from_file(str(self.sweep_file(document, files))))
        return job

    def new_workspace(self, files, **settings):
        self._runs += 1
        self.workspace = Workspace(self.folder / f"work {self._runs}", **settings)
        write_files(self.workspace.folder, files)
        return self.workspace

    def failure(self, job, **settings):
        with pytest.raises(StageError) as caught:
            self.run(job, **settings)
        return caught.value.failure

    def run(self, job, seed=1, period_ns=8.0, **settings):
        workspace = self.new_workspace(job.in_folder, **settings)
        return vendor_toolchains()[job.spec.toolchain].run(workspace, job.order(seed, period_ns))
