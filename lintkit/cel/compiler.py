"""Compiles an expression: gives each node its type, or says what the server would refuse."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.cel.syntax import Expr, parse, qualified_name, walk
from lintkit.cel.types import BOOL, DYN, INT, RESERVED, Type, escape, facts, function_names, signatures
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.formats.spelling import did_you_mean

# Which types fit together, with what has been learnt about the type variables on the way.

_NEVER_NULL = frozenset({"bool", "int", "uint", "double", "string", "bytes", "list", "map", "type"})


def general(a: Type, b: Type) -> Type:
    """Of two types that fit together, the one that says less."""
    return a if _says_no_more(a, b) else b


def _says_no_more(a: Type, b: Type) -> bool:
    if a.kind == "dyn" or a.kind.startswith("$"):
        return True
    if a.kind != b.kind or not a.params:
        return a.same(b)
    return a.kind == "type" or all(map(_says_no_more, a.params, b.params))


class Inference:
    def __init__(self) -> None:
        self.bound: dict[str, Type] = {}
        self.count = 0

    def fresh(self) -> Type:
        self.count += 1
        return Type(f"${self.count}")

    def renamed(self, type: Type, names: dict[str, Type]) -> Type:
        """A type of a signature, with new variables for this one call."""
        if type.kind.startswith("$"):
            return names.setdefault(type.kind, self.fresh())
        return Type(type.kind, *(self.renamed(param, names) for param in type.params)) if type.params else type

    def known(self, type: Type, final: bool = False) -> Type:
        """With `final`, a variable that is still open becomes dyn."""
        if type.kind in self.bound:
            return self.known(self.bound[type.kind], final)
        if final and type.kind.startswith("$"):
            return DYN
        if not type.params or type.shape:
            return type
        return Type(type.kind, *(self.known(param, final) for param in type.params))

    def fit(self, given: Sequence[Type], wanted: Sequence[Type]) -> bool:
        """Whether each pair fits. If not, nothing is learnt."""
        before = self.bound.copy()
        if len(given) == len(wanted) and all(map(self._fits, given, wanted)):
            return True
        self.bound = before
        return False

    def _fits(self, a: Type, b: Type) -> bool:
        if b.kind.startswith("$"):
            return self._bind(b, a)
        if a.kind.startswith("$"):
            return self._bind(a, b)
        if "dyn" in (a.kind, b.kind):
            return True
        if "null" in (a.kind, b.kind):
            return a.kind not in _NEVER_NULL and b.kind not in _NEVER_NULL
        if a.kind != b.kind or not a.params:
            return a.same(b)
        return a.kind == "type" or all(map(self._fits, a.params, b.params))

    def _bind(self, variable: Type, type: Type) -> bool:
        if variable.same(type):
            return True
        if so_far := self.bound.get(variable.kind):
            if so_far.same(type):
                return True
            if not self._fits(type, so_far):
                return False
            type = general(type, so_far)
        if self._mentions(type, variable):
            return so_far is not None or self.known(type).same(variable)
        self.bound[variable.kind] = type
        return True

    def _mentions(self, type: Type, variable: Type) -> bool:
        inner = [self.bound[type.kind]] if type.kind in self.bound else type.params
        return type.kind == variable.kind or any(self._mentions(each, variable) for each in inner)


# What the server refuses in the constants of a rule that is otherwise well typed.

_CLAUSE = re.compile(r"%(?:%|(?:\.[0-9]+)?(.?))", re.DOTALL)
_PRINTABLE = (
    "bool",
    "int",
    "uint",
    "double",
    "string",
    "bytes",
    "duration",
    "timestamp",
    "list",
    "map",
    "null",
    "type",
)
_VERBS = {
    "s": _PRINTABLE,
    "d": ("int", "uint"),
    "o": ("int", "uint"),
    "b": ("int", "uint", "bool"),
    "x": ("int", "uint", "string", "bytes"),
    "X": ("int", "uint", "string", "bytes"),
    "f": ("double", "string"),
    "e": ("double", "string"),
}
_RANGES = {"int": range(-(2**63), 2**63), "uint": range(2**64), "timestamp": range(-62135596800, 253402300800)}
_CONVERSIONS = {
    "int": r"[+-]?[0-9]+",
    "uint": r"[0-9]+",
    "double": r"(?i)[+-]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?|inf|infinity|nan|0x.*p.*)",
    "bool": r"[01tfTF]|true|True|TRUE|false|False|FALSE",
    "duration": r"[+-]?(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)",
    "timestamp": r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]?\d|2[0-3]):[0-5]\d:[0-5]\d([.,]\d+)?"
    r"(Z|[+-]\d\d:\d\d)",
}


def check_literals(node: Expr, minor: int, in_format: bool = False) -> None:
    if node.kind in ("list", "map") and not in_format:
        for entries in (node.args,) if node.kind == "list" else (node.args[::2], node.args[1::2]):
            _one_type([entry.type for entry in entries], minor >= facts("features")["exact_literals"])
    elif node.kind in ("call", "method") and node.args:
        _constant_arguments(node, minor)
    for arg in node.args:
        check_literals(arg, minor, in_format or (node.kind == "method" and node.value == "format"))


def _text(node: Expr) -> str | None:
    return node.value if node.kind == "literal" and isinstance(node.value, str) else None


def _one_type(types: list[Type], exactly: bool) -> None:
    for other in types[1:]:
        loose = any(each.holds("dyn", "null") for each in (types[0], other))
        if not other.same(types[0]) and other.kind + types[0].kind != "typetype" and (exactly or not loose):
            raise InvalidError(f"a literal mixes {types[0]} and {other}; wrap each entry in dyn()")


def _constant_arguments(node: Expr, minor: int) -> None:
    name, first = node.value, _text(node.args[0])
    if name in ("matches", "find", "findAll") and (pattern := _text(node.args[1])) is not None:
        from lintkit.formats.patterns import pattern_fault

        if fault := pattern_fault(pattern, minor):
            raise InvalidError(f"the pattern of {name}() has {fault}")
    elif first is not None and name in _CONVERSIONS and not re.fullmatch(_CONVERSIONS[name], first):
        raise InvalidError(f"{name}() cannot read {first!r}")
    elif name in _RANGES and node.args[0].kind == "literal" and type(number := node.args[0].value) in (int, float):
        if int(number) not in _RANGES[name]:
            raise InvalidError(f"{number} is out of range for {name}()")
    elif first is not None and name == "format" and node.args[1].kind == "list":
        _format(first, node.args[1].args, minor)


def _format(text: str, values: list[Expr], minor: int) -> None:
    if minor < facts("features")["format_checks"]:
        return
    verbs = [clause[1] for clause in _CLAUSE.finditer(text) if clause[0] != "%%"]
    if len(verbs) != len(values):
        raise InvalidError(f"format() has {len(verbs)} placeholders and {len(values)} values")
    for verb, value in zip(verbs, values, strict=True):
        if value.type.kind not in _VERBS.get(verb, ()) and (value.type.kind != "dyn" or verb not in _VERBS):
            raise InvalidError(f"format() cannot print {value.type} with %{verb}")


TypeScope = dict[str, Type]

_PREDICATES = ("all", "exists", "exists_one", "existsOne")
_PROTOBUF = {"google.protobuf.Duration": Type("duration"), "google.protobuf.Timestamp": Type("timestamp")}
_OPAQUE_NAMES = ("google.protobuf.", "net.IP", "net.CIDR", "kubernetes.")
_MOST_NODES = 20_000


def check(node: Expr, variables: TypeScope, minor: int) -> None:
    """Types the tree in place, turning macros into loops and qualified names into plain ones."""
    if len(walk(node)) > _MOST_NODES:
        raise UndecidedError("it is too long")
    checker = _TypeChecker(minor)
    checker.check(node, variables)
    for each in walk(node):
        each.type = checker.types.known(each.type, final=True)
    check_literals(node, minor)


def _siblings(name: str, scope: TypeScope) -> list[str]:
    """The variables whose names start with the same word and a dot, unless that word is a variable itself."""
    head = name.partition(".")[0]
    return [] if head in scope else [other for other in scope if other.startswith(f"{head}.")]


class _TypeChecker:
    def __init__(self, minor: int) -> None:
        self.minor = minor
        self.types = Inference()

    def need(self, since: int, what: str) -> None:
        if self.minor < since:
            raise InvalidError(f"{what} needs Kubernetes 1.{since} in a new rule")

    def check(self, node: Expr, scope: TypeScope) -> Type:
        if node.kind != "literal":
            if node.kind in ("select?", "maybe") or node.value == "[?]":
                self.need(facts("features")["optionals"], "the optional syntax `?`")
            node.type = getattr(self, f"_{node.kind.rstrip('?')}")(node, scope)
        return node.type

    def expect(self, node: Expr, scope: TypeScope, wanted: Type) -> None:
        if not self.types.fit([found := self.check(node, scope)], [wanted]):
            raise InvalidError(f"it has {self.types.known(found)} where {wanted} is needed")

    def _name(self, node: Expr, scope: TypeScope) -> Type:
        if node.value in scope:
            return scope[node.value]
        if node.value in facts("type_names"):
            return Type("type", DYN)
        if _siblings(node.value, scope):
            raise UndecidedError(f"it reads {node.value} as a whole")
        holders = [name for name, type in scope.items() if type.shape and node.value in type.shape.fields]
        hint = f"; did you mean {holders[0]}.{node.value}?" if holders else did_you_mean(node.value, scope)
        raise InvalidError(f"{node.value} is not declared{hint}")

    def _select(self, node: Expr, scope: TypeScope) -> Type:
        name = qualified_name(node)
        if name in scope and node.kind == "select":
            node.kind, node.value, node.args = "name", name, []
            return scope[name]
        if name in _PROTOBUF:
            node.kind, node.value, node.args = "name", name, []
            return Type("type", _PROTOBUF[name])
        if name.count(".") == 1 and (siblings := _siblings(name, scope)):
            raise InvalidError(f"{name} is not declared{did_you_mean(name, siblings)}")
        if name.startswith(_OPAQUE_NAMES) and name.partition(".")[0] not in scope:
            raise UndecidedError(f"it names the type {name}")
        holder = self.types.known(self.check(node.args[0], scope))
        optional = holder.kind == "optional"
        found = self._field(node, holder.params[0] if optional else holder)
        return Type("optional", found) if optional or node.kind == "select?" else found

    def _field(self, node: Expr, holder: Type) -> Type:
        if holder.kind == "map":
            return holder.params[1]
        if holder.kind == "dyn" or holder.kind.startswith("$"):
            self.types.fit([DYN], [holder])
            return DYN
        if holder.kind != "object" or holder.shape is None:
            raise InvalidError(f"it asks {holder} for the field {node.value}")
        fields = holder.shape.fields
        if node.value in RESERVED and escape(node.value) in fields:
            self.need(facts("features")["keyword_fields"], f"writing {node.value} for {escape(node.value)}")
            return fields[f"__{node.value}__"].type or DYN
        if node.value in fields:
            return fields[node.value].type or DYN
        if node.value in holder.shape.properties and not holder.shape.properties[node.value].type:
            raise InvalidError(f"the field {node.value} has no type, so a rule cannot see it")
        raise InvalidError(f"the schema has no field {node.value} there{did_you_mean(node.value, fields)}")

    def _maybe(self, node: Expr, scope: TypeScope) -> Type:
        found = self.types.known(self.check(node.args[0], scope))
        if found.kind not in ("optional", "dyn"):
            raise InvalidError(f"an entry marked `?` must be optional, not {found}")
        return found.params[0] if found.params else DYN

    def _list(self, node: Expr, scope: TypeScope) -> Type:
        return Type("list", self._join(node.args, scope))

    def _map(self, node: Expr, scope: TypeScope) -> Type:
        return Type("map", self._join(node.args[::2], scope), self._join(node.args[1::2], scope))

    def _join(self, entries: list[Expr], scope: TypeScope) -> Type:
        joined = self.check(entries[0], scope) if entries else self.types.fresh()
        for entry in entries[1:]:
            found = self.check(entry, scope)
            joined = general(joined, found) if self.types.fit([joined], [found]) else DYN
        return joined

    def _call(self, node: Expr, scope: TypeScope) -> Type:
        if node.value in ("&&", "||"):
            for term in node.args:
                self.expect(term, scope, BOOL)
            return BOOL
        if node.value == "has" and len(node.args) == 1:
            if node.args[0].kind != "select":
                raise InvalidError("has() takes a field, as in has(self.a); for a key of a map write 'a' in self")
            self.check(field := node.args[0], scope)
            if field.kind == "name":  # a variable with a dot in its name, which is always there
                node.kind, node.value, node.args = "literal", True, []
            else:
                node.kind, node.value, node.args = "has", field.value, field.args
            return BOOL
        return self._resolve(node, [self.check(arg, scope) for arg in node.args])

    def _method(self, node: Expr, scope: TypeScope) -> Type:
        if macro := facts("macros").get(f"{node.value}/{len(node.args) - 1}"):
            self.need(macro[1], f"{node.value}() with {len(node.args) - 1} arguments")
            return self._loop(node, scope, macro[0])
        if signatures(name := f"{qualified_name(node.args[0])}.{node.value}"):
            node.kind, node.value, node.args = "call", name, node.args[1:]
        return self._resolve(node, [self.check(arg, scope) for arg in node.args])

    def _resolve(self, node: Expr, given: list[Type]) -> Type:
        if not (known := signatures(node.value)):
            raise InvalidError(f"there is no function {node.value}{did_you_mean(node.value, function_names())}")
        result, called = None, node.value if not node.value[0].isalpha() else f"{node.value}()"
        for signature in known:
            if signature.method != (node.kind == "method") or (result and signature.since > self.minor):
                continue
            names: dict[str, Type] = {}
            if self.types.fit(given, [self.types.renamed(param, names) for param in signature.params]):
                self.need(signature.since, f"{called} on {self._list_of(given)}")
                found = self.types.known(self.types.renamed(signature.result, names))
                result = found if result is None or found.same(result) else DYN
                node.overloads.append(tuple(param.kind for param in signature.params))
        if result is None:
            raise InvalidError(f"{called} does not apply to {self._list_of(given)}")
        return result

    def _list_of(self, types: list[Type]) -> str:
        return " and ".join(str(self.types.known(each)) for each in types) or "nothing"

    def _loop(self, node: Expr, scope: TypeScope, count: int) -> Type:
        macro, (source, *rest) = node.value, node.args
        names, body = [each.value for each in rest[:count] if each.kind == "name"], rest[count:]
        if len(set(names)) != count or "__result__" in names:
            raise InvalidError(f"{macro}() must start with {'a name' if count == 1 else 'two different names'}")
        node.kind, node.value, node.args = "loop", (macro, *names), [source, *body]
        held = self.types.known(self.check(source, scope))
        values = self._loop_variables(macro, held, count)
        inner = {**scope, **dict(zip(names, values, strict=True))}
        if macro in (*_PREDICATES, "filter") or len(body) == 2:
            self.expect(body[0], inner, BOOL)
        if macro in _PREDICATES:
            return BOOL
        if macro == "filter":
            return Type("list", values[0])
        return self._loop_result(macro, values[0], self.types.known(self.check(body[-1], inner)))

    def _loop_variables(self, macro: str, held: Type, count: int) -> list[Type]:
        if held.kind == "dyn" or held.kind.startswith("$"):
            self.types.fit([DYN], [held])
            return [DYN] * count
        if held.kind not in (("optional",) if macro.startswith("opt") else ("list", "map")):
            raise InvalidError(f"{macro}() does not apply to {held}")
        return [INT, *held.params] if held.kind == "list" and count == 2 else list(held.params[:count])

    def _loop_result(self, macro: str, first: Type, last: Type) -> Type:
        whole = {"optFlatMap": Type("optional", DYN), "transformMapEntry": Type("map", DYN, DYN)}.get(macro)
        if whole is not None:
            if not self.types.fit([last], [whole]):
                raise InvalidError(f"{macro}() needs {whole.kind} from its last argument, not {last}")
            return last if last.params else whole
        if macro == "transformMap":
            return Type("map", first, last)
        return Type("optional" if macro == "optMap" else "list", first if macro == "sortBy" else last)


class CheckedExpression(NamedTuple):
    tree: Expr
    reads: frozenset[str]  # the declared variables that it names


def compile_expression(
    text: str, variables: dict[str, Type], results: tuple[str, ...], minor: int
) -> CheckedExpression:
    """Raises InvalidError or UndecidedError.

    A variable's name may hold a dot. `results` are the kinds of type that it may have; none allows any.
    """
    try:
        tree = parse(text)
        check(tree, variables, minor)
    except RecursionError:
        raise UndecidedError("it is nested too deeply") from None
    if results and tree.type.kind not in results:
        raise InvalidError(f"it gives {tree.type}, not {' or '.join(results)}")
    return CheckedExpression(
        tree, frozenset(node.value for node in walk(tree) if node.kind == "name") & frozenset(variables)
    )
