"""Gives a design the memories that it masters."""

from .....jobs.basics.problems import invalid
from .....jobs.designs.interface import FIELD
from .....jobs.designs.protocols import Memory
from .front import Front
from .vectors import Vector, at_port, instance, joined, read

_ROLE = "memories"
MOST_WORDS = 4096
# A design may keep values of its own anywhere in a memory that has no more words than this.
_SCRATCH_WORDS = 256


def add_memories(front: Front) -> None:
    interface = front.interface
    begins = read(front.pins("start", interface.start or interface.in_valid or "", "input"))
    front.body += ["  reg began_q;", f"  always @(posedge {front.clock}) began_q <= {begins};"]
    for number, memory in enumerate(interface.memories):
        _add_memory(front, memory, f"memory_{number}", clear=f"{begins} && !began_q")


def _add_memory(front: Front, memory: Memory, name: str, clear: str) -> None:
    def output(text: str | None, otherwise: str) -> str:
        """Any of its bits counts, as with byte enables."""
        return f"|({read(front.pins(_ROLE, text, 'output'))})" if text else otherwise

    given = front.pins(_ROLE, memory.read, "input") if memory.read else None
    stored = front.pins(_ROLE, memory.write, "output") if memory.write else None
    width = max(pins.width for pins in (given, stored) if pins)
    addresses = [front.pins(_ROLE, text, "output") for text in (memory.address, memory.write_address or memory.address)]
    shift, places = memory.step.bit_length() - 1, front.layout(_ROLE, memory.holds, width, memory.step)
    scratch = min(2 ** (addresses[1].width - shift), _SCRATCH_WORDS) if given and stored else 2
    depth = max(2, scratch, *(words.stop for words in places.values()))
    if depth > MOST_WORDS:
        raise invalid(f"{FIELD}.{_ROLE}.holds", depth, "words are too many for a memory", f"at most {MOST_WORDS}")
    image = [f"{width}'d0"] * depth
    for value, words in places.items():
        if value != "z":
            image[words.start : words.stop] = front.words(value, len(words), width)
    z = places.get("z", range(1))
    word, result = Vector(f"{name}_word", width), Vector(f"{name}_result", len(z) * width)
    front.body += [f"  wire [{wire.width - 1}:0] {wire.name};" for wire in (word, result)]
    parameters = {"WIDTH": width, "DEPTH": depth, "LATENCY": memory.latency, "Z_FIRST": z.start, "Z_WORDS": len(z)}
    connections = {
        "clk_i": front.clock,
        "clear_i": clear,
        "image_i": joined(image[::-1]),
        "enable_i": output(memory.enable, "1'b1"),
        "raddr_i": at_port(addresses[0]).part(shift, 32),
        "rdata_o": word.name,
        "we_i": output(memory.write_enable, "1'b0"),
        "waddr_i": at_port(addresses[1]).part(shift, 32),
        "wdata_i": at_port(stored).part(0, width) if stored else f"{width}'d0",
        "result_o": result.name,
    }
    front.body.append(instance("mb_adapter_memory", f"u_{name}", parameters, connections))
    if given:
        front.drive(given, word)
    if "z" in places:
        front.give_result(result, width)
