"""Network policies, endpoints and Ingresses."""

from lintkit.kube.refusals import INVALID_NAME, INVALID_PORT
from lintkit.kube.validation import common
from lintkit.kube.validation.check import Validation
from lintkit.kube.validation.shapes import shape
from lintkit.manifest.values import FieldPath, JsonObject, dig, show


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


# Ingresses, in every API version.

_CLASS = ("metadata", "annotations", "kubernetes.io/ingress.class")


def class_annotation(check: Validation, ingress: JsonObject, path: FieldPath) -> None:
    annotation, field = dig(ingress, *_CLASS), dig(ingress, "spec", "ingressClassName")
    if annotation is None or field is None or check.old is not None or not check.has("ingress-class"):
        return
    if not check.has("equal-ingress-class"):
        check.forbidden(_CLASS, "together with spec.ingressClassName")
    elif annotation != field:
        message = f"is {show(annotation)}, but spec.ingressClassName is {show(field)}"
        check.error(_CLASS, message, "Remove the annotation, which is deprecated.")


def host(check: Validation, name: str, path: FieldPath) -> None:
    if "*" not in name:
        check.text(path, name, "dns-subdomain")
    elif not name.startswith("*.") or len(name) > 253:
        help = "A wildcard stands for the whole first part, as in *.example.com. To match every host, give none."
        check.error(path, f"is {show(name)}, which is no wildcard host", help, INVALID_NAME)
    else:
        check.text(path, name[2:], "dns-subdomain")


def rule_host(check: Validation, name: str, path: FieldPath) -> None:
    if name[-1:].isdigit():
        from lintkit.formats.addresses import parse_ip

        if parse_ip(name) is not None:
            help = "Use a DNS name, or leave the host out to match every request."
            check.error(path, f"is {show(name)}, but may not be an IP address", help, INVALID_NAME)
            return
    host(check, name, path)


def url_path(check: Validation, entry: JsonObject, path: FieldPath) -> None:
    text, place = entry.get("path", ""), (*path, "path")
    literal = entry.get("pathType") in ("Exact", "Prefix")
    if (text or literal) and not text.startswith("/"):
        check.error(place, f"is {show(text)}, but must start with '/'", "Start it with '/'.")
    elif literal:
        inside = [part for part in ("//", "/./", "/../", "%2f", "%2F") if part in text]
        for part in inside or [end for end in ("/..", "/.") if text.endswith(end)]:
            message = f"holds {part!r}, which an Exact or Prefix path may not"
            check.error(place, message, "Tidy the path, or use pathType ImplementationSpecific.")


def beta_rule(check: Validation, rule: JsonObject, path: FieldPath) -> None:
    if "host" in rule:
        rule_host(check, rule["host"], (*path, "host"))
    if "http" in rule and "*" not in rule.get("host", ""):  # the beta API never checked a wildcard host's paths
        shape("ingress.BetaHTTP", check.minor)(check, rule["http"], (*path, "http"))


def beta_port(check: Validation, backend: JsonObject, path: FieldPath) -> None:
    port, place = backend.get("servicePort"), (*path, "servicePort")
    if "resource" in backend:
        if port:
            check.forbidden(place, "together with resource")
    elif port:
        common.port(check, port, place)
    else:
        check.missing(place, rule=INVALID_PORT)
