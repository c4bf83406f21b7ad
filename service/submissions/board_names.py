"""Refuses a board's name that is a slip of the hand, since its job would wait for ever.

Any other unknown name passes: it may be that of a user's own board, which a worker announces later.
"""

import re
from collections.abc import Iterable
from itertools import takewhile
from operator import eq

from sqlalchemy import select
from sqlalchemy.orm import Session

from ...jobs.api.protocol import WorkerInfo
from ...jobs.basics.problems import describe, invalid
from ...jobs.catalogue.boards import ANY, NO_BOARD, VIRTUAL, Board, boards
from ...jobs.spec.job import JobSpec
from ..context import Service
from ..database.tables import JobRow, WorkerRow

_WORDS = (NO_BOARD, ANY, VIRTUAL)
_MEANT = {
    **dict.fromkeys(("no", "off", "false", "null", "nil"), NO_BOARD),
    **dict.fromkeys(("yes", "on", "true"), ANY),
}
# One other letter makes a shorter name another word.
_SHORTEST_MISSPELT = 5


def announced_boards(session: Session) -> dict[str, Board]:
    """The kinds of board that workers have, or had when they were last seen."""
    workers = map(WorkerInfo.model_validate, session.scalars(select(WorkerRow.info)))
    return {one.board.name: one.board for worker in workers for one in worker.boards if one.board}


def check_board_names(service: Service, specs: Iterable[JobSpec]) -> None:
    known = [*_WORDS, *boards()]
    if not (unknown := sorted({spec.board for spec in specs if spec.board} - set(known))):
        return
    with service.database.read() as session:
        known = list(dict.fromkeys([*known, *announced_boards(session)]))
        for name in unknown:
            meant = None if name in known else _MEANT.get(name) or next((k for k in known if _is_slip(name, k)), None)
            if meant and not _was_built_for(session, name):
                allowed = f"{describe(known)}, or a board of your own; if this is one, start its worker first"
                raise invalid("board", name, "is not known", allowed, meant)


def _was_built_for(session: Session, name: str) -> bool:
    built = select(JobRow.serial).where(JobRow.board == name, JobRow.board_kind.is_not(None))
    return session.scalar(built.limit(1)) is not None


def _is_slip(name: str, known: str) -> bool:
    """Whether they differ by one letter, or by two that are swapped. Another number or a suffix names a variant."""
    name, bare = (re.sub("[-_.]", "", text) for text in (name, known))
    if name == bare:
        return True
    if known not in _WORDS and (name.startswith(bare) or re.findall(r"\d", name) != re.findall(r"\d", bare)):
        return False
    same = len(list(takewhile(bool, map(eq, name, bare))))
    typed, right = name[same:], bare[same:]
    swapped = typed[:2] == right[1::-1] and typed[2:] == right[2:]
    replaced = typed[1:] == right[1:] and len(name) == len(bare) >= _SHORTEST_MISSPELT
    return swapped or replaced or typed == right[1:] or (typed[1:] == right and not typed[0].isdigit())
