"""Kubernetes' own CEL types. A value is a map from the name of its type to a text that equal values share."""

import ipaddress
import re
from collections.abc import Callable
from fractions import Fraction
from urllib.parse import parse_qs, quote, unquote

from lintkit.formats import names, strings
from lintkit.formats.addresses import Address
from lintkit.formats.errors import UndecidedError
from lintkit.formats.quantity import parse_quantity
from lintkit.formats.semver import precedence
from lintkit.formats.urls import Url, parse_request_url, parse_url
from lintkit.manifest.values import Json, JsonObject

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


FUNCTIONS: dict[str, Callable[..., Json]] = {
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
    # No authorizer is at hand, so every question is put for someone who has no rights.
    **dict.fromkeys(_AUTHORIZER_STEPS, lambda authorizer, *_: authorizer),
    **dict.fromkeys(("allowed", "errored"), lambda decision: False),
    **dict.fromkeys(("reason", "error"), lambda decision: ""),
}
