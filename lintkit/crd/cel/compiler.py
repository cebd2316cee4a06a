"""One expression of a rule, compiled against the schema node that carries it."""

from typing import NamedTuple

from lintkit.crd.cel.checker import check
from lintkit.crd.cel.cost import estimate
from lintkit.crd.cel.syntax import Node, parse, walk
from lintkit.crd.cel.types import Shape, Type
from lintkit.crd.errors import InvalidError, UndecidedError


class Expression(NamedTuple):
    tree: Node
    cost: int  # the most for one run
    uses_old: bool


def compile_expression(text: str, shape: Shape, result: str, optional_old: bool, minor: int) -> Expression:
    """Raises InvalidError or UndecidedError. `result` is the kind of type that it must have."""
    if shape.type is None:
        raise InvalidError("the schema gives this value no type for a rule to work on")
    variables = {"self": shape.type, "oldSelf": Type("optional", shape.type) if optional_old else shape.type}
    try:
        tree = parse(text)
        check(tree, variables, minor)
        cost = estimate(tree, shape, minor)
    except RecursionError:
        raise UndecidedError("it is nested too deeply") from None
    if tree.type.kind != result:
        raise InvalidError(f"it gives {tree.type}, not {result}")
    return Expression(tree, cost, any(node.kind == "name" and node.value == "oldSelf" for node in walk(tree)))
