"""Results with made-up but varied figures, for the pages and exports."""

import json
import re
from uuid import uuid4

from montbench.jobs.catalogue.devices import Resources
from montbench.service.results import shared
from montbench.service.results.tables import CollectionRow

from . import quick
from .made_up import DESIGN, MadeUpToolkit, source
from .repositories import Repo

HOSTILE = "<b>=1+1 & 50%_x"


class ShapedToolkit(quick.QuickToolkit):
    """Area grows with k, version 4 is quicker than 2, and a user's design takes 100 cycles."""

    def run(self, workspace, lease):
        figures = super().run(workspace, lease)
        if lease.order.stage == "simulate" and lease.order.interface:
            return figures.model_copy(update={"cycles": 100, "fewest_cycles": 100, "held_outside": ["p"]})
        if lease.order.stage != "place":
            return figures
        k, version = (
            int(found[1]) if (found := re.search(form, lease.title)) else 1 for form in (r"k=(\d+)", r" v(\d)")
        )
        plan = {"width": 100, "height": 80, "tiles": [[5, 5, "logic", 8], [7, 6, "dsp", 1]], "path": [[5, 5], [7, 6]]}
        workspace.write({"floorplan.json": json.dumps(plan)})
        workspace.keep("floorplan.json")
        counts = {"slices": 100 + 10 * k + lease.order.seed, "dsps": k * k // 64, "brams": 0}
        modules = {"u_core": Resources(luts=200, ffs=50), "u_core.u_adder": Resources(luts=100)}
        return figures.model_copy(
            update=counts | {"fmax_mhz": 60 + 10 * version + lease.order.seed, "modules": modules}
        )


def own_multiplier(site, folder, name):
    (folder / "top.v").write_text(source())
    interface = {"n_bits": 256, "x": "a", "y": "b", "p": "m", "z": "z", "start": "go", "done": "done"}
    return site.client.upload_designs({"design": DESIGN | {"name": name, "interface": interface}, "seeds": 1}, folder)


def varied(job, counts, core=(), caveats=(), **spec):
    """A copy of a job for `add_from_elsewhere`, with another spec and other raw counts."""
    runs = [run.model_copy(update={"metrics": run.metrics.model_copy(update=counts)}) for run in job.runs[:1]]
    changed = {"spec": job.spec.model_copy(update=spec), "core": job.core.model_copy(update=dict(core))}
    return job.model_copy(update=changed | {"id": uuid4().hex[:16], "runs": runs, "caveats": list(caveats)})


def add_from_elsewhere(site, jobs, lab=None):
    """Stores jobs as a lab's results, or as the reference results. That is far quicker than running them."""
    with site.service.database.write() as session:
        shared.add(session, CollectionRow(id=uuid4().hex, lab=lab, made_with="0", added_at=0), jobs)


def with_a_regression(site, folder, name="core"):
    """Three nights: a baseline, new tools, and a loss."""
    repo = Repo(folder)
    repo.commit({"top.v": source()})
    sweep = {"design": DESIGN | {"git": repo.url, "name": name}}
    site.client.create_schedule("night", "0 0 29 2 *", sweep=sweep, branch="main")
    for version, figures in (("1.0", {}), ("2.0", {"name": "b"}), ("2.0", {"mhz": 80, "luts": 305})):
        worker = site.worker(toolkit=MadeUpToolkit(version), name="night")
        repo.commit({"top.v": source(**figures)}, HOSTILE)
        (check,) = site.client.checks(sweep=site.client.run_schedule("night").sweep)
        site.client.wait(check, timeout=120)
        site.client.drain_worker(worker.id)
        worker.wait()
    (regression,) = site.client.regressions()
    return regression
