"""The values that a chart refuses with `fail`, as charts do with a key that they have renamed or removed."""

import re
from collections.abc import Iterator

from lintkit.manifest.values import KeyPath
from lintkit.render.coalesce import ValuesScope
from lintkit.template import syntax
from lintkit.template.syntax import Call, ControlBlock, Expression, FieldAccess, Literal, Printout, VariableAssignment

_KEY = r"[A-Za-z][\w-]*(?:\.[A-Za-z][\w-]*)"
# A single word is a key only where it is marked as one, or follows a word that announces one.
_NAMED = re.compile(
    rf"""(?:\.Values\.|[`'"])({_KEY}*)|\b(?:to|now|[Uu]se|by|of) (?!\.Values)({_KEY}*)|(?<![\w.])({_KEY}+)"""
)


def retired_keys(top: ValuesScope) -> dict[KeyPath, str]:
    """Each key that makes the chart fail whenever it is set, with the chart's message."""
    found: dict[KeyPath, str] = {}
    for scope in top.family():
        texts = (data for name, data in scope.chart.files.items() if name.startswith("templates/") and b"fail" in data)
        for template in (syntax.parse(text.decode(errors="replace")) for text in texts):
            for body in filter(None, (template.body, *map(template.define, template.defines))):
                blocks = (node for node in syntax.walk(body.nodes) if isinstance(node, ControlBlock))
                for block in (block for block in blocks if block.keyword != "range"):
                    if (message := _failure(block)) is not None:
                        found |= {(*scope.path, *path): message for path in _set_keys(block.value) if path}
    return found


def keys_named(message: str) -> list[KeyPath]:
    """The words of a message that may be keys, in their order."""
    return [tuple("".join(groups).split(".")) for groups in _NAMED.findall(message)]


def _failure(block: ControlBlock) -> str | None:
    for node in block.body.nodes:
        if (
            isinstance(node, Printout | VariableAssignment)
            and isinstance(node.value, Call)
            and node.value.function == "fail"
        ):
            texts = (part.value for part in syntax.parts(node.value) if isinstance(part, Literal))
            return " ".join(" ".join(text for text in texts if isinstance(text, str)).split())
    return None


def _set_keys(condition: Expression) -> Iterator[KeyPath]:
    """The keys for which it is enough to be set, for the condition to hold."""
    match condition:
        case FieldAccess():
            yield _key(condition)
        case Call("hasKey", (parent, Literal(str(name)))) if (path := _key(parent)) or _is_values(parent):
            yield (*path, name)
        case Call("not", (Call("empty", (tested,)) | Call("kindIs", (Literal("invalid"), tested)),)):
            yield _key(tested)
        case Call("ne", (tested, Literal(None))):
            yield _key(tested)
        case Call("or", alternatives):
            yield from (path for each in alternatives for path in _set_keys(each))
        case Call("and", (*parents, last)):  # a guard against a missing parent
            paths = [next(_set_keys(parent), None) for parent in parents]
            yield from (path for path in _set_keys(last) if all(each and path[: len(each)] == each for each in paths))


def _names(expression: Expression) -> KeyPath:
    if not isinstance(expression, FieldAccess):
        return ()
    base = (expression.base.strip("$."),) if isinstance(expression.base, str) else _names(expression.base)
    return (*base, *expression.names)


def _is_values(expression: Expression) -> bool:
    return _names(expression)[-1:] == ("Values",)


def _key(expression: Expression) -> KeyPath:
    """Empty unless it is a path below .Values."""
    names = _names(expression)
    return names[names.index("Values") + 1 :] if "Values" in names else ()
