"""X to the power of Y, mod p."""

from ..description import Contract
from .base import Operation


class Exponentiation(Operation):
    name = "exponentiation"
    formula = "X^Y mod p"

    def expected(self, contract: Contract, p: int, x: int, y: int) -> int:
        return pow(x, y, p)

    def largest(self, contract: Contract, p: int) -> tuple[int, int]:
        return contract.input_bound * p - 1, 2**contract.n_bits - 1

    def bound(self, contract: Contract, operand: str) -> str:
        return f"an exponent of at most {contract.n_bits} bits" if operand == "y" else super().bound(contract, operand)


OPERATION = Exponentiation()
