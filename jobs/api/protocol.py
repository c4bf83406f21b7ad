"""The messages between workers and the service. `docs/workers.md` describes the exchange."""

from typing import Annotated

from pydantic import BaseModel, Field

from ..basics.names import Digest, FileName, Word
from ..catalogue.boards import AttachedBoard
from ..stages.outcomes import Failure
from ..stages.registry import AnyFigures, AnyOrder

PROTOCOL = 1
API = "/api/v1"

Small = Annotated[int, Field(ge=0, lt=2**31)]
Reason = Annotated[str, Field(max_length=1000, pattern=r"^[^\x00]*$")]


class Identity(BaseModel):
    """One toolchain as a worker has it. Two workers with the same digest give the same figures."""

    toolchain: Word
    digest: Digest
    tools: dict[Word, Word] = Field(examples=[{"yosys": "0.71", "nextpnr": "0.11.1"}])
    families: list[Word] = Field(default=[], description="Device families that it builds for; empty for a simulator.")


class WorkerInfo(BaseModel):
    name: Word
    protocol: Small
    method: Small
    identities: list[Identity] = Field(max_length=100)
    parts: list[Word] = Field(default=[], description="If not empty, the only devices that it takes work for.")
    boards: list[AttachedBoard] = Field(default=[], max_length=1100)
    labels: dict[Word, Word] = {}
    slots: Small = Field(description="Tasks that it runs at once.")
    memory_mb: Small = Field(description="The most that one task may use.")
    lacking: dict[Word, Reason] = Field(default={}, description="For toolchains that it lacks, how to get them.")
    problem: Reason | None = Field(default=None, description="Why it takes no work, such as a full disk.")


class Presence(BaseModel):
    """The answer to a worker that announces itself, which it does again three times per lease period."""

    drain: bool = Field(description="The worker should finish what it has, and stop.")
    lease_s: float


class Claim(BaseModel):
    key: Word = Field(description="New for each claim. Sending it again returns the same lease.")
    wait_s: float = Field(default=0, ge=0, le=60, description="How long to wait for work.")
    toolchain: Word | None = Field(default=None, description="Only a task of this toolchain is wanted.")


class Lease(BaseModel):
    task: int
    attempt: int = Field(description="Every later write must carry it; a lower one is refused.")
    title: str
    toolchain: str
    order: AnyOrder
    board: str | None = Field(default=None, description="The `id` of the attached board that this lease holds.")
    lease_s: float
    time_limit_s: float
    untrusted: bool = Field(default=False, description="The task is for a design that anybody may have uploaded.")
    claim: str | None = Field(default=None, description="Names this lease for good. Later writes should carry it.")


class Offer(BaseModel):
    """The answer to a claim."""

    lease: Lease | None = None
    drain: bool = Field(default=False, description="The worker should finish what it has, and stop.")


class Heartbeat(BaseModel):
    attempt: Small
    claim: str | None = Field(default=None, description="That of the lease, as a deleted task's number may return.")
    log_offset: Small = Field(default=0, description="Characters of this attempt's log sent before `log`.")
    log: str = ""


class Outcome(Heartbeat):
    """How an attempt ended: with figures or a failure, or with neither when the worker hands the task back."""

    figures: AnyFigures | None = None
    failure: Failure | None = None
    licence_busy: bool = Field(default=False, description="The task is handed back until a licence may be free.")
    artifacts: dict[FileName, Digest] = {}
    products: list[FileName] = Field(default=[], description="The artifacts that later stages take.")
    commands: list[str] = []
    seconds: float = Field(default=0, ge=0, allow_inf_nan=False)
