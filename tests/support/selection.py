"""Picks the tests for `make quick` and `make test CORE=name`, which need no marks, and a slow test's database."""

import sys

import pytest

# Fixtures that start a server or a browser, and what any other test does when it reaches for a tool or a server.
_SLOW_FIXTURES = {"storage", "sqlite_site", "postgres", "lab", "browser"}
_SLOW_EVENTS = {"subprocess.Popen", "socket.bind", "sqlite3.connect"}


def mainly_on(database):
    """For a slow test: `make test` runs it on this database, and `make verify` on the other."""
    other = "sqlite" if database == "postgresql" else "postgresql"
    return pytest.mark.parametrize("storage", [database, pytest.param(other, marks=pytest.mark.verify)], indirect=True)


def keep_only(config, items, wanted):
    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


def is_of_core(item, core):
    given = item.callspec.params.values() if hasattr(item, "callspec") else ()
    return item.path.stem == f"test_{core}" or any(isinstance(value, str) and value == core for value in given)


class QuickOnly:
    """Leaves out the tests with a slow fixture, and skips any other at the moment that it starts a program."""

    def __init__(self):
        self._in_test = False
        sys.addaudithook(self._audit)

    def _audit(self, event, _):
        if self._in_test and event in _SLOW_EVENTS:
            pytest.skip("needs a tool or a server")

    def pytest_collection_modifyitems(self, config, items):
        keep_only(config, items, lambda item: _SLOW_FIXTURES.isdisjoint(item.fixturenames))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self):
        self._in_test = True
        try:
            return (yield)
        finally:
            self._in_test = False
