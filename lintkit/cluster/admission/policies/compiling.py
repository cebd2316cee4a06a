"""The expressions of one policy, compiled as the server compiles them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from lintkit.catalog import table
from lintkit.cel.compiler import CheckedExpression, compile_expression
from lintkit.cel.syntax import Expr, walk
from lintkit.cel.types import DYN, StructType, Type
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, text_at

if TYPE_CHECKING:
    from lintkit.cel.runtime import Program


USER = "the user"  # among what a clause reads: request.userInfo or the authorizer

_AUTHORIZER = {"authorizer": Type("Authorizer"), "authorizer.requestResource": Type("ResourceCheck")}
_KEPT_KINDS = ("bool", "bytes", "double", "duration", "int", "null", "string", "timestamp", "uint")


class Clause:
    """One expression. `fault` is why it has not compiled, if it has not."""

    def __init__(self, text: str, path: FieldPath, scope: "_PolicyScope", results: tuple[str, ...]) -> None:
        self.text, self.path = " ".join(text.split()), path
        self.field = path[1]  # the list in the policy's spec that it is in
        self.definitions = scope.definitions
        self.expression: CheckedExpression | None = None
        self.fault: InvalidError | UndecidedError | None = None
        try:
            self.expression = compile_expression(text, scope.variables, results, scope.minor)
        except (InvalidError, UndecidedError) as error:
            self.fault = error

    @cached_property
    def needed(self) -> dict[str, "Clause"]:
        """The policy's variables that it reads, directly or through others, each after those that it reads."""
        found: dict[str, Clause] = {}
        for name in sorted(self.expression.reads & self.definitions.keys()) if self.expression else ():
            found |= self.definitions[name].needed | {name: self.definitions[name]}
        return found

    @cached_property
    def reads(self) -> frozenset[str]:
        """The server's variables that it reads."""
        expressions = [clause.expression for clause in (self, *self.needed.values()) if clause.expression]
        names = {name for expression in expressions for name in expression.reads} - self.needed.keys()
        nodes = (node for expression in expressions for node in walk(expression.tree))
        asks_who = "request" in names and any(node.value == "userInfo" for node in nodes)
        return frozenset({*names, USER} if asks_who or not names.isdisjoint(_AUTHORIZER) else names)

    @cached_property
    def program(self) -> "Program | str":
        return program_of([self])


def program_of(clauses: Sequence[Clause]) -> "Program | str":
    """One that is true if all of them are, or why there is none."""
    from lintkit.cel.lowering import Term
    from lintkit.cel.runtime import Program

    for fault in (each.fault for clause in clauses for each in (*clause.needed.values(), clause) if each.fault):
        return f"it does not compile: {fault}" if isinstance(fault, InvalidError) else str(fault)
    terms = (
        Term(clause.expression, {name: each.expression for name, each in clause.needed.items() if each.expression})
        for clause in clauses
        if clause.expression
    )
    try:
        return Program(*terms)
    except UndecidedError as error:
        return str(error)


class _PolicyScope:
    def __init__(self, variables: dict[str, Type], definitions: dict[str, Clause], minor: int) -> None:
        self.variables, self.definitions, self.minor = variables, definitions, minor

    def with_variable(self, name: str, clause: Clause) -> "_PolicyScope":
        type = _declared(clause.expression.tree.type) if clause.expression else DYN
        return _PolicyScope(self.variables | {name: type}, self.definitions | {name: clause}, self.minor)

    def without(self, *prefixes: str) -> "_PolicyScope":
        kept = {name: type for name, type in self.variables.items() if not name.startswith(prefixes)}
        return _PolicyScope(kept, self.definitions, self.minor)


