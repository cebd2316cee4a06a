"""What the server refuses in the x-kubernetes-validations of a schema."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lintkit.cel.compiler import CheckedExpression, compile_expression
from lintkit.cel.cost import estimate
from lintkit.cel.types import REQUEST_BYTES, Shape, Type
from lintkit.crd.structure import SchemaProblem, Waiver
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.formats.schemas import LIST_TYPE, RULES, child, fact
from lintkit.kube.refusals import CRD_INVALID_RULE, RULE_NOT_EVALUATED
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, JsonObject, show

# The simple JSON paths of `fieldPath` and `selectableFields`.

_STEP = re.compile(r"\.([^.\[\]]+)|\['((?:[^'\\]|\\[abfnrtv'\\])*)'\]")


def follow(text: str, schema: JsonObject, brackets: bool = True) -> tuple[tuple[str, ...], JsonObject] | None:
    """The names on the path and the schema at its end, if it leads to a declared field."""
    names, at = [], 0
    while at < len(text):
        step = _STEP.match(text, at)
        if not step or (step[1] is None and not brackets):
            return None
        name = step[1] or re.sub(r"\\(['\\])", r"\1", step[2])
        if "properties" in schema:
            if name not in schema["properties"]:
                return None
            schema = schema["properties"][name]
        elif "additionalProperties" in schema:
            schema = child(schema, "additionalProperties") or {}
        else:
            return None
        names.append(name)
        at = step.end()
    return tuple(names), schema


# One expression of a rule, compiled against the schema node that carries it.


class CompiledRule(NamedTuple):
    expression: CheckedExpression
    cost: int  # the most for one run

    @property
    def uses_old(self) -> bool:
        return "oldSelf" in self.expression.reads


def compile_rule(text: str, shape: Shape, result: str, optional_old: bool, minor: int) -> CompiledRule:
    """Raises InvalidError or UndecidedError. `result` is the kind of type that it must have."""
    if shape.type is None:
        raise InvalidError("the schema gives this value no type for a rule to work on")
    variables = {"self": shape.type, "oldSelf": Type("optional", shape.type) if optional_old else shape.type}
    expression = compile_expression(text, variables, (result,), minor)
    try:
        return CompiledRule(expression, estimate(expression.tree, shape, minor))
    except RecursionError:
        raise UndecidedError("it is nested too deeply") from None


_RESULTS = {"rule": "bool", "messageExpression": "string"}
_BOUND_IT = (
    "Add maxItems, maxProperties and maxLength to the lists, maps and strings that it reads, and to the lists and "
    "maps above it. Without them the server assumes the largest that fit in a request."
)


class _RuleSite(NamedTuple):
    shape: Shape
    runs: int | None  # how many values of one resource can stand here; None without a bound
    unpaired: bool  # an old value cannot be found for them


def rule_problems(
    root: JsonObject, carriers: list[tuple[FieldPath, JsonObject]], minor: int, compile: bool
) -> list[SchemaProblem]:
    found: list[SchemaProblem] = []
    costs: dict[FieldPath, int] = {}
    top = Shape(root, root=True)
    for path, schema in carriers:
        for index, rule in enumerate(schema[RULES]):
            at = (*path, RULES, index)
            found += _form(rule, schema, at)
            if compile and rule.get("rule", "").strip():
                found += _compiled(rule, _site(top, path), at, minor, costs)
    total, budget = sum(costs.values()), fact("schema_budget")
    if total > budget:
        message = f"costs the most of this schema's rules, which together cost {_times(total, budget)} the budget"
        found.append(_flaw(max(costs, key=costs.__getitem__), message, _BOUND_IT, cause="cost"))
    return found


def _flaw(path: FieldPath, message: str, help: str, waiver: Waiver = "", cause: str = "") -> SchemaProblem:
    return SchemaProblem(Problem(CRD_INVALID_RULE, path, message, help, cause=cause), waiver)


def _times(cost: int, budget: int) -> str:
    return "over 100 times" if cost > 100 * budget else f"{cost / budget:.2f} times"


def _site(top: Shape, path: FieldPath) -> _RuleSite:
    site, steps = _RuleSite(top, 1, False), iter(path)
    for step in steps:
        schema = site.shape.schema
        if step == "properties":
            name = str(next(steps))
            shape = site.shape.properties[name]
            shape = shape if shape.schema is schema["properties"][name] else Shape(schema["properties"][name])
        else:
            shape = Shape(schema[str(step)])
        is_map = schema.get("type") == "object" and "additionalProperties" in schema
        most = schema.get("maxItems") if schema.get("type") == "array" else schema.get("maxProperties") if is_map else 1
        runs = None if site.runs is None or most is None else site.runs * max(0, most)
        site = _RuleSite(shape, runs, site.unpaired or (step == "items" and schema.get(LIST_TYPE) != "map"))
    return site


def _has_break(text: str) -> bool:
    return "\n" in text or "\r" in text


def _form(rule: JsonObject, schema: JsonObject, at: FieldPath) -> Iterator[SchemaProblem]:
    text, message = rule.get("rule", "").strip(), rule.get("message", "").strip()
    if not text:
        yield _flaw((*at, "rule"), "is missing", "Write the expression, or remove the entry.")
    for key in ("message", "messageExpression"):
        if key in rule and not rule[key].strip():
            yield _flaw((*at, key), "is blank", "Fill it in, or remove it.")
    if _has_break(message):
        yield _flaw((*at, "message"), "has a line break", "Write it on one line, or fold it with `>-`.")
    elif _has_break(text) and "message" not in rule:
        yield _flaw((*at, "message"), "is required when the rule has a line break", "Add a message.")
    if rule.get("reason", "FieldValueInvalid") not in fact("rule_reasons"):
        yield _flaw((*at, "reason"), f"is {show(rule['reason'])}", f"Use one of: {', '.join(fact('rule_reasons'))}.")
    if "fieldPath" in rule and (_has_break(rule["fieldPath"]) or not follow(rule["fieldPath"], schema)):
        help = "Name a declared field below the rule's own, as in `.a.b` or `['a.b']`. A path cannot enter a list."
        yield _flaw((*at, "fieldPath"), f"is {show(rule['fieldPath'])}, which leads to no field", help)


def _compiled(
    rule: JsonObject, site: _RuleSite, at: FieldPath, minor: int, costs: dict[FieldPath, int]
) -> Iterator[SchemaProblem]:
    for key in filter(rule.get, _RESULTS):
        expression, each = _compile(rule, key, site.shape, (*at, key), minor)
        if each:
            yield each
        if expression is None:
            return
        runs = REQUEST_BYTES // (site.shape.least_bytes + 1) if site.runs is None else site.runs
        cost = costs[(*at, key)] = expression.cost * (runs if key == "rule" else 1)
        if cost > fact("rule_budget"):
            message = f"may cost {_times(cost, fact('rule_budget'))} the budget for one rule"
            yield _flaw((*at, key), message, _BOUND_IT, "cost", "cost")
        if key == "rule" and expression.uses_old and site.unpaired:
            help = f"Give each list above it `{LIST_TYPE}: map` and keys, or move the rule up to the list itself."
            yield _flaw((*at, key), "uses oldSelf in a list whose items cannot be paired with the old ones", help)
        elif key == "rule" and "optionalOldSelf" in rule and not expression.uses_old:
            yield _flaw((*at, "optionalOldSelf"), "is set on a rule that does not use oldSelf", "Remove it.")


def _compile(
    rule: JsonObject, key: str, shape: Shape, at: FieldPath, minor: int
) -> tuple[CompiledRule | None, SchemaProblem | None]:
    """An expression that is stored already may use what the next release offers to new ones."""
    each = None
    for release in (minor, minor + 1):
        try:
            expression = compile_rule(rule[key], shape, _RESULTS[key], rule.get("optionalOldSelf", False), release)
        except UndecidedError as error:
            help = "Try the definition on a server with `kubectl apply --dry-run=server`."
            return None, each or SchemaProblem(
                Problem(RULE_NOT_EVALUATED, at, f"was not checked: {error}", help, "note")
            )
        except InvalidError as error:
            help = f"Correct the expression: {show(' '.join(rule[key].split()), 200)}"
            each = each or _flaw(at, f"does not compile: {error}", help)
        else:
            return expression, each and SchemaProblem(each.problem, "too-new", rule[key])
    return None, each
