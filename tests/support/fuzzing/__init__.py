"""A seeded fuzzer for our parsers. It finds inputs that end in an unexpected error, or take far too long.

    PYTHONPATH=tests .venv/bin/python -m support.fuzzing --minutes 10 [PARSER ...]

Case N of a parser is always the same input, and `--case N` runs it alone.
"""

import random
import signal
import time
import traceback
from dataclasses import dataclass, field

from montbench.jobs.basics.problems import InvalidInputError

from .parsers import PARSERS

# In CPU time. No input is above a few hundred kilobytes.
HANG_S = 5


class HangError(BaseException):
    pass


@dataclass
class Findings:
    accepted: int = 0
    refused: int = 0
    # The first case for each place where something went wrong.
    faults: dict = field(default_factory=dict)


def run_case(parser, case):
    PARSERS[parser](random.Random(f"{parser} {case}"))


def fuzz(parser, cases, cpu_seconds=float("inf")):
    def hang(*_):
        raise HangError

    findings, started = Findings(), time.process_time()
    before = signal.signal(signal.SIGPROF, hang)
    for case in cases:
        if time.process_time() - started > cpu_seconds:
            break
        signal.setitimer(signal.ITIMER_PROF, HANG_S)
        try:
            run_case(parser, case)
            findings.accepted += 1
        except InvalidInputError as error:
            # The service must be able to send the refusal.
            assert all(problem.model_dump_json() for problem in error.problems)
            findings.refused += 1
        except (Exception, HangError) as error:
            ours = [
                frame for frame in traceback.extract_tb(error.__traceback__) if "site-packages" not in frame.filename
            ]
            frame = [frame for frame in ours if frame.name != "hang" and "/lib/python" not in frame.filename][-1]
            place = f"{type(error).__name__} at {frame.filename}:{frame.lineno}"
            findings.faults.setdefault(place, f"case {case}: {str(error)[:200]}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    signal.signal(signal.SIGPROF, before)
    return findings
