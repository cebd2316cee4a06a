"""The CEL expressions of built-in kinds. Only their syntax is checked."""

import re
from functools import cache
from typing import Any

from lintkit.kube.validation.check import Check
from lintkit.manifest.values import FieldPath


@cache
def _environment() -> Any:
    from cel_expr_python import cel

    return cel.NewEnv()


def syntax(check: Check, expression: str, path: FieldPath) -> None:
    if not check.text(path, expression, "not-blank"):
        return
    try:
        _environment().compile(expression.encode(errors="replace").decode(), disable_check=True)
    except RuntimeError as error:
        # The library also objects to optional fields, which the server takes; it does not call those syntax errors.
        if found := re.search(r"<input>:(\d+):(\d+): Syntax error", str(error)):
            message = f"is no valid CEL: the syntax breaks at line {found[1]}, column {found[2]} of the expression"
            check.error(path, message, "Mend the expression.")
