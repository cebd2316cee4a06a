"""The expressions of one policy, compiled as the server compiles them."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from lintkit.catalog import table
from lintkit.cel.compiler import CheckedExpression, compile_expression
from lintkit.cel.syntax import walk
from lintkit.cel.types import DYN, StructType, Type
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, list_at, text_at

if TYPE_CHECKING:
    from lintkit.cel.runtime import Program

USER = "the user"  # among what a clause reads: request.userInfo or the authorizer

_AUTHORIZER = {"authorizer": Type("Authorizer"), "authorizer.requestResource": Type("ResourceCheck")}
_KEPT_KINDS = ("bool", "bytes", "double", "duration", "int", "null", "string", "timestamp", "uint")


class Clause:
    """One expression. `fault` is why it has not compiled, if it has not."""

    def __init__(self, text: str, path: FieldPath, scope: "_Variables", results: tuple[str, ...]) -> None:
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


class _Variables:
    def __init__(self, variables: dict[str, Type], definitions: dict[str, Clause], minor: int) -> None:
        self.variables, self.definitions, self.minor = variables, definitions, minor

    def with_variable(self, name: str, clause: Clause) -> "_Variables":
        type = _declared(clause.expression.tree.type) if clause.expression else DYN
        return _Variables(self.variables | {name: type}, self.definitions | {name: clause}, self.minor)

    def without(self, *prefixes: str) -> "_Variables":
        kept = {name: type for name, type in self.variables.items() if not name.startswith(prefixes)}
        return _Variables(kept, self.definitions, self.minor)


class CompiledPolicy:
    """`minor` is the release whose CEL it may use: a stored policy may use that of the next one."""

    def __init__(self, policy: JsonObject, minor: int) -> None:
        self._policy = policy
        variables = _server_variables() | ({"params": DYN} if dig(policy, "spec", "paramKind") else {})
        scope = _Variables(variables, {}, minor)
        self.variables = []
        for index, entry in enumerate(list_at(policy, "spec", "variables")):
            self.variables.append(self._clause(("spec", "variables", index, "expression"), scope, ()))
            scope = scope.with_variable(f"variables.{text_at(entry, 'name')}", self.variables[-1])
        self.conditions = self._clauses("matchConditions", "expression", scope.without("variables."), ("bool",))
        self.validations = self._clauses("validations", "expression", scope, ("bool",))
        self.messages = self._clauses("validations", "messageExpression", scope.without("authorizer"), ("string",))
        self.annotations = self._clauses("auditAnnotations", "valueExpression", scope, ("string", "null"))

    def _clause(self, path: FieldPath, scope: _Variables, results: tuple[str, ...]) -> Clause:
        return Clause(text_at(self._policy, *path), path, scope, results)

    def _clauses(self, field: str, key: str, scope: _Variables, results: tuple[str, ...]) -> list[Clause]:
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
