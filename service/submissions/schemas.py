"""The request bodies, for the OpenAPI document. The service is more forgiving than these schemas."""

from typing import Any

from pydantic import BaseModel

from ...jobs.basics.blocks import typed_fields
from ...jobs.catalogue.devices import DEFAULT_DEVICE
from ...jobs.spec.job import JobSpec
from ...jobs.spec.resolution import DEFAULT_N_BITS, DEFAULT_SEARCH_RUNS, DEFAULT_SEEDS
from ...jobs.spec.sweep import SweepOptions

Schema = dict[str, Any]

_VALUE: Schema = {"type": ["integer", "boolean", "string"]}
# Those that a resolved spec no longer needs.
_DEFAULTS = {
    "device": DEFAULT_DEVICE,
    "n_bits": DEFAULT_N_BITS,
    "seeds": DEFAULT_SEEDS,
    "search_runs": DEFAULT_SEARCH_RUNS,
}


def _properties(model: type[BaseModel]) -> Schema:
    properties: Schema = {}
    for name, typed in typed_fields(model).items():
        declared = model.model_fields[name]
        default = _DEFAULTS.get(name, declared.default)
        properties[name] = dict(typed.schema)
        if declared.description:
            properties[name]["description"] = declared.description
        if isinstance(default, int | str):
            properties[name]["default"] = default
    return properties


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
    return _body(_object(_properties(JobSpec) | _properties(SweepOptions), _VALUE) | subject, example)


def sweep_body() -> Schema:
    axes = {name: _one_or_more(schema) for name, schema in _properties(JobSpec).items()}
    matrix = {"type": "array", "items": _object(axes, _one_or_more(_VALUE)), "minItems": 1}
    example = {"name": "iddmm-versions", "algorithm": "iddmm", "n_bits": 256, "k": [8, 16], "version": [1, 2, 3, 4]}
    return _body(_object(axes | _properties(SweepOptions) | {"matrix": matrix}, _one_or_more(_VALUE)), example)
