"""Roles and their bindings."""

from lintkit.kube.refusals import MISSING_FIELD
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject

_GROUP = "rbac.authorization.k8s.io"


def rule(check: Validation, value: JsonObject, path: FieldPath) -> None:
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