class CompiledPolicy:
    """`minor` is the release whose CEL it may use: a stored policy may use that of the next one."""

    def __init__(self, policy: JsonObject, minor: int) -> None:
        self._policy = policy
        variables = _server_variables() | ({"params": DYN} if dig(policy, "spec", "paramKind") else {})
        scope = _PolicyScope(variables, {}, minor)
        self.variables = []
        for index, entry in enumerate(list_at(policy, "spec", "variables")):
            self.variables.append(self._clause(("spec", "variables", index, "expression"), scope, ()))
            scope = scope.with_variable(f"variables.{text_at(entry, 'name')}", self.variables[-1])
        self.conditions = self._clauses("matchConditions", "expression", scope.without("variables."), ("bool",))
        self.validations = self._clauses("validations", "expression", scope, ("bool",))
        self.messages = self._clauses("validations", "messageExpression", scope.without("authorizer"), ("string",))
        self.annotations = self._clauses("auditAnnotations", "valueExpression", scope, ("string", "null"))

    def _clause(self, path: FieldPath, scope: _PolicyScope, results: tuple[str, ...]) -> Clause:
        return Clause(text_at(self._policy, *path), path, scope, results)

    def _clauses(self, field: str, key: str, scope: _PolicyScope, results: tuple[str, ...]) -> list[Clause]:
        count = len(list_at(self._policy, "spec", field))
        return [self._clause(("spec", field, index, key), scope, results) for index in range(count)]

    def __iter__(self) -> Iterator[Clause]:
        clauses = (*self.variables, *self.conditions, *self.validations, *self.messages, *self.annotations)
        return (clause for clause in clauses if clause.text)

    @cached_property
    def reads(self) -> frozenset[str]:
        return frozenset(name for clause in self for name in clause.reads)

    @cached_property
    def invalid(self) -> list[Clause]:
        """With any of these, the server would not store the policy."""
        return [clause for clause in self if isinstance(clause.fault, InvalidError)]


@lru_cache(1024)
def compiled(policy: Resource, minor: int) -> CompiledPolicy:
    """House rules are checked for clusters that are too old to run them, too."""
    return CompiledPolicy(policy.body, max(minor, table("admission/facts.yaml")["policies_since"]))


@cache
def _server_variables() -> dict[str, Type]:
    typed = {name: StructType(schema).type or DYN for name, schema in table("admission/variables.yaml").items()}
    return {"object": DYN, "oldObject": DYN, **typed, **_AUTHORIZER}


def _declared(type: Type) -> Type:
    """Of a variable's type, the server keeps only scalars, lists and maps."""
    if type.kind in ("list", "map"):
        return Type(type.kind, *map(_declared, type.params))
    return type if type.kind in _KEPT_KINDS else DYN


# Which field of an object a failed expression is about, so that the finding lands on its line.

_EACH = -1  # as a step: every entry of a list
_KEEPS_ITS_VALUE = ("orValue", "value", "or", "dyn", "+")
NAMESPACE = ("metadata", "namespace")
_IDENTITY = {("kind",), ("apiVersion",), NAMESPACE}  # these mostly say which objects an expression is for
_MOST_PATHS = 64

_Aliases = dict[str, list[FieldPath]]


def field_of(clause: Clause, stored: JsonObject, fails: Callable[[JsonObject], bool]) -> FieldPath:
    """`fails` runs the expression on a changed object, which shows what makes the difference."""
    read = [path for path in paths_read(clause) if path not in _IDENTITY]
    parts = dict.fromkeys(part for path in read for part in _present_part(path, stored, ()))
    found = _culprit(sorted(parts, key=len, reverse=True), stored, fails, 0)
    return NAMESPACE if found == NAMESPACE[:1] and NAMESPACE in paths_read(clause) else found


@lru_cache(1024)
def paths_read(clause: Clause) -> list[FieldPath]:
    found: dict[FieldPath, None] = {}
    scope: _Aliases = {"object": [()]}
    for name, each in (*clause.needed.items(), ("", clause)):
        scope[name] = _follow(each.expression.tree, scope, found) if each.expression else []
    return list(found)


