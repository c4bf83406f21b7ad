"""What a file changes in the literature: which of its rows are new, and which earlier ones they replace."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ...jobs.basics.caveats import listed
from ...jobs.literature.published import Added, Published


@dataclass(frozen=True)
class Change:
    new: list[Published]
    known: int
    replaced: list[Published]
    # Added earlier for one of the file's sources, and neither in the file nor replaced.
    kept: list[Published]

    @classmethod
    def between(cls, stored: Sequence[Published], rows: Sequence[Published], whole_sources: bool) -> "Change":
        stored_ids, in_file, sources = {r.id for r in stored}, {r.id for r in rows}, {r.source for r in rows}
        new = list({row.id: row for row in rows if row.id not in stored_ids}.values())
        by_design: dict[object, list[Published]] = defaultdict(list)
        for row in new:
            by_design[row.design].append(row)
        replaced, kept = list[Published](), list[Published]()
        for row in stored:
            if row.added_by and row.source in sources and row.id not in in_file:
                corrected = whole_sources or any(later.corrects(row) for later in by_design[row.design])
                (replaced if corrected else kept).append(row)
        return cls(new, len(rows) - len(new), replaced, kept)

    def answer(self) -> Added:
        sources = list(dict.fromkeys(row.source for row in self.new))
        sentences = [
            f"Added {_rows(len(self.new))} of {listed(sources)}." if self.new else "No row is new.",
            self.replaced and f"The file replaced {_rows(len(self.replaced), 'earlier ')}.",
            self.known and f"{_rows(self.known)} {'was' if self.known == 1 else 'were'} there already.",
            self.kept and f"It leaves {_rows(len(self.kept), 'earlier ')} of the same source in place.",
        ]
        counts = {"added": len(self.new), "known": self.known, "replaced": len(self.replaced), "kept": len(self.kept)}
        return Added(**counts, sources=sources, message=" ".join(text for text in sentences if text))


def _rows(count: int, kind: str = "") -> str:
    return f"{count} {kind}row{'' if count == 1 else 's'}"
