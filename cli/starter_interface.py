"""The `interface:` block that `montbench init` writes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from ..hdl.description import Value
from ..workers.probing.finding import Probed
from ..workers.probing.settling import Finding

_REMARKS = {"n_bits": "the widest modulus", "input_bits": "it takes every number of this width"}
_SIGNS = {True: "operands and result are two's complement", "result": "only z is two's complement"}
# A width so near to a parameter is taken to follow it.
_OFFSETS = (0, -1, 1, -2, 2)
# Below this, a count of stages may have the same value by chance, so the parameter's name must be that of a width.
_SMALLEST_WIDTH = 8
_WIDTH_NAME = re.compile(r"[nw]|\w*(width|bits|size|len)\w*|log_?[pq]", re.IGNORECASE)


def interface_lines(probed: Probed, defaults: Mapping[str, Value]) -> tuple[list[str], set[str]]:
    """The lines of the block, and the parameters that it uses. A guess is commented out, so that the file runs."""
    fields, used = dict(probed.finding.fields), set[str]()
    for name in ("n_bits", "r_exponent"):
        if parameter := _parameter_near(fields.get(name), defaults):
            offset = fields[name] - int(defaults[parameter])
            fields[name] = f"{parameter} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else parameter
            used.add(parameter)
    lines = [f"  {line}" for line in _fields(fields, _remarks(probed.finding))]
    if probed.works:
        return [f"interface:  # found by simulation{', and verified' if probed.simulation else ''}", *lines], used
    advice = "If this is a modular multiplier, FILL-IN and check this guess, to have it verified and ranked:"
    return [f"# {line}" for line in (advice, "interface:", *lines)], set()


def _remarks(finding: Finding) -> dict[str, str]:
    fields = finding.fields
    formula = f"{'-' if fields.get('negated') else ''}{'x * y' if 'y' in fields else 'x'}"
    remarks = _REMARKS | {"r_exponent": f"z = {formula} / 2^r_exponent mod p"}
    if "signed" in fields:
        remarks["signed"] = _SIGNS[fields["signed"]]
    return remarks | finding.remarks


def _parameter_near(bits: object, defaults: Mapping[str, Value]) -> str | None:
    if not isinstance(bits, int) or not bits:
        return None
    if bits < _SMALLEST_WIDTH:
        return next((name for name, value in defaults.items() if value == bits and _WIDTH_NAME.fullmatch(name)), None)
    return next((name for offset in _OFFSETS for name, value in defaults.items() if value == bits - offset), None)


def _fields(fields: Mapping[str, Any], remarks: Mapping[str, str]) -> Iterator[str]:
    for name, value in fields.items():
        # In a list of one, a value is written as it would be on one line of a mapping.
        text = yaml.safe_dump([value], default_flow_style=True, width=10**6, sort_keys=False).strip()[1:-1]
        yield f"{name}: {text}" + (f"  # {remarks[name]}" if name in remarks else "")
