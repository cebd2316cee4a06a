"""The ways in which a document cannot be read."""

from lintkit import limits
from lintkit.errors import LimitError
from lintkit.manifest.values import Json


class ParseError(Exception):
    """Text that Helm and kubectl cannot read. Lines and columns count from 1, within the document."""

    def __init__(self, reason: str, line: int = 1, column: int = 1) -> None:
        super().__init__(reason, line, column)
        self.reason, self.line, self.column = reason, line, column


def too_deep() -> LimitError:
    return LimitError(f"is nested more than {limits.NESTING} levels deep")


def count_nodes(value: Json, depth: int) -> int:
    """The number of nodes in a value that stands `depth` levels down. Raises if they are nested too deeply."""
    if not isinstance(value, (dict, list)):
        return 1
    if depth >= limits.NESTING:
        raise too_deep()
    children = value.values() if isinstance(value, dict) else value
    return 1 + sum(count_nodes(child, depth + 1) for child in children)
