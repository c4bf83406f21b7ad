"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from ..jobs.basics.problems import invalid
from ..jobs.basics.values import name_values
from ..jobs.spec.job import JobSpec
from ..jobs.spec.sweep import expand_job
from ..jobs.suites import suites


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How results are printed.")]
Server = Annotated[
    str | None,
    typer.Option(envvar="MONTBENCH_SERVER", metavar="URL", help="The service. Without it, the embedded one is used."),
]
SweepFile = Annotated[str, typer.Argument(metavar="FILE-OR-SUITE", help=f"A file, - or one of: {', '.join(suites())}.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")]
Workers = Annotated[
    int | None, typer.Option(min=0, max=1024, help="Embedded workers. By default one per core, as memory allows.")
]

Keep = Annotated[
    bool, typer.Option("--keep", help="Leave the folder of each stage that runs, under MONTBENCH_HOME/kept.")
]
# These are text here, so that they get the same checks and messages as in a sweep.
Algorithm = Annotated[str, typer.Option(metavar="NAME", help="Such as iddmm.")]
NBits = Annotated[str | None, typer.Option(metavar="N", help="The modulus width; 256 by default.")]
Modulus = Annotated[
    str | None, typer.Option(metavar="HEX-OR-NAME", help="For an algorithm that is built for one, such as kyber.")
]
K = Annotated[str | None, typer.Option("--k", metavar="K", help="The digit width.")]
Version = Annotated[
    str | None, typer.Option(metavar="1-4", help="1 LUTs, 2 hard multipliers, 3 and 4 the same, pipelined.")
]
Params = Annotated[
    list[str] | None, typer.Option("--param", metavar="NAME=VALUE", help="An algorithm's own parameter.")
]
Filters = Annotated[
    list[str] | None,
    typer.Argument(metavar="[FIELD=VALUE]...", help="Such as n_bits=256, modulus=kyber or max_dsps=8."),
]


def read_filters(pairs: list[str] | None) -> dict[str, Any]:
    filters: dict[str, list[str]] = {}
    for pair in pairs or ():
        name, _, value = pair.partition("=")
        if not name or not value:
            raise invalid("filter", pair, "is not of the form FIELD=VALUE")
        filters.setdefault(name, []).append(value)
    return filters


def spec_from_options(params: list[str] | None, smallest_width: int | None = None, **fields: Any) -> JobSpec:
    return expand_job({**fields, "params": name_values("--param", params)}, smallest_width).jobs[0]
