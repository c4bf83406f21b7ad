"""A script for the simulated host, with the result that each of its products must give."""

from collections.abc import Mapping
from dataclasses import dataclass

from ....hdl.description import WORD_BITS, Contract
from ....hdl.operations import operation_of
from ....hdl.ports import Feedback, Select
from .probes import Probe


@dataclass(frozen=True)
class Product:
    p: int
    x: int
    y: int
    expected: int
    read: bool
    # It starts as soon as the core allows after the one before, so the two give an interval.
    back_to_back: bool
    stalled: bool


class Script:
    """Keeps track of what the core holds, so that only the operands which change are written."""

    def __init__(self, contract: Contract, patience: int | None = None) -> None:
        """`patience` is how many clocks to wait for any one thing. By default no core that works runs out of it."""
        self.contract = contract
        self.products: list[Product] = []
        # For each start: its product, or None if a reset cuts it short.
        self.starts: list[Product | None] = []
        # For each operand written: whether it was X or Y, written to an idle core without stalls.
        self.timed_writes: list[bool] = []
        self._held: dict[Select, int] = {}
        self._taken = {Select[name.upper()] for name in operation_of(contract).operands}
        self._stalled = False
        self._idle = True
        # For a user's multiplier, the expected cycles are already the most that it may take.
        longest = contract.expected_cycles * (1 if contract.adapted else 4)
        patience = patience or longest + 4096 * (contract.result_words + contract.constant_words)
        self._lines = [f"limit {patience} {contract.result_words}", "reset"]

    def text(self) -> str:
        # The idle clocks give a stray done or result word the chance to show.
        return "\n".join([*self._lines, "wait", "idle 8", ""])

    def product(self, p: int, x: int, y: int, read: bool = True) -> None:
        self._load(p, x, y)
        self._start(Feedback.NONE, read, back_to_back=False)
        if read:
            self._wait()

    def chain(self, p: int, x: int, y: int, feedback: Feedback, length: int, read_all: bool) -> None:
        """Products that each take the result before them. Unless all are read, they run back to back."""
        self._load(p, x, y)
        for index in range(length):
            read = read_all or self.contract.overlaps or index == length - 1
            self._start(feedback, read, back_to_back=index > 0 and not read_all and not self.contract.overlaps)
            if read_all:
                self._wait()
        self._wait()
        # A core that promises only the residue holds some number congruent to the one that we track.
        if not self.contract.raw:
            self._held = {Select.P: p}

    def stream(self, p: int, pairs: list[tuple[int, int]]) -> None:
        """Independent products on a core that overlaps them, each written while the one before it runs."""
        for index, (x, y) in enumerate(pairs):
            self._load(p, x, y)
            self._start(Feedback.NONE, read=True, back_to_back=index > 0)
        self._wait()

    def hurried(self, feedback: Feedback, writes: Mapping[Select, int]) -> None:
        """On a core that overlaps: these writes and a start, as early as the core takes them, whatever is running."""
        held = {**self._held, **writes}
        self._load(held[Select.P], held[Select.X], held[Select.Y])
        self._start(feedback, read=True, back_to_back=False)

    def probe(self, bits: Probe) -> None:
        self._wait()
        self._lines.append(f"probe {bits.value}")

    def burst(self, p: int, pairs: list[tuple[int, int]], pace: int | None) -> None:
        """Independent products through the adapter's queue: one every `pace` clocks, or else each after the last."""
        for x, y in pairs:
            self._load(p, x, y)
            self._lines += [f"probe {Probe.PUSH.value}", "idle 1", "probe 0"]
        self._lines.append(f"pace {pace or 1}")
        self.probe(Probe.BURST | Probe.OVERLAP if pace else Probe.BURST)
        for index, (x, y) in enumerate(pairs):
            self._held |= {Select.X: x, Select.Y: y}
            self._start(Feedback.NONE, read=True, back_to_back=index > 0)

    def interrupted(self, p: int, x: int, y: int, after: int) -> None:
        """A product that a reset cuts short, `after` clocks from its start."""
        self._load(p, x, y)
        self.starts.append(None)
        self._lines += [f"start {Feedback.BOTH.value} 0", f"idle {after}", "reset"]
        self._held.clear()
        self._idle = True

    def stall(self, writes: int, reads: int) -> None:
        """From now on each word stream pauses in this many clocks out of 100."""
        self._wait()
        self._lines.append(f"stall {writes} {reads}")
        self._stalled = writes + reads > 0

    def _load(self, p: int, x: int, y: int) -> None:
        words = self.contract.operand_words
        if self._held.get(Select.P) != p:
            self._write(Select.P, p, words)
            if (constant := self.contract.constant_for(p)) is not None:
                self._write(Select.CONSTANT, constant, self.contract.constant_words)
        for select, value in ((Select.X, x), (Select.Y, y)):
            if select not in self._taken:
                self._held[select] = 0
            elif self._held.get(select) != value:
                self._write(select, value, words)

    def _write(self, select: Select, value: int, count: int) -> None:
        words = " ".join(f"{value >> WORD_BITS * index & 0xFFFFFFFF:x}" for index in range(count))
        self._lines.append(f"write {select.value} {count} {words}")
        self._held[select] = value
        self.timed_writes.append(select in (Select.X, Select.Y) and self._idle and not self._stalled)

    def _start(self, feedback: Feedback, read: bool, back_to_back: bool) -> None:
        p, x, y = self._held[Select.P], self._held[Select.X], self._held[Select.Y]
        product = Product(
            p, x, y, operation_of(self.contract).expected(self.contract, p, x, y), read, back_to_back, self._stalled
        )
        self.products.append(product)
        self.starts.append(product)
        self._lines.append(f"start {feedback.value} {int(read)}")
        self._idle = False
        for flag, select in ((Feedback.X, Select.X), (Feedback.Y, Select.Y)):
            if flag in feedback:
                self._held[select] = product.expected

    def _wait(self) -> None:
        self._lines.append("wait")
        self._idle = True
