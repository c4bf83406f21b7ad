import os
from contextlib import ExitStack

import pytest

from montbench.workers.runtime.tools import yowasp
from support.data import ROOT
from support.servers import Postgres
from support.site import Site
from support.vendors import Lab


def pytest_configure(config):
    for name in [name for name in os.environ if name.startswith("MONTBENCH_")]:
        del os.environ[name]
    os.environ["PATH"] = os.pathsep.join([str(ROOT / ".tools/bin"), os.environ["PATH"]])
    # Once, before any test's time limit runs.
    if not hasattr(config, "workerinput"):
        for program in ("yosys", "nextpnr-ecp5", "nextpnr-ice40"):
            yowasp(program).warm(print)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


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
