"""Each paper's suite is on that paper's part, and has a twin on the open flow."""

import pytest

from montbench.jobs.basics.documents import load_document
from montbench.jobs.catalogue.devices import find_device
from montbench.jobs.spec.sweep import expand_sweep
from montbench.jobs.suites import suites

# The parts as the papers write them. McIvor's second, the XC2VP125, is not in ISE's lists.
PAPERS = {
    "morales2015": ("ise", ["xc3s500e", "xc5vlx50"]),
    "skobic2014": ("quartus", ["EP4CE115F29C7"]),
    "li2023": ("vivado", ["XC7V585TFFG1157-3"]),
    "san2021": ("vivado", ["xcvu9p"]),
    "mcivor2004": ("ise", ["XC2VP50-7-ff1517"]),
}


def jobs(suite):
    return expand_sweep(load_document(suites()[suite].read_bytes())).jobs


def cores(specs):
    return {spec.title().partition(" on ")[0] for spec in specs}


@pytest.mark.parametrize("paper", PAPERS)
def test_a_paper_runs_on_its_own_parts_and_on_the_open_flow(paper):
    toolchain, parts = PAPERS[paper]

    own, twin = jobs(paper), jobs(f"{paper}-open")

    assert {(spec.toolchain, spec.device) for spec in own} == {(toolchain, find_device(part).name) for part in parts}
    assert {spec.toolchain for spec in twin} == {"nextpnr"}
    assert cores(own) <= cores(twin)
