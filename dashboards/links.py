"""Links from a page to the same page, with some of its query changed."""

from dataclasses import dataclass
from urllib.parse import urlencode

from .selection import Query


@dataclass(frozen=True)
class Link:
    """Makes queries from one. `link(sort="k", page=None)` sets one name and removes another; a list repeats a name."""

    query: Query

    def __call__(self, **changes: object) -> str:
        kept = [(name, value) for name, value in self.query if value and name not in changes]
        pairs = [*kept, *((name, value) for name, value in changes.items() if value is not None)]
        return "?" + urlencode(pairs, doseq=True)

    def setting(self, **fields: str) -> "Link":
        return Link([*fields.items(), *self.without(*fields).query])

    def only(self, *names: str) -> "Link":
        return Link([pair for pair in self.query if pair[0] in names])

    def without(self, *names: str) -> "Link":
        return Link([pair for pair in self.query if pair[0] not in names])
