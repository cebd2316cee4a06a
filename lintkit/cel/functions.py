"""The functions that Kubernetes adds to CEL. A ValueError is an evaluation error, as it is on the server.

An optional result is a list of one value or none.
"""

import ipaddress
import re
from collections.abc import Callable
from datetime import timedelta
from fractions import Fraction
from itertools import pairwise
from urllib.parse import parse_qs, quote, unquote

from lintkit.formats import names, patterns, strings
from lintkit.formats.addresses import Address, Url, parse_request_url, parse_url
from lintkit.formats.errors import UndecidedError
from lintkit.formats.quantity import parse_quantity
from lintkit.formats.semver import precedence
from lintkit.manifest.values import Json, JsonObject

# Kubernetes' own CEL types. A value is a map from the name of its type to a text that equal values share.

_NUMBER = r"(0|[1-9][0-9]*)"
_LABEL = r"(?:0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_SEMVER = re.compile(rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-({_LABEL}(?:\.{_LABEL})*))?(?:\+[\w-]+(?:\.[\w-]+)*)?", re.A)
_AUTHORIZER_STEPS = (
    "path", "group", "serviceAccount", "resource", "subresource", "namespace", "name", "fieldSelector", "labelSelector",
    "check",
)  # fmt: skip


def _succeeds(function: Callable[..., Json]) -> Callable[..., bool]:
    def test(*args: Json) -> bool:
        try:
            function(*args)
        except ValueError:
            return False
        return True

    return test


def _url(text: str) -> JsonObject:
    if not parse_request_url(text) or not parse_url(text):
        raise ValueError(f"{text!r} is no URL")
    return {"URL": text}


def _parts(value: JsonObject) -> Url:
    return parse_url(value["URL"]) or Url()


def _escaped_path(value: JsonObject) -> str:
    path = _parts(value).path
    return path if re.fullmatch(r"[\w.~!$&'()*+,;=:@\[\]%/-]*", path, re.A) else quote(unquote(path), "/$&+,:;=@")


def _query(value: JsonObject) -> JsonObject:
    pairs = [pair for pair in _parts(value).query.split("&") if ";" not in pair]
    return parse_qs("&".join(pairs), keep_blank_values=True)


def _quantity(text: str) -> JsonObject:
    amount = parse_quantity(text) if text == text.strip() else None
    if amount is None:
        raise ValueError(f"{text!r} is no quantity")
    form = re.fullmatch(r"[^.]*?(?:\.([0-9]*))?(?:([numkMGTPE])|[eE]([+-]?[0-9]+)|.i)?", text)
    places = len(form[1] or "") - int(form[3] or 3 * ("num kMGTPE".index(form[2] or " ") - 3)) if form else 0
    return _held(amount, places > 0)


def _held(amount: Fraction, scaled: bool) -> JsonObject:
    """The server keeps a quantity as it was written, and takes 1000m or 2.0 for no integer."""
    return {"Quantity": str(amount), "scaled": scaled}


def _added(a: JsonObject, b: Json, sign: int) -> JsonObject:
    return _held(_amount(a) + sign * _amount(b), a["scaled"] or (isinstance(b, dict) and b["scaled"]))


def _amount(value: Json) -> Fraction:
    return Fraction(value["Quantity"] if isinstance(value, dict) else value)


def _is_integer(value: JsonObject) -> bool:
    return not value["scaled"] and abs(_amount(value)) < 2**63


def _as_integer(value: JsonObject) -> int:
    if not _is_integer(value):
        raise ValueError("the quantity is no integer")
    return int(_amount(value))


def _semver(text: str, normalize: bool = False) -> JsonObject:
    if normalize:
        pieces = [re.sub("^0+(?=[0-9])", "", piece) for piece in text.removeprefix("v").split(".", 2)]
        if len(pieces) < 3 and re.search("[+-]", pieces[-1]):
            raise ValueError(f"{text!r} is no semantic version")
        text = ".".join([*pieces, "0", "0"][:3])
    if len(text) > 1000 or not _SEMVER.fullmatch(text):
        raise ValueError(f"{text!r} is no semantic version")
    return {"Semver": text.partition("+")[0]}


def _rank(value: JsonObject) -> Json:
    if "Quantity" in value:
        return _amount(value)
    return precedence(value["Semver"])


def _address(value: Json) -> Address:
    address = ipaddress.ip_address(value["IP"] if isinstance(value, dict) else value)
    if "%" in str(address) or getattr(address, "ipv4_mapped", None):
        raise ValueError(f"{value!r} has a zone or is an IPv4 address in IPv6 form")
    return address


def _range(value: Json) -> tuple[Address, int]:
    host, _, length = (value["CIDR"] if isinstance(value, dict) else value).rpartition("/")
    if not re.fullmatch("0|[1-9][0-9]{0,2}", length) or int(length) > _address(host).max_prefixlen:
        raise ValueError(f"{value!r} is no address range")
    return _address(host), int(length)


