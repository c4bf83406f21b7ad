"""Checks, regressions and history."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..jobs.api.verdicts import HistoryPoint, Regression, Series, SweepCheck
from .calls import Calls, filter_query, path_of


class Regressions(Calls):
    def submit_check(
        self, sweep: Mapping[str, Any], *, idempotency_key: str | None = None, **options: Any
    ) -> SweepCheck:
        """The options are the other fields of `POST /checks`, such as `baseline`. Follow it with `wait`."""
        return self._submit(SweepCheck, "/checks", {"sweep": sweep, **options}, idempotency_key, {})

    def check(self, check_id: str) -> SweepCheck:
        return self._one(SweepCheck, "GET", path_of("checks", check_id))

    def checks(self, *, schedule: str = "", sweep: str = "") -> Iterator[SweepCheck]:
        """Newest first, without their verdicts."""
        return self._all(SweepCheck, "/checks", {"schedule": schedule, "sweep": sweep})

    def cancel_check(self, check_id: str) -> SweepCheck:
        return self._one(SweepCheck, "POST", path_of("checks", check_id, "cancel"))

    def regressions(self, *, status: str = "", branch: str = "", series: str = "") -> Iterator[Regression]:
        return self._all(Regression, "/regressions", {"status": status, "branch": branch, "series": series})

    def regression(self, regression_id: str) -> Regression:
        return self._one(Regression, "GET", path_of("regressions", regression_id))

    def accept_regression(self, regression_id: str, reason: str) -> Regression:
        return self._one(Regression, "POST", path_of("regressions", regression_id, "accept"), json={"reason": reason})

    def series(self, **filters: Any) -> Iterator[Series]:
        """Each configuration on each branch, with the filters of `jobs`."""
        return self._all(Series, "/series", filter_query(filters))

    def history(self, series: str, branch: str | None = None) -> Iterator[HistoryPoint]:
        """By commit, newest first."""
        return self._all(HistoryPoint, path_of("series", series, "history"), {"branch": branch or ""})
