"""The options of a report.

One that has no effect on the format gets a warning, since it would seem to be obeyed. It cannot be refused: programs
written for release 0.1.0 may give the same options for every format.
"""

from dataclasses import dataclass

from ...client.reports import DATA, FIGURES, FORMATS_OF
from ...jobs.basics import values
from ...jobs.basics.problems import refused
from ...jobs.literature.published import one_line
from ...service.results.rankings import SORTS
from ..selection import PARETO, Query

USUAL_TOP = 20
# Every name in the query of a report that is no filter.
NAMES = ("format", *FORMATS_OF)
OF_A_PAGE = ("page", "pick")
_REPEATABLE = ("bold", "source")
_MOST_VALUES = 20
# The comparison page names its group, and puts its whole view into the link of every format.
_CARRIED_BY_LINKS = ("against", "literature", "run_time", "bold", *OF_A_PAGE)


@dataclass(frozen=True)
class Options:
    format: str
    chart: str
    # None where it was not chosen.
    top: int | None
    literature: bool
    standalone: bool
    run_time: bool
    bold: list[str]
    sources: list[str]
    # A sentence for each option that was given and is not obeyed.
    warnings: list[str]

    @property
    def rows(self) -> int:
        return self.top or USUAL_TOP


def read_options(
    query: Query, format: str, chart: str, top: int, bold: list[str], literature: bool, standalone: bool, run_time: bool
) -> Options:
    given = {name: [value for key, value in query if key == name and value] for name in (*NAMES, *OF_A_PAGE, "group")}
    for name in _REPEATABLE:
        if len(given[name]) > _MOST_VALUES:
            raise refused(name, f"{name} is given {len(given[name])} times. Allowed: {_MOST_VALUES}.")
    for sort in given["sort"]:
        values.name("sort", sort.removeprefix("-"), SORTS)
    # The command of release 0.1.0 sends `chart` and `top` for every format, and promises every row of csv and json.
    has_top = bool(given["top"]) and not (given["chart"] and (top == USUAL_TOP or format in DATA))
    chosen = {name: bool(texts) for name, texts in given.items()} | {"top": has_top, "chart": chart != PARETO}
    chosen |= {"literature": literature, "standalone": standalone, "run_time": run_time}
    idle = _idle({name for name, is_chosen in chosen.items() if is_chosen}, format)
    warnings = [text for name, text in idle.items() if not (given["group"] and name in _CARRIED_BY_LINKS)]
    repeated = (name for name in NAMES if name not in _REPEATABLE and len(set(given[name])) > 1)
    warnings += [f"{name} has several values, and only one is obeyed." for name in repeated]
    sources = [values.text("source", one_line(text)) for text in given["source"]]
    return Options(
        format=format,
        chart=chart,
        top=top if has_top and "top" not in idle else None,
        literature=(literature or bool(sources)) and format in FORMATS_OF["literature"],
        standalone=standalone,
        run_time=run_time and "run_time" not in idle,
        bold=[] if "bold" in idle else [values.text("bold", one_line(text)) for text in bold if text],
        sources=sources,
        warnings=warnings,
    )


def _idle(chosen: set[str], format: str) -> dict[str, str]:
    """The chosen options that have no effect, each with a sentence that says so."""
    idle = {
        name: f"{name} has no effect on {format}. It is for {', '.join(formats)}."
        for name, formats in FORMATS_OF.items()
        # A table's bibliography is asked for with the table's own query.
        if name in chosen and format not in formats and (name, format) != ("standalone", "bib")
    }
    for name in OF_A_PAGE:
        if name in chosen:
            idle[name] = f"{name} has no effect on a report, which takes `top`, or `id` for chosen results."
    if format in FIGURES and "against" in chosen and "chart" not in chosen:
        idle["against"] = "against has no effect on the Pareto chart. Name a metric too, such as chart=atp."
    if format in FIGURES and "run_time" in chosen and "chart" in chosen:
        idle["run_time"] = "run_time has no effect on this chart. It is for the Pareto chart and for tables."
    return idle
