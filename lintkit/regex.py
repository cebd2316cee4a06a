"""Regular expressions that are compiled when they are first used. Most runs use few, and each takes a while."""

import re
from typing import Any, AnyStr, cast


class _Deferred:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, found)  # so that only the first use comes here
        return found


def deferred(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`, for a module's constants. Call the result's methods: the functions of `re` do not take it."""
    return cast(re.Pattern[AnyStr], _Deferred(source, flags))
