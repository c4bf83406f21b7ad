"""Which groups an export has. Results from elsewhere join the user's own groups, and bring none of their own."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, select

from ...jobs.basics.caveats import listed
from ...jobs.basics.problems import echo, nearest, refused
from ...jobs.literature.published import one_line
from ...service.results.rankings import Group
from ...service.results.tables import ResultRow
from ..selection import Selection, prominence

MOST_GROUPS = 20
# What is left of too many groups that only have results from elsewhere.
_FEW = 5
_MOST_NAMES = 2000
_HOW_TO_CHOOSE = "Name a device, a width or a modulus"


@dataclass(frozen=True)
class Chosen:
    groups: list[Group]
    # What a reader of the file must know, and what only its maker needs to.
    scope: list[str]
    left_out: list[str]


def matching_groups(selection: Selection) -> list[Group]:
    """Those with a result that was measured here; if there is none, all that match."""
    if not selection.groups:
        broken = (head.sentence for head in selection.broken())
        raise refused("filters", " ".join(["No result matches.", *broken]))
    return [group for group in selection.groups if group.own] or selection.groups


def most_prominent(selection: Selection, groups: Sequence[Group], count: int) -> list[Group]:
    """In their own order. Whoever names a modulus wants the cores that are built for it."""
    named = bool(selection.given("modulus"))
    first = sorted(groups, key=lambda group: (named and bool(group.prime), prominence(group)), reverse=True)[:count]
    return [group for group in groups if group in first]


def groups_for(selection: Selection, bold: Sequence[ColumnElement[bool]]) -> Chosen:
    """The groups of a table. Each of `bold` is in one of them."""
    groups, every = matching_groups(selection), selection.groups
    own = any(group.own for group in groups)
    too_many = not own and len(groups) > MOST_GROUPS
    if too_many:
        groups = most_prominent(selection, groups, _FEW)
    keys = {group.key for group in groups}
    for choice in bold:
        query = select(ResultRow.group_key).where(*selection.filters(), choice).distinct()
        if keys.isdisjoint(holders := set(selection.session.scalars(query))):
            keys |= holders
    groups = [group for group in every if group.key in keys]
    if len(groups) > MOST_GROUPS:
        many = f"The results fall into {len(groups)} groups, and a report holds {MOST_GROUPS}."
        raise refused("filters", f"{many} {_HOW_TO_CHOOSE}.")
    if too_many:
        return Chosen(
            groups, [f"These are {len(groups)} of {len(every)} groups of results."], [f"{_HOW_TO_CHOOSE} for others."]
        )
    if others := len(every) - len(groups):
        groups_are = "1 more group is" if others == 1 else f"{others} more groups are"
        return Chosen(
            groups, [], [f"{groups_are} left out: other parts, widths or primes, for which you have no result."]
        )
    return Chosen(groups, [], [])


def bold_choice(selection: Selection, text: str) -> ColumnElement[bool]:
    """The results that `bold=` means: a job's id, or a design's name."""
    session, filters = selection.session, selection.filters()
    if session.scalar(select(ResultRow.serial).where(*filters, ResultRow.id == text).limit(1)):
        return ResultRow.id == text
    names = session.scalars(
        select(ResultRow.name).where(*filters).distinct().order_by(ResultRow.name).limit(_MOST_NAMES)
    ).all()
    if meant := [name for name in names if one_line(name) == text]:
        return ResultRow.name.in_(meant)
    if session.scalar(select(ResultRow.serial).where(ResultRow.id == text).limit(1)):
        reason = (
            "is a job whose result the filters leave out, or that a later one has replaced. Give its design's name."
        )
    else:
        hint = f" Did you mean {echo(guess)}?" if (guess := nearest(text, names)) else ""
        reason = f"is neither the id nor the name of a result that matches. The names are {listed(names)}.{hint}"
    raise refused("bold", f"bold: {echo(text)} {reason}")
