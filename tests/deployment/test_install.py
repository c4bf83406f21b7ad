"""Set-up on machines that lack something, and the package as it is installed outside the checkout."""

import shutil
import subprocess
import sys

import pytest

from support.data import ROOT


def copy_of_the_checkout(folder):
    left_out = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info", "tests")
    return shutil.copytree(ROOT, folder, ignore=left_out)


def setup_with(tmp_path, python):
    """Runs the set-up where there are only a few shell tools and, if its text is given, this `python3`."""
    (tools := tmp_path / "bin").mkdir()
    for name in ("dirname", "tr", "cat", "cksum", "touch"):
        (tools / name).symlink_to(shutil.which(name))
    if python:
        (tools / "python3").write_text(f"#!/bin/sh\n{python}\n")
        (tools / "python3").chmod(0o755)
    script = copy_of_the_checkout(tmp_path / "checkout") / "scripts/setup.sh"
    return subprocess.run([shutil.which("sh"), script], env={"PATH": str(tools)}, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("python", "package"),
    [
        (None, "the package python3,"),
        ("exit 1", "Python 3.11 or later"),
        (f'[ "$1" = -m ] && exit 1; exec {sys.executable} "$@"', "python3-venv"),
    ],
)
def test_setup_names_the_package_that_is_missing(tmp_path, python, package):
    run = setup_with(tmp_path, python)

    assert (run.returncode, package in run.stderr) == (1, True), run.stderr


@pytest.mark.verify
def test_an_install_as_in_the_image_runs_without_a_system_compiler(tmp_path):
    """The Dockerfile's own commands, with the compiler that comes as a wheel."""
    source, prefix = copy_of_the_checkout(tmp_path / "source"), tmp_path / "prefix"
    subprocess.run([sys.executable, "-m", "venv", prefix], check=True)
    (tmp_path / "constraints.txt").write_bytes(
        subprocess.check_output([sys.executable, source / "scripts/constraints.py"])
    )
    subprocess.run(
        [prefix / "bin/pip", "install", "-q", "-c", "constraints.txt", f"{source}[compiler]"], cwd=tmp_path, check=True
    )
    shutil.rmtree(source)
    (tmp_path / "sweep.yaml").write_text("{algorithm: iddmm, n_bits: 16, k: 4, seeds: 1}")
    env = {"PATH": str(prefix / "bin"), "HOME": str(ROOT.home()), "MONTBENCH_HOME": str(tmp_path / "home")}

    found = subprocess.check_output([prefix / "bin/montbench", "doctor"], env=env, cwd=tmp_path, text=True)
    table = subprocess.check_output([prefix / "bin/montbench", "run", "sweep.yaml"], env=env, cwd=tmp_path, text=True)

    assert "zig-c++" in found
    assert "succeeded" in table
