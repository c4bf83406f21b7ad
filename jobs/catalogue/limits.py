"""The silicon's limits on the clock, which nextpnr does not apply. Their figures are in `devices.yaml`."""

from pydantic import BaseModel, Field

CLOCK_TREE = "clock_tree"
MULTIPLIER = "multiplier"
UNPIPELINED_MULTIPLIER = "unpipelined_multiplier"
BLOCK_RAM = "block_ram"
READ_BEFORE_WRITE = "block_ram_read_before_write"
SINGLE_PORT_RAM = "single_port_ram"

# Each block that can have a limit, as a sentence names it.
BLOCKS = {
    CLOCK_TREE: "the clock network",
    MULTIPLIER: "a multiplier",
    UNPIPELINED_MULTIPLIER: "a multiplier without its pipeline registers",
    BLOCK_RAM: "a block RAM",
    READ_BEFORE_WRITE: "a block RAM that reads before it writes",
    SINGLE_PORT_RAM: "a 256 Kb single-port RAM",
}


class Limit(BaseModel, frozen=True):
    """The fastest clock of one kind of block, in one speed grade."""

    block: str = Field(
        description=f"One of {', '.join(f'`{block}`' for block in BLOCKS)}. Later releases may add more."
    )
    mhz: float
    grade: str = Field(description="The parts that it holds for.", examples=["ECP5 speed grade 8", "iCE40 HX"])
    estimate: bool = Field(description="True if no source gives the figure.")
    source: str = Field(description="Where the figure is given, or how the estimate was made.")

    @property
    def sentence(self) -> str:
        """What is limited, to what, and on whose word."""
        block = BLOCKS.get(self.block, self.block.replace("_", " "))
        basis = f"an estimate: {self.source}" if self.estimate else self.source
        return f"On {self.grade}, {block} runs at up to {self.mhz:g} MHz ({basis})."
