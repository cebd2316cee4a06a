"""Label selectors, matched as the server matches them."""

from lintkit.manifest.values import Json, JsonObject, list_at, mapping_at


def matches(selector: JsonObject, labels: JsonObject) -> bool:
    """Whether a LabelSelector selects `labels`. An empty one selects everything, a malformed one nothing."""
    for key, value in mapping_at(selector, "matchLabels").items():
        if key not in labels or labels[key] != value:
            return False
    return all(expression_holds(expression, labels) for expression in list_at(selector, "matchExpressions"))


def expression_holds(expression: Json, labels: JsonObject) -> bool:
    """Whether one entry of `matchExpressions` is true of `labels`."""
    if not isinstance(expression, dict) or not isinstance(key := expression.get("key"), str):
        return False
    operator = expression.get("operator")
    if operator in ("Exists", "DoesNotExist"):
        return bool((key in labels) == (operator == "Exists"))
    listed = key in labels and labels[key] in list_at(expression, "values")
    return operator in ("In", "NotIn") and listed == (operator == "In")
