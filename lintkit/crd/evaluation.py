"""Runs the CEL rules of a schema on a value."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from lintkit.cel.runtime import to_data
from lintkit.cel.types import Shape
from lintkit.crd.rules import CompiledRule, compile_rule, follow
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.formats.schemas import RULES, item_key, items_by_key, parts
from lintkit.kube.refusals import IMMUTABLE_FIELD, RESOURCE_RULE_FAILED, RULE_NOT_EVALUATED
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, show

if TYPE_CHECKING:
    from lintkit.cel.runtime import Program

SECONDS = 2.0  # of processor time for the rules of one object; the server's own budget is about a second

_MOST_COST = 100_000_000  # what the server allows for all the rules of a schema together
_IMMUTABLE = re.compile(r"\s*(self\s*==\s*oldSelf|oldSelf\s*==\s*self)\s*")


class _RunnableRule:
    """One entry of x-kubernetes-validations, compiled when a value first reaches it."""

    def __init__(self, entry: JsonObject, shape: Shape, minor: int) -> None:
        self.entry = entry
        self.text = " ".join(entry.get("rule", "").split())
        self.shape = shape
        self.minor = minor
        self.optional_old = entry.get("optionalOldSelf", False)
        self.programs: dict[str, Program] = {}

    def _compile(self, key: str, result: str) -> CompiledRule:
        return compile_rule(self.entry.get(key, ""), self.shape, result, self.optional_old, self.minor + 1)

    @cached_property
    def expression(self) -> CompiledRule | str:
        """Or why there is none."""
        try:
            return self._compile("rule", "bool")
        except InvalidError as error:
            return f"it does not compile: {error}"
        except UndecidedError as error:
            return str(error)

    def run(self, key: str, variables: JsonObject, deadline: float) -> Json:
        from lintkit.cel.runtime import Program

        if isinstance(self.expression, str):
            raise UndecidedError(self.expression)
        if key not in self.programs:
            compiled = self.expression if key == "rule" else self._compile(key, "string")
            if compiled.cost > _MOST_COST:
                raise UndecidedError("its estimated cost is over the server's budget")
            self.programs[key] = Program(compiled.expression)
        if self.optional_old:
            variables = {**variables, "oldSelf": [variables["oldSelf"]] if "oldSelf" in variables else []}
        return self.programs[key].run(variables, deadline)

    def message(self, variables: JsonObject, deadline: float) -> str:
        text = ""
        if "messageExpression" in self.entry:
            with suppress(InvalidError, UndecidedError):
                text = self.run("messageExpression", variables, deadline)
        return " ".join((text.strip() or self.entry.get("message", "")).split())[:500]


class _RuleNode(NamedTuple):
    """A part of the schema that has rules, or leads to some."""

    schema: JsonObject
    rules: list[_RunnableRule]
    below: dict[FieldPath, "_RuleNode"]


def _tree(schema: JsonObject, minor: int, root: bool = False) -> _RuleNode | None:
    below = {step: node for step, inner in parts(schema) if (node := _tree(inner, minor))}
    if RULES not in schema and not below:
        return None
    shape = Shape(schema, root)
    return _RuleNode(schema, [_RunnableRule(entry, shape, minor) for entry in schema.get(RULES, ())], below)


def _sites(
    node: _RuleNode | None, value: Json, old: Json, path: FieldPath
) -> Iterator[tuple[list[_RunnableRule], Json, Json, FieldPath]]:
    if node is None or value is None:
        return
    yield node.rules, value, old, path
    if isinstance(value, dict):
        declared = node.schema.get("properties", ())
        for name, inner in value.items():
            before = old.get(name) if isinstance(old, dict) else None
            step = ("properties", name) if name in declared else ("additionalProperties",)
            yield from _sites(node.below.get(step), inner, before, (*path, name))
    elif isinstance(value, list):
        by_key = items_by_key(node.schema, old)
        for index, item in enumerate(value):
            before = by_key.get(item_key(node.schema, item)) if by_key else None
            yield from _sites(node.below.get(("items",)), item, before, (*path, index))


class Rules:
    def __init__(self, schema: JsonObject, minor: int, root: bool = True) -> None:
        self.tree = _tree(schema, minor, root)

    def problems(
        self, value: Json, old: Json, excused: Callable[[FieldPath], bool] = lambda path: False
    ) -> list[Problem]:
        """`old` is None where there is no old value."""
        deadline, found = time.thread_time() + SECONDS, []
        for rules, new, before, path in _sites(self.tree, value, old, ()):
            variables: JsonObject = {}
            for rule in rules:
                uses_old = rule.expression.uses_old if isinstance(rule.expression, CompiledRule) else False
                if uses_old and before is None and not rule.optional_old:
                    continue
                problem, forgivable = _verdict(rule, new, before, variables, deadline)
                if problem and not (forgivable and not uses_old and excused(path)):
                    old_path = path if uses_old and before is not None else None
                    found.append(problem._replace(path=(*path, *problem.path), old_path=old_path))
        return found


def _verdict(
    rule: _RunnableRule, new: Json, old: Json, variables: JsonObject, deadline: float
) -> tuple[Problem | None, bool]:
    """Also whether ratcheting applies, as it does not to an evaluation error. `variables` is filled on first use."""
    quoted = show(rule.text, 200)
    try:
        if not variables:
            variables.update(
                self=to_data(new, rule.shape), **({} if old is None else {"oldSelf": to_data(old, rule.shape)})
            )
        if rule.run("rule", variables, deadline) is True:
            return None, False
    except UndecidedError as error:
        help = f"Try the object on a server with `kubectl apply --dry-run=server`. The rule is {quoted}."
        return Problem(
            RULE_NOT_EVALUATED, (), f"was not checked against a rule of the CRD: {error}", help, "note"
        ), True
    except InvalidError as error:
        help = f"Set what the rule reads, or guard it in the CRD with has(). The rule is {quoted}."
        return Problem(RESOURCE_RULE_FAILED, (), f"makes a rule of the CRD fail with an error: {error}", help), False
    said = rule.message(variables, deadline)
    if _IMMUTABLE.fullmatch(rule.text):
        help = "Keep the old value, or delete the object before upgrading." + (f" The CRD says: {said}" if said else "")
        message = f"is immutable: it was {show(old, beside=new)} and would be {show(new, beside=old)}"
        return Problem(IMMUTABLE_FIELD, (), message, help), False
    target = follow(rule.entry.get("fieldPath", ""), rule.shape.schema)
    message = f"breaks a rule of the CRD: {said or rule.text[:200]}"
    return Problem(
        RESOURCE_RULE_FAILED, target[0] if target else (), message, f"Change it so that this holds: {quoted}."
    ), True
