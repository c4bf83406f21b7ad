"""Runs the `montbench` command as a user would."""

import subprocess

from .servers import MONTBENCH, environment


def montbench(*arguments, status=0, stdin=None, **settings):
    command = [*MONTBENCH, *map(str, arguments)]
    run = subprocess.run(
        command, env=environment(**settings), input=stdin or "", capture_output=True, text=True, timeout=7200
    )
    assert run.returncode == status, run.stdout + run.stderr
    assert "Traceback" not in run.stderr, run.stderr
    return run
