"""The public surface against its snapshots, and that the comparison tells a break from an addition."""

import json

import pytest

from montbench import client
from montbench.jobs import views
from support import openapi_changes, surface

JOBS = "paths", "/api/v1/jobs"
SWEEP = "paths", "/api/v1/sweeps", "post", "requestBody", "content", "application/json", "schema"
MODELS = "components", "schemas"
GONE = object()


def test_the_models_of_release_0_1_0_still_import_from_where_they_were():
    names = (
        "AlgorithmInfo Artifact BoardState Check CoreFacts Job LogChunk Page ParameterInfo ProblemDocument Run Source"
    )
    names += " Stage Sweep SweepPreview Token Worker QUEUED RUNNING SUCCEEDED FAILED CANCELLED STATUSES UNFINISHED"
    names += " Failure JobSpec Metrics Skipped ClockTiming WorkerInfo Problem"

    assert [name for name in names.split() if not hasattr(views, name)] == []
    assert views.Job is client.Job


def test_nothing_breaks_and_every_addition_is_in_the_snapshots():
    openapi, facts = surface.openapi_text(), surface.facts()

    assert surface.breaks(openapi, facts) == []
    up_to_date = (surface.OPENAPI.read_text(), surface.FACTS.read_text().splitlines()) == (openapi, facts)
    assert up_to_date, "The public surface has grown. If that is meant, run `make snapshots`."


def changed(path, value):
    old, new = (json.loads(surface.OPENAPI.read_text()) for _ in range(2))
    holder = new
    for key in path[:-1]:
        holder = holder[key]
    if value is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value(holder[path[-1]]) if callable(value) else value
    return "\n".join(openapi_changes.breaks(old, new))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ((*JOBS, "get"), GONE, "GET /api/v1/jobs: is gone"),
        ((*JOBS, "get", "security"), [{"token": ["admin"]}], "needs another role"),
        ((*JOBS, "get", "parameters", 0), GONE, "is gone"),
        ((*JOBS, "get", "parameters", 0, "required"), True, "is now required"),
        ((*JOBS, "post", "responses", "202"), GONE, "202 is gone"),
        ((*SWEEP, "properties", "fresh"), GONE, "fresh is gone"),
        ((*SWEEP, "properties", "algorithm", "anyOf", 1), GONE, "algorithm no longer takes array"),
        ((*SWEEP, "properties", "algorithm", "anyOf", 0, "enum", 0), GONE, "algorithm takes fewer values"),
        ((*MODELS, "Claim", "properties", "wait_s", "maximum"), 59, "wait_s takes fewer values"),
        ((*MODELS, "Claim", "properties", "wait_s", "default"), 5, "wait_s has another default"),
        ((*MODELS, "Metrics", "properties", "atp"), GONE, "items/*/metrics/atp is gone"),
        ((*MODELS, "Job", "properties", "method", "type"), "string", "method may now be string"),
        ((*MODELS, "Job", "required"), lambda names: names[1:], "id may now be missing"),
    ],
)
def test_a_break_of_the_api_is_named(path, value, message):
    assert message in changed(path, value)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("paths", "/api/v1/more"), {"get": {"responses": {}}}),
        ((*JOBS, "get", "parameters"), lambda given: [*given, {"in": "query", "name": "more", "schema": {}}]),
        ((*SWEEP, "properties", "algorithm", "anyOf", 0, "enum"), lambda names: [*names, "more"]),
        ((*MODELS, "Claim", "properties", "wait_s", "maximum"), 61),
        ((*MODELS, "Metrics", "properties", "watts"), {"type": "number"}),
        ((*MODELS, "Metrics", "properties", "atp"), {"type": "number"}),
    ],
)
def test_an_addition_to_the_api_is_no_break(path, value):
    assert changed(path, value) == ""


def test_a_fact_may_not_go_and_a_command_may_not_ask_for_more():
    old = surface.FACTS.read_text().splitlines()
    flag, demand = "montbench run: takes --fresh (flag)", "montbench run: requires --branch"
    relaxed = [fact for fact in old if fact != "montbench run: requires argument 1"]

    assert surface.broken_facts(old, [fact for fact in old if fact != flag]) == [f"No longer so: {flag}"]
    assert surface.broken_facts(old, [*old, demand]) == [f"New: {demand}"]
    assert len(relaxed) < len(old)
    assert surface.broken_facts(old, [*relaxed, "montbench new: exists", "montbench new: requires --branch"]) == []
