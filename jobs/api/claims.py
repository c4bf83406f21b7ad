"""The papers' claims, as the REST API has them."""

from pydantic import BaseModel, Field

from ..basics.caveats import Caveat

HOLDS, DOES_NOT_HOLD, NOT_MEASURED = "holds", "does_not_hold", "not_measured"


class Evidence(BaseModel):
    test: str = Field(description="What was worked out, and what the claim allows it to be.")
    at: str = Field(description="The configuration.")
    value: float
    holds: bool | None = Field(description="Null if it is within placement noise of a limit.")
    jobs: list[str]
    figures: str = Field(default="", description="The core, and the figures that `value` is from, as a sentence.")


class ClaimCheck(BaseModel):
    """One claim on one part, with one version of the tools."""

    claim: str
    paper: str
    text: str
    cores: list[str] = Field(default=[], description="The built-in cores that it is held to.")
    papers_part: str
    device: str | None = Field(description="Null where no results are stored.")
    tools: str | None
    origin: str | None
    status: str = Field(description="`holds`, `does_not_hold` or `not_measured`.")
    reason: str | None = Field(description="Why it is not measured.")
    evidence: list[Evidence]
    caveats: list[Caveat] = Field(default=[], description="Those of the results that the evidence is from.")
    references: int = Field(default=0, description="How many of those results ship with montbench.")
    to_run: str | None = Field(default=None, description="If it is not measured: a command that gives more evidence.")

    @property
    def telling(self) -> Evidence | None:
        """The point that says most about its status: an exception, or else one in doubt, or else the first."""
        wanted = {HOLDS: True, DOES_NOT_HOLD: False}.get(self.status)
        return next((item for item in self.evidence if item.holds is wanted), None)
