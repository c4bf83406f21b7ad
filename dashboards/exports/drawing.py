"""Runs vl-convert in a process of its own, since its JavaScript engine ends the process when memory is short.

As a program it reads a list of calls as JSON, and writes a list of their results in Base64.
"""

import json
import subprocess
import sys
from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import Any

TIME_LIMIT_S = 120

# The name of one of vl-convert's functions, and its arguments.
Call = tuple[str, dict[str, Any]]


class DrawingError(Exception):
    pass


def run_calls(calls: Sequence[Call]) -> list[bytes]:
    try:
        done = subprocess.run(
            [sys.executable, "-P", __file__],
            input=json.dumps(calls).encode(),
            capture_output=True,
            timeout=TIME_LIMIT_S,
        )
    except subprocess.TimeoutExpired:
        raise DrawingError(f"it took more than {TIME_LIMIT_S} s") from None
    if done.returncode < 0:
        raise DrawingError("its renderer was ended, as happens when memory is short or `ulimit -v` is set")
    if done.returncode:
        raise DrawingError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:300])
    return [b64decode(result) for result in json.loads(done.stdout)]


def main() -> None:
    import vl_convert

    results = (getattr(vl_convert, name)(**arguments) for name, arguments in json.load(sys.stdin))
    contents = (result.encode() if isinstance(result, str) else result for result in results)
    json.dump([b64encode(content).decode() for content in contents], sys.stdout)


if __name__ == "__main__":
    main()
