"""The options of a report. One that can have no effect on the format is refused, since it would seem to be obeyed."""

from dataclasses import dataclass

from ...client.reports import FIGURES, FORMATS_OF
from ...jobs.basics import values
from ...jobs.basics.problems import refused
from ...jobs.literature.published import one_line
from ...service.results.rankings import SORTS
from ..selection import PARETO, Query

USUAL_TOP = 20
# Every name in the query of a report that is no filter.
NAMES = ("format", *FORMATS_OF)
_OF_A_PAGE = ("page", "pick")
_REPEATABLE = ("bold", "source")
_MOST_VALUES = 20
# The comparison page names its group, and puts its whole view into the link of every format.
_CARRIED_BY_LINKS = ("against", "literature", "run_time", "bold")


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

    @property
    def rows(self) -> int:
        return self.top or USUAL_TOP


def read_options(
    query: Query, format: str, chart: str, top: int, bold: list[str], literature: bool, standalone: bool, run_time: bool
) -> Options:
    given = {name: [value for key, value in query if key == name and value] for name in (*NAMES, *_OF_A_PAGE, "group")}
    for name in NAMES:
        most = _MOST_VALUES if name in _REPEATABLE else 1
        if len(given[name]) > most:
            raise refused(name, f"{name} is given {len(given[name])} times. Allowed: {most}.")
    for sort in given["sort"]:
        values.name("sort", sort.removeprefix("-"), SORTS)
    # The command of earlier releases sends `chart` and `top` for every format, at their defaults.
    has_top = bool(given["top"]) and not (top == USUAL_TOP and given["chart"])
    chosen = {name: bool(given[name]) for name in FORMATS_OF} | {"top": has_top, "chart": chart != PARETO}
    chosen |= {"literature": literature, "standalone": standalone, "run_time": run_time}
    if given["group"]:
        chosen |= dict.fromkeys(_CARRIED_BY_LINKS, False)
    elif name := next((name for name in _OF_A_PAGE if given[name]), None):
        raise refused(name, f"{name} belongs to the comparison page. A report takes `top`, or `id` for chosen results.")
    _refuse_idle({name for name, is_chosen in chosen.items() if is_chosen}, format)
    bold = [values.text("bold", one_line(text)) for text in bold if text]
    sources = [values.text("source", one_line(text)) for text in given["source"]]
    return Options(
        format, chart, top if has_top else None, literature or bool(sources), standalone, run_time, bold, sources
    )


def _refuse_idle(chosen: set[str], format: str) -> None:
    for name, formats in FORMATS_OF.items():
        # A table's bibliography is asked for with the table's own query.
        if name in chosen and format not in formats and (name, format) != ("standalone", "bib"):
            raise refused(name, f"{name} has no effect on {format}. It is for {', '.join(formats)}.")
    if format not in FIGURES:
        return
    if "against" in chosen and "chart" not in chosen:
        raise refused("against", "against has no effect on the Pareto chart. Name a metric too, such as chart=atp.")
    if "run_time" in chosen and "chart" in chosen:
        raise refused("run_time", "run_time has no effect on this chart. It is for the Pareto chart and for tables.")
