"""The `kube` and `when` keys that the tables of defaults and of frozen fields share."""

from functools import cache

from lintkit.kube.apis import within
from lintkit.manifest.values import Json, JsonObject, dig


@cache
def split(dotted: str) -> tuple[str, ...]:
    return tuple(dotted.split("."))


def on_version(row: JsonObject, minor: int) -> bool:
    return within(row.get("kube", "-"), minor)


def holds(when: JsonObject, value: Json) -> bool:
    """Each path must have the given value, or one of a list of them. Null means absent, and `*` present."""
    return all(_is_as_wanted(dig(value, *split(dotted)), wanted) for dotted, wanted in when.items())


def _is_as_wanted(found: Json, wanted: Json) -> bool:
    if wanted == "*":
        return found is not None
    if isinstance(wanted, list):
        return found in wanted
    return bool(found == wanted)
