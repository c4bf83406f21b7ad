"""How a sweep becomes jobs, and what is refused."""

import pytest

from montbench.hdl.catalogue import algorithms
from montbench.jobs.basics.documents import load_document
from montbench.jobs.basics.problems import InvalidInputError
from montbench.jobs.catalogue.moduli import NAMED_MODULI
from montbench.jobs.spec.sweep import expand_job, expand_sweep
from montbench.jobs.suites import suites
from support.cores import RUN_TIME, needs_of


def jobs(**fields):
    return expand_sweep({"algorithm": "iddmm"} | fields).jobs


def test_defaults_are_resolved():
    (spec,) = jobs()

    assert spec.model_dump(exclude_defaults=True) == {
        "algorithm": "iddmm",
        "device": "ecp5-85k",
        "toolchain": "nextpnr",
        "n_bits": 256,
        "k": 16,
        "version": 4,
        "params": {"arch": 2, "chainable": False, "stages": 1, "ram": "block"},
        "seeds": 3,
    }


@pytest.mark.parametrize("name", algorithms())
def test_a_resolved_spec_gives_itself(name):
    (spec,) = jobs(**{"modulus": "p256"} | needs_of(name), labels={"site": "lab"})

    assert expand_job(spec.model_dump()).jobs == [spec]


def test_lists_multiply():
    specs = jobs(n_bits=[256, 1024], k=[8, 16, 32], version=[1, 2, 3, 4], params={"arch": [1, 2]})

    assert len({(spec.n_bits, spec.k, spec.version, spec.params["arch"]) for spec in specs}) == len(specs) == 48


def test_fields_that_do_not_apply_are_dropped_and_equal_jobs_merged():
    specs = jobs(algorithm=["iddmm", "r2mm"], k=[8, 16, 8], version=[2, 4], params={"stages": [1, 2]})

    assert [(spec.algorithm, spec.k, spec.version, spec.params.get("stages")) for spec in specs] == [
        *(("iddmm", k, version, stages) for k in (8, 16) for version, stages in ((2, None), (4, 1), (4, 2))),
        ("r2mm", 1, 1, None),
    ]


def test_unsupported_combinations_are_skipped_and_listed():
    plan = expand_sweep({"algorithm": "iddmm", "device": ["ecp5-25k", "ice40-hx8k"], "version": [1, 2]})

    assert [(spec.device, spec.version) for spec in plan.jobs] == [("ecp5-25k", 1), ("ecp5-25k", 2), ("ice40-hx8k", 1)]
    (skipped,) = plan.skipped
    assert (skipped.spec["device"], skipped.spec["version"]) == ("ice40-hx8k", 2)
    assert "no hard multipliers" in skipped.reason


def test_top_level_fields_are_defaults_for_the_matrix():
    specs = jobs(n_bits=128, params={"arch": 1}, matrix=[{"k": 8}, {"k": 4, "n_bits": 64, "params": {"stages": 2}}])

    assert [(spec.n_bits, spec.k, spec.params["arch"], spec.params["stages"]) for spec in specs] == [
        (128, 8, 1, 1),
        (64, 4, 1, 2),
    ]


def test_the_default_version_is_the_highest_that_the_part_has():
    assert jobs(device="ice40-hx8k")[0].version == 3


@pytest.mark.parametrize(
    ("given", "stored", "n_bits"),
    [
        ("P-256", "p256", 256),
        (25519, "25519", 256),
        ("BLS12_381", "bls12-381", 381),
        (f"{NAMED_MODULI['secp256k1']:X}", "secp256k1", 256),
        ("0x FFFF FFFB", "0xfffffffb", 256),
    ],
)
def test_moduli(given, stored, n_bits):
    (spec,) = jobs(modulus=given)

    assert (spec.modulus, spec.n_bits) == (stored, n_bits)


@pytest.mark.parametrize("name", NAMED_MODULI)
def test_named_moduli_are_prime(name):
    assert all(pow(base, NAMED_MODULI[name] - 1, NAMED_MODULI[name]) == 1 for base in (2, 3, 5))


