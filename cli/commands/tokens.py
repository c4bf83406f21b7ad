"""`montbench token` and `audit`."""

from itertools import islice
from typing import Annotated

import typer

from ...jobs.api.answers import TokenLimits
from ...jobs.basics import values
from ...jobs.basics.problems import refused
from ...jobs.spec.sweep import PRIORITIES
from ..options import Format, FormatOption, Server
from ..output import note, print_rows
from ..wiring import connected

app = typer.Typer(help="Make, list, limit and revoke access tokens.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="Whose token it is.")]
TopPriority = Annotated[str | None, typer.Option(metavar="N|none", help="The highest priority that it may ask for.")]
MaxUnfinished = Annotated[str | None, typer.Option(metavar="N|none", help="Jobs that are queued or running.")]
MaxPerDay = Annotated[str | None, typer.Option(metavar="N|none", help="Jobs in any 24 hours.")]
MaxUploadMb = Annotated[str | None, typer.Option(metavar="N|none", help="Of its uploads that are stored.")]


@app.command()
def create(
    name: Name,
    role: Annotated[str, typer.Option(help="read, submit, worker or admin.")],
    top_priority: TopPriority = None,
    max_unfinished: MaxUnfinished = None,
    max_per_day: MaxPerDay = None,
    max_upload_mb: MaxUploadMb = None,
    server: Server = None,
) -> None:
    """Make a token and print it."""
    limits = _limits(top_priority, max_unfinished, max_per_day, max_upload_mb)
    with connected(server) as session:
        print(session.client.create_token(name, role.lower(), **limits).secret)
    note("Keep it now: only its hash is stored.")


@app.command()
def limit(
    name: Name,
    top_priority: TopPriority = None,
    max_unfinished: MaxUnfinished = None,
    max_per_day: MaxPerDay = None,
    max_upload_mb: MaxUploadMb = None,
    server: Server = None,
) -> None:
    """Change what a token may submit. `none` lifts a limit."""
    if not (limits := _limits(top_priority, max_unfinished, max_per_day, max_upload_mb)):
        raise refused("limits", "Give a limit to change. `montbench token limit --help` lists them.")
    with connected(server) as session:
        token = session.client.limit_token(name, **limits)
    note(f"The token {name} has {_text(token.limits) or 'no limits'}.")


@app.command("list")
def list_tokens(server: Server = None, format: FormatOption = Format.TABLE) -> None:
    """List the tokens, without their secrets."""
    with connected(server) as session:
        tokens = session.client.tokens()
    rows = [token.model_dump(mode="json", exclude={"secret"}) for token in tokens]
    if format is not Format.JSON:
        rows = [row | {"limits": _text(token.limits)} for row, token in zip(rows, tokens, strict=True)]
    print_rows(["name", "role", "created_at", "revoked_at", "limits"], rows, format)


@app.command()
def revoke(name: Name, server: Server = None) -> None:
    """Stop a token from working. What its workers have reported stays, until `montbench withdraw`."""
    with connected(server) as session:
        session.client.revoke_token(name)
    note(f"The token {name} is revoked.")


def audit(
    token: Annotated[str, typer.Option(metavar="NAME", help="Only this token's entries.")] = "",
    last: Annotated[int, typer.Option(min=1, max=10**9, help="How many entries.")] = 50,
    server: Server = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show who changed what, newest first."""
    with connected(server) as session:
        rows = [entry.model_dump(mode="json") for entry in islice(session.client.audit(token=token), last)]
    print_rows(["at", "token", "address", "action", "subject", "status"], rows, format)


def _limits(*given: str | None) -> dict[str, int | None]:
    """From the options, in the order of the fields of `TokenLimits`."""
    limits: dict[str, int | None] = {}
    for name, text in zip(TokenLimits.model_fields, given, strict=True):
        option, choices = f"--{name.replace('_', '-')}", PRIORITIES if name == "top_priority" else range(2**31)
        if text is not None:
            limits[name] = None if text.strip().lower() == "none" else values.integer(option, text, choices)
    return limits


def _text(limits: TokenLimits) -> str:
    return " ".join(f"{name}={value}" for name, value in limits if value is not None)
