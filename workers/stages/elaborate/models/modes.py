"""Which parameters the library's models cover. Any other would make a model differ from the part, unseen."""

import re

from .shell import Variant, is_bits

# These do not change what a cell computes.
_WITHOUT_EFFECT = re.compile(
    r"LOC|MSGON|XON|SIM_DEVICE|SIM_COLLISION_CHECK|IOSTANDARD|DRIVE|SLEW|CAPACITANCE|IBUF_LOW_PWR|"
    r"IBUF_DELAY_VALUE|IFD_DELAY_VALUE|CCIO_EN"
)
_NUMBER = "[0-9]+|0x[0-9A-Fa-f]+"
_DSP = {
    "[AB](CASC)?REG": "[012]",
    r"\w+REG": "[01]",
    "[AB]_INPUT": "DIRECT|CASCADE",
    "USE_MULT": "MULTIPLY|DYNAMIC|NONE",
    "USE_SIMD": "ONE48|TWO24|FOUR12",
    "USE_PATTERN_DETECT": "NO_PATDET|PATDET",
    "AUTORESET_PATDET": "NO_RESET|RESET_MATCH|RESET_NOT_MATCH",
    "SEL_MASK": "MASK|C|ROUNDING_MODE[12]",
    "SEL_PATTERN": "PATTERN|C",
    "USE_DPORT|USE_WIDEXOR": "TRUE|FALSE",
    "AMULTSEL": "A|AD",
    "BMULTSEL": "B|AD",
    "PREADDINSEL": "A|B",
    "AUTORESET_PRIORITY": "RESET|CEP",
    "XORSIMD": "XOR24_48_96|XOR12",
}
_XILINX_RAM = {
    r"INITP?_[0-7][0-9A-F]|(INIT|SRVAL)_[AB]": _NUMBER,
    r"DO[AB]_REG|IS_\w+_INVERTED": "[01]",
    "WRITE_MODE_[AB]": "WRITE_FIRST|READ_FIRST|NO_CHANGE",
    "RSTREG_PRIORITY_[AB]": "RSTREG|REGCE",
    "RAM_MODE": "TDP|SDP",
    "INIT_FILE|(CASCADE_ORDER|RAM_EXTENSION)_[AB]": "NONE",
    r"EN_ECC_\w+|ENADDREN[AB]|RDADDRCHANGE[AB]": "FALSE",
    "CLOCK_DOMAINS|SLEEP_ASYNC|RDADDR_COLLISION_HWCONFIG": ".*",
}
_ECP5_RAM = {
    "INITVAL_[0-3][0-9A-F]": _NUMBER,
    "DATA_WIDTH_[ABR]": "1|2|4|9|18|36",
    "DATA_WIDTH_W": "36",
    "WRITEMODE_[AB]": "NORMAL|WRITETHROUGH|READBEFOREWRITE",
    "REGMODE(_[AB])?": "NOREG|OUTREG",
    "RESETMODE|ASYNC_RESET_RELEASE": "SYNC|ASYNC",
    "CSDECODE_[ABRW]": "0b000",
    "(CLK|CE|OCE|WE|RST)[AB]MUX|CLK[RW]MUX": "(CLK|CE|OCE|WE|RST)[ABRW]|INV",
    "GSR|INIT_DATA|WID": ".*",
}
# By type and then by parameter, the values that are covered. All are patterns, and the first that matches counts.
_COVERED = {
    "DSP48E[12]": _DSP,
    "RAMB18E[12]": _XILINX_RAM | {"READ_WIDTH_A|WRITE_WIDTH_B": "0|1|2|4|9|18|36", r"\w+_WIDTH_[AB]": "0|1|2|4|9|18"},
    "RAMB36E[12]": _XILINX_RAM
    | {"READ_WIDTH_A|WRITE_WIDTH_B": "0|1|2|4|9|18|36|72", r"\w+_WIDTH_[AB]": "0|1|2|4|9|18|36"},
    "DP16KD|PDPW16KD": _ECP5_RAM,
    "MULT18X18D": {
        r"REG_\w+_CLK": "NONE|CLK[0-3]",
        r"REG_\w+_CE": "CE[0-3]",
        r"REG_\w+_RST": "RST[0-3]",
        "RESETMODE": "SYNC|ASYNC",
        "CLK[0-3]_DIV": "ENABLED",
        "HIGHSPEED_CLK": "NONE",
        "CAS_MATCH_REG": "FALSE",
        "SOURCEB_MODE": "B_SHIFT",
        "MULT_BYPASS": "DISABLED",
        "GSR": ".*",
    },
    r"I?BUF\w+": {"CE_TYPE|INIT_OUT|DIFF_TERM|DQS_BIAS|STARTUP_SYNC": ".*"},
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
    kept = []
    for key, value in variant.parameters:
        has_rule = _reading(variant.name, key, value) is not None
        if key not in declared:
            _require_no_effect(key, value)
        elif key.startswith("INIT") and not has_rule and not is_bits(value):
            raise NotCoveredError(f"a string for {key}")
        else:
            kept.append((key, value))
    return Variant(variant.name, tuple(kept))


def settings(variant: Variant) -> dict[str, str]:
    """The parameters of a block as they were written, in words and numbers. Each needs a rule that covers it."""
    found = {}
    for key, value in variant.parameters:
        if (reading := _reading(variant.name, key, value)) is None:
            _require_no_effect(key, value)
        else:
            found[key] = reading
    return found


def _require_no_effect(key: str, value: str) -> None:
    if not _WITHOUT_EFFECT.fullmatch(key) and not re.fullmatch(r"IS_\w+_INVERTED 0+", f"{key} {value}"):
        raise NotCoveredError(f"the parameter {key}")


def _reading(name: str, key: str, value: str) -> str | None:
    """The value as its rule spells it, or None if the parameter has no rule."""
    rules = next((rules for types, rules in _COVERED.items() if re.fullmatch(types, name)), {})
    allowed = next((values for keys, values in rules.items() if re.fullmatch(keys, key)), None)
    if allowed is None:
        return None
    readings = _readings(value)
    # A number of a few bytes may happen to spell digits. Only Lattice's "0x..." is a number in a string.
    if allowed == _NUMBER and is_bits(value) and not (key.startswith("INITVAL") and readings[0].startswith("0x")):
        readings = readings[-1:]
    for reading in readings:
        if re.fullmatch(allowed, reading):
            return reading
    raise NotCoveredError(f"{key} = {readings[0][:40]}")


def _readings(value: str) -> list[str]:
    """What a value may have been written as: a word, a number or either. slang gives the bits of a string."""
    if not is_bits(value):
        return [value.removesuffix(" ")]
    number = int(re.sub("[xz]", "0", value), 2)
    text = number.to_bytes((number.bit_length() + 7) // 8, "big").decode("latin-1")
    # An integer of 32 bits is no word of one letter.
    is_word = re.fullmatch("[ -~]+", text) and (len(value) != 32 or len(text) > 1)
    return [*([text] if is_word else []), str(number) if number < 2**64 else hex(number)]
