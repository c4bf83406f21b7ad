"""Reads what a user typed into a Pydantic model, so that each field is declared once: on that model.

Stored models are validated strictly and quickly. What users type may have quoted numbers and names in either case, and
a mistake in it gets a message with the field, what is allowed and the nearest choice.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, Field, ValidationError

from . import values
from .problems import InvalidInputError, invalid, refused

Model = TypeVar("Model", bound=BaseModel)
# Takes the path of a field and what was typed for it. Raises `InvalidInputError`.
Reader = Callable[[str, Any], Any]


@dataclass(frozen=True, eq=False)
class Typed:
    """How a field is read, where its type does not say it: text, a truth value, a `Literal` or another model do."""

    read: Reader
    # For a value that the field's own constraints, such as its pattern, then refuse.
    allowed: str | None = None
    # What the OpenAPI document says of it in a request.
    schema: dict[str, Any] = field(default_factory=dict)


def optional(default: Any, description: str) -> Any:
    """A field that is left out of a dump unless it is set, so that what was stored before it keeps its keys."""
    return Field(default=default, description=description, exclude_if=lambda value: value == default)


def whole(choices: Sequence[int]) -> Typed:
    """A field that is a whole number, and one of these."""
    bounds = {"minimum": choices[0], "maximum": choices[-1]} if isinstance(choices, range) else {"enum": list(choices)}
    return Typed(partial(values.integer, choices=choices), schema={"type": "integer", **bounds})


def between(lowest: float, highest: float) -> Typed:
    schema = {"type": "number", "minimum": lowest, "maximum": highest}
    return Typed(partial(values.number, lowest=lowest, highest=highest), schema=schema)


def one_of(names: Sequence[str]) -> Typed:
    return Typed(partial(values.name, choices=names), schema={"type": "string", "enum": list(names)})


def spelt(spell: Callable[[str], str], allowed: str | None = None) -> Typed:
    """A field of text, which `spell` brings into the one form that the field holds."""
    return Typed(lambda path, value: spell(values.text(path, value)), allowed, {"type": "string"})


@cache
def typed_fields(model: type) -> dict[str, Typed]:
    """How each field of a model, or of a Pydantic dataclass, is read."""
    return {
        name: _typed(declared.annotation, declared.metadata) for name, declared in model.__pydantic_fields__.items()
    }


def read_fields(model: type[BaseModel], path: str, value: object) -> dict[str, Any]:
    """The fields that are given, each with its type. `path` is empty if the block is a whole document."""
    fields = typed_fields(model)
    given = values.mapping(path, value, fields)
    return {name: fields[name].read(inside(path, name), item) for name, item in given.items()}


def read_block(model: type[Model], path: str, value: object) -> Model:
    try:
        return model(**read_fields(model, path, value))
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "missing":
            raise required(inside(path, name)) from None
        raise invalid(inside(path, name), first["input"], "is not allowed", typed_fields(model)[name].allowed) from None


def inside(path: str, name: str) -> str:
    """The path of a field of the block at `path`."""
    return f"{path}.{name}" if path else name


def required(path: str, what: str = "this field") -> InvalidInputError:
    return refused(path, f"{path}: {what} is required.")


def _typed(kind: Any, metadata: Sequence[object]) -> Typed:
    if own := [item for item in metadata if isinstance(item, Typed)]:
        return own[-1]
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _typed(arguments[0], arguments[1:])
    if origin in (Union, UnionType):
        (present,) = (argument for argument in arguments if argument is not NoneType)
        return _typed(present, ())
    if origin is Literal:
        return one_of(arguments)
    if kind is bool:
        return Typed(values.boolean, schema={"type": "boolean"})
    if kind is str:
        return spelt(str)
    assert issubclass(kind, BaseModel), f"A field of the type {kind} needs a `Typed`."
    return Typed(partial(read_block, kind), schema={"type": "object"})
