"""The virtual board: a bitstream or a netlist, simulated behind a pseudo-terminal."""
