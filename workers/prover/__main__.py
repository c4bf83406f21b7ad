"""The prover as a program, so that it runs under a task's limits. It reads and writes files in its folder."""

import gc
import json
import os
import sys
import threading
import time
from pathlib import Path

from ...hdl.description import Constant, Contract
from .files import CONTRACT, OUT_OF_TIME, OUTCOME, Outcome
from .methods import decide
from .trusted.reading import NETLIST


def _write(outcome: Outcome) -> None:
    draft = Path(f"{OUTCOME}.new")
    draft.write_text(outcome.text(), encoding="utf-8")
    draft.replace(OUTCOME)


def _end_after(cpu_seconds: float) -> None:
    while time.process_time() < cpu_seconds:
        time.sleep(0.1)
    os._exit(OUT_OF_TIME)


def main() -> None:
    # Millions of nodes live to the end, and looking for cycles among them would take a third of the time.
    gc.disable()
    threading.Thread(target=_end_after, args=(float(sys.argv[1]),), daemon=True).start()
    fields = json.loads(Path(CONTRACT).read_text(encoding="utf-8"))
    contract = Contract(**fields | {"constant": fields["constant"] and Constant(**fields["constant"])})
    _write(decide(json.loads(Path(NETLIST).read_text(encoding="utf-8")), contract, _write))
    os._exit(0)


main()
