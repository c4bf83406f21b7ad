"""Test points and errata of R2MM."""

from ...description import Config
from ...evidence import Counterexample, Edit, Erratum, Evidence, Fault, grid

EVIDENCE = Evidence(
    quick=[Config(33, 1), Config(256, 1), Config(255, 1)],
    exhaustive=[Config(4, 1), Config(5, 1)],
    full=grid((16, 128, 381, 512, 521, 1024, 2048, 4096), (1,)),
    source_cycles=lambda config: config.n_bits,
    errata=(
        Erratum(
            'The listing of Li et al., "A Low-Cost High-Performance Montgomery Modular Multiplier Based on Pipeline '
            'Interleaving for IoT Devices", has the modulus where the accumulator belongs, and the wrong loop bound.',
            "Each of N steps adds to the accumulator, as in the listing of Morales-Sandoval and Diaz Perez.",
            Fault(
                Config(256, 1),
                Counterexample(Config(4, 1), p=9, x=2, y=2, faulty=0),
                edits=(Edit("mb_r2mm.v", "= total_q[N+1:1];", "= scan_q ? {1'b0, p} : total_q[N+1:1];"),),
            ),
        ),
    ),
)
