"""The shell, batch and Slurm scripts of an export. Every name in them is one of ours, of plain characters."""

import shlex
from collections.abc import Sequence

from ...jobs.vendors.manifest import CONSOLE
from ..toolchains.vendor.project import Script, text_file

_FINISHED = "finished"
# Slurm's default limit on an array.
_MOST_TASKS = 1000
_SHELL = ("#!/bin/sh", 'CDPATH= cd -- "$(dirname -- "$0")" || exit')
_BATCH = ("@echo off", "setlocal", 'pushd "%~dp0" || exit /b 1')


def run_launchers(script: Script) -> dict[str, bytes]:
    """For the folder of one run. They begin by deleting what an earlier attempt left."""
    stale = (_FINISHED, CONSOLE, *script.reports, *script.intermediates)
    missing = f"{script.commands[0][0]} is not on PATH."
    shell = [
        *_SHELL,
        f"command -v {script.commands[0][0]} > /dev/null || {{ echo {missing} >&2; exit 3; }}",
        f"rm -f {' '.join(stale)}",
        *(f"export {name}={value}" for name, value in {"LC_ALL": "C", **script.environment}.items()),
        *(f"{shlex.join(command)} < /dev/null >> {CONSOLE} 2>&1 || exit 1" for command in script.commands),
        f": > {_FINISHED}",
    ]
    batch = [
        *_BATCH,
        f"where /q {script.commands[0][0]} || (echo {missing} 1>&2 & popd & exit /b 3)",
        *(f"if exist {name} del {name}" for name in stale),
        *(f'set "{name}={value}"' for name, value in script.environment.items()),
        *(f"call {_batch_words(command)} >> {CONSOLE} 2>&1 || (popd & exit /b 1)" for command in script.commands),
        f"type nul > {_FINISHED}",
        "popd",
        "exit /b 0",
    ]
    return {"run.sh": text_file(shell), "run.bat": _windows_file(batch)}


def export_launchers(runs: Sequence[str], threads: int) -> dict[str, bytes]:
    """For the whole export. They pass over the runs that have finished, and go on after one that fails."""
    one = (
        f'if [ -e "$0/{_FINISHED}" ] || sh "$0/run.sh"; then echo "$0: done"; '
        f'else echo "$0: failed; see its {CONSOLE}"; exit 1; fi'
    )
    shell = [
        *_SHELL,
        "# Usage: sh run.sh [RUNS-AT-ONCE]",
        f"xargs -n 1 -P \"${{1:-1}}\" sh -c '{one}' < runs.txt || exit 1",
    ]
    slurm = [
        "#!/bin/sh",
        "#SBATCH --job-name=montbench",
        f"#SBATCH --array=1-{min(len(runs), _MOST_TASKS)}",
        f"#SBATCH --cpus-per-task={threads}",
        "#SBATCH --mem=16G",
        "#SBATCH --time=08:00:00",
        "# Usage, in this folder and with the tool on PATH: sbatch slurm.sh",
        'cd "$SLURM_SUBMIT_DIR" || exit',
        '[ -f runs.txt ] || { echo "Run sbatch in the folder of slurm.sh." >&2; exit 2; }',
        f"awk -v task=\"$SLURM_ARRAY_TASK_ID\" '(NR - 1) % {_MOST_TASKS} + 1 == task' runs.txt |",
        f"  xargs -n 1 sh -c '{one}' || exit 1",
    ]
    batch = [*_BATCH, "set failed=0"]
    for run in (run.replace("/", "\\") for run in runs):
        batch.append(f"echo {run}")
        batch.append(f"if not exist {run}\\{_FINISHED} call {run}\\run.bat || (echo failed & set failed=1)")
    return {
        "runs.txt": text_file(runs),
        "run.sh": text_file(shell),
        "slurm.sh": text_file(slurm),
        "run.bat": _windows_file([*batch, "popd", "exit /b %failed%"]),
    }


def _batch_words(command: Sequence[str]) -> str:
    """Only a folder of netlists is a user's text, and a path holds none of the characters that act inside quotes."""
    return " ".join(word if shlex.quote(word) == word and not {*",="} & {*word} else f'"{word}"' for word in command)


def _windows_file(lines: Sequence[str]) -> bytes:
    return text_file(lines).replace(b"\n", b"\r\n")
