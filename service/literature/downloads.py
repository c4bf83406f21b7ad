"""The name under which a browser saves a table or a figure."""

import re
from collections.abc import Iterable

from ...jobs.basics.digests import json_digest

_LONGEST = 120


def attachment(words: Iterable[str], extension: str) -> dict[str, str]:
    """The header that names a file by these words. Where some of them are lost, a digest keeps the names apart."""
    text = " ".join(filter(None, words))
    name = re.sub(r"[^A-Za-z0-9_]+", "-", text).strip("-")
    if len(name) > _LONGEST or not text.isascii():
        name = f"{name[:_LONGEST]}-{json_digest(text)[:6]}"
    return {"Content-Disposition": f'attachment; filename="{name}.{extension}"'}
