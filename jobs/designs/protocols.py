"""The parts of an `interface:` for a multiplier that masters memories, or sits behind a register bus."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from ..basics import values
from ..basics.blocks import Typed, read_block, whole
from ..basics.problems import invalid
from .expressions import Expression, read_expression
from .signals import Control, Data, read_constant, read_level, read_signal

OPERANDS = ("x", "y", "p", "z")
MOST_MEMORIES = 8


def _holdings(field: str, value: object) -> dict[str, Expression]:
    entries = values.mapping(field, value, keep_case=True).items()
    names = {key: key.lower() if key.lower() in OPERANDS else read_constant(field, key) for key, _ in entries}
    return {names[key]: read_expression(f"{field}.{key}", _plain(field, item)) for key, item in entries}


def _plain(field: str, address: object) -> object:
    return read_level(field, address) if str(address).lower().startswith("0x") else address


def _writes(field: str, value: object) -> tuple[tuple[int, int], ...]:
    """`{address: value}`, or a list of such where an address is written twice."""
    items = value if isinstance(value, list | tuple) else [value]
    pairs = [pair for item in items for pair in (item.items() if isinstance(item, dict) else [item])]
    writes = [pair for pair in pairs if isinstance(pair, list | tuple) and len(pair) == 2]
    if len(pairs) > 64 or len(writes) < len(pairs):
        raise invalid(field, value, "is not a list of writes", "up to 64, as in {0x00: 1} or [{0x00: 1}, {0x00: 0}]")
    return tuple((read_level(field, address), read_level(field, data)) for address, data in writes)


def _roles(field: str, value: object) -> dict[str, str]:
    return {role: str(read_signal(f"{field}.{role}", port)) for role, port in values.mapping(field, value).items()}


Holdings = Annotated[dict[str, Expression], Typed(_holdings)]
Writes = Annotated[tuple[tuple[int, int], ...], Typed(_writes)]
Level = Annotated[int, Typed(read_level)]


class Memory(BaseModel, frozen=True):
    """A memory outside the design, to which the design gives the address."""

    holds: Holdings = Field(description="The address of the first word of `x`, `y`, `p`, `z` or a constant.")
    address: Data
    read: Data | None = Field(default=None, description="The input that takes the word.")
    enable: Control = None
    latency: Annotated[int, whole(range(9))] = Field(default=1, description="Clocks from the address to the word.")
    write: Data | None = Field(default=None, description="The output with the word to store.")
    write_enable: Control = None
    write_address: Data | None = Field(default=None, description="If that is not `address`.")
    step: Annotated[int, whole((1, 2, 4, 8, 16))] = Field(default=1, description="From one word's address to the next.")


class Poll(BaseModel, frozen=True):
    address: Level
    mask: Level = 1
    value: Level | None = Field(default=None, description="What the masked word is at the end; by default the mask.")


class Bus(BaseModel, frozen=True):
    """A bus on which the design is the slave."""

    kind: Literal["axi4-lite", "wishbone", "plain"]
    holds: Holdings
    ports: Annotated[dict[str, str], Typed(_roles)] = Field(
        default={}, description="By role, those ports that their names do not give away."
    )
    step: Annotated[int | None, whole((1, 2, 4, 8, 16))] = Field(default=None, description="By default a word's bytes.")
    latency: Annotated[int, whole(range(9))] = Field(default=1, description="Of a read on a plain bus.")
    setup: Writes = Field(default=(), description="Written before the operands of each product.")
    start: Writes = ()
    done: Poll | None = None


def read_memories(field: str, value: object) -> tuple[Memory, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    if len(items) > MOST_MEMORIES:
        raise invalid(field, len(items), "memories are too many", f"at most {MOST_MEMORIES}")
    memories = tuple(read_block(Memory, field, item) for item in items)
    for memory in memories:
        if bool(memory.write) != bool(memory.write_enable) or ("z" in memory.holds and not memory.write):
            raise invalid(field, memory.address, "needs both `write` and `write_enable` to be written")
        if memory.holds.keys() - {"z"} and not memory.read:
            raise invalid(field, memory.address, "holds an operand, so it needs `read`")
    return memories
