"""Schemathesis, seeded, against every route of a service that has jobs in it."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.site import JOB


@pytest.mark.verify
def test_schemathesis_finds_no_server_error(site, tmp_path):
    hand = site.hand()
    sweep = site.client.submit_sweep(JOB | {"k": [4, 8, 16]})
    hand.do(5)
    task = hand.claim().task
    known = {"job_id": sweep.jobs[0].id, "sweep_id": sweep.id, "task_id": task}
    # Drained, so that no claim waits for work.
    site.client.drain_worker(hand.id)
    dictionaries = "".join(f"[dictionaries.{name}]\nvalues = [{value!r}]\n" for name, value in known.items())
    parameters = "".join(f'"path.{name}" = {{ dictionary = "{name}", probability = 0.5 }}\n' for name in known)
    claims = f'[[operations]]\ninclude-operation-id = "claim_task"\nparameters = {{ worker_id = "{hand.id}" }}\n'
    (tmp_path / "schemathesis.toml").write_text(f"{dictionaries}[parameters]\n{parameters}{claims}")
    checks = "not_a_server_error,response_schema_conformance,content_type_conformance"
    options = ["--checks", checks, "--phases", "examples,fuzzing", "--max-examples", "15", "--seed", "1", "--no-color"]
    # A channel with a made-up URL would have the service call a host that is not ours.
    options += ["--exclude-operation-id", "create_channel"]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/openapi.json", *options]

    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)

    assert run.returncode == 0, run.stdout[-6000:] + run.stderr
    assert len(list(site.client.jobs())) > 3
