"""What a design's ports mean for its figures: those that no one wrapper register suits, and clocks used as data."""

from collections.abc import Collection, Iterator

from ....jobs.basics.caveats import Caveat, listed
from ....jobs.designs.top import Top
from .clocks import Circuit


def port_caveats(circuit: Circuit, top: Top, for_vendor: bool) -> Iterator[Caveat]:
    """The open flow times each bit of a port for itself. A vendor's tool has one wrapper clock for the whole port."""
    shared = circuit.shared_ports(by_bit=not for_vendor)
    if shared and for_vendor:
        yield from _vendor_caveats(
            [name for name, edges in shared.items() if len({edge.clock for edge in edges}) > 1],
            [name for name, edges in shared.items() if len({edge.clock for edge in edges}) < len(edges)],
        )
    elif shared:
        yield Caveat(
            kind="untimed_paths",
            message=f"Registers on different clocks or edges share a port ({listed(shared)}). Each of its paths gets a"
            " whole period of its own register's clock, so the crossing that the port must make outside is not timed.",
        )
    if clocks := circuit.clocks_used_as_data(top.clocks):
        yield Caveat(
            kind="untimed_paths",
            message=f"A clock is also used as data ({listed(clocks)}), and fmax leaves out the paths from it.",
        )


def _vendor_caveats(on_two_clocks: Collection[str], on_both_edges: Collection[str]) -> Iterator[Caveat]:
    if on_two_clocks:
        yield Caveat(
            kind="untimed_paths",
            message=f"Registers on different clocks share a port ({listed(on_two_clocks)}). The wrapper's registers"
            " have one of those clocks, so the port's paths to the others are paths between clocks.",
        )
    if on_both_edges:
        yield Caveat(
            kind="lower_bound",
            message=f"Registers on both edges of a clock share a port ({listed(on_both_edges)}). The wrapper's"
            " registers have one edge, so the port's paths to the other get only part of a period.",
        )
