"""What it costs the API to refuse each of some small, hostile requests.

PYTHONPATH=tests .venv/bin/python benchmarks/refusals.py
"""

import tempfile
import time
from pathlib import Path

import httpx

from support.hostile import CASES, peak_mb
from support.servers import Api, environment


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Api(Path(folder, "api.log"), environment(home=folder)) as api:
        for name, (route, make, _) in CASES.items():
            body, before = make(), peak_mb(api.process.pid, reset=True)
            started = time.perf_counter()
            answer = httpx.post(f"{api.url}/api/v1/{route}", content=body, trust_env=False, verify=False, timeout=60)
            seconds, megabytes = time.perf_counter() - started, peak_mb(api.process.pid) - before
            print(
                f"{name:30} {len(body):9} bytes: {answer.status_code} in {seconds:.2f} s, with {megabytes:.0f} MB more"
            )


if __name__ == "__main__":
    main()
