"""Which parameters the library's models cover. Any other would make a model differ from the part, unseen."""

import re

from .shell import Variant, is_bits

# These do not change what a cell computes.
_WITHOUT_EFFECT = re.compile(
    r"LOC|MSGON|XON|SIM_DEVICE|SIM_COLLISION_CHECK|IOSTANDARD|DRIVE|SLEW|CAPACITANCE|IBUF_LOW_PWR|"
    r"IBUF_DELAY_VALUE|IFD_DELAY_VALUE|CCIO_EN"
)
_DSP = {
    "[AB](CASC)?REG": "[012]",
    r"\w+REG": "[01]",
    "[AB]_INPUT": "DIRECT|CASCADE",
    "USE_MULT": "MULTIPLY|DYNAMIC|NONE",
    "USE_SIMD": "ONE48|TWO24|FOUR12",
    "USE_PATTERN_DETECT": "NO_PATDET|PATDET",
}
# By type and then by parameter, the values that are covered. All are patterns, and the first that matches counts.
_COVERED = {
    "DSP48E1": _DSP
    | {
        "USE_DPORT": "TRUE|FALSE",
        "AUTORESET_PATDET": "NO_RESET",
        "SEL_MASK": "MASK",
        "SEL_PATTERN": "PATTERN",
        r"IS_\w+": "0",
    },
    "DSP48E2": _DSP
    | {
        "AMULTSEL": "A|AD",
        "BMULTSEL": "B|AD",
        "PREADDINSEL": "A|B",
        "AUTORESET_PATDET": "NO_RESET|RESET_MATCH|RESET_NOT_MATCH",
        "AUTORESET_PRIORITY": "RESET|CEP",
        "SEL_MASK": "MASK|C|ROUNDING_MODE[12]",
        "SEL_PATTERN": "PATTERN|C",
        "USE_WIDEXOR": "TRUE|FALSE",
        "XORSIMD": "XOR24_48_96|XOR12",
    },
    "CARRY8": {"CARRY_TYPE": "SINGLE_CY8|DUAL_CY4"},
    "CCU2C": {"INJECT1_[01]": "YES|NO"},
    "TRELLIS_FF": {"CLKMUX": "CLK|INV", "LSRMUX": "LSR|INV", "LSRMODE": "LSR"},
    r"SB_RAM40_4K\w*": {"INIT_FILE": "0?", "(READ|WRITE)_MODE": "[0-3]"},
}


class NotCoveredError(Exception):
    """Its message names what the instance has and the model lacks."""


def covered(variant: Variant, model: str) -> Variant:
    """The variant with only those parameters that the model, given as its text, takes."""
    declared = set(re.findall(r"(\w+)\s*=", " ".join(re.findall(r"\bparameter\b[^;]*", model))))
    rules = next((rules for name, rules in _COVERED.items() if re.fullmatch(name, variant.name)), {})
    kept = []
    for key, value in variant.parameters:
        allowed = next((values for name, values in rules.items() if re.fullmatch(name, key)), None)
        if allowed and not any(re.fullmatch(allowed, reading) for reading in readings(value)):
            raise NotCoveredError(f"{key} = {readings(value)[0]}")
        if key in declared:
            if re.match("INIT", key) and not allowed and not is_bits(value):
                raise NotCoveredError(f"a string for {key}")
            kept.append((key, value))
        elif not _WITHOUT_EFFECT.fullmatch(key) and not (re.fullmatch(r"IS_\w+_INVERTED", key) and "1" not in value):
            raise NotCoveredError(f"the parameter {key}")
    return Variant(variant.name, tuple(kept))


def readings(value: str) -> list[str]:
    """What a value may have been written as, the likelier first. slang gives the bits of a string."""
    if not re.fullmatch("[01]+", value):
        return [value.removesuffix(" ")]
    number = int(value, 2)
    text = number.to_bytes((number.bit_length() + 7) // 8, "big").decode("latin-1")
    if re.fullmatch(r"[ -~]+", text):
        return [text, hex(number)]
    return [str(number) if len(value) <= 64 else hex(number)]
