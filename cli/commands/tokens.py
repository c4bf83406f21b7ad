"""`montbench token`."""

from typing import Annotated

import typer

from ..options import Format, FormatOption, Server
from ..output import note, print_rows
from ..wiring import connected

app = typer.Typer(help="Make, list and revoke access tokens.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="Whose token it is.")]


@app.command()
def create(
    name: Name, role: Annotated[str, typer.Option(help="read, submit, worker or admin.")], server: Server = None
) -> None:
    """Make a token and print it."""
    with connected(server) as session:
        print(session.client.create_token(name, role.lower()).secret)
    note("Keep it now: only its hash is stored.")


@app.command("list")
def list_tokens(server: Server = None, format: FormatOption = Format.TABLE) -> None:
    """List the tokens, without their secrets."""
    with connected(server) as session:
        rows = [token.model_dump(mode="json", exclude={"secret"}) for token in session.client.tokens()]
    print_rows(["name", "role", "created_at", "revoked_at"], rows, format)


@app.command()
def revoke(name: Name, server: Server = None) -> None:
    """Stop a token from working."""
    with connected(server) as session:
        session.client.revoke_token(name)
    note(f"The token {name} is revoked.")
