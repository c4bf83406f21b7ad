"""`montbench init`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from ...client.local_designs import FolderTree
from ...jobs.basics.problems import describe, invalid, not_one_of
from ...jobs.catalogue.devices import DEFAULT_DEVICE, find_device
from ...jobs.designs.design import FOLDER, Design
from ...jobs.designs.reading import identifier
from ...jobs.designs.selection import select
from ...jobs.designs.top import Top
from ...workers.runtime.tools import yowasp
from ...workers.runtime.workspace import StageError, fresh_workspace
from ...workers.stages.elaborate import stage as elaboration
from .. import exits
from ..discovery import discover
from ..output import note
from ..starter_sweep import starter_sweep

SWEEP_FILE = "montbench.yaml"

_TIME_LIMIT_S = 600


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of RTL.")] = Path(),
    top: Annotated[str | None, typer.Option(metavar="NAME", help="The top module. By default, the largest.")] = None,
    clock: Annotated[str | None, typer.Option(metavar="NAME", help="The clock that ranks, of several.")] = None,
    device: Annotated[str, typer.Option(metavar="NAME", help="The device to measure on.")] = DEFAULT_DEVICE,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help=f"By default DIR/{SWEEP_FILE}; - prints it.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it is there.")] = False,
) -> None:
    """Read a folder of Verilog, SystemVerilog or VHDL, and write a sweep file that measures it."""
    target = None if output == Path("-") else output or folder / SWEEP_FILE
    if target and target.is_dir():
        raise invalid("--output", str(target), "is a folder", "the name of a file")
    if target and os.path.lexists(target) and not force:
        raise invalid("--output", str(target), "is already there", "--force, another name, or - to print the sweep")
    device = find_device(device).name
    found = discover(folder, top)
    note(f"Reading {found.top.name}, from {len(found.design.sources)} source file(s).")
    if found.other_tops and not top:
        note(f"--top chooses another, such as {describe(found.other_tops[:5])}.")
    ports, remarks = _surveyed(folder, found.design.but(clock=clock and identifier("--clock", clock)))
    if ports and clock:
        if clock not in ports.clocks:
            raise not_one_of("--clock", clock, ports.clocks, f"is not a clock of {ports.module}")
        ports = ports.model_copy(update={"clocks": tuple(dict.fromkeys([clock, *ports.clocks]))})
    start = target.parent if target else Path()
    text = starter_sweep(found, ports, device, remarks, lambda p: Path(os.path.relpath(folder / p, start)).as_posix())
    for remark in remarks:
        note(f"To check: {remark}")
    if target:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(text, encoding="utf-8")
        print(target)
        note(f"Look it over, then: montbench run {shlex.quote(str(target))}")
    else:
        print(text, end="")
    if ports is None:
        raise typer.Exit(exits.FAILED)


def _surveyed(folder: Path, design: Design) -> tuple[Top | None, list[str]]:
    """The design's top and remarks on it. One that cannot be read still gets its file, where most is mended."""
    design, contents = select(design, FolderTree(folder, []))
    yowasp("yosys").warm(note)
    with fresh_workspace(time_limit_s=_TIME_LIMIT_S) as workspace:
        for path, content in contents.items():
            (workspace.folder / FOLDER / path).parent.mkdir(parents=True, exist_ok=True)
            (workspace.folder / FOLDER / path).write_bytes(content)
        try:
            return elaboration.survey(workspace, design)
        except StageError as error:
            return None, [str(error)]
