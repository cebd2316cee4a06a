"""A CronJob's schedule and time zone."""

import re
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.kube.refusals import INVALID_SCHEDULE
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, dig, show


class _CronField(NamedTuple):
    title: str
    least: int
    most: int
    names: str = ""


_FIELDS = (
    _CronField("minute", 0, 59),
    _CronField("hour", 0, 23),
    _CronField("day of the month", 1, 31),
    _CronField("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    _CronField("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
)
_SHORTHANDS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_DURATION = r"[-+]?(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|\u00b5s|\u03bcs|ms|s|m|h))+)"
_HELP = 'Write five fields (minute, hour, day, month, weekday from 0 to 6), such as "0 3 * * 0", or @daily.'


def schedule(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    text, path = spec.get("schedule"), (*path, "schedule")
    before = dig(check.old, "spec", "schedule") or ""
    if not text:
        return
    if "TZ" in text:
        refused = check.has("no-zone-in-schedule") and "TZ" not in before
        if refused or ("timeZone" in spec and check.has("time-zone-field")):
            check.error(
                path, "may not name a time zone", "Put the zone in spec.timeZone, and only there.", INVALID_SCHEDULE
            )
            return
    if fault := _fault(text, check.has("zone-in-schedule")):
        check.error(path, f"is {show(text)}, which is no cron schedule: {fault}", _HELP, INVALID_SCHEDULE)


def time_zone(check: Validation, zone: str, path: FieldPath) -> None:
    if not _is_zone(zone) and zone != dig(check.old, "spec", "timeZone"):
        help = "Use a name from the IANA database with its capitals, such as Europe/Paris or Etc/UTC, or remove it."
        check.error(path, f"is {show(zone)}, which is no time zone", help, INVALID_SCHEDULE)


def _is_zone(name: str) -> bool:
    # A server may also find these two folders in its system's copy of the database.
    return name.removeprefix("posix/").removeprefix("right/") in table("validation/time-zones.yaml")


def _fault(text: str, takes_zone: bool) -> str:
    if takes_zone and text.startswith(("TZ=", "CRON_TZ=")):
        zone, _, text = text.partition("=")[2].partition(" ")
        if zone not in ("", "Local") and not _is_zone(zone):
            return f"{zone} is no time zone"
        text = text.strip()
    if text.startswith("@every "):
        return "" if re.fullmatch(_DURATION, text.removeprefix("@every ")) else "@every needs a duration such as 1h30m"
    if text.startswith("@"):
        return "" if text in _SHORTHANDS else f"the shorthands are {', '.join(_SHORTHANDS)} and @every"
    parts = text.split()
    if len(parts) != len(_FIELDS):
        return f"it has {len(parts)} fields, not 5"
    for part, field in zip(parts, _FIELDS, strict=True):
        for span in filter(None, part.split(",")):
            if not _is_span(span, field):
                return f"{span} is no {field.title} ({field.least}-{field.most}), range or step"
    return ""


def _is_span(span: str, field: _CronField) -> bool:
    ends, slash, step = span.partition("/")
    if slash and not _number(step):
        return False
    first, dash, last = ends.partition("-")
    if first in ("*", "?"):
        return True
    low, high = _value(first, field), _value(last if dash else first, field)
    return low is not None and high is not None and field.least <= low <= high <= field.most


def _value(text: str, field: _CronField) -> int | None:
    names = field.names.split()
    return field.least + names.index(text.lower()) if text.lower() in names else _number(text)


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\+?[0-9]{1,18}", text) else None
