"""Runs expressions. This is the only module that knows cel-expr-python."""

import base64
import threading
import time
from datetime import datetime, timedelta
from functools import cache, lru_cache

from cel_expr_python import cel

from lintkit.cel.compiler import CheckedExpression
from lintkit.cel.functions import FUNCTIONS
from lintkit.cel.lowering import Lowered, Term
from lintkit.cel.syntax import walk
from lintkit.cel.types import Shape, StructType, Type, escape
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.formats.schemas import LIST_TYPE, MAP_KEYS, json_type
from lintkit.formats.strings import duration_nanoseconds, utc_text
from lintkit.manifest.values import Json, JsonObject

# A resource's values as a rule sees them.

_JSON_TYPES = {"object": "object", "map": "object", "list": "array", "bool": "boolean", "int": "integer"}


def to_data(value: Json, shape: Shape | None) -> Json:
    """Property names are escaped, null fields are absent, and times are texts that equal times share."""
    kind = shape.kind if shape else ""
    if value is None or shape is None or kind in ("", "dyn"):
        return _carried(value)
    if kind == "double" and type(value) in (int, float):
        return float(value)
    if json_type(value) != _JSON_TYPES.get(kind, "string") or kind == "double":
        raise UndecidedError("a value does not have the type that the schema gives it")
    if kind == "object":
        fields = ((name, inner, shape.properties.get(name)) for name, inner in value.items() if inner is not None)
        return {(known and escape(name)) or name: to_data(inner, known) for name, inner, known in fields}
    if kind == "map":
        return {_carried(key): to_data(inner, shape.element) for key, inner in value.items()}
    if kind == "list":
        return [to_data(item, shape.element) for item in value]
    return _parsed(value, kind) if kind in ("bytes", "duration", "timestamp") else _carried(value)


def _carried(value: Json) -> Json:
    if (isinstance(value, str) and "\0" in value) or (isinstance(value, int) and abs(value) > 2**63):
        raise UndecidedError("a value holds a NUL character or too large a number")
    return value


def _parsed(text: str, kind: str) -> Json:
    try:
        if kind == "bytes":
            return base64.b64decode(text, altchars=b"-_", validate=True)
        if kind == "timestamp":
            return utc_text(text)
        if (nanoseconds := duration_nanoseconds(text)) is not None:
            return f"{nanoseconds}ns"
    except (ValueError, OverflowError):
        pass
    raise UndecidedError(f"a value cannot be read as {kind}")


def from_python(value: Json) -> Json:
    """A function's result, in the form that the data has."""
    if isinstance(value, list):
        return [from_python(item) for item in value]
    if isinstance(value, timedelta):
        return f"{value // timedelta(microseconds=1)}us"
    return value.isoformat() if isinstance(value, datetime) else value


def alike(type: Type, a: Json, b: Json) -> bool:
    return bool(_canonical(type, a) == _canonical(type, b))


def _canonical(type: Type | None, value: Json) -> Json:
    if type is None or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        items = [_canonical(type.params[0] if type.params else None, item) for item in value]
        keyed = type.shape and type.shape.schema.get(LIST_TYPE) in ("set", "map")
        return sorted(items, key=repr) if keyed else items
    fields = type.shape.fields if type.shape else {}
    inner = type.params[-1] if type.params else None
    return {key: _canonical(fields[key].type if key in fields else inner, value[key]) for key in sorted(value)}


def merged(type: Type, a: list[Json], b: list[Json]) -> list[Json]:
    """`a + b` where `a` is a set or a map list: an item of `b` takes the place of one with the same key."""
    keys = [escape(key) or key for key in (type.shape.schema.get(MAP_KEYS, ()) if type.shape else ())]
    return list({repr([item.get(key) for key in keys] if keys else item): item for item in (*a, *b)}.values())


_BY_TYPE = {"alike": alike, "merged": merged}
_WRONG_TYPE = ("No matching overloads", "non-message type")


class _Run(threading.local):
    """The evaluation under way, which the library's callbacks have no other way to reach."""

    deadline = 0.0
    shapes: list[Type]
    doubt = ""  # why its result cannot be trusted


_run = _Run()


class Activation:
    """The values of variables. Each is converted once, however many programs read it."""

    def __init__(self, variables: JsonObject) -> None:
        self.activation = _environment(frozenset(variables), False).Activation(variables)


