"""Any text as LaTeX that prints it, with no package."""

import re
import unicodedata

_SYMBOLS = {
    **{"\u00d7": "times", "\u00b5": "mu", "\u00b1": "pm", "\u2264": "leq", "\u2265": "geq", "\u2248": "approx"},
    **{"\u2192": "rightarrow", "\u00b7": "cdot", "\u2260": "neq", "\u00f7": "div", "\u221a": "surd"},
}
_COMMANDS = {
    **{"\u0131": "i", "\u00df": "ss", "\u00f8": "o", "\u00d8": "O", "\u0142": "l", "\u0141": "L", "\u00e6": "ae"},
    **{"\u00c6": "AE", "\u0153": "oe", "\u0152": "OE", "\u2020": "dag", "\u2021": "ddag", "\u00a7": "S"},
    **{"\u2013": "textendash", "\u2012": "textendash", "\u2014": "textemdash", "\u2026": "dots"},
    **{"\u00b0": "textdegree", "\u00ae": "textregistered", "\u2122": "texttrademark", "\u00a9": "copyright"},
    **{"\u2022": "textbullet", "\u20ac": "texteuro", "\u00a3": "pounds"},
}
_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau"
_GREEK_NAMES = [*_GREEK.split(), "upsilon", "phi", "chi", "psi", "omega"]
_CAPITALS = ("gamma", "delta", "theta", "lambda", "xi", "pi", "sigma", "upsilon", "phi", "psi", "omega")
_SPECIAL = {
    **{letter: "\\" + letter for letter in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", '"': "''", "[": "{[}", "]": "{]}", "*": "{*}", "`": "'"},
    **{"\u2018": "{`}", "\u2019": "'", "\u201c": "{``}", "\u201d": "''", "\u201e": ",,", "\u2212": "$-$"},
    **{"\u2010": "-", "\u2011": "-", "\u00ad": "", "\u200b": "", "\u200c": "", "\u200d": ""},
    **{"\u0111": r"{d\llap{\raisebox{0.6ex}{-}}}", "\u0110": r"{\rlap{\raisebox{0.3ex}{-}}D}"},
    **{letter: f"$\\{name}$" for letter, name in _SYMBOLS.items()},
    **{letter: f"{{\\{name}}}" for letter, name in _COMMANDS.items()},
    **{chr(0x3B1 + index): "$o$" if name == "-" else f"$\\{name}$" for index, name in enumerate(_GREEK_NAMES)},
    **{chr(0x391 + _GREEK_NAMES.index(name)): f"$\\{name.capitalize()}$" for name in _CAPITALS},
}
# LaTeX's default fonts have no ogonek and no comma below, so the cedilla stands for both.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0307\u0308\u030c\u0306\u030a\u0327\u0304\u030b\u0323\u0328\u0326",
        "`'^~.\"vurc=Hdcc",
        strict=True,
    )
)
_SCRIPTS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}


def escaped(text: str) -> str:
    """What pdfLaTeX has no glyph for is given by its code point."""
    letters = "".join(map(_letter, unicodedata.normalize("NFC", " ".join(text.split()))))
    # Two hyphens would become a dash.
    return re.sub("-(?=-)", "-{}", letters)


def formula(text: str) -> str:
    """Our own words on arithmetic, with their powers raised and their minus signs long."""
    raised = re.sub(r"\\textasciicircum\{\}(\w+)", r"\\textsuperscript{\1}", escaped(text))
    return re.sub(r"(?:^|(?<= ))-", "$-$", raised)


def cite_key(source: str) -> str:
    """The source itself, so that it finds its author's entry. Only what LaTeX or BibTeX would misread is replaced."""
    return re.sub(r"[^\w:./+-]+", "-", source).strip("-") or "unnamed"


def _letter(letter: str) -> str:
    if letter in _SPECIAL or (letter.isascii() and letter.isprintable()):
        return _SPECIAL.get(letter, letter)
    base, *marks = unicodedata.normalize("NFD", letter)
    if base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            base = f"\\{_ACCENTS[mark]}{{{base}}}"
        return f"{{{base}}}"
    kind, plain = unicodedata.decomposition(letter).partition(" ")[0], unicodedata.normalize("NFKC", letter)
    if kind in _SCRIPTS:
        return f"\\{_SCRIPTS[kind]}{{{escaped(plain)}}}"
    if kind in ("<compat>", "<wide>", "<font>") and plain != letter:
        return escaped(plain)
    return f"{{[}}U+{ord(letter):04X}{{]}}"
