"""What the service must know of each toolchain, without having it."""

OPEN_FLOW = "nextpnr"
# Synthesis alone, which gives counts and no timing.
ESTIMATOR = "yosys"
# These synthesise against the clock constraint, so each of their runs is the whole flow.
VENDOR_TOOLCHAINS = ("vivado", "quartus", "ise")

# The tools of the other stages, which no job names.
FRONT_END = "frontend"
SIMULATOR = "cxxrtl"
NETLIST_SIMULATOR = "netlist"
OPEN_BITSTREAMS = "bitstream"
BOARD_HOST = "board"

DEFAULT_STRATEGY = "default"
STRATEGIES: dict[str, tuple[str, ...]] = {
    OPEN_FLOW: (DEFAULT_STRATEGY, "area", "speed"),
    ESTIMATOR: (DEFAULT_STRATEGY,),
    "vivado": (DEFAULT_STRATEGY, "area", "speed"),
    "quartus": (DEFAULT_STRATEGY, "area", "speed"),
    "ise": (DEFAULT_STRATEGY, "area", "speed"),
}
