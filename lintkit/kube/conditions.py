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
    for dotted, wanted in when.items():
        found = dig(value, *split(dotted))
        if not (
            found is not None if wanted == "*" else found in wanted if isinstance(wanted, list) else found == wanted
        ):
            return False
    return True
