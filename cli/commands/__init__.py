"""The list of commands. Each is imported only when it is called, since the libraries take seconds to load."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

import typer


@dataclass(frozen=True)
class Entry:
    """`target` is a module of this folder, and in it a function or a group of commands."""

    panel: str
    target: str
    summary: str


COMMANDS = {
    "run": Entry("Measure", "run.run", "Submit a sweep, wait for it and print its jobs."),
    "tune": Entry("Measure", "tune.tune", "Find the best point of a sweep, without running all of it."),
    "serve": Entry("Measure", "serve.serve", "Run the API, the pages and embedded workers."),
    "simulate": Entry("Measure", "simulate.simulate", "Run your own operands through a core's RTL."),
    "rtl": Entry("Measure", "rtl.rtl", "Write a configured core as Verilog, for another project."),
    "init": Entry("Measure", "init.init", "Write a sweep file for a folder of your own RTL."),
    "boards": Entry("Measure", "boards.boards", "List, find and test boards."),
    "doctor": Entry("Measure", "doctor.doctor", "Say which tools, boards and services were found."),
    "report": Entry("Compare", "report.report", "Write results as a table, a figure, LaTeX or HTML."),
    "literature": Entry("Compare", "literature.app", "Published figures, and the papers' claims."),
    "bundle": Entry("Compare", "bundles.bundle", "Pack results with their sources, for a reviewer."),
    "reproduce": Entry("Compare", "reproduce.reproduce", "Measure a bundle's results again, and compare them."),
    "labs": Entry("Compare", "bundles.labs", "Show other labs' bundles beside your results."),
    "export": Entry("Vendor tools", "export.export", "Write jobs as folders for Vivado, Quartus or ISE."),
    "import": Entry("Vendor tools", "imports.import_", "Read and store the reports of a vendor's run."),
    "check": Entry("Regressions", "check.check", "Run a sweep, and fail if it is worse than the merge base."),
    "bisect": Entry("Regressions", "bisect.bisect", "Find the first bad commit."),
    "regression": Entry("Regressions", "regressions.app", "List, show and accept regressions."),
    "schedule": Entry("Regressions", "schedules.app", "Run a sweep by the clock."),
    "channel": Entry("Regressions", "channels.app", "Say where regressions and failed runs are reported."),
    "cancel": Entry("Control", "control.cancel", "Cancel a job, a sweep or a check."),
    "retry": Entry("Control", "control.retry", "Queue failed or cancelled jobs again."),
    "delete": Entry("Control", "control.delete", "Delete a job or a sweep for good."),
    "logs": Entry("Control", "control.logs", "Print what the tools of a job have written."),
    "worker": Entry("Operate", "worker.worker", "Work for a service on another machine."),
    "workers": Entry("Operate", "fleet.workers", "List the workers of a service."),
    "drain": Entry("Operate", "fleet.drain", "Let a worker finish what it is running, and then exit."),
    "withdraw": Entry("Operate", "fleet.withdraw", "Take back what a worker has reported."),
    "backup": Entry("Operate", "storage.backup", "Write the database and every artifact to one file."),
    "restore": Entry("Operate", "storage.restore", "Fill an empty database from a backup."),
    "prune": Entry("Operate", "storage.prune", "Drop old artifacts and logs, or unused uploads."),
    "fsck": Entry("Operate", "storage.fsck", "Check the stored files against the database."),
    "token": Entry("Operate", "tokens.app", "Make, list, limit and revoke access tokens."),
    "audit": Entry("Operate", "tokens.audit", "Show who changed what."),
}


def load(name: str) -> Any:
    module, _, attribute = COMMANDS[name].target.partition(".")
    target = getattr(import_module(f"{__name__}.{module}"), attribute)
    holder = typer.Typer()
    if isinstance(target, typer.Typer):
        holder.add_typer(target, name=name)
    else:
        holder.command(name)(target)
    return typer.main.get_group(holder).commands[name]
