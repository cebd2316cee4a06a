"""A default must be a value that its own schema would store unchanged."""

from collections.abc import Iterator

from lintkit.crd.constraints import Dialect
from lintkit.crd.contents import embedded_problems
from lintkit.crd.facts import has
from lintkit.crd.keywords import SchemaProblem
from lintkit.crd.pruning import Pruner
from lintkit.crd.validator import validate
from lintkit.formats.schemas import EMBEDDED, IDENTITY, has_rules
from lintkit.kube.refusals import CRD_INVALID_DEFAULT
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig

_HELP = "Change the default, or the schema beside it. The defaults of its own fields are not filled in for this check."


def default_problems(root: JsonObject, paths: list[FieldPath], minor: int) -> Iterator[SchemaProblem]:
    for path in paths:
        if (below_resource := _below_resource(root, path[:-1])) is None:
            continue
        schema = dig(root, *path[:-1])
        schema = schema if path[1:] else {**schema, EMBEDDED: True}
        value = schema["default"]
        if below_resource[:1] and below_resource[0] in IDENTITY:
            problems = [p._replace(path=()) for p in _as_identity(value, below_resource, minor)]
        else:
            pruner = Pruner(minor, fill=False)
            problems = embedded_problems(pruner.prune(value, schema, ()), schema, minor)
            problems += (misfit.problem for misfit in pruner.errors if misfit.kind == "type")
            for each in pruner.dropped:
                yield SchemaProblem(
                    Problem(CRD_INVALID_DEFAULT, (*path, *each.path), "is no field of the schema", each.help),
                    "unpruned",
                )
        problems += validate(value, schema, Dialect(minor, for_default=True))
        for problem in problems or _rule_problems(value, schema, not path[1:], minor):
            if problem.severity == "error":
                problem = problem._replace(rule=CRD_INVALID_DEFAULT, help=_HELP, old_path=None)
            yield SchemaProblem(problem._replace(path=(*path, *problem.path)))


def _below_resource(root: JsonObject, path: FieldPath) -> FieldPath | None:
    """The way to a default's value from the nearest resource. None under a map's values, which the server skips."""
    schema, steps = root, iter(path)
    way: FieldPath = ()
    for step in steps:
        if step not in ("properties", "items"):
            return None
        name = str(next(steps)) if step == "properties" else None
        schema = schema["items"] if name is None else schema["properties"][name]
        way = () if EMBEDDED in schema else (*way, 0 if name is None else name)
    return way


def _as_identity(value: Json, way: FieldPath, minor: int) -> list[Problem]:
    for step in reversed(way):
        value = [value] if isinstance(step, int) else {step: value}
    schema, pruner = {EMBEDDED: True}, Pruner(minor, fill=False)
    resource = pruner.prune({"apiVersion": "v1", "kind": "Any", **value}, schema, ())
    return [m.problem for m in pruner.errors if m.kind == "type"] + embedded_problems(resource, schema, minor)


def _rule_problems(value: Json, schema: JsonObject, root: bool, minor: int) -> list[Problem]:
    """The server tries a default as a value that stays the same, and then as a new one."""
    if not has_rules(schema):
        return []
    from lintkit.crd.evaluation import Rules

    rules = Rules(schema, minor, root)
    return rules.problems(value, value) or (rules.problems(value, None) if has("ratcheting", minor) else [])
