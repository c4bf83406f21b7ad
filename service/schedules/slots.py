"""When a cron line is due."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from ...jobs.basics.problems import invalid, nearest

_FORM = "five fields: minute, hour, day of the month, month, day of the week, as in 30 2 * * *"
_NAMED = {
    **{"@hourly": "0 * * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"},
    **dict.fromkeys(("@daily", "@midnight"), "0 0 * * *"),
}


def read_cron(text: str) -> str:
    cron = _NAMED.get(text.strip().lower()) or " ".join(text.split())
    if len(cron.split()) != 5:
        raise invalid("cron", text, f"has {len(cron.split())} fields", _FORM)
    try:
        next(CronSim(cron, datetime.now(UTC)))
    except (CronSimError, ValueError) as error:
        raise invalid("cron", text, f"is not a cron line ({str(error).lower()})", _FORM) from None
    except StopIteration:
        raise invalid("cron", text, "is never due", _FORM) from None
    return cron


def read_timezone(text: str) -> str:
    if zone := _zones().get(text.strip().lower().replace(" ", "_")):
        return zone
    allowed = "a name from the tz database, such as Europe/Berlin or UTC"
    raise invalid("timezone", text, "is not known", allowed, nearest(text, list(_zones().values())))


def next_slot(cron: str, timezone: str, after: float) -> float:
    """The next time due. One that the spring change skips comes right after it; one that autumn repeats, once."""
    slots = (slot.timestamp() for slot in CronSim(cron, datetime.fromtimestamp(after, ZoneInfo(timezone))))
    return next(slot for slot in slots if slot > after)


def local_time(seconds: float, timezone: str) -> str:
    return f"{datetime.fromtimestamp(seconds, ZoneInfo(timezone)):%Y-%m-%d %H:%M} {timezone}"


@cache
def _zones() -> dict[str, str]:
    # "localtime" would mean another zone on each machine that runs the service.
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime"})}
