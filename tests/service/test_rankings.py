import pytest
from sqlalchemy import select, update

from montbench.service.results import rankings
from montbench.service.results.filters import result_filters
from montbench.service.results.tables import ResultRow
from support.showcase import ShapedToolkit


def test_limits_the_front_and_the_best_of_each_group(site):
    site.worker(toolkit=ShapedToolkit())
    jobs = site.run_sweep(k=[8, 16, 32], version=[2, 4], n_bits=[256, 512]).jobs
    narrow = [job for job in jobs if job.spec.n_bits == 256]

    with site.service.database.read() as session:
        groups = rankings.groups(session, result_filters([]))
        front = rankings.pareto_front(session, result_filters([("group", groups[0].key)]))

    assert [(group.count, group.best.n_bits) for group in groups] == [(6, 256), (6, 512)]
    assert groups[0].best.id == min(narrow, key=lambda job: job.metrics.atp).id
    assert [row.id for row in front] == [job.id for job in narrow if job.spec.version == 4]
    assert {job.spec.k for job in site.client.results(max_dsps=4, min_fmax_mhz=100)} == {8, 16}
    assert site.client.results(chains=True) == []


def test_a_replaced_result_is_still_found_by_its_sweep(site):
    site.worker()
    first, second = site.run_sweep(), site.run_sweep(seeds=2)

    assert [job.sweep for job in site.client.results()] == [second.id]
    assert [job.sweep for job in site.client.results(sweep=first.id)] == [first.id]


def test_new_weights_and_metrics_reach_the_stored_ranking(open_site):
    site = open_site()
    site.worker()
    job = site.run()
    with site.service.database.write() as session:
        session.execute(update(ResultRow).values(derivation="older", metrics={}, atp=1, sec=1))

    with open_site().service.database.read() as session:
        assert session.scalars(select(ResultRow.atp)).one() == pytest.approx(job.metrics.atp)
        assert session.scalars(select(ResultRow.column("atp_io"))).one() == pytest.approx(job.metrics.atp_io)
