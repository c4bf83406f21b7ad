"""`montbench bundle` and `montbench labs`."""

from pathlib import Path
from typing import Annotated

import typer

from ...jobs.api.verdict_text import printable
from ...jobs.bundles.files import check_packed_size, read_bundle
from ..options import Filters, Format, FormatOption, Server, read_filters
from ..output import note, print_rows, write_whole
from ..wiring import connected

labs = typer.Typer(help="Show other labs' bundles beside your results.", no_args_is_help=True)


def bundle(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.zip", help="The file to write.")],
    filters: Filters = None,
    server: Server = None,
) -> None:
    """Pack results with their sources, settings and tool versions, so that `reproduce` can measure them again."""
    with connected(server) as session:
        content = session.client.bundle(**read_filters(filters))
    manifest = read_bundle(content).manifest
    write_whole(output, [content])
    for job in manifest.results:
        note(f"  {printable(job.spec.title())}")
    note(f"Results in it: {len(manifest.results)}. A reviewer checks them with `montbench reproduce {output.name}`.")
    for job in manifest.results:
        if not manifest.sources[job.source.hash]:
            note(f"{job.spec.title()} was imported without its sources, so nobody can measure it again.")


@labs.command()
def add(
    lab: Annotated[str, typer.Argument(help="Whose bundle it is, as pages and exports are to name them.")],
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="A file from `montbench bundle`.")],
    server: Server = None,
) -> None:
    """Show a bundle's results as that lab's, in the place of its earlier bundle. Nothing is measured."""
    check_packed_size(file.stat().st_size)
    with connected(server) as session:
        opened = session.client.add_bundle(file, lab)
    note(f"Results shown as from {opened.lab}: {opened.results}.")


@labs.command("list")
def list_labs(server: Server = None, format: FormatOption = Format.TABLE) -> None:
    """List the labs whose bundles are shown."""
    with connected(server) as session:
        rows = [opened.model_dump(mode="json") for opened in session.client.bundles()]
    print_rows(["lab", "results", "made_with", "added_by", "added_at"], rows, format)


@labs.command()
def remove(lab: Annotated[str, typer.Argument(help="As `labs list` names it.")], server: Server = None) -> None:
    """Remove a lab's results."""
    with connected(server) as session:
        session.client.remove_bundle(lab)
    note(f"The results of {lab} are removed.")
