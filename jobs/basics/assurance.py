"""How strongly a result is known to be right."""

from typing import Literal

Assurance = Literal["proved", "exhaustive", "tested"]

MEANINGS: dict[str, str] = {
    "proved": "Its arithmetic is proved right for every operand.",
    "exhaustive": "Every operand was tried, and gave the right result.",
    "tested": "It is tested on vectors, and not proved.",
}
# Trying every operand says as much as a proof.
_STRENGTHS = {None: 0, "tested": 1, "exhaustive": 2, "proved": 2}


def is_at_least(assurance: str | None, wanted: str | None) -> bool:
    return _STRENGTHS[assurance] >= _STRENGTHS[wanted]
