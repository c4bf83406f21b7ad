"""What a command says while it waits."""

from montbench.cli import progress
from support.site import JOB


def test_a_sweep_behind_other_jobs_says_so(sqlite_site, monkeypatch):
    client, busy, said = sqlite_site.client, sqlite_site.hand(), []
    client.submit_job(JOB | {"k": 8})
    assert busy.claim()
    sweep = client.submit_sweep(JOB, jobs=False)
    monkeypatch.setattr(progress, "_SILENT_S", 0)
    monkeypatch.setattr(progress, "note", lambda line: (said.append(line), client.cancel_sweep(sweep.id)))

    progress.follow(client, sweep, alone=False)

    assert said == ["Waiting: the workers are busy with other jobs."]
