"""`montbench channel`."""

import sys
from typing import Annotated

import typer

from ...client import UnavailableError
from ...jobs.api.notices import DELIVERED, EMAIL, SLACK, WEBHOOK, Delivery
from ..options import Format, FormatOption, Server
from ..output import note, print_rows
from ..wiring import connected

app = typer.Typer(help="Say where regressions and failed runs are reported.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The channel's name.")]


@app.command()
def add(
    name: Name,
    url: Annotated[str, typer.Argument(help="A webhook, or a mail server as smtp:// or smtps://; - reads it in.")],
    slack: Annotated[bool, typer.Option("--slack", help="Post in Slack's format.")] = False,
    sender: Annotated[str | None, typer.Option("--from", metavar="ADDRESS", help="For e-mail.")] = None,
    to: Annotated[list[str] | None, typer.Option(metavar="ADDRESS", help="For e-mail; may be repeated.")] = None,
    event: Annotated[list[str] | None, typer.Option(help="Only regression, run_failed or run_not_started.")] = None,
    server: Server = None,
) -> None:
    """Add a channel, and print the key that signs a webhook's notices."""
    url = (sys.stdin.readline() if url == "-" else url).strip()
    if slack or url.startswith("https://hooks.slack.com/services/"):
        kind = SLACK
    else:
        kind = EMAIL if url.lower().startswith("smtp") else WEBHOOK
    with connected(server) as session:
        channel = session.client.create_channel(name, kind, url, events=event or [], sender=sender, recipients=to or [])
    if kind == WEBHOOK:
        print(channel.secret)
        note("Keep this signing key now: it is not shown again.")
    note(f"Try it with `montbench channel test {name}`.")


@app.command("list")
def list_channels(server: Server = None, format: FormatOption = Format.TABLE) -> None:
    """List the channels, without their secrets."""
    with connected(server) as session:
        rows = [channel.model_dump(mode="json", exclude={"secret"}) for channel in session.client.channels()]
    if format is not Format.JSON:
        for row in rows:
            row.update(events=" ".join(row["events"]) or "all", recipients=" ".join(row["recipients"]))
    print_rows(["name", "kind", "server", "events", "recipients"], rows, format)


@app.command()
def test(name: Name, server: Server = None) -> None:
    """Send a notice now."""
    with connected(server) as session:
        delivery = session.client.test_channel(name)
    if delivery.status != DELIVERED:
        raise UnavailableError(f"The notice was not delivered. {delivery.error}.")
    note("Delivered.")


@app.command()
def deliveries(name: Name, server: Server = None, format: FormatOption = Format.TABLE) -> None:
    """List a channel's notices, and what became of each."""
    with connected(server) as session:
        rows = [delivery.model_dump(mode="json") for delivery in session.client.deliveries(name)]
    print_rows([column for column in Delivery.model_fields if column not in ("id", "channel")], rows, format)


@app.command()
def remove(name: Name, server: Server = None) -> None:
    """Remove a channel."""
    with connected(server) as session:
        session.client.delete_channel(name)
    note(f"The channel {name} is removed.")
