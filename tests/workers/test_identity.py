"""A runner's identity, and with it the cache, follows the tools' builds and our scripts, and none of our Python."""

import json
import shutil
import subprocess
import sys

import pytest

from montbench.workers.exporting.export import vendor_toolchains
from support.data import ROOT
from support.servers import environment

PRINT = """
import json
from montbench.workers.runtime.tools import digest_of
from montbench.workers.toolkit import runners
print(json.dumps({
    name: digest_of(one.specimen_scripts()) if hasattr(one, "specimen_scripts") else repr(one.identities())
    for name, one in runners().items()
}))
"""


@pytest.fixture
def copy(tmp_path):
    for folder in ("client", "hdl", "jobs", "workers"):
        shutil.copytree(ROOT / folder, tmp_path / "montbench" / folder, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path / "montbench"


def digests(package):
    env = environment() | {"PYTHONPATH": str(package.parent), "PYTHONDONTWRITEBYTECODE": "1"}
    return json.loads(subprocess.check_output([sys.executable, "-P", "-c", PRINT], env=env))


def changed_by(package, edits):
    before = digests(package)
    for name, (old, new) in edits.items():
        text = (package / name).read_text()
        assert old in text, name
        (package / name).write_text(text.replace(old, new))
    return {name for name, digest in digests(package).items() if digest != before[name]}


def test_a_comment_in_every_file_changes_no_identity(copy):
    before = digests(copy)
    for suffix, comment in ((".py", "#"), (".yaml", "#"), (".v", "//"), (".cc", "//"), (".h", "//")):
        for path in copy.rglob(f"*{suffix}"):
            path.write_text(f"{path.read_text()}{comment} A remark.\n")

    assert digests(copy) == before
    assert {"nextpnr", "yosys", "cxxrtl", *vendor_toolchains()} < set(before)


@pytest.mark.verify
@pytest.mark.parametrize(
    ("edits", "runners"),
    [
        (
            {
                "workers/toolchains/vivado/driver.py": ("AreaOptimized_high", "AreaOptimized_medium"),
                "workers/toolchains/open/strategies.py": ('"30"', '"20"'),
                "workers/stages/simulate/vectors.py": ("SEED = 20_040_101", "SEED = 1"),
            },
            {"vivado", "nextpnr", "bitstream", "cxxrtl", "netlist"},
        ),
        (
            {
                "workers/toolchains/vendor/sdc.py": ("set_clock_groups -asynchronous", "set_clock_groups -exclusive"),
                "workers/toolchains/open/targets.py": ("-nowidelut", "-widemux 5"),
                "workers/stages/resimulate/stage.py": (
                    "name = NETLIST_SIMULATOR",
                    "name, revision = NETLIST_SIMULATOR, 99",
                ),
            },
            {"vivado", "quartus", "yosys", "netlist"},
        ),
        # Each edit from here on is in a branch that only some parts or designs reach.
        (
            {
                "workers/toolchains/open/families/ice40.py": ("{device.die[:2].lower()}", "lp"),
                "workers/stages/elaborate/adapter/writing.py": ("in_address < {count}", "in_address <= {count}"),
                "workers/toolchains/vivado/driver.py": ("read_verilog -sv", "read_verilog"),
                "workers/toolchains/quartus/driver.py": ("IMAGE WITH ERAM", "IMAGE"),
                "workers/toolchains/ise/driver.py": ("-use_new_parser yes", "-use_new_parser no"),
                "workers/stages/simulate/script.py": ('"idle 1"', '"idle 2"'),
            },
            {"nextpnr", "yosys", "bitstream", "frontend", "vivado", "quartus", "ise", "cxxrtl", "netlist"},
        ),
        (
            {
                "workers/toolchains/open/flow.py": ("{order.target_mhz:g}", "{order.target_mhz:f}"),
                "jobs/catalogue/devices.yaml": ("yosys: xc5v", "yosys: xc6v"),
                "workers/stages/elaborate/vhdl.py": ("-frelaxed", "-fexplicit"),
                "workers/toolchains/vendor/sdc.py": ("set_false_path -from {first}", "set_false_path -through {first}"),
                "workers/toolchains/ise/driver.py": ("{2**bits} ?", "{2**bits + 1} ?"),
                "hdl/operations/exponentiation.py": ("2**contract.n_bits - 1", "2**contract.n_bits - 2"),
            },
            {"nextpnr", "yosys", "bitstream", "frontend", "vivado", "quartus", "ise", "cxxrtl", "netlist"},
        ),
        (
            {
                "workers/stages/board/harness.py": ("slow_q + 1'b1", "slow_q - 1'b1"),
                "workers/stages/board/clocking.py": ("MMCME4_BASE", "MMCME4_ADV"),
                "workers/toolchains/quartus/driver.py": ("{CLOCK}(n)", "{CLOCK}_n"),
                "workers/toolchains/ise/ucf.py": ("{amount} LOW", "{amount} HIGH"),
                "workers/stages/resimulate/models.py": ("-overwrite -icells", "-overwrite"),
            },
            {"bitstream", "vivado", "quartus", "ise", "netlist"},
        ),
    ],
)
def test_another_script_changes_the_identity_of_its_own_runners(copy, edits, runners):
    assert changed_by(copy, edits) == runners
