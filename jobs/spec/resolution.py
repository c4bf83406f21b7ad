"""How the fields that a user gave become a job's spec: what applies, what it defaults to, and what goes together."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...hdl.catalogue import algorithms
from ...hdl.description import HARD_VERSIONS, Algorithm, Config, Contract, Value
from ..basics.problems import describe, invalid, not_one_of, refused
from ..catalogue.boards import NO_BOARD, VIRTUAL, boards, virtual_board
from ..catalogue.devices import DEFAULT_DEVICE, Device, find_device
from ..catalogue.moduli import NAMED_MODULI, decimal_hint, modulus_value
from ..catalogue.toolchains import DEFAULT_STRATEGY, toolchains
from ..designs.design import Design
from .job import PARAMS, JobSpec

DEFAULT_N_BITS = 256
DEFAULT_SEEDS = 3
DEFAULT_SEARCH_RUNS = 9

Point = Mapping[str, Any]


def applicable(point: Point) -> dict[str, Any]:
    """A point without the fields that mean nothing to it. Parameters have keys such as `params.arch`."""
    device = _device(point)
    able = toolchains()[point.get("toolchain", device.toolchains[0])]
    dropped = {"seeds", "first_seed", "target_mhz", "strategy"} if able.estimates else set()
    if not able.implements or "target_mhz" in point:
        dropped.add("search_runs")
    if point.get("board") == NO_BOARD:
        dropped.add("board")
    if not able.places:
        dropped.add("area_by_module")
    if "design" in point:
        dropped |= {"n_bits", "k", "version"}
        if not point["design"].interface:
            dropped |= {"modulus", "proof_budget_s"}
    else:
        algorithm = algorithms()[point["algorithm"]]
        dropped |= {name for name, known in (("k", algorithm.k), ("version", algorithm.versions)) if len(known) == 1}
        default = _default_version(algorithm, device)
        version = default if "version" in dropped else point.get("version", default)
        if algorithm.fixed:
            dropped.add("n_bits")
        if not algorithm.has_k(version):
            dropped.add("k")
        names = {PARAMS + parameter.name for parameter in algorithm.parameters_of(version)}
        dropped |= {field for field in point if field.startswith(PARAMS) and field not in names}
    return {field: value for field, value in point.items() if field not in dropped}


def resolve(point: Point, smallest_width: int | None = None) -> JobSpec:
    """The spec for applicable fields of the right types. Raises `InvalidInputError` if they do not go together."""
    device = _device(point)
    flow = _flow(point, device)
    params = {field.removeprefix(PARAMS): value for field, value in point.items() if field.startswith(PARAMS)}
    subject = _design(point["design"], params) if "design" in point else _core(point, params, device, smallest_width)
    if "modulus" in point and (bits := modulus_value(point["modulus"]).bit_length()) > subject["n_bits"]:
        reason = f"has {bits} bits, and n_bits is {subject['n_bits']}. {decimal_hint(point['modulus'])}".rstrip(". ")
        raise invalid("modulus", point["modulus"], reason, f"at most {subject['n_bits']} bits, or n_bits of {bits}")
    if "modulus" in point and "design" in point:
        _check_modulus(point["modulus"], point["design"].interface.contract(params))
    pairs = {name: dict(point.get(name, ())) for name in ("tools", "labels")}
    spec = JobSpec.model_validate({**point, **subject, **flow, **pairs, "device": device.name})
    if spec.board:
        _check_board(spec, device)
    return spec


def _device(point: Point) -> Device:
    """The part that is named, or else that of the board, or else the default."""
    board = boards().get(point.get("board", ""))
    return find_device(point.get("device", board.device if board else DEFAULT_DEVICE))


def _check(field: str, value: object, choices: Sequence[Any], owner: str) -> None:
    if value not in choices:
        raise not_one_of(field, value, choices, f"is not supported by {owner}")


def _flow(point: Point, device: Device) -> dict[str, Any]:
    """Checks the settings of the tools, and returns those whose defaults depend on the part or the toolchain."""
    toolchain = point.get("toolchain", device.toolchains[0])
    _check("toolchain", toolchain, device.toolchains, device.name)
    able = toolchains()[toolchain]
    _check("strategy", point.get("strategy", DEFAULT_STRATEGY), able.strategies, toolchain)
    searches = able.implements and "target_mhz" not in point
    # Each seed of a search is a whole search.
    seeds = point.get("seeds", 1 if searches or able.estimates else DEFAULT_SEEDS)
    first_seed = point.get("first_seed", 1)
    if able.last_seed:
        _check("first_seed", first_seed, range(1, able.last_seed - seeds + 2), f"{toolchain} with {seeds} seeds")
    search_runs = point.get("search_runs", DEFAULT_SEARCH_RUNS) if searches else None
    return {"toolchain": toolchain, "seeds": seeds, "search_runs": search_runs}


def _design(design: Design, params: dict[str, Value]) -> dict[str, Any]:
    n_bits = design.interface.contract(params).n_bits if design.interface else None
    return {"design": design, "params": params, "n_bits": n_bits}


def _check_modulus(modulus: str, contract: Contract) -> None:
    p = modulus_value(modulus)
    if contract.modulus not in (None, p):
        raise invalid("modulus", modulus, "is not the fixed modulus of the design's `interface`")
    if contract.full_width and p.bit_length() < contract.n_bits:
        raise invalid("modulus", modulus, f"is shorter than the {contract.n_bits} bits that `full_width` asks for")


def _core(point: Point, params: dict[str, Value], device: Device, smallest_width: int | None) -> dict[str, Any]:
    algorithm = algorithms()[point["algorithm"]]
    modulus_bits = modulus_value(point["modulus"]).bit_length() if "modulus" in point else 0
    modulus = _fixed_modulus(algorithm, point.get("modulus")) if algorithm.fixed else None
    given = Config(
        n_bits=modulus_bits if modulus else point.get("n_bits", max(DEFAULT_N_BITS, modulus_bits)),
        k=point.get("k", algorithm.default_k),
        version=point.get("version") or _default_version(algorithm, device),
        params=params,
        modulus=modulus,
    )
    widths = range(smallest_width or algorithm.n_bits.start, algorithm.n_bits.stop)
    _check("n_bits", given.n_bits, widths, algorithm.name)
    _check("k", given.k, algorithm.k, algorithm.name)
    _check("version", given.version, algorithm.versions, algorithm.name)
    _check("version", given.version, _versions_on(algorithm, device), f"{device.name}, which has no hard multipliers")
    for parameter in algorithm.parameters:
        if parameter.name in params:
            _check(PARAMS + parameter.name, params[parameter.name], parameter.choices, algorithm.name)
    config = algorithm.with_defaults(given)
    if reason := algorithm.refuse(config):
        size = f"the modulus {point['modulus']}" if modulus else f"n_bits {config.n_bits}"
        size += f" and k {config.k}" if algorithm.has_k(config.version) else ""
        raise refused("params", f"{algorithm.name} cannot be built with {size}: {reason.rstrip('.')}.")
    shape = {
        "n_bits": config.n_bits,
        "k": config.k if algorithm.has_k(config.version) else None,
        "version": config.version,
    }
    return {"algorithm": algorithm.name, **shape, "params": dict(config.params)}


def _fixed_modulus(algorithm: Algorithm, modulus: str | None) -> int:
    if modulus is None:
        allowed = f"an odd number in hex, or one of {describe(list(NAMED_MODULI))}"
        message = f"modulus: this field is required, since {algorithm.name} is built for one. Allowed: {allowed}."
        raise refused("modulus", message, allowed=allowed)
    p = modulus_value(modulus)
    if p.bit_length() not in algorithm.n_bits:
        reason = f"it takes {describe(algorithm.n_bits)} bits, and that has {p.bit_length()}"
    else:
        reason = algorithm.unsuited(p)
    if reason:
        message = f"{algorithm.name} does not suit the modulus {modulus}: {reason}. {decimal_hint(modulus)}"
        # No field is to blame, since a sweep may well hold a method and a modulus that go with nothing else in it.
        raise refused("params", message.rstrip())
    return p


def _check_board(spec: JobSpec, device: Device) -> None:
    """Refuses a board that cannot check this job. An unknown name passes: only the service knows its workers' own."""
    if not spec.capabilities.bitstreams:
        raise invalid("board", spec.board, f"needs a bitstream, and montbench makes none with {spec.toolchain}")
    if spec.design and not (spec.design.interface or spec.design.board_test):
        raise invalid("board", spec.board, "needs an `interface` or a `board_test` in the design, to check it by")
    if spec.board == VIRTUAL:
        virtual_board(device)
    elif (board := boards().get(spec.board or "")) and board.device != device.name:
        raise invalid("board", spec.board, f"carries {board.device}, and the job is for {device.name}")


def _versions_on(algorithm: Algorithm, device: Device) -> list[int]:
    return [version for version in algorithm.versions if device.dsp_bits or version not in HARD_VERSIONS]


def _default_version(algorithm: Algorithm, device: Device) -> int:
    return max(_versions_on(algorithm, device) or algorithm.versions)
