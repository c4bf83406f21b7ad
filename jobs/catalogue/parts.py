"""How vendors write a part: as their tools take it, as reports print it, and as it is ordered."""

import re
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Part:
    """The pieces of a part string. `text` is the one spelling that the vendor's tool takes."""

    text: str
    die: str
    package: str
    speed: str | None

    @property
    def fabric(self) -> str:
        """The plain die with the same logic: that without an ECP5's transceivers, or AMD's commercial one."""
        return re.sub(r"^x(?:a|qr?)", "xc", re.sub(r"^LFE5UM(?:5G)?", "LFE5U", self.die))


# Each takes the text in lower case, and the pattern of the family's dies.
Reader = Callable[[str, str], Part | None]

_ECP5_PACKAGES = {"bg": "CABGA", "mg": "CSFBGA", "tg": "TQFP", "tn": "TQFP"}
# The packages that nextpnr names otherwise than Lattice does.
_ICE40_PACKAGES = {"SWG16": "SWG16TR", "SG32": "QN32"}
# AMD's grades for cars (XA) and for defence (XQ) have these temperature ranges in the name of the speed grade.
_NAMED_TEMPERATURES = ("i", "q", "m")


def _first(text: str, *patterns: str) -> dict[str, str] | None:
    matches = (re.fullmatch(pattern, text, re.ASCII) for pattern in patterns)
    return next((match.groupdict("") for match in matches if match), None)


def _ecp5(text: str, dies: str) -> Part | None:
    # The temperature grade is left out: no tool's timing depends on it.
    found = _first(text, rf"(?P<die>{dies})-(?P<speed>[678])-?(?P<kind>[a-z]+)(?P<pins>\d+)[ci]?")
    kind = found and _ECP5_PACKAGES.get(found["kind"], found["kind"].upper())
    if not found or kind not in _ECP5_PACKAGES.values() or ("5g" in found["die"] and found["speed"] != "8"):
        return None
    code = next(code for code, name in _ECP5_PACKAGES.items() if name == kind)
    die, speed, pins = found["die"].upper(), found["speed"], found["pins"]
    return Part(f"{die}-{speed}{code.upper()}{pins}", die, f"{kind}{pins}", speed)


def _ice40(text: str, dies: str) -> Part | None:
    # An order code ends in the temperature grade and the size of the reel.
    found = _first(text, rf"ice40-?(?P<die>{dies})-(?P<package>[a-z]{{2,3}}\d+)a?i?(tr\w*)?(?P<small>:4k)?")
    if not found:
        return None
    die, package = found["die"].upper(), found["package"].upper()
    if found["small"]:
        # IceStorm and LiteX write a 4K part as the 8K die in a package such as `tq144:4k`.
        die = die.replace("8K", "4K")
    return Part(f"ICE40{die}-{package}", die, _ICE40_PACKAGES.get(package, package), None)


def _amd(text: str, die: str, package: str, speed: str, temperature: str) -> dict[str, str] | None:
    """The pieces of an AMD part. Tools put the package first, an order code the grade. Reports may lack the `xc`."""
    die, package = f"(?P<maker>xc|xa|xqr?)?{die}", f"(?P<package>{package})"
    temperature = f"(?:-?(?P<temperature>{temperature}))?"
    found = _first(
        text,
        rf"{die}-?{package}-(?P<speed>{speed}){temperature}",
        rf"{die}-(?P<speed>[lghn]\d|{speed})-?{package}{temperature}",
    )
    if not found:
        return None
    # An order code has the letter of a speed grade before its digit, and a tool has it after.
    grade = re.sub(r"^([a-z])(\d)$", r"\2\1", found["speed"])
    if not re.fullmatch(speed, grade):
        return None
    return found | {"die": (found["maker"] or "xc") + found["die"], "speed": grade}


