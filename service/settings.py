"""The service's settings. Each is read from the environment variable MONTBENCH_ followed by its name."""

import re
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from ..jobs.basics.names import WORD_PATTERN
from ..jobs.spec.sweep import MOST_POINTS

Secret = Annotated[SecretStr, Field(min_length=24)]
Percent = Annotated[float, Field(gt=0, lt=100)]
Seeds = Annotated[int, Field(ge=10, le=300)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MONTBENCH_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("montbench", appauthor=False))
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    artifact_url: str | None = Field(default=None, pattern=r"^s3://[^/@\s]+(/\S*)?$")

    require_tokens: bool = False
    anonymous_read: bool = False
    admin_token: Secret | None = None
    worker_token: Secret | None = None
    # For each pattern of branches, the tokens that may change their history, beside admins.
    protected_branches: Annotated[dict[str, list[str]], NoDecode] = {}
    trusted_proxies: str = "127.0.0.1"
    idle_s: PositiveFloat = 30

    lease_s: PositiveFloat = 30
    max_faults: PositiveInt = 5
    licence_wait_s: PositiveFloat = 60
    time_limit_s: PositiveFloat = 4 * 3600
    tool_limits: Annotated[dict[str, PositiveInt], NoDecode] = {}

    max_sweep_points: PositiveInt = MOST_POINTS
    max_artifact_mb: PositiveInt = 2048
    max_import_mb: PositiveInt = 256
    max_log_mb: PositiveFloat = 8
    min_free_mb: int = Field(default=200, ge=0)
    artifact_days: PositiveFloat | None = None

    smallest_change: Percent = 3
    single_sample_change: Percent = 5
    max_seeds: Seeds = 160
    # ISE has no more seeds than this limit.
    max_vendor_seeds: int = Field(default=20, ge=10, le=100)

    # Each repository that designs may come from, with its deploy key if it needs one.
    repositories: Annotated[dict[str, Path | None], NoDecode] = {}

    # Whether this process fires schedules, and how often it looks at them and at the notices that are due.
    schedules: bool = True
    tick_s: PositiveFloat = 5
    # The first pause before a schedule's sweep or a notice is tried again.
    retry_s: PositiveFloat = 30

    # Whether the results that ship with montbench are in the rankings.
    references: bool = True

    log_format: Literal["text", "json"] = "text"

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @field_validator("tool_limits", mode="before")
    @classmethod
    def _pairs(cls, value: object) -> object:
        """Reads `vivado=2,quartus=1`."""
        if not isinstance(value, str):
            return value
        return {name.strip().lower(): limit for name, _, limit in (pair.partition("=") for pair in value.split(","))}

    @field_validator("protected_branches", mode="before")
    @classmethod
    def _branches_with_tokens(cls, value: object) -> object:
        """Reads `main=ci,main=nightly,release/*=`. A slip is refused, since it would leave a branch open."""
        if not isinstance(value, str):
            return value
        rules: dict[str, list[str]] = {}
        for entry in filter(str.strip, value.replace("\n", ",").split(",")):
            pattern, equals, token = (part.strip() for part in entry.partition("="))
            is_branch = re.fullmatch(r"[^\s:]+", pattern) and not pattern.startswith("refs/")
            if not (equals and is_branch) or (token and not re.fullmatch(WORD_PATTERN, token)):
                raise ValueError("each entry must be a branch and a token's name, as in main=ci,release/*=ci")
            rules.setdefault(pattern, []).extend([token] if token else [])
        return rules

    @field_validator("repositories", mode="before")
    @classmethod
    def _listed_repositories(cls, value: object) -> object:
        """Reads `URL,URL=KEY-FILE`."""
        if not isinstance(value, str):
            return value
        entries = (entry.partition("=") for entry in value.replace("\n", ",").split(",") if entry.strip())
        return {url.strip(): Path(key.strip()).expanduser().absolute() if key else None for url, _, key in entries}
