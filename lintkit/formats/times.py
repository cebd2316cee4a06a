"""Dates, times and durations in the forms that a schema's `format` allows."""

import re
from datetime import date, datetime, timezone
from fractions import Fraction

_CLOCK = re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](.[0-9]+)?(z|[+-][0-9]{2}:[0-9]{2})")
_GO_TERM = re.compile(r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h)")
_GO_DURATION = re.compile(rf"[+-]?(?:0|(?:{_GO_TERM.pattern})+)")
_LOOSE_TERM = re.compile(r"(?<![0-9])([0-9]+)[ \t\n\f\r]*([A-Za-zµ]+)")
_SECOND = 10**9
# Nanoseconds, the short spellings, and how a long one starts.
_UNITS = (
    (1, ("ns",), "nano"),
    (10**3, ("us", "µs", "μs"), "micro"),
    (10**6, ("ms",), "milli"),
    (_SECOND, ("s",), "sec"),
    (60 * _SECOND, ("m",), "min"),
    (3600 * _SECOND, ("h", "hr"), "hour"),
    (86_400 * _SECOND, ("d",), "day"),
    (604_800 * _SECOND, ("w", "wk"), "week"),
)


def is_date(text: str) -> bool:
    if not re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", text):
        return False
    try:
        date(int(text[:4]) or 2000, int(text[5:7]), int(text[8:]))  # Go has a year 0, which is a leap year
    except ValueError:
        return False
    return True


def is_date_time(text: str) -> bool:
    day, *clock = text.lower().split("t")
    return bool(clock) and is_date(day) and _CLOCK.fullmatch(clock[0]) is not None


def utc_text(text: str) -> str:
    """One spelling for each instant. Raises ValueError."""
    found = re.fullmatch(r"(.{10}T.{8})(?:[.,]([0-9]+))?(Z|[+-].{5})", text if "T" in text else f"{text}T00:00:00Z")
    if not found:
        raise ValueError(text)
    instant = datetime.fromisoformat(found[1] + found[3].replace("Z", "+00:00")).astimezone(timezone.utc)
    return f"{instant.replace(tzinfo=None).isoformat()}.{(found[2] or '')[:9]:0<9}Z"


def duration_nanoseconds(text: str) -> int | None:
    """Go's form, such as 1h30m, or else any text with a number and a unit in it, such as "2 days"."""
    if not re.search("[0-9]{40}", text) and _GO_DURATION.fullmatch(text):
        total = int(sum(Fraction(number) * _unit(unit) for number, unit in _GO_TERM.findall(text)))
        if total < 2**63:
            return -total if text.startswith("-") else total
    terms = [(int(number.lstrip("0")[:20] or 0), _unit(unit.lower())) for number, unit in _LOOSE_TERM.findall(text)]
    if any(number >= 2**63 for number, _ in terms) or not any(unit for _, unit in terms):
        return None
    return sum(number * unit for number, unit in terms)


def _unit(word: str) -> int:
    return next((size for size, short, long in _UNITS if word in short or word.startswith(long)), 0)
