"""Test vectors from the papers, and from BoringSSL where its file lies beside the checkout."""

import json
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
REAL_REPORTS = SHARED / "data/vendor-reports"
BORINGSSL = SHARED / "data/boringssl-vectors.json"


def absent_data():
    """Third parties' files, which are not in the repository, and which the tests also use where they find them."""
    return [f"../shared/data/{path.name}" for path in (REAL_REPORTS, BORINGSSL) if not path.exists()]


def _numbers(entry, *names):
    return tuple(int(entry[name], 16) for name in names)


@cache
def paper_vectors():
    return json.loads((ROOT / "tests/data/paper-vectors.json").read_text())


@cache
def _boringssl():
    return json.loads(BORINGSSL.read_text()) if BORINGSSL.exists() else {"modmul": [], "modexp": []}


def known_products():
    """(p, a, b, a*b mod p), with the answer taken from the source and not from our arithmetic."""
    for entry in paper_vectors()["vectors"] + paper_vectors()["derived_counterexamples"]:
        p, x, y, reduced = _numbers(entry, "p", "x", "y", "expected_reduced")
        yield p, x, y, (reduced << entry["r_exponent"]) % p
    for entry in _boringssl()["modmul"]:
        yield _numbers(entry, "m", "a", "b", "result")


def known_powers():
    """(p, a, e, a^e mod p)."""
    yield 15, 14, 5, 14
    yield 3337, 688, 79, 1570
    for entry in _boringssl()["modexp"]:
        yield _numbers(entry, "m", "a", "e", "result")
