"""Turns the bytes of a table or a report into text."""

import codecs


def as_text(content: bytes) -> str:
    """Decodes by the byte order mark, or else as UTF-8, or else in the code page that Windows programs write."""
    # PowerShell leaves only the mark when it redirects no output. The library takes an empty result for a failure.
    if content in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    # Few commands need it, and it is slow to import.
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
