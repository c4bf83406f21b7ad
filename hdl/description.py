"""What an algorithm's folder says about itself: its parameters, and the core that a choice of them gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

Value = bool | int | str

WORD_BITS = 32
VERSIONS = (1, 2, 3, 4)
HARD_VERSIONS = (2, 4)
PIPELINED_VERSIONS = (3, 4)


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def as_signed(value: int, bits: int) -> int:
    """The low bits of a number, read as two's complement."""
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


@dataclass(frozen=True)
class Config:
    """One point of an algorithm's design space."""

    n_bits: int
    k: int
    version: int = 1
    params: Mapping[str, Value] = field(default_factory=dict)
    # For an algorithm that is built for one.
    modulus: int | None = None

    @property
    def hard(self) -> bool:
        return self.version in HARD_VERSIONS

    @property
    def pipelined(self) -> bool:
        return self.version in PIPELINED_VERSIONS

    def number(self, name: str) -> int:
        return int(self.params[name])


@dataclass(frozen=True)
class Parameter:
    """One of an algorithm's own parameters. It is dropped from a job whose version is not in `versions`."""

    name: str
    summary: str
    default: Value
    choices: Sequence[Value]
    versions: tuple[int, ...] = VERSIONS
    # For a default that follows from the rest of the configuration; `summary` must then say how.
    default_for: Callable[[Config], Value] | None = None
    # A parameter that is added to a released core is left out of a job while it has its default. So the job keeps its
    # name and its history. Read it with `value_in`.
    added_later: bool = False

    def value_in(self, config: Config) -> Value:
        return config.params.get(self.name, self.default)


RAM = Parameter("ram", "where the operands and the accumulator are: block RAM or LUT RAM", "block", ("block", "lut"))


@dataclass(frozen=True)
class Constant:
    """What the host loads beside p: -1/p mod 2^bits, or R^2 mod p in that many bits."""

    kind: Literal["neg_inverse", "r_squared"]
    bits: int
    # For each of these exponents, 2^e mod p follows above it, again in `bits` bits.
    powers: tuple[int, ...] = ()


@dataclass(frozen=True)
class Contract:
    """All that a host needs to drive a core and to judge its results. Plain data, since it travels to workers."""

    n_bits: int
    r_exponent: int
    # The longest product. It only sets time limits and the number of vectors: reported cycles are counted.
    expected_cycles: int
    # The widest modulus with which results can be fed back for ever. The core chains when this is n_bits.
    chain_bits: int
    constant: Constant | None = None
    # The name of a module of `operations`.
    operation: str = "product"
    # Loaded operands are below input_bound * p, and results below output_bound * p.
    input_bound: int = 1
    output_bound: int = 2
    # The result is (X*Y + Q*p) / R bit for bit, and not merely congruent to it.
    raw: bool = True
    constant_time: bool = True
    # The next operands can be written, and their product started, while a product runs.
    overlaps: bool = False
    # A user's multiplier or a pipeline behind our adapter, which reduces a result before it feeds it back.
    adapted: bool = False
    # The only modulus that the core takes; or, with `full_width`, it takes only those of exactly n_bits.
    modulus: int | None = None
    full_width: bool = False
    # Operands and results are two's complement, and their bounds hold on both sides of 0.
    signed: bool = False
    # The result is congruent to minus the operation's, as in Plantard's method.
    negated: bool = False
    # A reducer takes every number of this many bits. Without it, it takes every product of two operands.
    input_bits: int | None = None

    @property
    def chains(self) -> bool:
        """Whether results can be fed back with any modulus of `n_bits`."""
        if self.adapted:
            return self.output_bound <= self.input_bound or self.operation == "reduction"
        return self.chain_bits >= self.n_bits

    @property
    def operand_words(self) -> int:
        """Bus words in each of X, Y and p."""
        if self.operation == "reduction":
            return ceil_div(self.input_bits or 2 * self._bits_below(self.input_bound) - self.signed, WORD_BITS)
        return ceil_div(self._bits_below(self.input_bound), WORD_BITS)

    @property
    def result_words(self) -> int:
        return ceil_div(self._bits_below(self.output_bound), WORD_BITS)

    @property
    def constant_words(self) -> int:
        return ceil_div(self.constant.bits * (1 + len(self.constant.powers)), WORD_BITS) if self.constant else 0

    def constant_for(self, p: int) -> int | None:
        """What the host loads beside this modulus, if anything."""
        if self.constant is None:
            return None
        if self.constant.kind == "r_squared":
            return pow(2, 2 * self.r_exponent, p)
        bits = self.constant.bits
        parts = [-pow(p, -1, 1 << bits) % (1 << bits), *(pow(2, exponent, p) for exponent in self.constant.powers)]
        return sum(part << bits * index for index, part in enumerate(parts))

    def result_from(self, words: int) -> int:
        """The number that the words of a result stand for."""
        return as_signed(words, WORD_BITS * self.result_words) if self.signed else words

    def _bits_below(self, bound: int) -> int:
        return self.n_bits + (bound - 1).bit_length() + self.signed


