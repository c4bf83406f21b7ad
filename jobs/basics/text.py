"""Turns the bytes of a table or a report into text."""

import logging

# It warns of lost characters for every empty file. With Latin-1 as its last choice, none is ever lost.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def as_text(content: bytes) -> str:
    """Decodes by the byte order mark, or else as UTF-8, or else in the code page that Windows programs write."""
    # Few commands need it, and it is slow to import.
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
