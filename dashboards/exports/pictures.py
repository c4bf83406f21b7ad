"""The exports that are drawn: one figure, or a page with its charts inside."""

from base64 import b64encode
from datetime import UTC, datetime
from pathlib import Path

from markupsafe import Markup

from ...jobs.basics import values
from ...jobs.basics.problems import refused
from ...jobs.literature.references import reference_text
from ...jobs.metrics.registry import METRICS
from ...service.results import rankings
from ...service.results.rankings import Group
from ...service.results.tables import ResultRow
from ..arithmetic import CYCLES, contracts_in, prime_rule
from ..charts.axes import ACROSS_GROUPS, axis_named
from ..charts.results import Chart
from ..labels import title_of
from ..rendering import fill
from ..selection import MOST_CHARTED, PARETO, Selection, kind_on
from .blocks import Block
from .figures import drawn, figure
from .groups import matching_groups, most_prominent
from .options import Options
from .quoted import PRINTED_TITLES, WORKED_OUT, printed_columns
from .report import Report, filters_in_words

_PAGE_WIDTH = 760
_MOST_OFFERED = 8
_STYLES = ("style.css", "literature.css")


def one_figure(selection: Selection, options: Options) -> tuple[bytes, list[str]]:
    """The file, and the words for its name."""
    name = values.name("chart", options.chart, (PARETO, *METRICS))
    against = None if name == PARETO else next(iter(selection.given("against")), None)
    groups, beside = matching_groups(selection), []
    if name == PARETO:
        groups, beside = _with_run_time_cores(selection, groups, options.run_time)
    group, alone = _one_group(selection, groups, against and axis_named(against))
    if name == PARETO and options.run_time and not beside:
        beside = list(selection.beside(group))
    axis, charts = selection.charts(group, None if name == PARETO else name, beside)
    if not (chart := charts[name]):
        missing = "an ATP" if name == PARETO else f"{title_of(name)} and that axis"
        raise refused("chart", f"None of these results has {missing}.")
    title = [f"On {group.best.device}" if axis == "n_bits" and against else group.title, group.flow]
    if group.prime:
        jobs = rankings.jobs_of(selection.session, [*selection.ranked(group, MOST_CHARTED), *beside])
        title += [prime_rule(group), *contracts_in(jobs), CYCLES]
    remarks = [
        *filters_in_words(selection, ACROSS_GROUPS.get(axis, ()) if against else ()),
        *([] if alone else [f"One of {len(groups)} groups of results that match."]),
    ]
    chart = chart | {"usermeta": chart["usermeta"] | {"notes": [*chart["usermeta"]["notes"], *remarks]}}
    words = [name if name == PARETO else f"{name} against {axis}", chart["usermeta"].get("title", title)[0]]
    return drawn([figure(chart, title, options.format)])[0], words


def _one_group(selection: Selection, groups: list[Group], against: str | None) -> tuple[Group, bool]:
    """The group to draw, and whether the figure has all the others too."""
    group = most_prominent(selection, groups, 1)[0]
    if len({kind_on(one, against) for one in groups}) == 1:
        return group, True
    if not group.own:
        return group, False
    offered = [f"group={one.key}: {one.title}, {one.flow}" for one in most_prominent(selection, groups, _MOST_OFFERED)]
    more = f"; or one of {len(groups) - len(offered)} more" if len(groups) > len(offered) else ""
    raise refused("group", f"A figure shows results that are alike. Choose one: {'; '.join(offered)}{more}.")


def _with_run_time_cores(selection: Selection, groups: list[Group], asked: bool) -> tuple[list[Group], list[ResultRow]]:
    """The groups to draw, and the run-time cores that go beside them. Those that match the filters join a prime."""
    fixed = [group for group in groups if group.prime]
    if len(fixed) != 1 or len({(group.best.flow_key, group.best.operation, group.best.n_bits) for group in groups}) > 1:
        return groups, []
    matching = [row for group in groups if not group.prime for row in selection.ranked(group, MOST_CHARTED)]
    return fixed, matching or list(selection.beside(fixed[0]) if asked else ())


def page(selection: Selection, report: Report) -> str:
    def charts_of(block: Block) -> list[Chart]:
        _, charts = selection.charts(block.group)
        return [chart for name in (PARETO, "fmax_mhz") if (chart := charts[name])]

    charts = [charts_of(block) for block in report.blocks]
    files = iter(drawn([figure(c, [c["description"]], "svg", _PAGE_WIDTH) for some in charts for c in some]))
    pictures = [[(chart["description"], b64encode(next(files)).decode()) for chart in some] for some in charts]
    static = Path(__file__).parents[1] / "static"
    return fill(
        "report.html",
        report=report,
        blocks=list(zip(report.blocks, pictures, strict=True)),
        style=Markup("".join((static / name).read_text(encoding="utf-8") for name in _STYLES)),
        made=datetime.now(UTC),
        reference_text=reference_text,
        printed={name: PRINTED_TITLES[name] for name in printed_columns(report.quoted)},
        worked_out=WORKED_OUT,
    )
