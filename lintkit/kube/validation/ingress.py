"""Ingresses, in every API version."""

from lintkit.kube.refusals import INVALID_NAME, INVALID_PORT
from lintkit.kube.validation import common
from lintkit.kube.validation.check import Validation
from lintkit.kube.validation.shapes import shape
from lintkit.manifest.values import FieldPath, JsonObject, dig, show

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
