"""The reader of each vendor's reports, by the name of its toolchain."""

from ...hdl.discovery import declared
from .common.reader import Reader

_DECLARED: list[Reader] = declared(__name__.rpartition(".")[0], "READER", only_packages=True)
READERS = {reader.tool: reader for reader in sorted(_DECLARED, key=lambda reader: reader.log_order)}
