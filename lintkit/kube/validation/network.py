"""Network policies and endpoints."""

from lintkit.kube.refusals import INVALID_PORT
from lintkit.kube.validation import common
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, show


def port_range(check: Validation, entry: JsonObject, path: FieldPath) -> None:
    if "endPort" not in entry or not check.has("port-ranges"):
        return
    if not isinstance(entry.get("port"), int):
        check.forbidden((*path, "endPort"), "unless port is a number", INVALID_PORT)
    elif entry["endPort"] < entry["port"]:
        check.error((*path, "endPort"), f"is below port ({entry['port']})", "Swap the two.", INVALID_PORT)


def block_alone(check: Validation, peer: JsonObject, path: FieldPath) -> None:
    if "ipBlock" in peer and len(peer) > 1:
        check.error(path, "has an ipBlock together with a selector", "Make each an entry of its own in the list.")


def exceptions(check: Validation, block: JsonObject, path: FieldPath) -> None:
    from lintkit.formats.addresses import parse_cidr

    whole = parse_cidr(block.get("cidr", ""))
    strict = check.has("strict-exceptions")
    for index, text in enumerate(block.get("except", ())):
        part = parse_cidr(text)
        if whole and part and (part.network_address not in whole or (strict and part.prefixlen <= whole.prefixlen)):
            message = f"is {show(text)}, which is no smaller range inside {block['cidr']}"
            check.error((*path, "except", index), message, "Remove it, or widen cidr.")


def named_ports(check: Validation, ports: list[JsonObject], path: FieldPath) -> None:
    for index, port in enumerate(ports):
        if len(ports) > 1 and "name" not in port:
            check.missing((*path, index, "name"), "when there are several ports", INVALID_PORT)


def optional_label(check: Validation, name: str, path: FieldPath) -> None:
    if name:
        check.text(path, name, "dns-label")


def slice_address(check: Validation, text: str, path: FieldPath) -> None:
    from lintkit.formats.addresses import parse_ip

    family = check.root.get("addressType")
    if family == "FQDN":
        name = text.removesuffix(".")
        if check.text(path, name, "dns-subdomain") and ("." not in name or max(map(len, name.split("."))) > 63):
            check.error(path, f"is {show(text)}, which is no full domain name", "Use a name such as db.example.com.")
    elif family in ("IPv4", "IPv6"):
        address = parse_ip(text)
        if address is not None and f"IPv{address.version}" != family:
            check.error(path, f"is {show(text)}, which is no {family} address", "Change it, or addressType.")
        elif address is None or check.has("reachable-slices"):
            common.reachable_ip(check, text, path)
