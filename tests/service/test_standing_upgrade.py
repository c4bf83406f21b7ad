"""What earlier schemas have stored is regrouped, pooled, ordered and withdrawn like anything new."""

import json
import zipfile

import pytest

from montbench.service.upkeep.backup import back_up
from support.command import montbench
from support.commits import INTERFACE, Branch, FaultyToolkit
from support.selection import mainly_on

# The columns that were added after each of these schemas.
AFTER_10 = {"results": {"atp_interval"}}
AFTER_8 = {
    "jobs": {"circuit_key", "fixed_modulus", "pool_key", "sample_key", "position", "trial"},
    "results": {"fixed_modulus", "pool_key", "pool_state", "withdrawn_by", "broken_by", "dirty", "place"}
    | {"reference", "lab", *AFTER_10["results"]},
}


def as_of(schema, added, backup, target, **of_results):
    with zipfile.ZipFile(backup) as new, zipfile.ZipFile(target, "w") as old:
        for name in new.namelist():
            content, table = new.read(name), name.removeprefix("tables/").removesuffix(".jsonl")
            if table in added:
                rows = [json.loads(line) | (of_results if table == "results" else {}) for line in content.splitlines()]
                kept = [{key: row[key] for key in row.keys() - added[table]} for row in rows]
                content = "".join(json.dumps(row) + "\n" for row in kept)
            elif name.endswith(".json"):
                content = json.dumps(json.loads(content) | {"schema": schema})
            old.writestr(name, content)


@mainly_on("postgresql")
def test_results_of_schema_10_are_found_by_their_atp_by_interval(sqlite_site, storage, open_site, tmp_path):
    sqlite_site.worker()
    low, high = sorted(sqlite_site.run_sweep(k=[8, 16]).jobs, key=lambda job: job.metrics.atp_interval)
    back_up(sqlite_site.service, tmp_path / "new.zip")
    as_of("0010", AFTER_10, tmp_path / "new.zip", tmp_path / "old.zip")

    storage["home"] = tmp_path / "restored"
    montbench("restore", tmp_path / "old.zip", **storage)

    between = (low.metrics.atp_interval + high.metrics.atp_interval) / 2
    assert [job.id for job in open_site().client.results(max_atp_interval=between)] == [low.id]


@pytest.mark.verify
def test_results_of_schema_8_stand_by_the_present_rule(sqlite_site, storage, open_site, tmp_path):
    main, toolkit = Branch(sqlite_site, tmp_path), FaultyToolkit()
    sqlite_site.worker(toolkit=toolkit)
    main.run("a", {"mhz": 120})
    head = main.run("b", seeds=2)
    main.run("b", first_seed=5)
    main.run("b", first_seed=9, auxiliary=True)
    main.run("a", {"mhz": 120})
    prime = {name: port for name, port in INTERFACE.items() if name != "p"} | {"modulus": "p256"}
    fixed, lost = main.run(interface=prime, name="fixed"), main.run(None, {"mhz": 70}, name="lost")
    toolkit.wrong_in = "simulate"
    main.run(None, {"mhz": 70}, name="lost", modulus="p256")
    back_up(sqlite_site.service, tmp_path / "new.zip")
    # That schema had one group for these results, and let every newest job stand.
    as_of("0008", AFTER_8, tmp_path / "new.zip", tmp_path / "old.zip", latest=True, group_key="one")

    storage["home"] = tmp_path / "restored"
    montbench("restore", tmp_path / "old.zip", **storage)
    client = open_site().client

    assert [(job.id, len(job.runs)) for job in client.results()] == [(fixed.id, 1), (head.id, 3)]
    assert client.job(lost.id).withdrawn.level == "rtl"
    assert b"".join(client.report("md")).count(b"## 256-bit products") == 2
    assert [job.id for job in client.results(modulus="p256")] == [fixed.id]
