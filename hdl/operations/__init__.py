"""What a core can compute. Each module that exports `OPERATION` is one, for simulation and boards alike."""

from functools import cache

from ..description import Contract
from ..discovery import declared
from .base import Operation


@cache
def operations() -> dict[str, Operation]:
    return {operation.name: operation for operation in declared(__name__, "OPERATION")}


def operation_of(contract: Contract) -> Operation:
    return operations()[contract.operation]