def _follow(node: Expr, scope: _Aliases, found: dict[FieldPath, None]) -> list[FieldPath]:
    """The places in the object that the node's value may come from. Each one met on the way goes into `found`."""
    if node.kind == "name":
        return scope.get(node.value, [])
    if node.kind == "loop":
        return _follow_loop(node, scope, found)
    args = [_follow(arg, scope, found) for arg in node.args]
    if node.kind in ("select", "select?", "has"):
        paths = [(*path, node.value) for path in args[0]]
    elif node.kind == "literal":
        paths = []
    elif node.value in ("[]", "[?]") and node.args[1].type.kind in ("int", "string") and node.args[1].kind == "literal":
        paths = [(*path, node.args[1].value) for path in args[0]]
    elif node.value == "in" and node.args[0].kind == "literal" and node.args[0].type.kind == "string":
        paths = [(*path, node.args[0].value) for path in args[1]]
    elif node.value in ("?:", *_KEEPS_ITS_VALUE):
        paths = [path for arg in (args[1:] if node.value == "?:" else args) for path in arg]
    else:
        paths = []
    found.update(dict.fromkeys(paths[:_MOST_PATHS]))
    return paths[:_MOST_PATHS]


def _follow_loop(node: Expr, scope: _Aliases, found: dict[FieldPath, None]) -> list[FieldPath]:
    macro, *names = node.value
    sources = _follow(node.args[0], scope, found)
    entries = sources if macro.startswith("opt") else [(*path, _EACH) for path in sources]
    inner: _Aliases = scope | {names[0]: []} | {names[-1]: entries}
    results = [_follow(arg, inner, found) for arg in node.args[1:]]
    if macro.startswith("opt"):
        return results[-1]
    return sources if macro == "filter" else []


def _present_part(steps: FieldPath, value: Json, path: FieldPath) -> Iterator[FieldPath]:
    """The path as far as the object has it, and one step more, for the field that is missing."""
    if not steps or not isinstance(value, dict | list):
        yield path
    elif steps[0] == _EACH:
        if not isinstance(value, list) or not value:
            yield path
        for index, entry in enumerate(value if isinstance(value, list) else ()):
            yield from _present_part(steps[1:], entry, (*path, index))
    elif (
        isinstance(value, dict)
        if isinstance(steps[0], str)
        else steps[0] in range(len(value)) and isinstance(value, list)
    ):
        yield from _present_part(steps[1:], dig(value, steps[0]), (*path, steps[0]))


def _culprit(paths: list[FieldPath], stored: JsonObject, fails: Callable[[JsonObject], bool], depth: int) -> FieldPath:
    """In the lists below `depth`, it lies in the first entry that fails with the others taken out."""
    by_entry: dict[FieldPath, list[FieldPath]] = {}
    for path in paths:
        positions = (position for position in range(depth, len(path)) if isinstance(path[position], int))
        by_entry.setdefault(path[: next(positions, -1) + 1], []).append(path)
    outside, emptied = by_entry.pop((), []), stored
    for holder in {entry[:-1] for entry in by_entry}:
        emptied = _replaced(emptied, holder, [])
    suspects = list(by_entry.items())[:_MOST_PATHS] if by_entry and not fails(emptied) else []
    for entry, inside in suspects:
        if fails(alone := _replaced(emptied, entry[:-1], [dig(stored, *entry)])):
            moved = [(*entry[:-1], 0, *path[len(entry) :]) for path in inside]
            return (*entry, *_culprit(moved, alone, fails, len(entry))[len(entry) :])
    return _deciding(outside or paths, stored, fails)


def _deciding(paths: list[FieldPath], stored: JsonObject, fails: Callable[[JsonObject], bool]) -> FieldPath:
    """A field without which it would pass; or else the deepest, and of those one that is missing."""
    leaves = [path for path in paths[:_MOST_PATHS] if not any(other[: len(path)] == path != other for other in paths)]
    if len(leaves) == 1:
        return leaves[0]
    for path in leaves:
        if isinstance(holder := dig(stored, *path[:-1]), dict) and path[-1] in holder:
            rest = {key: value for key, value in holder.items() if key != path[-1]}
            if not fails(_replaced(stored, path[:-1], rest)):
                return path
    return max(leaves, key=lambda path: (len(path), dig(stored, *path) is None), default=())


def _replaced(value: Json, path: FieldPath, new: Json) -> Json:
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = _replaced(value[path[0]], path[1:], new)
    return copy
