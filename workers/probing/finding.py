"""Finds an interface, and then has it verified just as a job would."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice, permutations, product

from ...hdl.description import Value
from ...jobs.basics.digests import content_digest
from ...jobs.basics.problems import InvalidInputError
from ...jobs.designs.interface import FIELD, read_interface
from ...jobs.designs.top import Top
from ...jobs.spec.effort import MOST_VECTORS
from ...jobs.stages.elaborate import ADAPTER
from ...jobs.stages.simulate import Simulation, SimulationOrder
from ..runtime.workspace import StageError, Workspace
from ..stages.elaborate.adapter import write_adapter
from ..stages.elaborate.stage import Survey
from ..stages.simulate.advice import ADVISED, RIGHT_RESULTS
from ..stages.simulate.stage import simulate
from .guessing import FILL_IN, guess_interface
from .rig import Rig
from .search import find_hits
from .settling import Finding, settle

# Each costs a compilation.
_MOST_HITS, _MOST_GUESSES = 3, 12


@dataclass(frozen=True)
class Probed:
    finding: Finding
    # Whether products have come out right with it. If not, it is only a guess.
    works: bool
    # What verification gave, or why it failed.
    simulation: Simulation | None = None
    failure: str | None = None


def probe(
    workspace: Workspace, survey: Survey, params: Mapping[str, Value], note: Callable[[str], None]
) -> Probed | None:
    """None for a design that does not seem to be a multiplier."""
    top, file = survey.top, survey.simulated
    guess = guess_interface(top, params)
    if not file or len(top.clocks) > 1 or not (guess or _may_multiply(top)):
        return guess and Probed(guess, works=False)
    try:
        note("Looking for its interface by simulation.")
        tried = None
        if not (guess and "serial" in guess.fields) or _may_multiply(top):
            rig = Rig(workspace, file, top)
            for hit in islice(find_hits(rig), _MOST_HITS):
                if (probed := _verified(workspace, file, top, settle(rig, hit))).simulation:
                    return probed
                tried = tried if tried and tried.works else probed
        if tried and tried.works:
            return tried
        for variation in _variations(guess) if guess and FILL_IN not in guess.fields.values() else ():
            if (probed := _verified(workspace, file, top, variation)).simulation:
                return probed
            tried = tried or replace(probed, works=False)
        return tried or (guess and Probed(guess, works=False))
    except StageError as error:
        return guess and Probed(guess, works=False, failure=str(error))


def _may_multiply(top: Top) -> bool:
    """Whether it has room for two operands at once, and few enough other inputs to try."""
    inputs = [port.width for port in top.ports if port.direction == "input"]
    result = max((port.width for port in top.ports if port.direction == "output"), default=0)
    return result >= 4 and sum(inputs) > 1.5 * result and len(inputs) <= 16


def _variations(guess: Finding) -> Iterator[Finding]:
    """The orders of words and of operands that share a port, and a result that is a word longer."""
    fields = guess.fields
    if "serial" not in fields:
        yield guess
        return
    shared = [name for name in fields["serial"] if list(fields.values()).count(fields[name]) > 1]
    # X and Y may change places.
    orders = [
        order for order in permutations(shared) if [n for n in order if n != "p"] == [n for n in shared if n != "p"]
    ]
    endings: list[dict[str, object]] = [{}, {"output_bound": 2}]
    endings += [ending | {"high_word_first": True} for ending in endings]
    for ending, order in islice(product(endings, orders), _MOST_GUESSES):
        serial = [*order, *(name for name in fields["serial"] if name not in order)]
        yield replace(guess, fields=fields | {"serial": serial} | ending)


def _verified(workspace: Workspace, file: str, top: Top, finding: Finding, advised: bool = False) -> Probed:
    """It follows the advice of a first failure, such as another R."""
    try:
        interface = read_interface(FIELD, finding.fields)
        contract = interface.contract({})
        workspace.write({ADAPTER: write_adapter(interface, contract, {}, top)})
        files = {name: content_digest(workspace.own_file(name).read_bytes()) for name in (file, ADAPTER)}
        order = SimulationOrder(files=files, contract=contract, vectors=MOST_VECTORS, modulus=None, interface=interface)
        return Probed(finding, works=True, simulation=simulate(workspace, order))
    except InvalidInputError as error:
        return Probed(finding, works=False, failure=str(error))
    except StageError as error:
        advice = error.failure.details.get(ADVISED)
        if isinstance(advice, dict) and not advised:
            probed = _verified(workspace, file, top, replace(finding, fields=finding.fields | advice), advised=True)
            if probed.simulation:
                return probed
        return Probed(finding, works=bool(error.failure.details.get(RIGHT_RESULTS)), failure=str(error))