@pytest.mark.parametrize(
    ("part", "name"),
    [("lfe5u-85f-6bg381c", "ecp5-85k"), ("iCE40HX8K-CT256", "ice40-hx8k"), ("LFE5U-45F-8BG256I", "LFE5U-45F-8BG256")],
)
def test_full_part_strings(part, name):
    assert jobs(device=part)[0].device == name


@pytest.mark.parametrize(
    ("fields", "field", "value", "suggestion"),
    [
        ({"version": 5}, "version", 5, 4),
        ({"version": [1, 5]}, "version", 5, 4),
        ({"version": True}, "version", True, None),
        ({"k": 0}, "k", 0, 2),
        ({"k": 16.5}, "k", "16.5", None),
        ({"k": []}, "k", "[]", None),
        ({"k": [[8]]}, "k", "a list", None),
        ({"n_bits": 8}, "n_bits", 8, 16),
        ({"n_bits": "5000"}, "n_bits", 5000, 4096),
        ({"seeds": 0}, "seeds", 0, 1),
        ({"target_mhz": "nan"}, "target_mhz", "nan", None),
        ({"verison": 2}, "verison", 2, "version"),
        ({"algorithm": "idmm"}, "algorithm", "idmm", "iddmm"),
        ({"device": "ecp5-85"}, "device", "ecp5-85", "ecp5-85k"),
        ({"device": "LFE5U-85F-6TN144C"}, "device", "LFE5U-85F-6TN144C", None),
        ({"toolchain": "nextpn"}, "toolchain", "nextpn", "nextpnr"),
        ({"params": {"arc": 1}}, "params.arc", 1, "arch"),
        ({"params": {"arch": 4}}, "params.arch", 4, 3),
        ({"modulus": "0xfffe"}, "modulus", "0xfffe", "0xffff"),
        ({"modulus": "secp256k"}, "modulus", "secp256k", "secp256k1"),
        ({"modulus": 3337}, "modulus", 3337, None),
        ({"modulus": "p384", "n_bits": 256}, "modulus", "p384", None),
        ({"device": "ice40-hx8k", "version": [1, 2]}, "version", 2, 1),
        ({"algorithm": ["iddmm", "r2mm"], "k": 128}, "k", 128, 64),
        ({"matrix": [{"nbits": 64}]}, "matrix.nbits", 64, "n_bits"),
        ({"labels": ["lab", "big"], "k": 8}, "labels", "lab", None),
        ({"name": "two\nlines"}, "name", "two\nlines", None),
        ({"n_bits": list(range(16, 1016)), "target_mhz": list(range(1, 1001))}, "sweep", 1_000_000, None),
    ],
)
def test_bad_input_names_the_field_its_value_and_the_nearest_choice(fields, field, value, suggestion):
    with pytest.raises(InvalidInputError) as caught:
        jobs(**fields)

    problem = caught.value.problems[0]
    assert (problem.field, problem.value, problem.suggestion) == (field, value, suggestion)
    assert problem.message.startswith(f"{field}: ")


def test_every_bad_value_is_reported_at_once():
    with pytest.raises(InvalidInputError) as caught:
        jobs(k=0, version=5, device="nope")

    assert {problem.field for problem in caught.value.problems} == {"k", "version", "device"}


def test_a_job_cannot_be_a_sweep():
    with pytest.raises(InvalidInputError, match="2 jobs are described"):
        expand_job({"algorithm": "iddmm", "k": [8, 16]})


@pytest.mark.parametrize("name", suites())
def test_suites_expand(name):
    plan = expand_sweep(load_document(suites()[name].read_bytes()))

    assert plan.name == name
    assert plan.jobs
    assert suites()[name].read_text().startswith("# ")


def test_the_shootout_has_every_algorithm_at_256_bits():
    specs = expand_sweep(load_document(suites()["shootout"].read_bytes())).jobs

    assert {spec.algorithm for spec in specs} == set(RUN_TIME)
    assert {(spec.n_bits, spec.device) for spec in specs} == {(256, "ecp5-85k")}


def test_a_no_break_space_in_a_name_is_a_space():
    design = {"name": "our\u00a0core", "top": "top", "sources": ["top.v"]}

    plan = expand_sweep({"name": "table\u202f2", "design": design})

    assert (plan.name, plan.jobs[0].name) == ("table 2", "our core")
