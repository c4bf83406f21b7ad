"""Prints the table of docs/proofs.md: the seconds of CPU that the proof stage takes for each core, Yosys included."""

import resource
from pathlib import Path
from tempfile import TemporaryDirectory

from montbench.hdl.description import Core
from support.cores import GENERATORS
from support.proofs import CORES_AT_256_BITS, core_for, core_of, proof_of_core


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def show(title: str, core: Core) -> None:
    with TemporaryDirectory() as folder:
        before = cpu_seconds()
        proof = proof_of_core(Path(folder), core, budget_s=600)
    time = "constant time" if proof.constant_time else "time not shown"
    print(f"{title}: {proof.assurance}, {time}, {cpu_seconds() - before:.1f} s. {proof.reason or ''}", flush=True)


def main() -> None:
    for name, (core, _) in CORES_AT_256_BITS.items():
        show(f"{name}, 256 bits", core)
    show("redmonpro v2, 256 bits", core_of("redmonpro", 256, version=2))
    for modulus in ("p256", "25519", "secp256k1"):
        show(f"swiftfix, {modulus}", core_for("swiftfix", modulus))
    for name in GENERATORS:
        for version in (3, 4):
            show(f"{name} v{version}, goldilocks", core_for(name, "goldilocks", version))
    for n_bits, k in ((256, 22), (1024, 45), (4096, 46)):
        show(f"swift v3 k={k} multipliers=1, {n_bits} bits", core_of("swift", n_bits, k, 3, multipliers=1))
    for n_bits in (256, 1024):
        for version in (3, 4):
            show(f"swift v{version}, {n_bits} bits", core_of("swift", n_bits, version=version))
        for arch in (1, 2):
            for version in (1, 2, 3, 4):
                core = core_of("iddmm", n_bits, version=version, arch=arch)
                show(f"iddmm v{version} arch={arch}, {n_bits} bits", core)


if __name__ == "__main__":
    main()