class Program:
    """Raises UndecidedError where the library cannot take the expression. Several are joined by `&&`."""

    def __init__(self, *given: CheckedExpression | Term) -> None:
        terms = [each if isinstance(each, Term) else Term(each, {}) for each in given]
        expressions = (each for term in terms for each in (term.expression, *term.definitions.values()))
        nodes = [node for each in expressions for node in walk(each.tree)]
        # Only dyn can have the wrong type at run time, and only a record be null. Any other such error is ours.
        types = [node.type for node in nodes]
        holds_times = any(type.holds("duration", "timestamp") for type in types)
        self.may_mistype = (
            any(type.holds("dyn") or isinstance(type.shape, StructType) for type in types) and not holds_times
        )
        try:
            lowered = Lowered(terms)
            self.shapes, self.variables = lowered.shapes, lowered.variables
            self.compiled = _compile(lowered.text, self.variables, any(node.value == "format" for node in nodes))
        except (RuntimeError, RecursionError):
            raise UndecidedError("it is nested more deeply than the CEL library allows") from None

    def run(self, variables: JsonObject | Activation, deadline: float) -> Json:
        """Raises InvalidError for an evaluation error. `deadline` is in this thread's processor time."""
        _run.deadline, _run.shapes, _run.doubt = deadline, self.shapes, ""
        try:
            if isinstance(variables, Activation):
                result = self.compiled.eval(variables.activation)
            else:
                result = self.compiled.eval(data=variables) if _going() else None
            if result is None or _run.doubt:
                raise UndecidedError(_run.doubt)
            failed, value = result.type() == cel.Type.ERROR, result.value()
        except RuntimeError as error:
            reason = "it loops over 10,000 times" if "budget" in str(error) else "the CEL library failed on it"
            raise UndecidedError(reason) from None
        if failed:
            raise self._failure(str(value))
        return value

    def _failure(self, text: str) -> Exception:
        code, _, reason = text.partition(": ")
        mistyped = any(words in reason for words in _WRONG_TYPE)
        if code in ("INTERNAL", "UNIMPLEMENTED") or any(f"'{name}" in reason for name in self.variables):
            return UndecidedError("the CEL library failed on it")
        if mistyped and not self.may_mistype:
            return UndecidedError("the CEL library lacks one of its operations")
        if "<iter_range>" in reason:
            return InvalidError("it loops over something that is null, or neither a list nor a map")
        if "non-message type" in reason:
            return InvalidError("it reads a field of something that is null or has no fields")
        return InvalidError(reason.replace("Key not found in map :", "there is no field or key"))


def _going() -> bool:
    if time.thread_time() > _run.deadline:
        _run.doubt = "the expressions for this object take too long"
    return not _run.doubt


def _call(name: str, args: list[Json]) -> Json:
    try:
        if not _going():
            raise ValueError(_run.doubt)
        result = _BY_TYPE[name](_run.shapes[args[0]], *args[1:]) if name in _BY_TYPE else FUNCTIONS[name](*args)
    except UndecidedError as error:
        _run.doubt = str(error)
        raise ValueError(_run.doubt) from None
    except (TypeError, AttributeError, KeyError):
        raise ValueError(f"{_WRONG_TYPE[0]} found : {name}") from None
    return from_python(result)


@lru_cache(4096)
def _compile(text: str, variables: frozenset[str], formats: bool) -> cel.Expression:
    return _environment(variables, formats).compile(text, disable_check=True)


@cache
def _environment(variables: frozenset[str], formats: bool) -> cel.Env:
    from cel_expr_python.ext import ext_bindings, ext_optional

    extensions: list[cel.CelExtensionBase] = [ext_optional.ExtOptional(), ext_bindings.ExtBindings()]
    if formats:
        from cel_expr_python.ext import ext_strings

        extensions.append(ext_strings.ExtStrings())
    kube = cel.Overload("kube", cel.Type.DYN, [cel.Type.STRING, cel.Type.LIST], impl=_call)
    going = cel.Overload("going", cel.Type.BOOL, [], impl=_going)
    return cel.NewEnv(
        variables=dict.fromkeys(variables, cel.Type.DYN),
        extensions=extensions,
        functions=[cel.FunctionDecl("kube", [kube]), cel.FunctionDecl("going", [going])],
    )
