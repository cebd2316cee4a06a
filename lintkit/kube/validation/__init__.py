"""What the API server checks of a built-in object beyond its schema.

Limits on single fields are data, in rules/tables/validation. The modules here hold the rules that relate fields.
"""

from lintkit.catalog import table
from lintkit.kube.validation import metadata
from lintkit.kube.validation.check import Validation
from lintkit.kube.validation.shapes import shape
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import JsonObject

_PATH = ("metadata",)
_UNLISTED = {"name": "path-segment", "cluster": True, "any_finalizer": True}


def validate(obj: JsonObject, minor: int, old: JsonObject | None = None) -> list[Problem]:
    """The problems of a decoded and defaulted object. `old` is the stored object, if this is an update."""
    check = _run(obj, minor, old)
    if old is None or not check.excuses:
        return check.problems
    # What was stored through a laxer API version is held to the rules of this one, to see which it already breaks.
    granted = set(_run({**old, "apiVersion": obj["apiVersion"]}, minor, None).excuses.values())
    return [problem for index, problem in enumerate(check.problems) if check.excuses.get(index) not in granted]


def _run(obj: JsonObject, minor: int, old: JsonObject | None) -> Validation:
    check = Validation(obj, minor, old)
    kinds = table("validation/kinds.yaml")
    facts = kinds.get(f"{obj['apiVersion']}/{obj['kind']}") or kinds.get(obj["kind"], _UNLISTED)
    _metadata(check, obj.get("metadata", {}), facts)
    if "shape" in facts:
        shape(facts["shape"], minor)(check, obj, ())
    return check


def _metadata(check: Validation, fields: JsonObject, facts: JsonObject) -> None:
    if check.old is None:  # a stored object keeps its name, even one that the server would no longer take
        form = facts.get("name", "dns-subdomain")
        for since, later in facts.get("name_since", {}).items():
            form = later if check.minor >= int(since) else form
        metadata.name(check, fields, _PATH, form)
        if not facts.get("cluster"):
            metadata.namespace(check, fields, _PATH)
    metadata.common(check, fields, _PATH)
    if "finalizers" in fields and not facts.get("any_finalizer"):
        metadata.builtin_finalizers(check, fields["finalizers"], (*_PATH, "finalizers"))
