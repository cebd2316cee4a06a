"""The string formats that the server enforces. It ignores any other."""

import ipaddress
import re
from collections.abc import Callable
from datetime import date, datetime, timezone
from fractions import Fraction

from lintkit.formats import addresses, names
from lintkit.formats.addresses import parse_request_url
from lintkit.formats.schemas import has

# Dates, times and durations in the forms that a schema's `format` allows.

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


_SINCE = {"k8sshortname": 35, "k8slongname": 35}

_HEX = "[0-9a-fA-F]"
_BYTE = r"\s*(?:0|[1-9][0-9]?|1[0-9]{2}|2[0-4][0-9]|25[0-5])\s*"
_ATOM = r"(?:[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]|[^\x00-\x7f])+"
_QUOTED = r'"(?:[^"\\\r\n]|\\.)+"'
_ADDRESS = rf"(?:{_ATOM}(?:\.{_ATOM})*|{_QUOTED})@[ \t]*(?:{_ATOM}(?:\.{_ATOM})*|\[[0-9a-fA-F:.]+\])"
_CARDS = r"4\d{12}(\d{3})?|5[1-5]\d{14}|6(011|5\d\d)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}|(2131|1800|35\d{3})\d{11}"


def _shaped(pattern: str) -> Callable[[str], bool]:
    return lambda text: re.fullmatch(pattern, text, re.ASCII) is not None


def _uuid(version: str = _HEX, variant: str = _HEX) -> Callable[[str], bool]:
    return _shaped(f"{_HEX}{{8}}-?{_HEX}{{4}}-?{version}{_HEX}{{3}}-?{variant}{_HEX}{{3}}-?{_HEX}{{12}}")


def _is_hostname(text: str) -> bool:
    from lintkit.formats.patterns import matches

    if len(text.encode()) > 255 or any(len(label.encode()) > 63 for label in text.split(".")):
        return False
    letter = r"[0-9\pS\pL]"
    return matches(rf"^(?:{letter}-?{letter}*|(?:{letter}(?:[0-9\pS\pL-]*{letter})?\.)+\pL\pL+)$", text)


def _is_email(text: str) -> bool:
    """An address, alone or in angle brackets after a name, perhaps in a group or with a comment."""
    text = text.strip(" \t")
    if group := re.fullmatch(r'[^:@<"]+:(.*);', text):
        text = group[1].strip(" \t")
    named = re.fullmatch(r'(?:[^<>@,;:"\\\[\]\r\n]|"[^"\r\n]*")*<([^<>]*)>[ \t]*(?:\([^\r\n]*\))?', text)
    return re.fullmatch(_ADDRESS if named else rf"{_ADDRESS}[ \t]*(?:\(.*\))?", named[1] if named else text) is not None


def _is_ipv6(text: str) -> bool:
    try:
        return "%" not in text and ipaddress.ip_address(text).version == 6
    except ValueError:
        return False


def _is_mac(text: str) -> bool:
    for separator, width in ((":", 2), ("-", 2), (".", 4)):
        groups = text.split(separator)
        if len(groups) * width in (12, 16, 40) and all(map(_shaped(f"{_HEX}{{{width}}}"), groups)):
            return True
    return False


def _is_isbn(text: str, *lengths: int) -> bool:
    code = re.sub(r"[\s-]", "", text)
    if len(code) not in lengths or not re.fullmatch("[0-9]{9}[0-9X]|[0-9]{13}", code):
        return False
    digits = [10 if char == "X" else int(char) for char in code]
    if len(code) == 10:
        return sum(place * digit for place, digit in enumerate(digits, 1)) % 11 == 0
    return (sum(digits[::2]) + 3 * sum(digits[1::2])) % 10 == 0


def _is_card(text: str) -> bool:
    code = re.sub("[^0-9]", "", text)
    digits = [int(char) for char in reversed(code)]
    total = sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return _shaped(_CARDS)(code) and total % 10 == 0


TESTS: dict[str, Callable[[str], bool]] = {
    "bsonobjectid": _shaped(f"{_HEX}{{24}}"),
    "uri": lambda text: parse_request_url(text) is not None,
    "email": _is_email,
    "hostname": _is_hostname,
    "ipv4": lambda text: "." in text and addresses.parse_ip(text) is not None,
    "ipv6": _is_ipv6,
    "cidr": lambda text: addresses.parse_cidr(text) is not None,
    "mac": _is_mac,
    "uuid": _uuid(),
    "uuid3": _uuid("3"),
    "uuid4": _uuid("4", "[89abAB]"),
    "uuid5": _uuid("5", "[89abAB]"),
    "isbn": lambda text: _is_isbn(text, 10, 13),
    "isbn10": lambda text: _is_isbn(text, 10),
    "isbn13": lambda text: _is_isbn(text, 13),
    "creditcard": _is_card,
    "ssn": _shaped(r"\d{3}[- ]\d{2}[- ]\d{4}"),
    "hexcolor": _shaped(f"#?({_HEX}{{3}}|{_HEX}{{6}})"),
    "rgbcolor": _shaped(rf"rgb\({_BYTE},{_BYTE},{_BYTE}\)"),
    "byte": lambda text: len(text) % 4 == 0 and _shaped("[A-Za-z0-9+/]+={0,2}")(text),
    "password": lambda text: True,
    "date": is_date,
    "duration": lambda text: duration_nanoseconds(text) is not None,
    "datetime": is_date_time,
    "k8sshortname": names.is_dns_label,
    "k8slongname": names.is_dns_subdomain,
}
_EARLIER_TESTS: dict[str, Callable[[str], bool]] = {
    "email": lambda text: _is_email(text) and not re.search(r'@[ \t]*\[[^"(]*$', text),
    "ipv6": lambda text: ":" in text and addresses.parse_ip(text) is not None,
}


def format_test(name: str, minor: int) -> Callable[[str], bool] | None:
    plain = name.replace("-", "")
    if plain in _EARLIER_TESTS and not has("go_1_23_formats", minor):
        return _EARLIER_TESTS[plain]
    return TESTS.get(plain) if minor >= _SINCE.get(plain, 0) else None
