"""IP addresses and ranges, read as leniently as the server reads them."""

import ipaddress
import re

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
