"""Runs expressions. This is the only module that knows cel-expr-python."""

import threading
import time
from functools import cache, lru_cache

from cel_expr_python import cel

from lintkit.cel import data
from lintkit.cel.compiler import Expression
from lintkit.cel.functions import FUNCTIONS
from lintkit.cel.lowering import Lowered, Term
from lintkit.cel.syntax import walk
from lintkit.cel.types import Record, Type
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.manifest.values import Json, JsonObject

_BY_TYPE = {"alike": data.alike, "merged": data.merged}
_WRONG_TYPE = ("No matching overloads", "non-message type")


class _Run(threading.local):
    """The evaluation under way, which the library's callbacks have no other way to reach."""

    deadline = 0.0
    shapes: list[Type]
    doubt = ""  # why its result cannot be trusted


_run = _Run()


class Inputs:
    """The values of variables. Each is converted once, however many programs read it."""

    def __init__(self, variables: JsonObject) -> None:
        self.activation = _environment(frozenset(variables), False).Activation(variables)


class Program:
    """Raises UndecidedError where the library cannot take the expression. Several are joined by `&&`."""

    def __init__(self, *given: Expression | Term) -> None:
        terms = [each if isinstance(each, Term) else Term(each, {}) for each in given]
        expressions = (each for term in terms for each in (term.expression, *term.definitions.values()))
        nodes = [node for each in expressions for node in walk(each.tree)]
        # Only dyn can have the wrong type at run time, and only a record be null. Any other such error is ours.
        types = [node.type for node in nodes]
        holds_times = any(type.holds("duration", "timestamp") for type in types)
        self.may_mistype = (
            any(type.holds("dyn") or isinstance(type.shape, Record) for type in types) and not holds_times
        )
        try:
            lowered = Lowered(terms)
            self.shapes, self.variables = lowered.shapes, lowered.variables
            self.compiled = _compile(lowered.text, self.variables, any(node.value == "format" for node in nodes))
        except (RuntimeError, RecursionError):
            raise UndecidedError("it is nested more deeply than the CEL library allows") from None

    def run(self, variables: JsonObject | Inputs, deadline: float) -> Json:
        """Raises InvalidError for an evaluation error. `deadline` is in this thread's processor time."""
        _run.deadline, _run.shapes, _run.doubt = deadline, self.shapes, ""
        try:
            if isinstance(variables, Inputs):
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
    return data.from_python(result)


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
