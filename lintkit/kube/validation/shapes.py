"""Turns the tables in rules/tables/validation into checks. The README there describes their keys.

A shape is compiled for one Kubernetes version when an object first needs it, and then visits only the fields
that the object has.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.kube.refusals import INVALID_VALUE, MISSING_FIELD
from lintkit.kube.validation import constraints
from lintkit.kube.validation.check import Validation
from lintkit.kube.validation.constraints import ValidationStep
from lintkit.manifest.values import FieldPath, Json, JsonObject
from lintkit.rule import DEFINED, Rule


class _ShapeScope(NamedTuple):
    """Where a constraint is written, and for which server it is being compiled."""

    family: str
    minor: int
    rule: Rule


@cache
def shape(name: str, minor: int) -> ValidationStep:
    """The check for a name such as `pods.PodSpec`."""
    family, _, title = name.partition(".")
    facts = _facts(family, title)
    scope = _ShapeScope(family, minor, _rule(facts, INVALID_VALUE))
    fields = {key: _spelled_out(spec) for key, spec in facts.get("fields", {}).items()}
    known = {key: spec for key, spec in fields.items() if _applies(spec, minor)}
    steps = {key: step for key, spec in known.items() if (step := _compile(spec, scope))}
    whole = _whole_object_steps(facts, known, fields.keys() - known.keys(), scope)
    always = [key for key, spec in known.items() if spec.get("always")]
    required = facts.get("required", ())

    def run(check: Validation, value: Json, path: FieldPath) -> None:
        for key in required:
            if key not in value:
                check.missing((*path, key))
        for key in value:
            if key in steps:
                steps[key](check, value[key], (*path, key))
        for key in always:
            if key not in value:
                steps[key](check, {}, (*path, key))
        for step in whole:
            step(check, value, path)

    return run


def _facts(family: str, title: str) -> JsonObject:
    facts: JsonObject = table(f"validation/{family}.yaml")[title]
    if "like" not in facts:
        return facts
    base = _facts(family, facts["like"])
    return {**base, **facts, "fields": {**base.get("fields", {}), **facts.get("fields", {})}}


def _spelled_out(spec: Json) -> JsonObject:
    if isinstance(spec, str):
        return {"is": spec}
    return {"each": spec[0]} if isinstance(spec, list) else spec


def _applies(spec: JsonObject, minor: int) -> bool:
    return bool(spec.get("since", 0) <= minor <= spec.get("until", minor))


def _whole_object_steps(
    facts: JsonObject, known: JsonObject, dropped: set[str], scope: _ShapeScope
) -> list[ValidationStep]:
    steps = []
    for word, (least, most) in constraints.CHOICES.items():
        if word in facts:
            steps.append(
                constraints.choice([key for key in facts[word] if key not in dropped], least, most, scope.rule)
            )
    for key, spec in known.items():
        if "only_if" in spec:
            steps.append(constraints.only_if(key, spec["only_if"], _rule(spec, scope.rule)))
        if "required_if" in spec:
            steps.append(constraints.required_if(key, spec["required_if"]))
        if spec.get("required"):
            steps.append(constraints.required(key, _rule(spec, MISSING_FIELD)))
    return steps + [_function(name, scope) for name in facts.get("code", ())]


def _compile(spec: Json, scope: _ShapeScope) -> ValidationStep | None:
    spec = _spelled_out(spec)
    if not _applies(spec, scope.minor):
        return None
    scope = scope._replace(rule=_rule(spec, scope.rule))
    parts = [*_value_steps(spec, scope), *(_compile(part, scope) for part in spec.get("all", ()))]
    for word, over in (("each", constraints.each), ("keys", constraints.keys), ("values", constraints.values)):
        if word in spec and (inner := _compile(spec[word], scope)):
            parts.append(over(inner))
    steps = [part for part in parts if part]
    if not steps:
        return None
    step = steps[0] if len(steps) == 1 else constraints.in_turn(steps)
    if "excuse" in spec:
        step = constraints.excused(step, spec["excuse"])
    return constraints.on_create(step) if spec.get("create_only") else step


def _value_steps(spec: JsonObject, scope: _ShapeScope) -> list[ValidationStep]:
    steps = []
    if "is" in spec:
        steps.append(_named(spec["is"], scope))
    if "code" in spec:
        steps.append(_function(spec["code"], scope))
    if "enum" in spec:
        later = [value for value, since in spec.get("enum_since", {}).items() if since <= scope.minor]
        steps.append(constraints.enum([*spec["enum"], *later], scope.rule))
    if "min" in spec or "max" in spec:
        steps.append(constraints.between(spec.get("min"), spec.get("max"), scope.rule))
    if "longest" in spec:
        steps.append(constraints.longest(spec["longest"], scope.rule))
    if "unique" in spec:
        steps.append(constraints.unique(spec["unique"], scope.rule))
    if "forbidden" in spec:
        steps.append(lambda check, _, path: check.forbidden(path, spec["forbidden"], scope.rule))
    return steps


def _named(name: str, scope: _ShapeScope) -> ValidationStep:
    if name.islower():
        return constraints.text(name, scope.rule)
    full, minor = name if "." in name else f"{scope.family}.{name}", scope.minor
    return lambda check, value, path: shape(full, minor)(check, value, path)


def _function(name: str, scope: _ShapeScope) -> ValidationStep:
    """A function of this package, by default of the module that is named like the table."""
    module, _, function = name.rpartition(".")
    found: Callable[..., None] = getattr(import_module(f"{__package__}.{module or scope.family}"), function)
    return found


def _rule(entry: JsonObject, default: Rule) -> Rule:
    return DEFINED[entry["rule"]] if "rule" in entry else default
