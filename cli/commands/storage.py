"""`montbench backup`, `restore` and `prune`. They work on the data directly, so run them where the service runs."""

from pathlib import Path
from typing import Annotated

import typer

from ...jobs.basics.problems import invalid
from .. import exits
from ..output import note
from ..wiring import load_settings, stored

File = Annotated[Path, typer.Argument(metavar="FILE.zip")]


def backup(file: File, force: Annotated[bool, typer.Option("--force", help="Replace the file.")] = False) -> None:
    """Write the database and every artifact to one file. The service may be running."""
    from ...service.upkeep.backup import back_up

    if file.exists() and not force:
        raise invalid("FILE", str(file), "is already there", "another name, or --force")
    if not file.absolute().parent.is_dir():
        raise invalid("FILE", str(file), "is in a folder that does not exist")
    # A backup is what one takes before an upgrade, so it must not migrate.
    with stored(migrated=False) as service:
        summary = back_up(service, file)
    print(f"Wrote {file}: {summary.jobs} jobs and {summary.artifacts} artifacts.")
    if summary.missing:
        note(f"{summary.missing} artifacts are not in {load_settings().home}. Is MONTBENCH_HOME that of the service?")
        raise typer.Exit(exits.FAILED)


def restore(file: File) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup of either."""
    from ...service.upkeep import backup as backups

    with stored(migrated=False) as service:
        summary = backups.restore(service, file)
        print(f"Restored {summary.jobs} jobs and {summary.artifacts} artifacts into {service.database.description}.")


def prune(days: Annotated[float, typer.Option(min=0, help="Keep what a job made or reused this recently.")]) -> None:
    """Drop old artifacts and logs. Results, their sources and their commands are always kept."""
    from ...service.upkeep import retention

    with stored() as service:
        pruned = retention.prune(service, days)
    print(f"Dropped {pruned.files} files, {pruned.size / 2**20:.1f} MB.")
