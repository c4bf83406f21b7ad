"""What each of Yosys's cells computes. A cell that is not listed here is refused."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial, reduce

from .bitvectors import Window
from .circuit import ONE, UNKNOWN, Bit, Circuit, Word, invert, number, product, resized, trimmed, value_of
from .errors import UndecidedError
from .facts import Facts
from .solving import is_impossible

# A shift, or an address, may have this many bits that depend on the operands.
_MOST_CHOICE_BITS = 12
# How far back, and for how many steps, Z3 looks to show that the items of a `case` exclude each other.
_DECODER_DEPTH, _DECODER_STEPS = 3, 2_000_000


@dataclass(frozen=True)
class Shape:
    """A cell's parameters, and the circuit to which it adds its nodes."""

    circuit: Circuit
    width: int
    a_signed: bool = False
    b_signed: bool = False

    @property
    def signed(self) -> bool:
        return self.a_signed and self.b_signed


def choose(circuit: Circuit, index: Word, word_at: Callable[[int], Word]) -> Word:
    """The word that an index selects, whether the index is constant or not."""
    if (value := value_of(index)) is not None:
        return word_at(value)
    if UNKNOWN in index:
        return (UNKNOWN,) * len(word_at(0))
    if len({bit >> 1 for bit in index if bit > 1}) > _MOST_CHOICE_BITS:
        raise UndecidedError(f"More than {_MOST_CHOICE_BITS} bits of a shift or an address depend on the operands.")
    select = next(bit for bit in reversed(index) if bit > 1)
    if_0, if_1 = (
        choose(circuit, tuple(bit ^ select ^ level if bit >> 1 == select >> 1 else bit for bit in index), word_at)
        for level in (0, 1)
    )
    return mux(circuit, if_0, if_1, select)


def mux(circuit: Circuit, if_0: Word, if_1: Word, select: Bit) -> Word:
    if select < UNKNOWN:
        return if_1 if select else if_0
    return tuple(map(partial(circuit.mux, select), if_0, if_1))


def _extended(word: Word, width: int, signed: bool) -> Word:
    return resized(word, width, word[-1] if signed and word else 0)


def _sum(sign: int, shape: Shape, a: Word, b: Word) -> Word:
    return shape.circuit.arithmetic(number(a, shape.signed) + number(b, shape.signed, sign), shape.width)


def _product(shape: Shape, a: Word, b: Word) -> Word:
    return shape.circuit.arithmetic(product(a, b, shape.signed), shape.width)


def _product_of_sums(shape: Shape, a: Word, b: Word) -> Word:
    """An unsigned product, multiplied out where a factor is a sum."""
    addends = shape.circuit.addends
    return shape.circuit.arithmetic([(i * j, x, y) for i, x in addends(a) for j, y in addends(b)], shape.width)


