"""`montbench regression`."""

from itertools import islice
from typing import Annotated, Any

import typer

from ...jobs.api.tables import figure_text, tool_versions
from ...jobs.api.verdict_text import cause_lines, caveat_lines, finding_text, printable
from ...jobs.api.verdicts import FMAX, OPEN, REGRESSION_STATUSES, HistoryPoint, Regression, Series
from ...jobs.basics import values
from ...jobs.metrics.metric import Gate
from ...jobs.metrics.registry import METRICS
from ..options import Format, FormatOption, Server
from ..output import note, print_json, print_rows
from ..wiring import connected

app = typer.Typer(help="List, show and accept regressions, and show histories.", no_args_is_help=True)

Branch = Annotated[str, typer.Option(help="Only this branch.", show_default=False)]

_FIGURES = (FMAX, *(name for name, metric in METRICS.items() if metric.gate is Gate.AREA), "cycles")
_HISTORY = ("series", "branch", "date", "commit", *_FIGURES, "seeds", "verdict", "tools", "tool_change")


@app.command("list")
def list_regressions(
    status: Annotated[str, typer.Option(help="open, accepted, fixed or all.")] = OPEN,
    branch: Branch = "",
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """List the regressions, newest first."""
    status = values.name("--status", status, [*REGRESSION_STATUSES, "all"]).replace("all", "")
    with connected(server) as session:
        regressions = list(session.client.regressions(status=status, branch=branch))
    if format is Format.JSON:
        print_json(regressions)
    else:
        print_rows(["id", "status", "date", "branch", "series", "change", "reason"], [*map(_row, regressions)], format)


@app.command()
def show(
    id: Annotated[str, typer.Argument(metavar="ID")], server: Server = None, format: FormatOption = Format.TABLE
) -> None:
    """Show a regression with its commits, its critical paths and its area by module."""
    with connected(server) as session:
        item = session.client.regression(id)
    if format is Format.JSON:
        print_json(item)
    elif format is Format.CSV:
        row = _row(item)
        print_rows(list(row), [row], format)
    else:
        state = f"accepted by {item.accepted_by}: {item.reason}" if item.reason else item.status
        lines = [f"{item.title}: {finding_text(item.finding)}", *filter(None, [item.finding.note])]
        lines += [f"Found on {item.created_at:%Y-%m-%d}{f' in {item.branch}' if item.branch else ''}; {state}"]
        lines += caveat_lines(item.cause.before.caveats if item.cause.before else [], item.cause.after.caveats)
        lines += cause_lines(item.cause, most=1000)
        for name, side in (("before", item.cause.before), ("after", item.cause.after)):
            if side and side.critical_path:
                lines += ["", f"The whole path {name} (job {side.job}), in ns:"]
                lines += [f"{step.delay_ns:7.2f}  {step.kind:<15}  {step.name}" for step in side.critical_path]
        print(printable("\n".join(lines)))


@app.command()
def accept(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    reason: Annotated[str, typer.Option(help="Why the loss is worth it.")],
    server: Server = None,
) -> None:
    """Make a regression's figure the accepted level, so that it fails no further check."""
    reason = values.text("--reason", reason)
    with connected(server) as session:
        for item in (session.client.accept_regression(id, reason) for id in dict.fromkeys(ids)):
            print(f"Accepted {item.id}. {item.title}: {finding_text(item.finding)}")


@app.command()
def history(
    name: Annotated[
        str, typer.Argument(metavar="[NAME]", help="Only this design or algorithm.", show_default=False)
    ] = "",
    branch: Branch = "",
    last: Annotated[int, typer.Option(min=1, max=100_000, help="How many commits of each series.")] = 20,
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show each series by commit, oldest first."""
    with connected(server) as session:
        client = session.client
        chosen = [series for series in client.series(branch=branch) if name in ("", series.spec.name)]
        found = [(item, [*islice(client.history(item.series, item.branch), last)][::-1]) for item in chosen]
    if not found:
        note("No series has results" + (f" for {name}" if name else "") + (f" on {branch}." if branch else "."))
    if format is Format.JSON:
        print_json([series.model_dump(mode="json") | {"points": points} for series, points in found])
    else:
        rows = [_history_row(series, point, format is Format.TABLE) for series, points in found for point in points]
        print_rows([name for name in _HISTORY if name != "tools" or format is Format.CSV], rows, format)


def _row(item: Regression) -> dict[str, Any]:
    words = {"date": f"{item.created_at:%Y-%m-%d}", "series": item.title, "change": finding_text(item.finding)}
    return item.model_dump(include={"id", "status", "branch", "reason"}) | words


def _history_row(series: Series, point: HistoryPoint, short: bool) -> dict[str, Any]:
    figures = {name: point.figures.get(name) for name in _FIGURES}
    commit = (point.source.commit or "")[: 10 if short else None]
    if point.source.dirty:
        commit += "+dirty"
    return {
        **{"series": series.title, "branch": series.branch, "date": f"{point.created_at:%Y-%m-%d}", "commit": commit},
        **({name: figure_text(name, value) for name, value in figures.items()} if short else figures),
        "seeds": len(point.fmax_samples),
        "verdict": point.verdict or point.failure,
        "tools": tool_versions(point.tools),
        "tool_change": point.tool_change,
    }
