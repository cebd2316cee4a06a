"""One expression, compiled against the variables that its caller declares."""

from typing import NamedTuple

from lintkit.cel.checker import check
from lintkit.cel.syntax import Expr, parse, walk
from lintkit.cel.types import Type
from lintkit.formats.errors import InvalidError, UndecidedError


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
