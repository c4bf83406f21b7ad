"""The colours and shapes of designs, versions and settings, on every page and in every figure."""

import math
import zlib

# Okabe and Ito's and Tol's colours, less those that vanish on white or on black. No palette of twenty is safe for
# every reader, so the algorithms whose colours are nearest differ in shape, and charts label their points.
_MARKS = {
    "swift": ("#4DAF2A", "diamond"),
    "iddmm": ("#0072B2", "circle"),
    "csa": ("#E69F00", "square"),
    "interleaved": ("#009E73", "triangle-up"),
    "llmonpro": ("#D55E00", "diamond"),
    "cios": ("#CC79A7", "triangle-down"),
    "sos": ("#56B4E9", "square"),
    "fios": ("#8F6BD0", "triangle-up"),
    "rsa": ("#999933", "triangle-down"),
    "chrp": ("#5FBFAE", "diamond"),
    "redmonpro": ("#A9713C", "circle"),
    "imm": ("#AA4499", "square"),
    "r2mm": ("#8A8F98", "circle"),
    "mwr2mm": ("#C4A938", "triangle-up"),
    "mwr2kmm": ("#CC6677", "circle"),
    "swiftfix": ("#2F8F5B", "triangle-down"),
    # These share a chart only with each other, and with a few of the above.
    "barrett": ("#3A7FD5", "square"),
    "montgomery": ("#C98A00", "circle"),
    "plantard": ("#B45CC8", "diamond"),
    "kred": ("#17A5A0", "triangle-down"),
    "solinas": ("#D0587E", "triangle-up"),
}
# No red or orange, which mark regressions.
_OTHERS = ("#2E8B6F", "#5468E0", "#D040C0", "#1FA3B8", "#9A5CE0", "#7F9C1E")
# For the charts of one design, whose results differ in their version or in a setting.
_SETTINGS = ("#1F7FC4", "#C98A00", "#009E73", "#B45CC8", "#D55E00", "#7D8590", "#1FA3B8", "#CC6677")
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down")
VERSION_MARKS = {version: (_SETTINGS[index], _SHAPES[index]) for index, version in enumerate((4, 1, 2, 3))}
# For a result that has the colour of a line and other settings.
SPARE_SHAPES = ("star", "saltire", "triangle-right", "triangle-left")
_CORNERS = {
    "star": [
        (radius * math.sin(step * math.pi / 5), 0.4 - radius * math.cos(step * math.pi / 5))
        for step, radius in enumerate((5.2, 2.4) * 5)
    ],
    "saltire": [
        *((0, -2), (3, -5), (5, -3), (2, 0), (5, 3), (3, 5)),
        *((0, 2), (-3, 5), (-5, 3), (-2, 0), (-5, -3), (-3, -5)),
    ],
}


def _polygon(name: str, scale: float = 1) -> str:
    return "M" + "L".join(f"{x * scale:.2f} {y * scale:.2f}" for x, y in _CORNERS[name]) + "Z"


# Each shape in a box from -5 to 5.
OUTLINES = {
    "circle": "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "square": "M-4-4h8v8h-8z",
    "triangle-up": "M0-5 5 4h-10z",
    "triangle-down": "M0 5 5-4h-10z",
    "diamond": "M0-5 5 0 0 5-5 0z",
    "cross": "M-1.7-5h3.4v3.3h3.3v3.4h-3.3v3.3h-3.4v-3.3h-3.3v-3.4h3.3z",
    "triangle-right": "M5 0-4 5v-10z",
    "triangle-left": "M-5 0 4 5v-10z",
    **{name: _polygon(name) for name in _CORNERS},
}


def mark_of(name: str) -> tuple[str, str]:
    """The colour and the shape. Users' designs, and algorithms that are not listed here, are crosses."""
    return _MARKS.get(name) or (_OTHERS[zlib.crc32(name.encode()) % len(_OTHERS)], "cross")


def nth_mark(index: int) -> tuple[str, str]:
    """The colour and the shape for one of the values of a setting. The first forty all differ."""
    return _SETTINGS[index % len(_SETTINGS)], _SHAPES[index % len(_SHAPES)]


def vega_shape(name: str) -> str:
    """Vega knows most shapes by name, and takes the others as paths in a box from -1 to 1."""
    return _polygon(name, 0.27 if name == "star" else 0.2) if name in _CORNERS else name
