"""The names that a multiplier's ports usually go by, the likeliest first."""

import re
from collections.abc import Sequence

_IN, _OUT = "(s|s_axis|in|input|req)_?t?", "(m|m_axis|out|output|res|result|rsp)_?t?"
_WORD = "(_?(word|data|val))?"

CONTROLS = {
    "reset": ["(a|s|sys_?)?n?_?(rst|reset)_?[nb]?i?"],
    "start": ["start|go|begin", r"\w+_start|start_\w+"],
    "done": ["done|finish(ed)?|complete", r"\w+_done|done_\w+"],
    "in_valid": [f"{_IN}(valid|val|vld)", r"(\w+_)?(valid|val|vld)"],
    "in_ready": [f"{_IN}(ready|rdy)", r"(\w+_)?(ready|rdy)"],
    "in_last": [f"({_IN})?last"],
    "out_valid": [f"{_OUT}(valid|val|vld)", r"(\w+_)?(valid|val|vld)"],
    "out_ready": [f"{_OUT}(ready|rdy)", r"(\w+_)?(ready|rdy)"],
    "busy": ["busy"],
}
DATA = {
    "x": [f"(op_?|operand_?|dat_)?(a|x){_WORD}", "op_?1|multiplicand"],
    "y": [f"(op_?|operand_?|dat_)?(b|y){_WORD}", "op_?2|multiplier"],
    "p": [f"(p|m|n|q|mod|modulus|prime){_WORD}"],
    "z": [f"(z|r|c|s|res|result|product|prod|out|dout){_WORD}", r"\w+"],
    "constant": [r"\w*(inv|prime|dash|neg)\w*|mu|[pmn]_?0"],
}
STREAM = {"stream": ["t?data|din|word"]}
OUTPUTS = ("done", "in_ready", "out_valid", "busy", "z")


def stem(name: str) -> str:
    return re.sub(r"^(i|o|io)_|_(i|o|in|out)$", "", name.lower())


def is_called(name: str, patterns: Sequence[str]) -> bool:
    forms = (stem(name), re.sub(f"^({_IN}|{_OUT})(?<=_)", "", stem(name)))
    return any(re.fullmatch(pattern, form) for pattern in patterns for form in forms)


def is_active_low(name: str) -> bool:
    return bool(re.search(r"(rst|reset)_?[nb]|(?<!i)n_?(rst|reset)|_ni?$", name.lower()))
