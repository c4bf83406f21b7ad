"""Whether renaming every internal signal of a real core passes the gate. Seeds cannot show this: it changes synthesis.

.venv/bin/python benchmarks/rename_trial.py
"""

import argparse
import hashlib
import re
import tempfile
from pathlib import Path

from montbench.cli.wiring import embedded
from montbench.hdl.sources import TOP, sources
from montbench.jobs.api.verdict_text import finding_text
from montbench.jobs.spec.sweep import expand_job

CORES = ({"algorithm": "iddmm", "device": "ecp5-25k"}, {"algorithm": "mwr2mm", "device": "ice40-hx8k"})


def renamed(text: str, variant: int) -> str:
    """Registers, their next values and instances get names that sort in another order."""

    def name(match: re.Match[str]) -> str:
        return "n" + hashlib.sha256(f"{match[0]} {variant}".encode()).hexdigest()[:8]

    return re.sub(r"\b([a-z]\w*_[qd]|u_\w+)\b", name, text) if variant else text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--variants", type=int, default=6)
    variants = parser.parse_args().variants
    with embedded(workers=1) as session, tempfile.TemporaryDirectory() as folder:
        session.start_worker(print)
        client = session.client
        for core in CORES:
            files = sources(expand_job(core).jobs[0].core())
            design = {"name": core["algorithm"], "top": TOP, "sources": list(files)}
            sweeps = []
            for variant in range(variants + 1):
                for name, text in files.items():
                    (Path(folder) / name).write_text(renamed(text, variant))
                sweeps.append(client.upload_designs({"design": design, "device": core["device"]}, folder))
            for sweep in sweeps[1:]:
                (verdict,) = client.wait(client.submit_check(sweep | {"auxiliary": True}, base=sweeps[0])).verdicts
                shown = [
                    finding_text(finding) for finding in verdict.findings if finding.metric in ("fmax_mhz", "luts")
                ]
                print(f"{verdict.title}: {verdict.verdict}; {verdict.failure or '; '.join(shown)}", flush=True)


if __name__ == "__main__":
    main()
