"""Writes what users can have stored, as this version stores it: a data folder, a backup, an exported job and a bundle.

    PYTHONPATH=tests .venv/bin/python -m support.release

The folder is named after the version, and one that exists is never written again. Its figures are made up.
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from montbench.client import Client
from montbench.jobs.api.notices import DELIVERED
from montbench.jobs.catalogue.boards import AttachedBoard
from montbench.jobs.vendors.archives import pack
from montbench.service.references import installing
from montbench.service.upkeep.backup import back_up
from montbench.workers.runtime.workspace import StageError

from . import quick, vendor_reports
from .command import montbench
from .data import ROOT
from .receivers import webhook
from .servers import eventually
from .showcase import own_multiplier, with_a_regression
from .site import Site

RELEASES = ROOT / "tests/compatibility/releases"
CORE = {"algorithm": "r2mm", "n_bits": 32, "seeds": 2}
# What each list's items lead to.
LISTS = {
    "jobs": ("id", ["/stages", "/logs", "/artifacts"]),
    "sweeps": ("id", []),
    "results": ("id", []),
    "checks": ("id", [""]),
    "regressions": ("id", [""]),
    "series": ("series", ["/history?branch={branch}"]),
    "schedules": ("name", ["/runs"]),
    "channels": ("name", ["/deliveries"]),
    "tokens": ("name", []),
    "bundles": ("lab", []),
}
# These follow from the clock or from who is online, and are not stored.
PASSING = ("waiting", "next_at")


def answers(site):
    def get(path):
        return site.http.get(f"/api/v1/{path}").raise_for_status().json(object_hook=stored)

    def stored(fields):
        return {name: value for name, value in fields.items() if name not in PASSING}

    found = {name: get(name) for name in LISTS}
    for name, (key, more) in LISTS.items():
        for item in found[name]["items"]:
            paths = (f"{name}/{item[key]}{end}".format(branch=item.get("branch") or "") for end in more)
            found |= {path: get(path) for path in paths}
    found["results?lab=other"] = get("results?lab=other")
    return found | {"published": [row for row in get("published?limit=1000")["items"] if row["source"] == "ours2026"]}


def fill(site, folder):
    client = site.client

    def behave(_, lease):
        if "48-bit" in lease.title:
            raise StageError("wrong_result", "The product is wrong.", p="d", x="7", y="b")
        if lease.board == "virtual-1":
            raise StageError("infrastructure", "The board does not answer.")

    with webhook() as receiver:
        client.create_channel("team", "webhook", receiver.url)
        client.accept_regression(with_a_regression(site, folder / "repo").id, "The new adder is worth it.")
        eventually(lambda: {delivery.status for delivery in client.deliveries("team")} == {DELIVERED})
    client.pause_schedule("night")
    attached = [AttachedBoard(id=f"virtual-{number}", board=None) for number in (1, 2)]
    worker = site.worker(toolkit=quick.QuickToolkit(behave, boards=attached), name="lab")
    matrix = [{"n_bits": [32, 48]}, {"board": "virtual"}, {"algorithm": "imm", "n_bits": 4096}]
    client.wait(
        client.submit_sweep(CORE | {"name": "naïve 試験", "matrix": matrix}, idempotency_key="first"), timeout=120
    )
    client.wait(client.submit_job(own_multiplier(site, folder, "ours")), timeout=120)
    client.drain_worker(worker.id)
    worker.wait()
    client.cancel_job(client.submit_job(CORE | {"n_bits": 40}).id)
    client.submit_job(CORE | {"seeds": 3})
    site.http.post("/api/v1/imports", content=pack(vendor_reports.vivado(vendor_reports.Run("xc7a35tcpg236-1"))))
    site.http.post("/api/v1/published", content="source,n_bits,slices,atp\nours2026,256,900,2.5").raise_for_status()
    (folder / "release/bundle.zip").write_bytes(client.bundle(origin="measured"))
    client.add_bundle(folder / "release/bundle.zip", "other")
    client.create_token("old", "read")
    client.revoke_token("old")
    secret = client.create_token("ci", "submit", max_per_day=100).secret
    with Client(site.url, secret) as limited:
        client.cancel_job(limited.submit_job(CORE | {"n_bits": 56}).id)
    return secret


def main():
    target = RELEASES / version("montbench")
    if target.exists():
        sys.exit(f"{target} exists. Raise the version first.")
    with tempfile.TemporaryDirectory() as name:
        folder, made = Path(name), Path(name, "release")
        # Two reference results are enough, and keep the folder small.
        (folder / "references").write_bytes(b"\n".join(installing.FILE.read_bytes().splitlines()[:2]))
        installing.FILE = folder / "references"
        settings = {"repositories": (folder / "repo").as_uri(), "lease_s": 3, "tick_s": 0.1, "references": True}
        with Site(home=made / "home", **settings) as site:
            token = fill(site, folder)
            lines = (f"{json.dumps(path)}: {json.dumps(answer)}" for path, answer in answers(site).items())
            (made / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
            (made / "token.txt").write_text(token)
            back_up(site.service, made / "backup.zip")
        with closing(sqlite3.connect(made / "home/montbench.sqlite")) as database:
            database.execute("VACUUM")
        job = json.dumps(CORE | {"device": "xc7a35t", "target_mhz": 100, "seeds": 1})
        montbench("export", "-", "-o", made / "exported", stdin=job, home=folder / "other")
        # The mirrors of repositories and the reserve of disk space are made again when they are missing.
        shutil.copytree(made, target, ignore=shutil.ignore_patterns("git", "*-reserve"))


if __name__ == "__main__":
    main()
