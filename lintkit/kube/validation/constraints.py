"""One function for each word of the validation tables. Each returns the step that checks it."""

from collections.abc import Callable

from lintkit.kube.refusals import INVALID_PROBE, MISSING_FIELD
from lintkit.kube.validation.check import ADDRESS_FORMS, FORMATS, Validation
from lintkit.kube.validation.metadata import byte_length
from lintkit.manifest.values import FieldPath, Json, JsonObject, show
from lintkit.rule import Rule

ValidationStep = Callable[[Validation, Json, FieldPath], None]

# Whether at least one, and whether at most one, of the listed fields is to be set.
CHOICES = {"one_of": (True, True), "some_of": (True, False), "at_most_one": (False, True)}


def text(form: str, rule: Rule) -> ValidationStep:
    fault, depends_on_version = FORMATS[form].fault, form in ADDRESS_FORMS

    def step(check: Validation, value: str, path: FieldPath) -> None:
        if depends_on_version or fault(value):
            check.text(path, value, form, rule)

    return step


def enum(allowed: list[Json], rule: Rule) -> ValidationStep:
    def step(check: Validation, value: Json, path: FieldPath) -> None:
        if value not in allowed:
            check.among(path, value, allowed, rule=rule)

    return step


def between(least: int | None, most: int | None, rule: Rule) -> ValidationStep:
    def step(check: Validation, value: int, path: FieldPath) -> None:
        if (least is not None and value < least) or (most is not None and value > most):
            span = f"at least {least}" if most is None else f"at most {most}" if least is None else ""
            span = span or f"from {least} to {most}"
            check.error(path, f"is {value}, but must be {span}", f"Use a number that is {span}.", rule)

    return step


def longest(limit: int, rule: Rule) -> ValidationStep:
    def step(check: Validation, value: Json, path: FieldPath) -> None:
        size, unit = (byte_length(value), "bytes") if isinstance(value, str) else (len(value), "entries")
        if size > limit:
            check.error(path, f"has {size} {unit}, over the limit of {limit}", "Shorten it.", rule)

    return step


def unique(field: str | bool, rule: Rule) -> ValidationStep:
    """No two entries may be equal or, given a field's name, agree in that field."""

    def step(check: Validation, entries: list[Json], path: FieldPath) -> None:
        seen = set()
        for index, entry in enumerate(entries):
            value = entry if field is True else entry.get(field)
            if value in seen and value is not None:
                check.repeated((*path, index) if field is True else (*path, index, field), value, rule)
            seen.add(value)

    return step


def each(inner: ValidationStep) -> ValidationStep:
    def step(check: Validation, entries: list[Json], path: FieldPath) -> None:
        for index, entry in enumerate(entries):
            inner(check, entry, (*path, index))

    return step


def keys(inner: ValidationStep) -> ValidationStep:
    def step(check: Validation, pairs: JsonObject, path: FieldPath) -> None:
        for key in pairs:
            inner(check, key, (*path, key))

    return step


def values(inner: ValidationStep) -> ValidationStep:
    def step(check: Validation, pairs: JsonObject, path: FieldPath) -> None:
        for key, value in pairs.items():
            inner(check, value, (*path, key))

    return step


def in_turn(steps: list[ValidationStep]) -> ValidationStep:
    def step(check: Validation, value: Json, path: FieldPath) -> None:
        for inner in steps:
            inner(check, value, path)

    return step


def excused(inner: ValidationStep, name: str) -> ValidationStep:
    def step(check: Validation, value: Json, path: FieldPath) -> None:
        start = len(check.problems)
        inner(check, value, path)
        if len(check.problems) > start:
            check.excuse(start, name)

    return step


def on_create(inner: ValidationStep) -> ValidationStep:
    def step(check: Validation, value: Json, path: FieldPath) -> None:
        if check.old is None:
            inner(check, value, path)

    return step


def choice(fields: list[str], at_least_one: bool, at_most_one: bool, rule: Rule) -> ValidationStep:
    members = frozenset(fields)

    def step(check: Validation, value: JsonObject, path: FieldPath) -> None:
        chosen = members.intersection(value)
        if at_least_one and not chosen:
            own = rule if rule == INVALID_PROBE else MISSING_FIELD
            check.error(path, f"needs one of {', '.join(fields)}", "Set one. An empty value counts as unset.", own)
        elif at_most_one and len(chosen) > 1:
            message = f"has {' and '.join(sorted(chosen))}, but may have only one of them"
            check.error(path, message, "Keep one. To drop a default of the chart's values, set it to null.", rule)

    return step


def only_if(field: str, condition: JsonObject, rule: Rule) -> ValidationStep:
    [(other, wanted)] = condition.items()

    def step(check: Validation, value: JsonObject, path: FieldPath) -> None:
        if field in value and value.get(other) not in wanted:
            message = f"may not be set when {other} is {show(value.get(other))}"
            check.error((*path, field), message, f"Remove it, or set {other} to {wanted[0]}.", rule)

    return step


def required_if(field: str, condition: JsonObject) -> ValidationStep:
    [(other, wanted)] = condition.items()

    def step(check: Validation, value: JsonObject, path: FieldPath) -> None:
        if field not in value and value.get(other) in wanted:
            check.missing((*path, field), f"when {other} is {show(value.get(other))}")

    return step


def required(field: str, rule: Rule) -> ValidationStep:
    def step(check: Validation, value: JsonObject, path: FieldPath) -> None:
        if field not in value:
            check.missing((*path, field), rule=rule)

    return step
