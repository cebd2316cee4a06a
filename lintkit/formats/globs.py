"""The glob patterns of Argo CD's settings."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


def matches(pattern: str, text: str) -> bool:
    """A star goes past slashes, and braces list alternatives."""
    return any(fnmatchcase(text, each) for each in _spelt_out(pattern))


def matches_path(pattern: str, path: str) -> bool:
    """The same, where one star stops at a slash and two do not."""
    return any(
        fnmatchcase(path, each) and ("**" in each or each.count("/") == path.count("/")) for each in _spelt_out(pattern)
    )


def _spelt_out(pattern: str) -> Iterator[str]:
    found = _ALTERNATIVES.search(pattern)
    if found is None:
        yield pattern
        return
    for choice in found[1].split(","):
        yield from _spelt_out(pattern[: found.start()] + choice + pattern[found.end() :])