@dataclass(frozen=True)
class Multipliers:
    """`count` multipliers of `a_bits` by `b_bits`, of which only the low `product_bits` are used, if that is given."""

    count: int
    a_bits: int
    b_bits: int
    product_bits: int | None = None


@dataclass(frozen=True)
class Demand:
    """Lower bounds on what a core needs. A job that exceeds its part by these is answered without running a tool."""

    multipliers: tuple[Multipliers, ...] = ()
    flip_flops: int = 0


@dataclass(frozen=True)
class Sized:
    """The value of a Verilog parameter that has a width."""

    value: int
    bits: int


@dataclass(frozen=True)
class Pipeline:
    """A generated module with parallel ports, which takes new operands in every clock."""

    # The width of each input.
    operands: Mapping[str, int]
    latency: int
    # The Verilog that follows its name.
    body: str


@dataclass(frozen=True)
class Core:
    """A configured core and what it promises: a pipeline, or a module on the common port list with its parameters."""

    module: str
    parameters: Mapping[str, int | Sized]
    contract: Contract
    demand: Demand = Demand()
    pipeline: Pipeline | None = None


@dataclass(frozen=True)
class Algorithm:
    """The description that a folder under `hdl/cores/` exports as `ALGORITHM`."""

    name: str
    title: str
    citation: str
    # R, the operand and result ranges, chaining and the cycle count, as short texts for `/algorithms` and the docs.
    r: str
    inputs: str
    output: str
    chaining: str
    cycles: str
    # With a single choice of k or of version, that field does not apply, and a sweep's value for it is dropped.
    k: Sequence[int]
    default_k: int
    build: Callable[[Config], Core]
    versions: tuple[int, ...] = VERSIONS
    n_bits: range = range(16, 4097)
    parameters: tuple[Parameter, ...] = ()
    # Says why a combination of values that are each allowed cannot be built, or returns None.
    refuse: Callable[[Config], str | None] = lambda _: None
    # Only an algorithm that is built for the job's modulus has these: one that suits it, and why another does not.
    example_modulus: int | None = None
    unsuited: Callable[[int], str | None] = lambda _: None
    # Its cores are pipelines.
    generated: bool = False

    @property
    def fixed(self) -> bool:
        return self.example_modulus is not None

    def has_k(self, version: int) -> bool:
        """A pipeline's k is the width of a hard multiplier, so one in LUTs has none."""
        return not self.generated or version in HARD_VERSIONS

    def parameters_of(self, version: int) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.parameters if version in parameter.versions)

    def with_defaults(self, config: Config) -> Config:
        """The configuration with exactly the parameters that apply to it."""
        params: dict[str, Value] = {}
        for parameter in self.parameters_of(config.version):
            if parameter.added_later and parameter.value_in(config) == parameter.default:
                continue
            if parameter.name in config.params:
                params[parameter.name] = config.params[parameter.name]
            elif parameter.default_for:
                params[parameter.name] = parameter.default_for(replace(config, params=dict(params)))
            else:
                params[parameter.name] = parameter.default
        return replace(config, params=params)

    def core(self, config: Config) -> Core:
        return self.build(self.with_defaults(config))
