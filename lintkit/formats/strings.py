"""The string formats that the server enforces. It ignores any other."""

import ipaddress
import re
from collections.abc import Callable

from lintkit.formats import addresses, names, times
from lintkit.formats.facts import has
from lintkit.formats.urls import parse_request_url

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
    "date": times.is_date,
    "duration": lambda text: times.duration_nanoseconds(text) is not None,
    "datetime": times.is_date_time,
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
