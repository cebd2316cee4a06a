"""The kinds that configure the control plane."""

import math
import re

from lintkit.catalog import table
from lintkit.cel.syntax import syntax_fault
from lintkit.kube.refusals import INVALID_NAME, MISSING_FIELD
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, dig, show

# Small cluster-wide kinds.

_NAME = ("metadata", "name")
_HIGHEST_PRIORITY = 1_000_000_000


def priority(check: Validation, value: JsonObject, path: FieldPath) -> None:
    name, number = dig(value, *_NAME) or "", value.get("value", 0)
    if not name.startswith("system-"):
        if number > _HIGHEST_PRIORITY:
            check.error(("value",), f"is {number}, above the limit of {_HIGHEST_PRIORITY}", "Lower it.")
    elif table("validation/cluster.yaml")["system_priorities"].get(name) != number:
        check.error(_NAME, 'starts with "system-", which is reserved', "Choose another name.", INVALID_NAME)


def distinct_tolerations(check: Validation, tolerations: list[JsonObject], path: FieldPath) -> None:
    seen = set()
    for index, toleration in enumerate(tolerations):
        key = tuple(toleration.get(field) for field in ("key", "operator", "value", "effect"))
        if key in seen:
            check.repeated((*path, index), toleration)
        seen.add(key)


def api_service(check: Validation, value: JsonObject, path: FieldPath) -> None:
    spec = value.get("spec", {})
    wanted = f"{spec.get('version', '')}.{spec.get('group', '')}"
    if "group" not in spec and spec.get("version") != "v1":
        check.missing(("spec", "group"))
    elif "version" in spec and dig(value, *_NAME) != wanted:
        check.error(_NAME, f"must be the version and the group, {show(wanted)}", "Rename it.", INVALID_NAME)
    if "service" not in spec:
        for field in ("caBundle", "insecureSkipTLSVerify"):
            if spec.get(field):
                check.forbidden(("spec", field), "without a service")
    elif spec.get("caBundle") and spec.get("insecureSkipTLSVerify"):
        check.forbidden(("spec", "insecureSkipTLSVerify"), "together with caBundle")


# Roles and their bindings.

_GROUP = "rbac.authorization.k8s.io"


def role_rule(check: Validation, value: JsonObject, path: FieldPath) -> None:
    if "nonResourceURLs" not in value:
        if "apiGroups" not in value:
            check.error(
                (*path, "apiGroups"), "is required", 'For the core group, write `apiGroups: [""]`.', MISSING_FIELD
            )
        if "resources" not in value:
            check.missing((*path, "resources"))
    elif check.root["kind"] == "Role":
        check.error((*path, "nonResourceURLs"), "may not be set in a Role", "Move the rule to a ClusterRole.")
    elif "apiGroups" in value or "resources" in value or "resourceNames" in value:
        check.error(path, "names both resources and nonResourceURLs", "Split it into two rules.")


def subject(check: Validation, value: JsonObject, path: FieldPath) -> None:
    if value.get("kind") in ("User", "Group"):
        check.among((*path, "apiGroup"), value.get("apiGroup", _GROUP), (_GROUP,))
    elif value.get("kind") == "ServiceAccount":
        if "name" in value:
            check.text((*path, "name"), value["name"], "dns-subdomain")
        if "apiGroup" in value:
            check.forbidden((*path, "apiGroup"), "for a ServiceAccount")
        if "namespace" not in value and check.root["kind"] == "ClusterRoleBinding":
            message, help = "is required in a ClusterRoleBinding", "In a chart, set it to {{ .Release.Namespace }}."
            check.error((*path, "namespace"), message, help, MISSING_FIELD)


# API priority and fairness.

_HASH_BITS = 60


def flow_schema(check: Validation, value: JsonObject, path: FieldPath) -> None:
    if dig(value, "spec", "matchingPrecedence") == 1 and dig(value, "metadata", "name") != "exempt":
        check.error(("spec", "matchingPrecedence"), 'is 1, which is kept for the schema "exempt"', "Use 2 or more.")


