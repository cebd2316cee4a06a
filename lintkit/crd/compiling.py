"""One expression of a rule, compiled against the schema node that carries it."""

from typing import NamedTuple

from lintkit.cel.compiler import Expression, compile_expression
from lintkit.cel.cost import estimate
from lintkit.cel.types import Shape, Type
from lintkit.formats.errors import InvalidError, UndecidedError


class CompiledRule(NamedTuple):
    expression: Expression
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
