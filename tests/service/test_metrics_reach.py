"""Every entry of the registry of metrics reaches the API, CSV, filters, budgets, rankings and charts."""

import csv

import pytest

from montbench.jobs.metrics.registry import METRICS
from montbench.jobs.spec.sweep import expand_sweep
from montbench.jobs.stages.placements import Power
from montbench.service.results import rankings
from montbench.service.results.filters import result_filters
from support.selection import mainly_on
from support.showcase import ShapedToolkit


class WithPower(ShapedToolkit):
    def run(self, workspace, lease):
        figures = super().run(workspace, lease)
        if lease.order.stage != "place":
            return figures
        power = Power(dynamic_mw=figures.slices / 8, static_mw=90 + figures.dsps, clock_mhz=100, confidence="low")
        return figures.model_copy(update={"power": power})


@mainly_on("postgresql")
def test_every_metric_is_stored_filtered_ranked_and_drawn(site):
    site.worker(toolkit=WithPower())
    jobs = site.run_sweep(k=[8, 16, 32], version=[2, 4]).jobs
    rows = {row["id"]: row for row in csv.DictReader(site.http.get("/api/v1/results?format=csv").text.splitlines())}

    for name, metric in METRICS.items():
        values = {job.id: getattr(job.metrics, name) for job in jobs}
        best = (max if metric.more_is_better else min)(values.values())
        limit = f"{'min' if metric.more_is_better else 'max'}_{name}"
        with site.service.database.read() as session:
            ranked = rankings.ranked(session, result_filters([]), name, 10)

        assert {job: float(row[name]) for job, row in rows.items()} == values, name
        assert {job.id for job in site.client.results(**{limit: best})} == {j for j, v in values.items() if v == best}
        assert [values[row.id] for row in ranked] == sorted(values.values(), reverse=metric.more_is_better), name
        page = site.http.get("/compare", params={"sort": name}).raise_for_status().text
        assert f"Best of these by {metric.title}" in page and f'aria-label="{name} as SVG"' in page
        assert metric.title in site.http.get("/api/v1/report", params={"format": "md", "sort": name}).text
    assert "ATP with I/O" in site.http.get("/api/v1/report?format=svg&chart=atp_io").raise_for_status().text


@pytest.mark.parametrize("name", METRICS)
def test_a_budget_holds_a_metric_on_its_worse_side(name):
    side = "at_least" if METRICS[name].more_is_better else "at_most"

    assert expand_sweep({"algorithm": "iddmm", "budgets": {name: {side: 7}}}).budgets == {name: 7}
