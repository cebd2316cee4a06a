"""Affinity, spread and tolerations."""

from lintkit.kube.refusals import INVALID_LABEL
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, show


def toleration(check: Validation, value: JsonObject, path: FieldPath) -> None:
    operator = value.get("operator", "Equal")
    if operator == "Exists":
        if "value" in value:
            check.forbidden((*path, "value"), 'when operator is "Exists"')
    elif "key" not in value:
        check.error(path, "has no key", "Name the taint's key, or set `operator: Exists` to tolerate every taint.")
    elif operator == "Equal":
        check.text((*path, "value"), value.get("value", ""), "label-value")


def one_bound(check: Validation, expression: JsonObject, path: FieldPath) -> None:
    if expression.get("operator") in ("Gt", "Lt") and len(expression.get("values", ())) > 1:
        check.error((*path, "values"), "must be a single number for Gt and Lt", "Keep one value.", INVALID_LABEL)


def spread_pairs(check: Validation, constraints: list[JsonObject], path: FieldPath) -> None:
    seen = set()
    for index, constraint in enumerate(constraints):
        pair = (constraint.get("topologyKey"), constraint.get("whenUnsatisfiable"))
        if pair in seen:
            check.repeated((*path, index), pair)
        seen.add(pair)


def affinity_label_keys(check: Validation, term: JsonObject, path: FieldPath) -> None:
    if ("matchLabelKeys" in term or "mismatchLabelKeys" in term) and check.has("affinity-label-keys"):
        _label_keys(check, term, path, merged=True)
        for key in set(term.get("matchLabelKeys", ())).intersection(term.get("mismatchLabelKeys", ())):
            check.error((*path, "matchLabelKeys"), f"has {show(key)}, as mismatchLabelKeys does", "Keep it in one.")


def spread_label_keys(check: Validation, constraint: JsonObject, path: FieldPath) -> None:
    if "matchLabelKeys" in constraint and check.has("spread-label-keys"):
        start = len(check.problems)
        _label_keys(check, constraint, path, merged=check.has("spread-label-keys-merged"))
        check.excuse(start, "spread-label-keys")


def _label_keys(check: Validation, term: JsonObject, path: FieldPath, merged: bool) -> None:
    """Where the server merges the keys into a pod's selector, it objects only to a key that ends up there twice."""
    if "labelSelector" not in term:
        check.missing((*path, "labelSelector"), "together with label keys")
        return
    selector = term["labelSelector"]
    used = [*selector.get("matchLabels", ()), *(entry.get("key") for entry in selector.get("matchExpressions", ()))]
    if check.root["kind"] == "Pod" and check.old is None and merged:
        labels = check.root.get("metadata", {}).get("labels", {})
        used += [key for key in term.get("matchLabelKeys", ()) if key in labels]
    for index, key in enumerate(term.get("matchLabelKeys", ())):
        if used.count(key) > merged:
            check.error((*path, "matchLabelKeys", index), f"is {show(key)}, which labelSelector has too", "Keep one.")