def _network(value: Json) -> Json:
    return ipaddress.ip_network(_range(value), strict=False)


def _contains_range(outer: JsonObject, inner: Json) -> bool:
    return _range(inner)[0] in _network(outer) and _range(inner)[1] >= _range(outer)[1]


def _is_link_local_multicast(value: JsonObject) -> bool:
    start = _address(value).packed
    return start[:3] == b"\xe0\0\0" if len(start) == 4 else start[0] == 0xFF and start[1] & 0x0F == 2


def _is_global_unicast(value: JsonObject) -> bool:
    address = _address(value)
    special = address.is_unspecified or address.is_loopback or address.is_multicast or address.is_link_local
    return not special and str(address) != "255.255.255.255"


def _as_prefix(test: Callable[[str], bool]) -> Callable[[str], bool]:
    return lambda text: test(text[:-2] + "a" if len(text) > 1 and text.endswith("-") else text)


_FORMATS: dict[str, Callable[[str], bool]] = {
    "dns1123Label": names.is_dns_label,
    "dns1123Subdomain": names.is_dns_subdomain,
    "dns1035Label": names.is_dns1035_label,
    "dns1123LabelPrefix": _as_prefix(names.is_dns_label),
    "dns1123SubdomainPrefix": _as_prefix(names.is_dns_subdomain),
    "dns1035LabelPrefix": _as_prefix(names.is_dns1035_label),
    "qualifiedName": names.is_qualified_name,
    "labelValue": names.is_label_value,
    **{name: strings.TESTS[name] for name in ("uri", "uuid", "byte", "date", "datetime")},
}


def _validate(form: JsonObject, text: str) -> list[list[str]]:
    return [] if _FORMATS[form["Format"]](text) else [[f"is no valid {form['Format']}"]]


def _approximately(value: JsonObject) -> float:
    try:
        return float(_amount(value))
    except OverflowError:
        raise UndecidedError("the quantity is too large") from None


_OWN_TYPES: dict[str, Callable[..., Json]] = {
    "url": _url,
    "isURL": lambda text: parse_request_url(text) is not None,
    "getScheme": lambda url: _parts(url).scheme,
    "getHost": lambda url: _parts(url).host,
    "getHostname": lambda url: _parts(url).hostname,
    "getPort": lambda url: _parts(url).port,
    "getEscapedPath": _escaped_path,
    "getQuery": _query,
    "quantity": _quantity,
    "isQuantity": _succeeds(_quantity),
    "sign": lambda value: (_amount(value) > 0) - (_amount(value) < 0),
    "isInteger": _is_integer,
    "asInteger": _as_integer,
    "asApproximateFloat": _approximately,
    "add": lambda a, b: _added(a, b, 1),
    "sub": lambda a, b: _added(a, b, -1),
    "isGreaterThan": lambda a, b: _rank(a) > _rank(b),
    "isLessThan": lambda a, b: _rank(a) < _rank(b),
    "compareTo": lambda a, b: (_rank(a) > _rank(b)) - (_rank(a) < _rank(b)),
    "semver": _semver,
    "isSemver": _succeeds(_semver),
    "major": lambda value: _rank(value)[0][0],
    "minor": lambda value: _rank(value)[0][1],
    "patch": lambda value: _rank(value)[0][2],
    "ip": lambda value: {"IP": str(_range(value)[0] if isinstance(value, dict) else _address(value))},
    "isIP": _succeeds(_address),
    "ip.isCanonical": lambda text: str(_address(text)) == text,
    "family": lambda value: _address(value).version,
    "isUnspecified": lambda value: _address(value).is_unspecified,
    "isLoopback": lambda value: _address(value).is_loopback,
    "isLinkLocalUnicast": lambda value: _address(value).is_link_local,
    "isLinkLocalMulticast": _is_link_local_multicast,
    "isGlobalUnicast": _is_global_unicast,
    "cidr": lambda text: {"CIDR": "{}/{}".format(*_range(text))},
    "isCIDR": _succeeds(_range),
    "containsIP": lambda outer, address: _address(address) in _network(outer),
    "containsCIDR": _contains_range,
    "prefixLength": lambda value: _range(value)[1],
    "masked": lambda value: {"CIDR": str(_network(value))},
    "string": lambda value: next(iter(value.values())),
    "format.named": lambda name: [{"Format": name}] if name in _FORMATS else [],
    "validate": _validate,
    # There is no authorizer, so every question is put for someone who has no rights.
    **dict.fromkeys(_AUTHORIZER_STEPS, lambda authorizer, *_: authorizer),
    **dict.fromkeys(("allowed", "errored"), lambda decision: False),
    **dict.fromkeys(("reason", "error"), lambda decision: ""),
}


_LARGEST = 10_000_000  # characters or items in a result


def _sized(size: int) -> None:
    if size > _LARGEST:
        raise UndecidedError("it builds a value too large to hold")


def _within(index: int, whole: Json) -> int:
    if not 0 <= index <= len(whole):
        raise ValueError(f"the index {index} is out of range")
    return index


