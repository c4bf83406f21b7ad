"""The live logs, which are compressed piece by piece."""

from contextlib import suppress

import zstandard

from .tables import LogRow, TaskRow

_SHORTEST_PACKED = 200


def storable(text: str) -> str:
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def log_row(task: TaskRow, text: str) -> LogRow:
    row = LogRow(task_id=task.id, attempt=task.attempt, text=storable(text))
    if len(text) >= _SHORTEST_PACKED:
        row.text, row.packed = "", zstandard.ZstdCompressor(6, write_checksum=True).compress(row.text.encode())
    return row


def text_of(row: LogRow) -> str:
    if row.packed is None:
        return row.text
    with suppress(zstandard.ZstdError):
        return zstandard.decompress(row.packed).decode()
    return "\n[montbench] This piece of the log is damaged.\n"
