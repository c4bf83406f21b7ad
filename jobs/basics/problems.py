"""Bad input, said in a way that lets the user mend it: the field, its value, what is allowed and the nearest choice."""

import difflib
import json
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import BaseModel, Field

_LONGEST_ECHO = 80


class Problem(BaseModel):
    field: str = Field(examples=["version"])
    value: Any = Field(default=None, examples=[5])
    message: str = Field(examples=["version: 5 is not allowed. Allowed: 1, 2, 3, 4. Did you mean 4?"])
    allowed: str | None = Field(default=None, examples=["1, 2, 3, 4"])
    suggestion: Any = Field(default=None, examples=[4])


class InvalidInputError(ValueError):
    """One or more problems with what a user gave."""

    def __init__(self, *problems: Problem) -> None:
        self.problems = list({problem.message: problem for problem in problems}.values())
        super().__init__("\n".join(problem.message for problem in self.problems))


def refused(field: str, message: str, **details: Any) -> InvalidInputError:
    """The error with a message of its own. `details` are the other fields of its `Problem`."""
    return InvalidInputError(Problem(field=field, message=message, **details))


def invalid(
    field: str, value: object, reason: str, allowed: str | None = None, suggestion: object = None
) -> InvalidInputError:
    """The error "`field`: `value` `reason`", followed by the choices and the suggestion where there are any."""
    message = f"{field}: {echo(value)} {reason}."
    if allowed:
        message += f" Allowed: {allowed}."
    if suggestion is not None:
        message += f" Did you mean {echo(suggestion)}?"
    return refused(field, message, value=_plain(value), allowed=allowed, suggestion=suggestion)


def not_one_of(field: str, value: object, choices: Sequence[Any], reason: str = "is not allowed") -> InvalidInputError:
    return invalid(field, value, reason, describe(choices), nearest(value, choices))


def unknown_name(field: str, name: str, value: object, known: Iterable[str]) -> InvalidInputError:
    """The error for a misspelt key. `field` is its whole path, and `name` its last part."""
    choices = sorted(known)
    return invalid(_clip(field), value, "is given for an unknown field", describe(choices), nearest(name, choices))


def describe(choices: Sequence[Any]) -> str:
    if isinstance(choices, range) and len(choices) > 4:
        return f"{choices[0]} to {choices[-1]}" + (f" in steps of {choices.step}" if choices.step > 1 else "")
    return ", ".join(_word(choice) for choice in choices) or "none"


def nearest(value: object, choices: Sequence[Any]) -> Any:
    if isinstance(choices, range):
        if not (isinstance(value, int) and choices):
            return None
        below = min(max(0, (value - choices.start) // choices.step), len(choices) - 1)
        choices = choices[below : below + 2]
    if isinstance(value, int) and choices and isinstance(choices[0], int):
        return min(choices, key=lambda choice: abs(choice - value))
    if isinstance(value, dict | list):
        return None
    names = {choice.lower(): choice for choice in choices if isinstance(choice, str)}
    matches = difflib.get_close_matches(str(_plain(value)).lower(), names, n=1, cutoff=0.4)
    return names[matches[0]] if matches else None


def echo(value: object) -> str:
    plain = _plain(value)
    return repr(plain) if isinstance(value, str) else _word(plain)


def _plain(value: object) -> object:
    """A value that is safe to repeat in JSON. Nested ones are only named, since YAML aliases can make them vast."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list):
        return "a list" if value else "[]"
    if isinstance(value, int) and value.bit_length() > 63:
        return _clip(hex(value))
    if value is None or isinstance(value, int):
        return value
    return _clip(str(value).encode(errors="replace").decode())


def _word(value: object) -> str:
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)


def _clip(text: str) -> str:
    return text if len(text) <= _LONGEST_ECHO else text[: _LONGEST_ECHO - 3] + "..."
