"""The kinds of name that travel between clients, the service and workers, each with the form that it must have."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

WORD_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.:+@-]{0,99}$"
WORD_RULE = "up to 100 letters, digits and _.:+@-"
IDENTIFIER_PATTERN = r"^[A-Za-z_][A-Za-z0-9_]{0,199}$"
PATH_RULE = "a relative path without .., of letters, digits, spaces and _.,+=@()[]$- with no part that starts with -"

_PATH_PART = re.compile(r"(?![- ])[\w .,+=@()\[\]$-]{1,200}(?<![ .])")


def is_relative_path(path: str) -> bool:
    """Whether it stays inside a folder, and can be neither an option nor the end of a quoted string in a script."""
    return len(path) <= 500 and all(_PATH_PART.fullmatch(part) for part in path.split("/"))


def _relative_path(path: str) -> str:
    if not is_relative_path(path):
        raise ValueError(f"must be {PATH_RULE}")
    return path


Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$", description="SHA-256, in hex.")]
Word = Annotated[str, Field(pattern=WORD_PATTERN)]
Identifier = Annotated[str, Field(pattern=IDENTIFIER_PATTERN)]
FileName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}$")]
RelativePath = Annotated[str, AfterValidator(_relative_path)]
