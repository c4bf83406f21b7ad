"""The API's CPU per task, and the bytes that `quickstart` stores, over those of release 0.1.0.

    .venv/bin/python benchmarks/against_first_release.py

The release comes from this repository's history. Each side runs its own `queue_rate.py`, and they take turns.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RELEASE = "1b253d2"
ROOT = Path(__file__).parents[1]


def run(root: Path, *arguments: str, **variables: str) -> str:
    """The checkout is the package, so the folder above it goes on the path."""
    paths = [root / "tests", root.parent] if root != ROOT else [root / "tests"]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("MONTBENCH_")}
    environment = inherited | variables | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def cpu_ms(root: Path, jobs: int) -> float:
    printed = run(root, str(root / "benchmarks/queue_rate.py"), "--jobs", str(jobs))
    return float(re.findall(r"API: ([\d.]+) ms", printed)[0])


def stored_bytes(root: Path) -> int:
    with tempfile.TemporaryDirectory() as home:
        run(root, "-m", "montbench.cli", "run", "quickstart", MONTBENCH_HOME=home)
        return sum(path.stat().st_size for path in Path(home).rglob("*") if path.is_file())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--jobs", type=int, default=600)
    parser.add_argument("--pairs", type=int, default=3)
    parser.add_argument("--only", choices=["cpu", "bytes"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (release := Path(folder, "montbench")).mkdir()
        archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], check=True, capture_output=True).stdout
        subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
        (release / ".tools").symlink_to(ROOT / ".tools")
        if arguments.only != "bytes":
            pairs = [(cpu_ms(release, arguments.jobs), cpu_ms(ROOT, arguments.jobs)) for _ in range(arguments.pairs)]
            ratio = statistics.median(now / then for then, now in pairs)
            print(f"CPU per task: {ratio:.2f}; in ms, then and now: {pairs}")
        if arguments.only != "cpu":
            then, now = stored_bytes(release), stored_bytes(ROOT)
            print(f"Bytes stored: {now / then:.3f}; {then} then, and {now} now")


if __name__ == "__main__":
    main()
