"""Which built-in APIs a default server has, from the generated table."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.formats.spelling import closest
from lintkit.kube.refusals import DEPRECATED_API, REMOVED_API, UNAVAILABLE_API
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import Json, JsonObject, dig

OLDEST = 17
NEWEST: int = table("api-kinds.json")["newest"]


class Api(NamedTuple):
    """One kind in one API version."""

    api_version: str
    kind: str
    facts: JsonObject  # its row of api-kinds.json

    @property
    def group(self) -> str:
        return group_of(self.api_version)

    def has(self, state: str, minor: int) -> bool:
        """Is it `defined` or `served` there? Beyond the table, the nearest version in it answers."""
        return within(self.facts.get(state, ""), clamp(minor))


def clamp(minor: int) -> int:
    return max(OLDEST, min(minor, NEWEST))


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


@cache
def within(spans: str, minor: int) -> bool:
    """Is the version in a list such as `17-21,25-`? Either end of a span may be open."""
    ends = (span.split("-") for span in spans.split(",") if span)
    return any(int(first or 0) <= minor <= int(last or minor) for first, last in ends)


@cache
def _by_kind() -> dict[str, list[Api]]:
    kinds: dict[str, list[Api]] = {}
    for key, facts in table("api-kinds.json")["kinds"].items():
        api_version, _, kind = key.rpartition("/")
        if "defined" in facts:
            kinds.setdefault(kind, []).append(Api(api_version, kind, facts))
    return kinds


@cache
def _groups() -> frozenset[str]:
    return frozenset(api.group for apis in _by_kind().values() for api in apis)


@lru_cache(maxsize=1024)
def find(api_version: str, kind: str) -> Api | None:
    return next((api for api in _by_kind().get(kind, ()) if api.api_version == api_version), None)


@lru_cache(maxsize=1024)
def _any_version(group: str, kind: str) -> Api | None:
    return next((api for api in _by_kind().get(kind, ()) if api.group == group), None)


def is_builtin_group(group: str) -> bool:
    """No CRD can have a group without a dot, so `core` or `app` can only be a slip for one of Kubernetes' own."""
    return "." not in group or group in _groups()


def is_builtin_kind(kind: str) -> bool:
    return kind in _by_kind()


def versions_of(kind: str) -> list[Api]:
    return _by_kind().get(kind, [])


def groups_of(kind: str) -> set[str]:
    """The built-in groups that have a kind of this name."""
    return {api.group for api in _by_kind().get(kind, ())}


@lru_cache(4096)
def is_namespaced(group: str, kind: str) -> bool | None:
    """None if the kind is not built in."""
    api = _any_version(group, kind)
    return bool(api.facts["namespaced"]) if api else None


def is_served(api_version: str, kind: str, minor: int) -> bool:
    api = find(api_version, kind)
    return api is not None and api.has("served", minor)


def resource_name(group: str, kind: str) -> str | None:
    api = _any_version(group, kind)
    return str(api.facts["plural"]) if api else None


def storage_group(group: str, kind: str) -> str:
    """Two groups can be views of one stored object."""
    if group == "extensions" and (api := _any_version(group, kind)):
        return group_of(api.facts["replacement"])
    return "" if (group, kind) == ("events.k8s.io", "Event") else group


@cache
def capabilities(minor: int) -> list[str]:
    """What Helm's `.Capabilities.APIVersions` holds: each group/version, and each group/version/Kind."""
    minor = clamp(minor)
    kinds = [
        key
        for key, facts in table("api-kinds.json")["kinds"].items()
        if within(facts.get("served", ""), minor) or within(facts.get("subresource", ""), minor)
    ]
    return sorted({*kinds, *(key.rpartition("/")[0] for key in kinds)})


@lru_cache(maxsize=1024)
def judging_minor(api_version: str, kind: str, minor: int) -> int:
    """The server nearest to `minor` that knows this API, so that the object can be read even where it is not served."""
    api = find(api_version, kind)
    state = "served" if api and "served" in api.facts else "defined"
    known = [m for m in range(OLDEST, NEWEST + 1) if api and api.has(state, m)]
    return min(known, key=lambda m: abs(m - minor), default=clamp(minor))


@lru_cache(maxsize=1024)
def availability(api_version: str, kind: str, minor: int) -> Problem | None:
    """Why a default server would not take this API, or that it is on its way out."""
    api = find(api_version, kind)
    if api is None:
        return _unknown(api_version, kind, minor)
    name, remedy = f"{api_version} {kind}", _remedy(api_version, kind, minor)
    removed = api.facts.get("removed")
    if api.has("served", minor):
        if minor < api.facts.get("deprecated", minor + 1):
            return None
        message = f"is deprecated: {name} is removed in Kubernetes 1.{removed}"
        return Problem(DEPRECATED_API, ("apiVersion",), message, remedy, "note")
    first = min(m for m in range(OLDEST, NEWEST + 1) if api.has("defined", m))
    if clamp(minor) < first:
        message = f"is not served by Kubernetes 1.{minor}: {name} arrives in 1.{first}"
        return Problem(UNAVAILABLE_API, ("apiVersion",), message, remedy, accepted_since=first)
    if removed and removed <= minor:
        message = f"is no longer served: {name} was removed in Kubernetes 1.{removed}"
        return Problem(REMOVED_API, ("apiVersion",), message, remedy)
    if not api.has("defined", minor) or (not removed and _is_stable(_best_version(api_version, kind, minor))):
        return Problem(REMOVED_API, ("apiVersion",), f"is no longer served: Kubernetes 1.{minor} has no {name}", remedy)
    message = f"is off by default: Kubernetes 1.{minor} serves {name} only if it was switched on"
    remedy = f"check that the cluster lists it in `kubectl api-versions`; if not, {remedy}"
    return Problem(UNAVAILABLE_API, ("apiVersion",), message, remedy, "warning")


def _unknown(api_version: str, kind: str, minor: int) -> Problem | None:
    if not is_builtin_group(group_of(api_version)):
        return None
    if is_builtin_kind(kind):
        message = f"does not exist: Kubernetes has no {kind} in {api_version}"
        return Problem(UNAVAILABLE_API, ("apiVersion",), message, _remedy(api_version, kind, minor))
    meant = closest(kind, _by_kind())
    remedy = f"did you mean {meant}?" if meant else "a custom resource needs the apiVersion of its own CRD"
    return Problem(UNAVAILABLE_API, ("kind",), f"does not exist: Kubernetes has no {kind} in {api_version}", remedy)


def _is_stable(api_version: str | None) -> bool:
    return bool(api_version and re.search(r"(^|/)v\d+$", api_version))


def _best_version(api_version: str, kind: str, minor: int) -> str | None:
    """The served API to move to: in the same group if there is one, stable before beta, then the highest."""
    group = storage_group(group_of(api_version), kind)
    served = [api.api_version for api in _by_kind()[kind] if api.has("served", minor)]
    others = (version for version in served if version != api_version)
    return max(others, key=lambda version: (group_of(version) == group, _is_stable(version), version), default=None)


def _remedy(api_version: str, kind: str, minor: int) -> str:
    advice = table("api-advice.yaml")
    if best := _best_version(api_version, kind, minor):
        changes = advice["changes"].get(f"{kind} {api_version.rpartition('/')[2]} {best.rpartition('/')[2]}")
        return f"use apiVersion {best}" + (f"; {changes}" if changes else "")
    if kind in advice["gone"]:
        return str(advice["gone"][kind])
    return f'leave the object out on this server, for example with `if .Capabilities.APIVersions.Has "{api_version}"`'


# The `kube` and `when` keys that the tables of defaults and of frozen fields share.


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
