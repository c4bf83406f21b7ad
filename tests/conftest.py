import os
from contextlib import ExitStack

import pytest

from montbench.hdl.catalogue import algorithms
from montbench.workers.runtime.tools import yowasp
from montbench.workers.toolchains.open.families import FAMILIES
from support.data import ROOT, absent_data
from support.selection import QuickOnly, is_of_core, keep_only
from support.servers import Postgres, Seaweed
from support.site import Site
from support.vendors import Lab


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tests that need no tool, server or browser")
    parser.addoption("--core", metavar="NAME", help="only the tests of one built-in core")
    parser.addoption("--warm", action="store_true", help="compile Yosys and nextpnr before any test's time limit runs")


def pytest_configure(config):
    for name in [name for name in os.environ if name.startswith("MONTBENCH_")]:
        del os.environ[name]
    # Most tests count results, so those that want the reference results ask for them.
    os.environ["MONTBENCH_REFERENCES"] = "false"
    os.environ["PATH"] = os.pathsep.join([str(ROOT / ".tools/bin"), os.environ["PATH"]])
    if (core := config.option.core) and core not in algorithms():
        raise pytest.UsageError(f"There is no core {core}. There are: {', '.join(algorithms())}.")
    if config.option.quick:
        config.pluginmanager.register(QuickOnly())
    # Otherwise each is compiled when a test first runs it.
    if config.option.warm and not hasattr(config, "workerinput"):
        for program in ("yosys", *(f"nextpnr-{family}" for family in FAMILIES)):
            yowasp(program).warm(print)


def pytest_collection_modifyitems(config, items):
    if core := config.option.core:
        keep_only(config, items, lambda item: is_of_core(item, core))


def pytest_terminal_summary(terminalreporter):
    for name in absent_data():
        terminalreporter.write_line(f"NOT TESTED against {name}: it is not beside the checkout.", yellow=True)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def seaweed(tmp_path_factory):
    with Seaweed(tmp_path_factory.mktemp("seaweed")) as server:
        yield server


@pytest.fixture
def bucket(seaweed, monkeypatch):
    """The URL of a new S3 bucket, with the variables that reach it."""
    for name, value in seaweed.variables.items():
        monkeypatch.setenv(name, value)
    return seaweed.new_bucket()


@pytest.fixture(params=["sqlite", "postgresql"])
def storage(request, tmp_path):
    """The settings for a new, empty home, on each database in turn."""
    if request.param == "sqlite":
        return {"home": tmp_path / "home"}
    return {"home": tmp_path / "home", "database_url": request.getfixturevalue("postgres").new_database()}


@pytest.fixture
def open_site(storage):
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(Site(**storage | settings))


@pytest.fixture
def site(open_site):
    return open_site()


@pytest.fixture
def sqlite_site(tmp_path):
    """For tests of what does not depend on the database."""
    with Site(home=tmp_path / "home") as site:
        yield site


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """For the vendors' toolchains, with stand-ins for the tools."""
    return Lab(tmp_path, monkeypatch)
