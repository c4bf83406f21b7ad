"""Our parsers, under the seeded fuzzer."""

import itertools

import pytest

from support.fuzzing import PARSERS, fuzz


@pytest.mark.parametrize("parser", PARSERS)
def test_a_quick_run_finds_no_hang_and_no_unexpected_error(parser):
    found = fuzz(parser, range(250))

    assert found.faults == {}
    assert found.accepted > 10


@pytest.mark.verify
@pytest.mark.parametrize("parser", PARSERS)
def test_ten_minutes_find_none(parser):
    assert fuzz(parser, itertools.count(), cpu_seconds=600).faults == {}


def test_the_fuzzer_notices_both(monkeypatch):
    def broken(random):
        if random.random() < 0.5:
            raise KeyError
        while True:
            pass

    monkeypatch.setitem(PARSERS, "broken", broken)
    monkeypatch.setattr("support.fuzzing.HANG_S", 0.02)

    assert {place.split()[0] for place in fuzz("broken", range(10)).faults} == {"KeyError", "HangError"}


@pytest.mark.parametrize(
    ("parser", "cases"),
    [
        ("reports", [407, 529, 3372, 19060, 22259, 26934, 40583, 85232]),
        ("constraints", [2808, 16260]),
        ("spreadsheets", [2241]),
    ],
)
def test_what_longer_runs_have_found(parser, cases):
    assert fuzz(parser, cases).faults == {}
