"""Test points and errata of SOS."""

from ...description import Config
from ...evidence import Counterexample, Edit, Erratum, Fault
from ..cios import scanning

# What the source's SOS takes beyond its CIOS, by the number of words. It follows no formula.
_CYCLES_OVER_CIOS = {2: 5, 4: 15, 8: 27}


def _source_cycles(config: Config) -> int | None:
    extra = _CYCLES_OVER_CIOS.get(scanning.words(config))
    return None if extra is None else scanning.published_cios_cycles(config) + extra


EVIDENCE = scanning.evidence(
    _source_cycles,
    odd_k=48,
    ripples=True,
    errata=(
        Erratum(
            "The quotient word is formed with +1/p mod 2^k.",
            "It is formed with -1/p mod 2^k, as in CIOS and FIOS.",
            Fault(
                Config(128, 16, 4),
                Counterexample(Config(4, 2, 3), p=9, x=2, y=2, faulty=2),
                edits=(Edit("mb_scan_operands.v", "p_inv_o <= loaded;", "p_inv_o <= -loaded;"),),
            ),
        ),
        Erratum(
            "N = 128 with k = 16 is given 449 cycles, and its throughput agrees, but the other five rows imply 337.",
            "Unresolved. Cycles are counted, and that point takes 320 here.",
        ),
    ),
)
