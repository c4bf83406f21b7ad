"""The request bodies, for the OpenAPI document. `jobs.sweep` reads them, and is more forgiving than these schemas."""

from typing import Any

from ...hdl.catalogue import algorithms
from ...hdl.description import VERSIONS
from ...jobs.catalogue.devices import DEFAULT_DEVICE
from ...jobs.catalogue.moduli import MAX_MODULUS_BITS
from ...jobs.catalogue.toolchains import DEFAULT_STRATEGY, STRATEGIES
from ...jobs.spec.fields import LAST_FIRST_SEED, MOST_SEARCH_RUNS, MOST_SEEDS
from ...jobs.spec.resolution import DEFAULT_N_BITS, DEFAULT_SEARCH_RUNS, DEFAULT_SEEDS
from ...jobs.spec.sweep import PRIORITIES

Schema = dict[str, Any]

_PAIRS: Schema = {"type": "object", "additionalProperties": {"type": "string"}}
_VALUE: Schema = {"type": ["integer", "boolean", "string"]}
_OPTIONS: Schema = {
    "name": {"type": "string"},
    "branch": {"type": "string"},
    "commit": {"type": "string"},
    "dirty": {"type": "boolean", "default": False, "description": "The files differ from those of `commit`."},
    "auxiliary": {"type": "boolean", "default": False, "description": "Leave the jobs out of the results."},
    "budgets": {"type": "object", "description": "Limits on the figures, for `montbench check`."},
    "fresh": {"type": "boolean", "default": False, "description": "Bypass the cache."},
    "priority": {"type": "integer", "minimum": PRIORITIES[0], "maximum": PRIORITIES[-1], "default": 0},
}
_PATHS: Schema = {"type": "array", "items": {"type": "string"}}
_DESIGN: Schema = {
    "type": "object",
    "description": "Your own RTL, in place of `algorithm`. Its files come from `files` or from `git`.",
    "properties": {
        **{name: {"type": "string"} for name in ("name", "top", "clock")},
        **dict.fromkeys(("sources", "include_dirs", "data", "constraints", "scripts"), _PATHS),
        **{name: {"type": "object"} for name in ("defines", "interface", "board_test", "git")},
        "files": _PAIRS | {"description": "The SHA-256 of each path, as uploaded to `/sources`."},
    },
    "required": ["top", "sources"],
}


def _fields() -> Schema:
    return {
        "algorithm": {"type": "string", "enum": list(algorithms())},
        "design": _DESIGN,
        "device": {"type": "string", "default": DEFAULT_DEVICE},
        "toolchain": {"type": "string", "enum": list(STRATEGIES), "description": "By default the device's own."},
        "n_bits": {"type": "integer", "minimum": 16, "maximum": MAX_MODULUS_BITS, "default": DEFAULT_N_BITS},
        "k": {"type": "integer", "minimum": 1, "description": "The digit width; `/algorithms` has its limits."},
        "version": {"type": "integer", "enum": list(VERSIONS), "description": "By default the highest possible."},
        "modulus": {"type": "string", "description": "To verify with: hex, or a name such as `p256`."},
        "target_mhz": {"type": "number", "minimum": 1, "maximum": 2000},
        "seeds": {"type": "integer", "minimum": 1, "maximum": MOST_SEEDS, "default": DEFAULT_SEEDS},
        "first_seed": {"type": "integer", "minimum": 1, "maximum": LAST_FIRST_SEED, "default": 1},
        "search_runs": {"type": "integer", "minimum": 1, "maximum": MOST_SEARCH_RUNS, "default": DEFAULT_SEARCH_RUNS},
        "strategy": {"type": "string", "default": DEFAULT_STRATEGY},
        "area_by_module": {"type": "boolean", "default": False, "description": "It takes a second synthesis."},
        "board": {"type": "string", "description": "A kind of board, `any` or `virtual`."},
        "tools": _PAIRS | {"description": "Tool versions to pin."},
        "labels": _PAIRS | {"description": "Labels that a worker must have."},
    }


def _one_or_more(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "array", "items": schema, "minItems": 1}]}


def _object(properties: Schema, value: Schema) -> Schema:
    params = {"type": "object", "additionalProperties": value}
    return {"type": "object", "properties": properties | {"params": params}, "additionalProperties": False}


def _body(schema: Schema, example: Schema) -> Schema:
    content = {"schema": schema, "example": example}
    return {"requestBody": {"required": True, "content": {"application/json": content, "application/yaml": content}}}


def job_body() -> Schema:
    example = {"algorithm": "iddmm", "device": "ecp5-85k", "n_bits": 256, "k": 16, "version": 4, "params": {"arch": 2}}
    subject = {"oneOf": [{"required": ["algorithm"]}, {"required": ["design"]}]}
    return _body(_object(_fields() | _OPTIONS, _VALUE) | subject, example)


def sweep_body() -> Schema:
    axes = {name: _one_or_more(schema) for name, schema in _fields().items()}
    matrix = {"type": "array", "items": _object(axes, _one_or_more(_VALUE)), "minItems": 1}
    example = {"name": "iddmm-versions", "algorithm": "iddmm", "n_bits": 256, "k": [8, 16], "version": [1, 2, 3, 4]}
    return _body(_object(axes | _OPTIONS | {"matrix": matrix}, _one_or_more(_VALUE)), example)
