"""The boards of one worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ....jobs.api.protocol import Identity
from ....jobs.catalogue.boards import AttachedBoard
from ....jobs.stages.check import BoardCheck, BoardOrder
from ....jobs.stages.routes import BOARD_HOST
from ...runtime import machine
from ...runtime.runner import Runner
from ...runtime.workspace import StageError, Workspace
from .attached import VIRTUAL_PREFIX, Plugged, read_attached
from .board_check import HarnessCheck
from .clocking import line_speed
from .link import Line, board_fault, open_link
from .own_test import run_own_test
from .physical import loader, physical_board
from .pins import bitstream_in
from .virtual.board import check_possible, virtual_board

# Of chains. A virtual board runs about this many in a second.
_VIRTUAL_CHAIN_CLOCKS = 100_000


class Bench(Runner):
    """Runs checks on the boards that `file` lists, or else MONTBENCH_BOARDS, if it is set."""

    name = BOARD_HOST

    def __init__(self, file: Path | None = None) -> None:
        attached = read_attached(file)
        if attached.physical:
            loader()
        self._chain_seconds = attached.chain_seconds
        self._physical: dict[str, Plugged] = {board.id: board for board in attached.physical}
        self.boards = [AttachedBoard(id=board.id, board=board.kind) for board in attached.physical]
        self.boards += [
            AttachedBoard(id=f"{VIRTUAL_PREFIX}{index + 1}", board=None) for index in range(_count(attached.virtual))
        ]

    def identities(self) -> list[Identity]:
        return [self.identity([], {})] if self.boards else []

    def run(self, workspace: Workspace, order: BoardOrder) -> BoardCheck:
        board_id = workspace.board or ""
        if board_id not in (board.id for board in self.boards):
            raise board_fault(f"This worker has no board {board_id}.")
        virtual = board_id not in self._physical
        vectors = cycles = None
        with self._running(workspace, order, board_id) as (line, ran, remark):
            if order.design and order.design.board_test:
                run_own_test(workspace, order, line, virtual)
            else:
                clocks = _VIRTUAL_CHAIN_CLOCKS if virtual else self._chain_seconds * order.bitstream.clock_mhz * 1e6
                with open_link(workspace, line) as link:
                    vectors, cycles = HarnessCheck(workspace, order, link).run(clocks)
        note = " ".join(filter(None, (remark, order.bitstream.note)))
        return BoardCheck(vectors=vectors, cycles=cycles, ran=ran, note=note or None)

    @contextmanager
    def _running(self, workspace: Workspace, order: BoardOrder, board_id: str) -> Iterator[tuple[Line, str, str]]:
        """The programmed board's line, what it runs, and what the result should say of that."""
        mhz = order.bitstream.clock_mhz
        baud, _ = line_speed(order.board, mhz)
        if board := self._physical.get(board_id):
            with physical_board(workspace, board, bitstream_in(order.files), baud, mhz) as line:
                yield line, "bitstream", ""
        else:
            with virtual_board(workspace, order, baud) as running:
                yield running


def _count(asked: int | None) -> int:
    """How many virtual boards to offer. Only those that were asked for are missed where they cannot be had."""
    try:
        check_possible()
    except StageError:
        if asked:
            raise
        return 0
    return machine.default_slots(machine.memory_mb()) if asked is None else asked