def _quotient(shape: Shape, a: Word, b: Word) -> Word:
    divisor = value_of(b)
    if divisor == 0 or UNKNOWN in a + b:
        return (UNKNOWN,) * max(len(a), shape.width)
    if divisor is None or (shape.signed and (a[-1] or b[-1])):
        raise UndecidedError("The design divides by a number that varies, or with a sign.")
    # The factor is less than 1 above 2^shift / divisor, which adds less than 1 / divisor to the quotient.
    shift = len(trimmed(a)) + divisor.bit_length()
    return shape.circuit.arithmetic([(-(-(2**shift) // divisor), a, ONE)], shift + len(a))[shift:]


def _remainder(shape: Shape, a: Word, b: Word) -> Word:
    quotient = _quotient(shape, a, b)
    if UNKNOWN in quotient:
        return quotient
    return shape.circuit.arithmetic([(1, a, ONE), (-1, quotient, b)], shape.width)


def _less(shape: Shape, a: Word, b: Word) -> Bit:
    difference = number(a, shape.signed) + number(b, shape.signed, -1)
    return shape.circuit.arithmetic(difference, max(len(a), len(b)) + 2)[-1]


def _differs(shape: Shape, a: Word, b: Word) -> Bit:
    a, b = (_extended(word, max(len(a), len(b)), shape.signed) for word in (a, b))
    pairs = [(x, y) for x, y in zip(a, b, strict=True) if x != y or x == UNKNOWN]
    if (0, 1) in pairs or (1, 0) in pairs:
        return 1
    if len(pairs) <= 2:
        return _any(shape, tuple(shape.circuit.xor(x, y) for x, y in pairs))
    return shape.circuit.or_(_less(shape, a, b), _less(shape, b, a))


def _any(shape: Shape, word: Word) -> Bit:
    word = trimmed(word)
    if 1 in word or UNKNOWN in word:
        return 1 if 1 in word else UNKNOWN
    if len(word) - word.count(0) <= 2:
        return reduce(shape.circuit.or_, word, 0)
    return shape.circuit.arithmetic([(1, word, ONE), (2 ** len(word) - 1, ONE, ONE)], len(word) + 1)[-1]


def _parity(shape: Shape, word: Word) -> Bit:
    return reduce(shape.circuit.xor, word, 0)


def _inverted(word: Word) -> Word:
    return tuple(map(invert, word))


def _bitwise(gate: Callable[[Circuit, Bit, Bit], Bit], shape: Shape, a: Word, b: Word) -> Word:
    a, b = (_extended(word, shape.width, shape.signed) for word in (a, b))
    return tuple(map(partial(gate, shape.circuit), a, b))


def _shifted(kind: str, shape: Shape, a: Word, b: Word) -> Word:
    above = below = UNKNOWN if kind == "shiftx" else 0
    if kind != "shiftx":
        a = _extended(a, max(len(a), shape.width), shape.a_signed)
    if kind == "sshr" and shape.a_signed:
        above = a[-1]

    def word_at(amount: int) -> Word:
        if kind in ("shift", "shiftx") and shape.b_signed and amount >> len(b) - 1:
            amount -= 2 ** len(b)
        if kind == "shl":
            amount = -amount
        word = a[amount:] if amount >= 0 else (below,) * min(-amount, shape.width) + a
        return resized(word, shape.width, above)

    return choose(shape.circuit, b, word_at)


def _one_selected(shape: Shape, a: Word, b: Word, selects: Word) -> Word:
    """It is undefined if two selects are high."""
    if not _exclusive(shape.circuit, [select for select in selects if select]):
        return (UNKNOWN,) * shape.width
    for index, select in enumerate(selects):
        a = mux(shape.circuit, a, b[index * shape.width : (index + 1) * shape.width], select)
    return a


def _exclusive(circuit: Circuit, bits: list[Bit]) -> bool:
    if len(bits) < 2 or UNKNOWN in bits:
        return len(bits) < 2
    nodes, edge = [], bits
    for _ in range(_DECODER_DEPTH):
        new = [node for node in dict.fromkeys(circuit.owner[bit >> 1] for bit in edge) if node not in nodes]
        nodes, edge = nodes + new, [bit for node in new for bit in node.inputs]
    window = Window(Facts(circuit), nodes)
    several = window.is_negative([(1, ONE, ONE), *((-1, (bit,), ONE) for bit in bits)])
    return is_impossible(window.question(several), _DECODER_STEPS)


def _full_adders(shape: Shape, *words: Word) -> Word:
    """The carries, then the sums."""
    circuit, carries, sums = shape.circuit, [], []
    for a, b, c in map(sorted, zip(*words, strict=True)):
        if b <= UNKNOWN or a == UNKNOWN:
            sums.append(circuit.xor(circuit.xor(a, b), c))
            carries.append(circuit.mux(circuit.xor(a, b), a, c))
        else:
            total = circuit.count(a, b, c)
            sums.append(total[0])
            carries.append(total[1])
    return (*carries, *sums)


@dataclass(frozen=True)
class Kind:
    inputs: str
    # A result that is shorter than the cell's outputs is filled with zeros.
    function: Callable[..., Iterable[Bit]]
    outputs: str = "Y"


CELLS = {
    "$pos": Kind("A", lambda shape, a: _extended(a, shape.width, shape.a_signed)),
    "$buf": Kind("A", lambda _, a: a),
    "$not": Kind("A", lambda shape, a: _inverted(_extended(a, shape.width, shape.a_signed))),
    "$neg": Kind("A", lambda shape, a: shape.circuit.arithmetic(number(a, shape.a_signed, -1), shape.width)),
    "$and": Kind("AB", partial(_bitwise, Circuit.and_)),
    "$or": Kind("AB", partial(_bitwise, Circuit.or_)),
    "$xor": Kind("AB", partial(_bitwise, Circuit.xor)),
    "$xnor": Kind("AB", lambda shape, a, b: _inverted(_bitwise(Circuit.xor, shape, a, b))),
    "$add": Kind("AB", partial(_sum, 1)),
    "$sub": Kind("AB", partial(_sum, -1)),
    "$mul": Kind("AB", _product),
    "$div": Kind("AB", _quotient),
    "$mod": Kind("AB", _remainder),
    "$fa": Kind("ABC", _full_adders, outputs="XY"),
    "$lt": Kind("AB", lambda shape, a, b: [_less(shape, a, b)]),
    "$gt": Kind("AB", lambda shape, a, b: [_less(shape, b, a)]),
    "$le": Kind("AB", lambda shape, a, b: [invert(_less(shape, b, a))]),
    "$ge": Kind("AB", lambda shape, a, b: [invert(_less(shape, a, b))]),
    "$ne": Kind("AB", lambda shape, a, b: [_differs(shape, a, b)]),
    "$eq": Kind("AB", lambda shape, a, b: [invert(_differs(shape, a, b))]),
    "$logic_not": Kind("A", lambda shape, a: [invert(_any(shape, a))]),
    "$logic_and": Kind("AB", lambda shape, a, b: [shape.circuit.and_(_any(shape, a), _any(shape, b))]),
    "$logic_or": Kind("AB", lambda shape, a, b: [shape.circuit.or_(_any(shape, a), _any(shape, b))]),
    "$reduce_or": Kind("A", lambda shape, a: [_any(shape, a)]),
    "$reduce_bool": Kind("A", lambda shape, a: [_any(shape, a)]),
    "$reduce_and": Kind("A", lambda shape, a: [invert(_any(shape, _inverted(a)))]),
    "$reduce_xor": Kind("A", lambda shape, a: [_parity(shape, a)]),
    "$reduce_xnor": Kind("A", lambda shape, a: [invert(_parity(shape, a))]),
    "$shl": Kind("AB", partial(_shifted, "shl")),
    "$sshl": Kind("AB", partial(_shifted, "shl")),
    "$shr": Kind("AB", partial(_shifted, "shr")),
    "$sshr": Kind("AB", partial(_shifted, "sshr")),
    "$shift": Kind("AB", partial(_shifted, "shift")),
    "$shiftx": Kind("AB", partial(_shifted, "shiftx")),
    "$mux": Kind("ABS", lambda shape, a, b, select: mux(shape.circuit, a, b, select[0])),
    "$pmux": Kind("ABS", _one_selected),
}
CELLS |= {f"$_{name.upper()}_": CELLS[f"${name}"] for name in ("not", "and", "or", "xor", "xnor", "mux")}

# Our own cell, which stands for a proved multiplier.
PRODUCT_OF_SUMS = "product of sums"
KINDS = CELLS | {PRODUCT_OF_SUMS: Kind("AB", _product_of_sums)}
