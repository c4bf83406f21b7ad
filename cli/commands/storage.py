"""`montbench backup`, `restore`, `prune` and `fsck`. They work on the data directly, with the service's settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from ...jobs.basics.problems import invalid, refused
from .. import exits
from ..options import Format, FormatOption
from ..output import note, print_rows
from ..wiring import stored

File = Annotated[Path, typer.Argument(metavar="FILE.zip")]

_MOST_LISTED = 20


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
    if summary.lost:
        _warn_of(summary.lost, service.blobs.store.place)
        note("`montbench fsck` names their jobs." if summary.artifacts else "Is MONTBENCH_HOME that of the service?")
        raise typer.Exit(exits.FAILED)


def restore(file: File) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup of either."""
    from ...service.access import audit
    from ...service.upkeep import backup as backups

    with stored(migrated=False) as service:
        summary = backups.restore(service, file)
        audit.record(service, audit.COMMAND, "restore", file.name)
        print(f"Restored {summary.jobs} jobs and {summary.artifacts} artifacts into {service.database.description}.")
    if summary.lost:
        _warn_of(summary.lost, str(file))
        note("Their jobs keep their figures. A stage that needs one of these files will run again.")


def prune(
    days: Annotated[float | None, typer.Option(min=0, help="Keep what a job made or reused this recently.")] = None,
    uploads: Annotated[bool, typer.Option("--uploads", help="Drop the sources that nothing uses.")] = False,
) -> None:
    """Drop old artifacts and logs, or unused uploads. Results, their sources and their commands are always kept."""
    from ...service.access import audit
    from ...service.removals import retention
    from ...service.removals.uploads import prune_uploads

    if days is None and not uploads:
        raise refused("--days", "Say what to drop, with --days N or --uploads.")
    with stored() as service:
        pruned = retention.prune(service, days)
        if uploads:
            pruned += prune_uploads(service)
        audit.record(service, audit.COMMAND, "prune", f"days={days} uploads={uploads}: {pruned.files} files")
    print(f"Dropped {pruned.files} files, {pruned.size / 2**20:.1f} MB.")


def fsck(
    repair: Annotated[bool, typer.Option("--repair", help="Drop what is damaged from the cache.")] = False,
    new_store: Annotated[
        bool, typer.Option("--new-store", help="With --repair: the artifacts are lost, so go on without them.")
    ] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Check the stored files against the database. The service may be running."""
    from ...service.access import audit
    from ...service.upkeep.fsck import check_files

    if new_store and not repair:
        raise refused("--new-store", "--new-store is only for --repair.")
    with stored(migrated=False) as service:
        service.open(new_store)
        found = check_files(service, repair)
        if repair and found.faults:
            audit.record(service, audit.COMMAND, "fsck --repair", f"{len(found.faults)} files")
    faults = [*found.faults, *found.beyond_repair]
    if faults or format is not Format.TABLE:
        print_rows(["state", "job", "name", "sha256"], [vars(fault) for fault in faults], format)
    note(
        f"Checked {found.checked} files: {len({fault.sha256 for fault in found.faults}) or 'none'} missing or damaged."
    )
    if found.faults:
        note(
            "They have left the cache. Every job keeps its figures."
            if repair
            else "--repair drops them from the cache."
        )
    if found.beyond_repair:
        note("The database's own file is damaged. Restore a backup.")
    if found.beyond_repair or (found.faults and not repair):
        raise typer.Exit(exits.FAILED)


def _warn_of(lost: Mapping[str, str], place: str) -> None:
    for digest, state in list(lost.items())[:_MOST_LISTED]:
        note(f"Warning: the artifact {digest} is {state} in {place}, and was left out.")
    if len(lost) > _MOST_LISTED:
        note(f"So were {len(lost) - _MOST_LISTED} more.")
