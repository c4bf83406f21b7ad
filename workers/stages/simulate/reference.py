"""Big-integer arithmetic: what a core must return, and whether it did."""

from ....hdl.description import Contract


def raw_product(p: int, x: int, y: int, r_exponent: int) -> int:
    """(X*Y + Q*p) / R, which is the Montgomery product before any subtraction."""
    r = 1 << r_exponent
    return (x * y + -x * y * pow(p, -1, r) % r * p) >> r_exponent


def expected(contract: Contract, p: int, x: int, y: int) -> int:
    """The exact result where the contract fixes one, and else its residue."""
    if contract.operation == "exponentiation":
        return pow(x, y, p)
    raw = raw_product(p, x, y, contract.r_exponent)
    return raw if contract.raw else raw % p


def constant(contract: Contract, p: int) -> int | None:
    if contract.constant is None:
        return None
    if contract.constant.kind == "r_squared":
        return pow(2, 2 * contract.r_exponent, p)
    bits = contract.constant.bits
    parts = [-pow(p, -1, 1 << bits) % (1 << bits), *(pow(2, exponent, p) for exponent in contract.constant.powers)]
    return sum(part << bits * index for index, part in enumerate(parts))


def fault_in(contract: Contract, p: int, wanted: int, got: int) -> str | None:
    """What is wrong with a result, or None."""
    if (got - wanted) % p:
        return "has the wrong residue"
    if got >= contract.output_bound * p:
        return f"has the right residue, but is not below {contract.output_bound if contract.output_bound > 1 else ''}p"
    if contract.raw and got != wanted:
        return "has the right residue, but is not (X*Y + Q*p) / R"
    return None
