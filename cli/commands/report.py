"""`montbench report`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ...client.reports import DATA, FORMATS_OF
from ...jobs.basics import values
from ...jobs.basics.problems import invalid
from ..options import Filters, Server, read_filters
from ..output import note, write_whole
from ..wiring import connected

_FORMATS = ("md", "csv", "json", "tex", "bib", "html", "svg", "png", "pdf")
_SPELLINGS = {"markdown": "md", "latex": "tex", "bibtex": "bib", "htm": "html"}
_SWITCHES = ("literature", "standalone", "run_time")


def report(
    context: typer.Context,
    filters: Filters = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Else standard output.")] = None,
    format: Annotated[str | None, typer.Option(help=f"{', '.join(_FORMATS)}. By default, as FILE ends.")] = None,
    chart: Annotated[str, typer.Option(help="For a figure: pareto, or any metric, such as atp.")] = "pareto",
    against: Annotated[
        str | None, typer.Option(help="The axis of a --chart: a field such as k, a metric, or params.NAME.")
    ] = None,
    sort: Annotated[
        str, typer.Option(help="What the rows are ranked by.", show_default="atp, or atp_interval for a fixed prime")
    ] = "atp",
    top: Annotated[
        int, typer.Option(help="For a table: the best rows of each group. For csv and json, give the filter top=N.")
    ] = 20,
    bold: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME-OR-ID", help="The design or the job that gains are for.", show_default="your best design"
        ),
    ] = None,
    literature: Annotated[bool, typer.Option("--literature", help="Add published rows of the same widths.")] = False,
    standalone: Annotated[bool, typer.Option("--standalone", help="Make the LaTeX a whole document.")] = False,
    run_time: Annotated[
        bool, typer.Option("--run-time", help="Show the best run-time cores beside those of a fixed prime.")
    ] = False,
    server: Server = None,
) -> None:
    """Write stored results as a table, a figure, LaTeX with its BibTeX, or one HTML file."""
    asked = (format or (output.suffix[1:] if output else "md")).lower()
    kind = values.name("--format", _SPELLINGS.get(asked, asked), _FORMATS)
    if kind in ("png", "pdf") and not output and sys.stdout.isatty():
        raise invalid("--format", kind, "is not for a terminal; give --output")
    options = {"chart": chart, "against": against, "sort": sort, "top": top, "bold": bold}
    options |= {"literature": literature, "standalone": standalone, "run_time": run_time}
    # A default is not sent: each group has its own measure, and a CSV file has every row.
    typed = {name: value for name, value in options.items() if _was_typed(context, name)}
    query = _query(filters, typed)
    # Programs written for release 0.1.0 were promised every row.
    if kind in DATA and "top" in typed:
        note(f"--top has no effect on {kind}. For only the best rows, give the filter top={query.pop('top')}.")
    with connected(server, pages=True) as session:
        if not output:
            sys.stdout.buffer.writelines(session.client.report(kind, **query))
            return
        write_whole(output, session.client.report(kind, **query))
        if kind == "tex" and not query.get("standalone"):
            # An option without effect has had its warning with the table.
            idle = {name for name, formats in FORMATS_OF.items() if "bib" not in formats}
            obeyed = {name: value for name, value in query.items() if name not in idle}
            # Not the table's own name with .bib, which may well be the paper's bibliography.
            write_whole(output.with_name(f"{output.stem}-montbench.bib"), session.client.report("bib", **obeyed))


def _was_typed(context: typer.Context, name: str) -> bool:
    source = context.get_parameter_source(name)
    return source is not None and source.name != "DEFAULT"


def _query(pairs: list[str] | None, options: dict[str, Any]) -> dict[str, Any]:
    """The filters with the options. An option may also be written as a filter, as it is in a URL."""
    query = read_filters(pairs)
    for name, given in query.items():
        if name == "format":
            raise invalid("filter", f"{name}={given[0]}", "is no filter; give --format")
        if name in options:
            raise invalid("filter", f"{name}={given[0]}", f"is also given as --{name.replace('_', '-')}")
        if name in _SWITCHES:
            query[name] = values.boolean(name, given[-1])
    return query | options
