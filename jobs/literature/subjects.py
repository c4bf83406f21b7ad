"""The operation, the modulus and the stage of a published row, as people write them in a table."""

import re

from ..basics.problems import InvalidInputError, echo
from ..basics.spreadsheets import unreadable
from ..catalogue.moduli import NAMED_MODULI, canonical_modulus, modulus_value

_OPERATIONS = {
    **dict.fromkeys(("multiplication", "multiplier", "multiply", "mul", "modmul"), "product"),
    **dict.fromkeys(("reducer", "reduce", "modred"), "reduction"),
}
_AT_RUN_TIME = ("any", "arbitrary", "generic", "general", "run-time", "run time", "runtime", "variable", "none")
_MOST_DIGITS = 1300
# Each stage, with its spellings once all but the letters are gone.
_STAGES = {
    "post_route": r"(post|after)?((placed?(and|n)?)?rout(e|ed|ing)|p(a|n|and)?r|impl(ement(ation|ed))?|fit|layout)",
    "post_synthesis": r"(post|after)?synth(esis|esi[sz]ed)?(only|estimate)?",
    "hls_estimate": r"hls(estimated?)?",
    "unknown": r"unknown|not(stated|given|known)|",
}


def read_stage(text: str) -> str:
    """Words that we do not know stay as they are."""
    letters = "".join(filter(str.isalpha, text.lower()))
    return next((stage for stage, spellings in _STAGES.items() if re.fullmatch(spellings, letters)), text)


def read_operation(text: str) -> str:
    name = re.sub(r"^(modular|montgomery) ", "", " ".join(text.lower().split()))
    return _OPERATIONS.get(name, name)


def read_modulus(where: str, text: str, n_bits: int) -> str | None:
    """A modulus as a job spells it, or None for any. A name that we do not know stays, and matches no result."""
    if text.lower() in _AT_RUN_TIME:
        return None
    if text in NAMED_MODULI:
        return text
    if re.fullmatch(r"\d[\d.,' ]*([eE]\+\d+)?", text):
        return canonical_modulus(hex(_number(where, text, n_bits)), where)
    if text.lower().startswith("0x") or prime_of(text):
        return canonical_modulus(text, where)
    return text


def prime_of(modulus: str | None) -> int | None:
    """The value of a modulus, by name or in hex."""
    try:
        return modulus_value(canonical_modulus(modulus)) if modulus else None
    except InvalidInputError:
        return None


def _number(where: str, text: str, n_bits: int) -> int:
    """Papers print decimal, and a job takes hex. The row's width decides, or else that the number is well known."""
    digits = re.sub(r"[.,' ](?=\d{3}(?!\d))", "", text)
    if digits.isdecimal() and len(digits) < _MOST_DIGITS:
        readings = {int(digits), int(digits, 16)} if digits == text else {int(digits)}
        fitting = [number for number in readings if number.bit_length() == n_bits]
        if int(digits) in NAMED_MODULI.values():
            return int(digits)
        if len(fitting) == 1:
            return fitting[0]
    raise unreadable(f"{where}: {echo(text)} is not clearly a number of {n_bits} bits. Give its name, or hex after 0x.")