def priority_level(check: Validation, value: JsonObject, path: FieldPath) -> None:
    if dig(value, "spec", "type") == "Exempt" and dig(value, "metadata", "name") != "exempt":
        check.error(("spec", "type"), 'is Exempt, which only the level "exempt" may be', "Use Limited.")


def account_name(check: Validation, name: str, path: FieldPath) -> None:
    if name != "*":
        check.text(path, name, "dns-subdomain")


def subject_namespace(check: Validation, name: str, path: FieldPath) -> None:
    if name != "*":
        check.text(path, name, "dns-label")


def url_pattern(check: Validation, text: str, path: FieldPath) -> None:
    if text != "*" and ("//" in text or not re.fullmatch(r"/[^ *]*|(/[^ *]*)?/\*", text)):
        check.error(path, f"is {show(text)}, which is no URL path", 'Use a path such as /healthz or /logs/*, or "*".')


def hand_size(check: Validation, queuing: JsonObject, path: FieldPath) -> None:
    queues, hand = queuing.get("queues", 64), queuing.get("handSize", 8)
    if queues > 0 and (hand > queues or math.log2(queues) * hand > _HASH_BITS):
        check.error((*path, "handSize"), f"is {hand}, too many for {queues} queues", "Lower it.")


# The CEL expressions of built-in kinds. Only their syntax is checked.


def cel_syntax(check: Validation, expression: str, path: FieldPath) -> None:
    if check.text(path, expression, "not-blank") and (fault := syntax_fault(expression)):
        check.error(path, f"is no valid CEL: {fault}", "Correct the expression.")


# Admission webhooks and policies.


def star_alone(check: Validation, entries: list[str], path: FieldPath) -> None:
    if len(entries) > 1 and "*" in entries:
        check.error(path, 'hold "*" together with other entries', 'Keep "*" alone, or list the entries without it.')


def resource_stars(check: Validation, entries: list[str], path: FieldPath) -> None:
    """The server looks only backwards, so an entry before the star that covers it passes."""
    plain = [entry for entry in entries if entry and "/" not in entry]
    covered = len(entries) > 1 and ("*/*" in entries or ("*" in plain and plain[-1] != "*"))
    for index, entry in enumerate(entries):
        resource, slash, part = entry.partition("/")
        covered |= bool(slash) and (f"{resource}/*" in entries[:index] or f"*/{part}" in entries[:index])
    if covered:
        check.error(path, "hold an entry that a wildcard among them already covers", "Remove that entry.")


def review_versions(check: Validation, versions: list[str], path: FieldPath) -> None:
    if "v1" not in versions and "v1beta1" not in versions:
        check.error(path, "hold no version that the server speaks", "Add v1.")


def webhook_url(check: Validation, text: str, path: FieldPath) -> None:
    if not re.fullmatch(r"(?i:https)://[^/?#@\s]+(/[^?#\x00-\x1f]*)?\??#?", text):
        # The URL is not quoted, since it may hold a password.
        check.error(path, "must be an https URL with no user, query or fragment", "Write it as https://HOST/PATH.")


def service_path(check: Validation, text: str, path: FieldPath) -> None:
    if text not in ("", "/") and check.text(path, text, "absolute-path"):
        for segment in text[1:].removesuffix("/").split("/"):
            check.text(path, segment, "dns-subdomain")


def group_version(check: Validation, text: str, path: FieldPath) -> None:
    group, _, version = text.rpartition("/")
    if group:
        check.text(path, group, "dns-subdomain")
    check.text(path, version, "dns-1035-label")


def kind_name(check: Validation, kind: str, path: FieldPath) -> None:
    check.text(path, kind.lower(), "dns-1035-label")


def one_line(check: Validation, message: str, path: FieldPath) -> None:
    if check.text(path, message, "not-blank") and "\n" in message.strip():
        check.error(path, f"is {show(message)}, but must be a single line", "Remove the line breaks.")


def deny_or_warn(check: Validation, actions: list[str], path: FieldPath) -> None:
    if "Deny" in actions and "Warn" in actions:
        check.error(path, "hold both Deny and Warn", "Keep one of the two.")
