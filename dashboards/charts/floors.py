"""The lowest ATP that a part's hard multipliers allow, as charts show it."""

from ...hdl.operations.product import PRODUCT
from ...jobs.api.tables import figure_text
from ...jobs.catalogue.devices import known_device
from ...jobs.metrics.floor import atp_floor, floor_limit
from ...service.results.tables import ResultRow

COLOUR = "#9A6FB0"


def floor_of(row: ResultRow) -> float | None:
    """A core for one prime needs fewer products than the floor counts."""
    device = None if row.fixed_modulus else known_device(row.device)
    return atp_floor(device, row.n_bits) if device and row.n_bits and row.operation == PRODUCT.name else None


def floor_text(row: ResultRow) -> str:
    device = known_device(row.device)
    limit = device and floor_limit(device)
    return f"Floor: ATP {figure_text('atp', floor_of(row))}" + (", estimated" if limit and limit.estimate else "")
