"""The CEL expressions of built-in kinds. Only their syntax is checked."""

from lintkit.cel.syntax import syntax_fault
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath


def syntax(check: Validation, expression: str, path: FieldPath) -> None:
    if check.text(path, expression, "not-blank") and (fault := syntax_fault(expression)):
        check.error(path, f"is no valid CEL: {fault}", "Correct the expression.")
