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


class ClaimCheck(BaseModel):
    """One claim on one part, with one version of the tools."""

    claim: str
    paper: str
    text: str
    papers_part: str
    device: str | None = Field(description="Null where no results are stored.")
    tools: str | None
    origin: str | None
    status: str = Field(description="`holds`, `does_not_hold` or `not_measured`.")
    reason: str | None = Field(description="Why it is not measured.")
    evidence: list[Evidence]
    caveats: list[Caveat] = Field(default=[], description="Those of the results that the evidence is from.")
