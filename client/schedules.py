"""Schedules, and where notices go."""

from typing import Any

from ..jobs.api.notices import Channel, Delivery
from ..jobs.api.schedules import Schedule, ScheduledRun
from .calls import Calls, path_of


class Schedules(Calls):
    def create_schedule(self, name: str, cron: str, **fields: Any) -> Schedule:
        """The fields are those of `POST /schedules`: `suite` or `sweep`, `timezone`, `branch`, `replace` and so on."""
        return self._one(Schedule, "POST", "/schedules", json={"name": name, "cron": cron, **fields})

    def schedules(self) -> list[Schedule]:
        return list(self._all(Schedule, "/schedules"))

    def delete_schedule(self, name: str) -> None:
        self._connection.request("DELETE", path_of("schedules", name))

    def pause_schedule(self, name: str, *, paused: bool = True) -> Schedule:
        return self._one(Schedule, "POST", path_of("schedules", name, "pause" if paused else "resume"))

    def run_schedule(self, name: str) -> ScheduledRun:
        return self._one(ScheduledRun, "POST", path_of("schedules", name, "runs"))

    def scheduled_runs(self, name: str) -> list[ScheduledRun]:
        return list(self._all(ScheduledRun, path_of("schedules", name, "runs")))

    def create_channel(self, name: str, kind: str, url: str, **fields: Any) -> Channel:
        """The other fields are those of `POST /channels`: `events`, and for e-mail `sender` and `recipients`."""
        return self._one(Channel, "POST", "/channels", json={"name": name, "kind": kind, "url": url, **fields})

    def channels(self) -> list[Channel]:
        return list(self._all(Channel, "/channels"))

    def delete_channel(self, name: str) -> None:
        self._connection.request("DELETE", path_of("channels", name))

    def test_channel(self, name: str) -> Delivery:
        return self._one(Delivery, "POST", path_of("channels", name, "test"))

    def deliveries(self, channel: str) -> list[Delivery]:
        return list(self._all(Delivery, path_of("channels", channel, "deliveries")))