def _ise(text: str, dies: str) -> Part | None:
    package = r"(?:[bcfpstv][a-z]g?|[er]f)\d+"
    found = _amd(text, f"(?P<die>{dies})(?P<low>l?)", package, r"\d[lnqm]?", "[ciqm]")
    if not found:
        return None
    die, package, speed = found["die"], found["package"], found["speed"]
    commercial = die.startswith("xc")
    if commercial and not die.startswith("xc6s"):
        # ISE names these packages without the `g` that means lead-free.
        package = re.sub(r"(?<=^..)g", "", package)
    if not commercial and speed.isdigit() and found["temperature"] in ("q", "m"):
        speed += found["temperature"]
    low = "l" if speed.endswith("l") else found["low"]
    return Part(f"{die}{low}-{package}-{speed.upper()}", die, package, speed.upper())


def _series7(text: str, dies: str) -> Part | None:
    spartan = re.match("(?:x[ca])?7s", text)
    letters = "4" if spartan else "3"
    if text.startswith("xq"):
        letters = "2,3"
    grades = r"\d(?:[iqm]l|[lgqm])?"
    found = _amd(text, f"(?P<die>{dies})(?P<low>[il]?)", rf"[a-z]{{{letters}}}\d+", grades, "[ceiqm]")
    if not found:
        return None
    die, package, speed, low, temperature = (found[name] for name in ("die", "package", "speed", "low", "temperature"))
    if not die.startswith("xc"):
        if temperature in _NAMED_TEMPERATURES and re.fullmatch(r"\dl?", speed):
            speed = speed[0] + temperature + speed[1:]
    elif speed.endswith("l") and temperature == "i":
        # Vivado has the low-power industrial grades as dies of their own, except for Spartan-7.
        speed, low = (speed[0] + "il", "") if spartan else (speed, "i")
    elif spartan and speed.isdigit() and temperature == "q":
        speed += "q"
    return Part(f"{die}{low}{package}-{speed.upper()}", die, package, speed.upper())


def _ultrascale(text: str, dies: str) -> Part | None:
    # An engineering sample has delays of its own, so it stays a part of its own.
    sample = text[-4:] if re.search(r"-es[1-9]$", text) else ""
    found = _amd(
        text.removesuffix(sample),
        f"(?P<die>{dies})(?P<variant>_civ|_se|_lr)?",
        r"(?:[a-z]{4}|r[a-z]{2}|cna)\d+",
        r"\d(?:lvi|[lh]v?|li|[qm])?",
        "[ceiqm]",
    )
    if not found:
        return None
    die, package, speed = found["die"] + found["variant"].upper(), found["package"], found["speed"].upper()
    temperature = found["temperature"] or _lowest_temperature(die, speed)
    if speed.isdigit() and temperature in ("q", "m"):
        speed += temperature.upper()
    return Part(f"{die}-{package}-{speed}-{temperature}{sample}", die, package, speed)


def _lowest_temperature(die: str, speed: str) -> str:
    """The lowest temperature grade in which an UltraScale speed grade is sold. Older reports leave it out."""
    if speed.endswith(("I", "Q", "M")):
        return speed[-1].lower()
    if re.fullmatch(r"xck2\d", die):
        return "c"
    if speed == "1" and re.match(r"xcku\d{3}|xcvu440", die):
        return "c"
    if speed == "1" and re.match(r"xcvu\d{3}", die):
        return "i"
    if not die.startswith("xc"):
        return "e" if speed.startswith("2L") else "i"
    return "i" if speed.startswith("1L") else "e"


def _intel(text: str, dies: str) -> Part | None:
    # A closing N means lead-free, and is no part of the name in Quartus. A closing G is.
    middle = r"(?P<options>[a-z]{0,2}?|[a-z]\d)(?P<package>[efumvn]\d+)(?P<speed>[ciae]\dl?)"
    found = _first(text, rf"(?P<die>{dies}){middle}(?P<end>[a-mo-z]{{0,2}}?)n?(?P<sample>es|e\d|dk)?")
    if not found:
        return None
    upper = {name: value.upper() for name, value in found.items()}
    return Part("".join(upper.values()), upper["die"], upper["package"], upper["speed"])


READERS: dict[str, Reader] = {
    "ecp5": _ecp5,
    "ice40": _ice40,
    "ise": _ise,
    "series7": _series7,
    "ultrascale": _ultrascale,
    "intel": _intel,
}
