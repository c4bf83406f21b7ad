"""Sweep files as people save them."""

import json

import pytest

from montbench.jobs.basics.documents import load_document
from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.spec.sweep import expand_sweep

CLEAN = "algorithm: iddmm\ndevice: ecp5-85k\nk: [8, 16]\nmodulus: 1e5\nparams:\n  chainable: true\n"
AS_JSON = {"algorithm": "iddmm", "k": [8, 16], "modulus": "1e5", "params": {"chainable": True}}


def jobs(data):
    return expand_sweep(load_document(data)).jobs


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace("[8, 16]", "['8', \" 16 \"]").replace("true", "'yes'").encode(),
        CLEAN.replace("[8, 16]", "[08, 16.0]").encode(),
        CLEAN.replace(": ", ":\t").replace("\n", " \t\n").encode(),
        CLEAN.replace(" ", "\u00a0").encode(),
        f"---\n# a comment\n{CLEAN}seeds:\n...\n".encode(),
        f"{CLEAN}name: \U0001f469\u200d\U0001f527\nbranch: ''\n".encode(),
        json.dumps(AS_JSON, indent="\t").encode("utf-8-sig"),
    ],
)
def test_variants_give_the_same_jobs(data):
    assert jobs(data) == jobs(CLEAN.encode())
    assert [(spec.k, spec.modulus, spec.params["chainable"]) for spec in jobs(data)] == [
        (k, "0x1e5", True) for k in (8, 16)
    ]


def test_anchors_and_merges_work():
    text = b"matrix:\n  - &base {algorithm: iddmm, k: 8}\n  - {<<: *base, k: 4}\n"

    assert [spec.k for spec in jobs(text)] == [8, 4]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"algorithm: iddmm\nk: [8, 16\n", "not valid YAML or JSON.*line 2"),
        (b"params:\n\tarch: 1\n", "indent with spaces"),
        (b"algorithm: iddmm\nk: 8\nk: 16\n", "'k' is given twice"),
        (b'{"algorithm": "iddmm", "k": 8, "k": 16}', "'k' is given twice"),
        (b"algorithm: iddmm\nk: 8\nK: 16\n", "second value"),
        (b"algorithm: iddmm\n---\nalgorithm: csa\n", "2 documents"),
        (b'// mine\n{\n"algorithm": "iddmm"}', "comment starts with #"),
        (b"", "empty"),
        (b"k: 8", "algorithm: this field is required"),
        (b"- iddmm", "not a mapping"),
        (b"name: caf\xe9\n", "line 1 is not UTF-8"),
        (b"[" * 5000, "nested too deeply"),
        (b"algorithm: !!python/name:os.system", "not valid YAML"),
    ],
)
def test_broken_documents_say_what_is_wrong(data, message):
    with pytest.raises(InvalidInputError, match=message):
        jobs(data)


def test_aliases_cannot_blow_a_document_up():
    lists = "".join(f"  - &l{n + 1} [{f'*l{n}, ' * 10}]\n" for n in range(30))
    merges = "".join(f"m{n + 1}: &m{n + 1} {{<<: [*m{n}, *m{n}]}}\n" for n in range(60))

    with pytest.raises(InvalidInputError, match="aliases stand for more than 1 MB"):
        jobs(f"algorithm: iddmm\nk:\n  - &l0 [8]\n{lists}".encode())
    with pytest.raises(InvalidInputError, match="aliases stand for more than 1 MB"):
        jobs(f"m0: &m0 {{k: 8}}\n{merges}".encode())
