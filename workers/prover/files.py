"""How the stage and the prover's program speak to each other."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Literal

CONTRACT = "contract.json"
# It is written again whenever more is known.
OUTCOME = "outcome.json"
# The exit status when the budget is spent.
OUT_OF_TIME = 3

Method = Literal["trial", "solver", "algebra"]


@dataclass(frozen=True)
class Outcome:
    """It has a `method` if the circuit is right, a `wrong_case` of p, x and y if it is not, and else a `reason`."""

    method: Method | None = None
    cases: int | None = None
    wrong_case: tuple[int, int, int] | None = None
    reason: str | None = None
    out_of_time: bool = False
    constant_time: bool = False
    # The most idle clocks that the proof assumes between two products.
    pause: int = 0

    def text(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def read(cls, text: str) -> "Outcome":
        return cls(**json.loads(text))

    def cut_short(self, why: str) -> "Outcome":
        """What stands of it when the prover was stopped."""
        if self.method or self.wrong_case:
            return self
        return replace(self, reason=self.reason or why, out_of_time=True)
