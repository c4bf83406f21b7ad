"""`montbench literature`."""

import shlex
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ...jobs.api.claims import DOES_NOT_HOLD, HOLDS, NOT_MEASURED, ClaimCheck
from ...jobs.api.verdict_text import printable
from ...jobs.basics.caveats import labels
from ...jobs.literature.published import COLUMNS, of_modulus
from ..options import Format, FormatOption, Server
from ..output import note, print_rows
from ..wiring import connected

app = typer.Typer(help="Published figures, and the papers' claims.", no_args_is_help=True)

_BRIEF = [
    *("source", "work", "algorithm", "operation", "n_bits", "modulus", "device"),
    *("luts", "slices", "dsps", "fmax_mhz", "latency_us", "atp"),
]


@app.command("list")
def list_rows(
    modulus: Annotated[str, typer.Option(help="Only the rows that are built for this one, such as kyber.")] = "",
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """List the published figures."""
    with connected(server) as session:
        published = session.client.published()
    rows = [row.model_dump() for row in (of_modulus(published, modulus) if modulus else published)]
    print_rows(_BRIEF if format is Format.TABLE else COLUMNS, rows, format)


@app.command()
def add(
    file: Annotated[Path, typer.Argument(help="CSV, with the columns of `list`.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace all the rows that were added for the file's sources.")
    ] = False,
    server: Server = None,
) -> None:
    """Add rows. A row replaces an earlier one of the same source, design, width and part."""
    with connected(server) as session:
        added = session.client.add_published(file, replace=replace)
    note(added.message or f"Rows added: {added.added}.")
    if added.kept:
        note("With --replace, the file takes the place of all of them.")


@app.command()
def remove(source: Annotated[str, typer.Argument(help="As in the column `source`.")], server: Server = None) -> None:
    """Remove the rows that were added for one source."""
    with connected(server) as session:
        session.client.remove_published(source)
    note(f"The added rows of {source} are removed.")


@app.command()
def claims(
    device: Annotated[str, typer.Option(help="By default the part with the most results of the papers' cores.")] = "",
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Check the papers' claims against the stored results."""
    with connected(server) as session:
        checks = session.client.claims(device=device)
    if server:
        for check in checks:
            check.to_run = check.to_run and f"{check.to_run} --server {shlex.quote(server)}"
    if format is Format.TABLE:
        print("\n".join(map(printable, _in_words(checks))))
        return
    rows = [check.model_dump() for check in checks]
    if format is Format.CSV:
        for row, check in zip(rows, checks, strict=True):
            row |= {"caveats": ", ".join(labels(check.caveats)), "cores": " ".join(check.cores)}
            row["figures"] = check.telling and check.telling.figures
    print_rows(
        ["claim", "device", "status", "text", "caveats", "cores", "figures", "references", "to_run"], rows, format
    )


def _in_words(checks: list[ClaimCheck]) -> Iterator[str]:
    counts = Counter(check.status for check in checks)
    where = f"On {checks[0].device}, with {checks[0].tools}" if checks[0].device else "With no results to go by"
    yield f"{where}: {counts[HOLDS]} hold, {counts[DOES_NOT_HOLD]} do not, and {counts[NOT_MEASURED]} are not measured."
    for check in checks:
        yield from ("", f"{check.claim}: {check.status.replace('_', ' ')}", f"  {', '.join(check.cores)}: {check.text}")
        remarks = [
            check.telling and check.telling.figures,
            check.reason,
            check.references
            and f"Reference results, which ship with montbench, among its evidence: {check.references}.",
            check.caveats and f"Caveats: {', '.join(labels(check.caveats))}.",
            check.to_run and f"Run: {check.to_run}",
        ]
        yield from (f"  {text}" for text in remarks if text)
