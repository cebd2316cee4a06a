"""IP addresses, ranges and URLs, read as the server reads them."""

import ipaddress
import re
from typing import NamedTuple

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
Network = ipaddress.IPv4Network | ipaddress.IPv6Network

_LEADING_ZEROS = re.compile(r"(?:^|(?<=[.:]))0+(?=[0-9])")


def _as_written(text: str) -> Address | None:
    if "%" in text:
        return None
    try:
        return ipaddress.ip_address(_LEADING_ZEROS.sub("", text))
    except ValueError:
        return None


def parse_ip(text: str) -> Address | None:
    address = _as_written(text)
    return getattr(address, "ipv4_mapped", None) or address


def parse_cidr(text: str) -> Network | None:
    host, _, mask = text.partition("/")
    address = _as_written(host)
    if address is None or not re.fullmatch("[0-9]{1,9}", mask) or int(mask) > address.max_prefixlen:
        return None
    return ipaddress.ip_network(f"{address}/{int(mask)}", strict=False)


def ambiguity(text: str) -> str:
    """Why a strict server refuses an address or a range that a lenient one reads, if it does."""
    host, _, mask = text.partition("/")
    if re.search(r"(?:^|[.:])0[0-9]+\.|\.0[0-9]", host) or re.match("0[0-9]", mask):
        return "it has leading zeros"
    address = _as_written(host)
    if getattr(address, "ipv4_mapped", None):
        return "it is an IPv4 address written as IPv6"
    network = parse_cidr(text)
    return "it has bits set beyond its mask" if network and network.network_address != address else ""


def special_use(address: Address) -> str:
    """Why traffic cannot be sent to this address from another host, if it cannot."""
    if address.is_unspecified:
        return "the unspecified address"
    if address.is_loopback:
        return "a loopback address"
    first = address.packed
    multicast = first[:3] == b"\xe0\0\0" if address.version == 4 else first[0] == 0xFF and first[1] & 0x0F == 2
    return "a link-local address" if address.is_link_local or multicast else ""


# URLs as Go reads them, which refuses much that Python's urllib lets by.

_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):")
_BAD_ESCAPE = re.compile(r"%(?![0-9A-Fa-f]{2})")
_USER = re.compile(r"[A-Za-z0-9._:~!$&'()*+,;=%@-]*")
_HOST = re.compile(r"""(?:[A-Za-z0-9._~!$&'()*+,;=:\[\]<>"-]|[^\x00-\x7f]|%25|%[89A-Fa-f][0-9A-Fa-f])*""")
_PORT = re.compile(r":([0-9]*)$")


class Url(NamedTuple):
    scheme: str = ""
    user: str | None = None
    host: str = ""  # with the port
    path: str = ""
    query: str = ""
    fragment: str = ""

    @property
    def hostname(self) -> str:
        name = _PORT.sub("", self.host)
        return name[1:-1] if name.startswith("[") and name.endswith("]") else name

    @property
    def port(self) -> str:
        return "".join(_PORT.findall(self.host))


def parse_url(text: str) -> Url | None:
    rest, _, fragment = text.partition("#")
    url = None if _BAD_ESCAPE.search(fragment) else _parse(rest, absolute=False)
    return url and url._replace(fragment=fragment)


def parse_request_url(text: str) -> Url | None:
    """An absolute URL or an absolute path. A `#` has no meaning here."""
    return _parse(text, absolute=True) if text else None


def _parse(text: str, absolute: bool) -> Url | None:
    if re.search(r"[\x00-\x1f\x7f]", text) or text.startswith(":"):
        return None
    if text == "*":
        return Url(path=text)
    named = _SCHEME.match(text)
    scheme = named[1].lower() if named else ""
    rest, _, query = text[named.end() if named else 0 :].partition("?")
    if not rest.startswith("/"):
        if scheme:
            return Url(scheme, query=query)
        if absolute or ":" in rest.partition("/")[0]:
            return None
    user, host = None, ""
    if rest.startswith("//") and (scheme or not (absolute or rest.startswith("///"))):
        authority, slash, path = rest[2:].partition("/")
        name, at, host = authority.rpartition("@")
        user, rest = name if at else None, slash + path
        if not _is_host(host) or not _USER.fullmatch(name) or _BAD_ESCAPE.search(name):
            return None
    return None if _BAD_ESCAPE.search(rest) else Url(scheme, user, host, rest, query)


def _is_host(host: str) -> bool:
    if host.startswith("["):
        port_is_fine = re.search(r"\](:[0-9]*)?$", host) is not None
    else:
        port_is_fine = ":" not in host or _PORT.search(host) is not None
    return port_is_fine and _HOST.fullmatch(host) is not None
