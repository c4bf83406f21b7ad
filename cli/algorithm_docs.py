"""Prints `docs/algorithms.md`, from the description, the evidence and the README in each algorithm's folder."""

import sys
from collections.abc import Iterable, Iterator, Sequence

from ..hdl.catalogue import ROOT, algorithms, evidence
from ..hdl.evidence import Counterexample
from ..hdl.operations import operation_of
from ..jobs.api.algorithm_info import algorithm_info
from ..jobs.api.answers import AlgorithmInfo

INTRODUCTION = """\
# Algorithms

<!-- `make docs` writes this page from the folders under hdl/. -->

This page describes each core that a job can name as its `algorithm`: its parameters, how it works, how it differs from
its source paper, and that paper's errata. Six cores are built for the job's `modulus`: see
[one fixed prime](primes.md).

| Term | Meaning |
| --- | --- |
| p, N | The modulus, which is odd and below 2^N |
| X, Y, R | The operands, and the factor that the core divides out: a product is congruent to `X*Y/R` modulo p |
| k, p' | The digit width, and -1/p modulo 2^k |
| q | The quotient: `q*p` is the multiple of p that a step adds or subtracts |
| Version | 1 multiplies in LUTs, and 2 in hard multipliers. 3 and 4 are the same, pipelined |
| Chains | When results can be fed back as operands for ever, without a subtraction in between |
| Cycles | A formula for orientation. A job's cycles are counted in simulation |

Each erratum with a counterexample has a test, which puts the error into the RTL or into a model of the printed listing.
The test confirms the counterexample, and shows that the vectors of an ordinary job catch the error.
"""


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(str(cell).replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def plain(text: str) -> str:
    """Markdown would read the stars of a formula as emphasis."""
    return "`".join(part if index % 2 else part.replace("*", r"\*") for index, part in enumerate(text.split("`")))


def number(value: int) -> str:
    return str(value) if value < 2**20 else f"`{value:#x}`"


def counterexample(name: str, example: Counterexample) -> str:
    config = example.config
    contract = algorithms()[name].core(config).contract
    settings = {"N": config.n_bits, **({"k": config.k} if len(algorithms()[name].k) > 1 else {}), **config.params}
    given = [f"{key}={str(value).lower()}" for key, value in settings.items()]
    given += [f"{key}={number(value)}" for key, value in (("p", example.p), ("X", example.x), ("Y", example.y))]
    right = operation_of(contract).expected(contract, example.p, example.x, example.y)
    residue = " modulo p" if not contract.raw and contract.output_bound > 1 else ""
    return f"{', '.join(given)} gives {number(example.faulty)}, not {number(right)}{residue}"


def section(info: AlgorithmInfo) -> Iterator[str]:
    yield f"## {info.name}\n"
    yield f"{info.title}. Source: {info.citation.rstrip('.')}.\n"
    facts = {
        "`n_bits`": info.n_bits,
        "`k`": "does not apply" if info.k == str(info.default_k) else f"{info.k}; by default {info.default_k}",
        "`version`": ", ".join(map(str, info.versions)),
    }
    for parameter in info.params:
        default = "" if parameter.default is None else f"; by default {str(parameter.default).lower()}"
        only = "" if parameter.versions == info.versions else f"; versions {' and '.join(map(str, parameter.versions))}"
        facts[f"`params.{parameter.name}`"] = f"{parameter.summary.rstrip('.')} ({parameter.allowed}{default}{only})"
    facts |= {
        "R": info.r,
        "Operands": info.inputs,
        "Result": info.output,
        "Chains": info.chaining,
        "Cycles": info.cycles,
    }
    facts["Cycles depend on the operands"] = "no" if info.constant_time else "yes, with the default parameters"
    yield table(["Property", "Value"], [(name, plain(text)) for name, text in facts.items()])
    yield (ROOT / "cores" / info.name / "README.md").read_text(encoding="utf-8")
    if errata := evidence(info.name).errata:
        rows = [
            (
                plain(item.error),
                counterexample(info.name, item.fault.example) if item.fault else "",
                plain(item.correction),
            )
            for item in errata
        ]
        yield table(["Erratum", "Counterexample", "Here"], rows)


def main() -> None:
    infos = [algorithm_info(algorithm) for algorithm in algorithms().values()]
    index = table(["`algorithm`", "What it is"], [(f"[{info.name}](#{info.name})", info.title) for info in infos])
    page = "\n".join([INTRODUCTION, index, *(part for info in infos for part in section(info))])
    sys.stdout.buffer.write(page.encode())


if __name__ == "__main__":
    main()