def _part(whole: Json, start: int, end: int | None = None) -> Json:
    end = len(whole) if end is None else end
    if _within(start, whole) > _within(end, whole):
        raise ValueError(f"the range from {start} to {end} runs backwards")
    return whole[start:end]


def _index(whole: Json, wanted: Json, start: int | None = None, last: bool = False) -> int:
    if isinstance(whole, list):
        places = [index for index, item in enumerate(whole) if item == wanted] or [-1]
        return places[-1] if last else places[0]
    if start is not None and not 0 <= start < len(whole):
        raise UndecidedError("servers differ on a search that starts outside the string")
    if last:
        return int(whole.rfind(wanted, 0, None if start is None else start + len(wanted)))
    return int(whole.find(wanted, start))


def _replace(text: str, old: str, new: str, limit: int = -1) -> str:
    _sized(text.count(old) * len(new))
    return text.replace(old, new, limit)


def _split(text: str, separator: str, limit: int = -1) -> list[str]:
    if limit == 0:
        return []
    if separator:
        return text.split(separator, limit - 1 if limit > 0 else -1)
    return [*text[: limit - 1], text[limit - 1 :]] if 0 < limit < len(text) else list(text)


def _join(items: list[str], separator: str = "") -> str:
    _sized(len(items) * len(separator))
    return separator.join(items)


def _extreme(choose: Callable[[Json], Json]) -> Callable[[Json], Json]:
    def function(items: list[Json]) -> Json:
        if not items:
            raise ValueError(f"{choose.__name__}() was called on an empty list")
        return choose(items)

    return function


def _sum(items: list[Json], zero: Json = 0) -> Json:
    total = sum(items[1:], items[0]) if items else zero
    if isinstance(total, int) and not -(2**63) <= total < 2**63:
        raise ValueError("the sum overflows")
    return total


def _count_to(count: int) -> list[int]:
    _sized(count * 10)
    return list(range(count))


def _flatten(items: list[Json], depth: int = 1) -> list[Json]:
    if depth < 0:
        raise ValueError("the depth is negative")
    nested = (_flatten(item, depth - 1) if depth and isinstance(item, list) else [item] for item in items)
    return [item for each in nested for item in each]


def _one_map(maps: list[JsonObject]) -> JsonObject:
    merged = {key: value for each in maps for key, value in each.items()}
    if len(merged) != sum(map(len, maps)):
        raise ValueError("two entries have the same key")
    return merged


def _members(items: list[Json]) -> set[Json]:
    return {repr(_ordered(item)) if isinstance(item, dict | list | bytearray) else item for item in items}


def _ordered(value: Json) -> Json:
    if isinstance(value, dict):
        return sorted((repr(key), _ordered(inner)) for key, inner in value.items())
    return [_ordered(item) for item in value] if isinstance(value, list) else value


FUNCTIONS: dict[str, Callable[..., Json]] = {
    "matches": lambda text, pattern: patterns.matches(pattern, text),
    "find": lambda text, pattern: "".join(patterns.find_all(pattern, text, 1)),
    "findAll": lambda text, pattern, limit=-1: patterns.find_all(pattern, text, limit),
    "charAt": lambda text, index: text[_within(index, text) : index + 1],
    "indexOf": _index,
    "lastIndexOf": lambda whole, wanted, start=None: _index(whole, wanted, start, last=True),
    "lowerAscii": lambda text: text.encode().lower().decode(),
    "upperAscii": lambda text: text.encode().upper().decode(),
    "trim": lambda text: text.strip(),
    "replace": _replace,
    "split": _split,
    "substring": _part,
    "join": _join,
    "strings.quote": lambda text: '"' + re.sub(r'[\a-\r"\\]', _quoted, text) + '"',
    "int": lambda duration: duration // timedelta(microseconds=1) * 1000,
    "getMilliseconds": lambda duration: int(duration / timedelta(milliseconds=1)),
    "isSorted": lambda items: all(a <= b for a, b in pairwise(items)),
    "sum": _sum,
    "min": _extreme(min),
    "max": _extreme(max),
    "first": lambda items: items[:1],
    "last": lambda items: items[-1:],
    "slice": _part,
    "flatten": _flatten,
    "sort": sorted,
    "sortBy": lambda pairs: [pair[1] for pair in sorted(pairs, key=lambda pair: pair[0])],
    "reverse": lambda items: items[::-1],
    "distinct": lambda items: list({_members([item]).pop(): item for item in items}.values()),
    "lists.range": _count_to,
    "oneMap": _one_map,
    "sets.contains": lambda a, b: _members(a) >= _members(b),
    "sets.equivalent": lambda a, b: _members(a) == _members(b),
    "sets.intersects": lambda a, b: not _members(a).isdisjoint(_members(b)),
    **_OWN_TYPES,
}


def _quoted(char: re.Match[str]) -> str:
    return "\\" + dict(zip("\a\b\t\n\v\f\r", "abtnvfr", strict=True)).get(char[0], char[0])
