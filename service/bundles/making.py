"""Gathers results with their sources."""

from datetime import UTC, datetime
from importlib.metadata import version

from sqlalchemy import select

from ...hdl.sources import sources
from ...jobs.api.answers import Job
from ...jobs.basics.digests import content_digest
from ...jobs.basics.problems import refused
from ...jobs.bundles.files import FORMAT, MOST_RESULTS, MOST_UNPACKED_MB, Bundle, Manifest
from ..context import Service
from ..database.sources import source_content
from ..database.tables import JobRow
from ..errors import existing
from ..results import rankings
from ..results.filters import Filters
from ..results.tables import ResultRow


def bundle_of(service: Service, filters: Filters) -> Bundle:
    """Of the results that pass the filters. Another lab's are left out, since their sources are not kept."""
    query = select(ResultRow).where(*filters, ResultRow.lab.is_(None)).order_by(ResultRow.serial)
    with service.database.read() as session:
        rows = session.scalars(query.limit(MOST_RESULTS + 1)).all()
        if not rows:
            raise refused("filters", "No result matches. Reference results go in only with reference=true.")
        if len(rows) > MOST_RESULTS:
            raise refused("filters", f"A bundle holds {MOST_RESULTS} results, and more match. Add a filter.")
        jobs = rankings.jobs_of(session, rows)
        stored = select(JobRow.source_hash, JobRow.sources).where(JobRow.serial.in_([row.serial for row in rows]))
        listed: dict[str, dict[str, str]] = dict(session.execute(stored).all())
    contents = _stored_contents(service, listed)
    for job in jobs:
        if job.source.hash not in listed:
            files = {name: text.encode() for name, text in sources(job.spec.core()).items()}
            listed[job.source.hash] = {name: content_digest(content) for name, content in files.items()}
            contents |= {content_digest(content): content for content in files.values()}
    results = [_without_names(job) for job in jobs]
    made = {"format": FORMAT, "montbench": version("montbench"), "made_at": datetime.now(UTC).replace(microsecond=0)}
    return Bundle(Manifest(**made, results=results, sources=listed), contents)


def _stored_contents(service: Service, listed: dict[str, dict[str, str]]) -> dict[str, bytes]:
    contents: dict[str, bytes] = {}
    size = 0
    for digest, path in {digest: path for files in listed.values() for path, digest in files.items()}.items():
        contents[digest] = existing(source_content(service.database, digest), f"source {path}")
        size += len(contents[digest])
        if size > MOST_UNPACKED_MB << 20:
            raise refused("filters", f"The sources come to more than {MOST_UNPACKED_MB} MB. Add a filter.")
    return contents


def _without_names(job: Job) -> Job:
    """Without the names of people, machines and repositories, which a reviewer should not see."""
    design = job.spec.design and job.spec.design.but(git=None)
    spec = job.spec.model_copy(update={"design": design, "labels": {}})
    checks = [check.model_copy(update={"board": job.spec.board}) if check.board else check for check in job.checks]
    source = job.source.model_copy(update={"branch": None})
    blank = {"submitter": "", "sweep": None, "verdict": None, "pooled_from": [], "priority": 0}
    return job.model_copy(update=blank | {"spec": spec, "checks": checks, "source": source})
