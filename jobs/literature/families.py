"""The family of a part, as papers name it: by its order code, by its die alone, or in words."""

import re
from functools import cache, lru_cache
from pathlib import Path

import yaml

from ..catalogue import devices

_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "v": "5"}
# Usual names beside those of the catalogue.
_OTHER_NAMES = {"Cyclone IV": "cyclone4e", "iCE40": "ice40"} | {f"Zynq {n}": "zynq7" for n in range(7007, 7101)}
_MAKERS_PREFIX = r"(?:xc|xa|xqr?|ice40-?)?"
# After a die comes nothing, a speed grade or a package. A further letter, as in XC3S700A, makes it another family.
_AFTER_THE_DIE = r"(?=$|[il]?-|(?!a)[a-z]{1,5}\d)"


@lru_cache(maxsize=1024)
def family_of(text: str) -> str | None:
    """None where the text names no family of the catalogue, or more than one."""
    if device := devices.known_device(text):
        return device.family
    text = re.sub("[\u2010-\u2015\u2212]", "-", text.lower())
    names = _names()
    any_name = "|".join(sorted(names, key=len, reverse=True))
    found = {names[name] for name in re.findall(rf"\b({any_name})\b(?! (?:a|an|adsp)\b)", _words(text))}
    found |= {family for word in re.split(r"[^a-z0-9-]+", text) if (family := _of_die(word))}
    return found.pop() if len(found) == 1 else None


@cache
def _families() -> list[dict[str, str]]:
    text = Path(devices.__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    return yaml.load(text, yaml.CSafeLoader)["families"]


@cache
def _names() -> dict[str, str]:
    listed = {entry[key]: entry["family"] for entry in _families() for key in ("family", "family_name")}
    return {_words(name): family for name, family in (listed | _OTHER_NAMES).items()}


def _words(text: str) -> str:
    """One spelling for "Virtex-II Pro" and "virtex2 pro"."""
    words: list[str] = re.findall(r"[a-z]+|\d+", text.lower().replace("+", " plus"))
    return " ".join(_ROMAN.get(word, word) for word in words)


def _of_die(word: str) -> str | None:
    """The longest die decides: XC3S500E also starts like a Spartan-3."""
    found = [
        (match.end(), entry["family"])
        for entry in _families()
        # Papers often leave out the last letter of XC7A100T and LFE5U-85F.
        for spelling in (word, word + "t", word + "f")
        if (match := re.match(f"{_MAKERS_PREFIX}(?:{entry['dies']}){_AFTER_THE_DIE}", spelling))
    ]
    return max(found)[1] if found else None
