"""Who else may make an object, or write to it: the user, an operator, a Job or a controller."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lintkit.catalog import table
from lintkit.checks import heuristics
from lintkit.cluster.references import made_by
from lintkit.cluster.state import Release, per_release
from lintkit.kube import apis
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import Json, dig, list_at

if TYPE_CHECKING:
    from lintkit.render.render import Render

_WORD = r"[a-z0-9][a-z0-9.-]*"


def exists(release: Release, key: Key) -> bool:
    """In the release, or in the cluster that it meets."""
    return key in release.by_key or bool(release.cluster.get(key) or made_by(key, release.target.namespace))


def is_known_absent(release: Release, key: Key) -> bool:
    """For an object that does not exist. Where the input has other releases, a later one may bring it."""
    return release.cluster.knows_all(*key[:3]) and not release.cluster.peers.may_create(key)


def may_be_made(release: Release, key: Key) -> bool:
    """Whether something that is in the input may make the object at run time."""
    return has_operator(release, key) or _may_be_written(release, key, {"create", "*"})


def may_be_filled(release: Release, resource: Resource) -> bool:
    """Whether something may add keys to a ConfigMap or a Secret of the release."""
    return asks_a_controller(resource) or _may_be_written(release, resource.key, {"patch", "update", "*"})


def asks_a_controller(resource: Resource) -> bool:
    """To fill it in, or to copy it to other namespaces."""
    marks = " ".join((*resource.manifest.labels, *resource.manifest.annotations)).lower()
    return any(word in marks for word in table("breakage.yaml")["controller_words"])


def has_operator(release: Release, key: Key) -> bool:
    """An operator names what it makes after its custom resource."""
    parts = key.name.split("-")
    stems = {"-".join(parts[start:end]) for start in range(min(2, len(parts))) for end in range(1, len(parts) + 1)}
    return not stems.isdisjoint(_operated(release))


def _may_be_written(release: Release, key: Key, verbs: set[str]) -> bool:
    if key.kind in ("ConfigMap", "Secret") and key.name in _mentioned(release):
        return True
    # A lone workload that waits for the object never gets to write it.
    resources = {apis.resource_name(key.group, key.kind) or "", "*"}
    return len(release.pods.workloads) > 1 and heuristics.grants(release, verbs, resources)


@per_release
def _custom_resources(release: Release) -> list[Resource]:
    cluster, namespaces = release.cluster, {"", *(resource.key.namespace for resource in release.deployed)}
    places = (place for place in cluster.entries if place[2] in namespaces and not apis.is_builtin_group(place[0]))
    stored = [entry.resource for place in places for entry in cluster.of_kind(*place)]
    # What deploys this release holds its name and its values, and makes nothing beside it.
    others = [resource for resource in stored if resource.key.kind not in table("breakage.yaml")["deploying_kinds"]]
    return [resource for resource in release.deployed if not apis.is_builtin_group(resource.key.group)] + others


@per_release
def _operated(release: Release) -> set[str]:
    podless = table("pods.yaml")["podless_kinds"]
    return {resource.key.name for resource in _custom_resources(release) if resource.key.kind not in podless}


@per_release
def _mentioned(release: Release) -> set[str]:
    """The words in the places where a maker is told a name."""
    return set(re.findall(_WORD, json.dumps(list(_instructions(release)), default=str).replace("\\n", " ")))


def _instructions(release: Release) -> Iterator[Json]:
    for resource in _custom_resources(release):
        if resource.key.kind not in table("breakage.yaml")["reading_kinds"]:
            yield resource.key.name, resource.body.get("spec")
    for resource in release.deployed:
        yield [value for key, value in resource.manifest.annotations.items() if "secret" in key.lower()]
    for workload in release.pods.workloads:
        for _, container in () if workload.is_lasting else workload.containers():
            yield container.get("command"), container.get("args"), [dig(v, "value") for v in list_at(container, "env")]


def render_of(resource: Resource) -> "Render | None":
    """None for an object that no chart has rendered."""
    source = resource.manifest.source
    if not (source.origin and source.template):
        return None
    from lintkit.render.render import Render

    return source.origin if isinstance(source.origin, Render) else None


def given_values(source: Resource) -> list[tuple[str, str]]:
    """Each scalar that the user gives to the object's chart, with its dotted key."""
    if not (render := render_of(source)):
        return []
    from lintkit.render import values

    return list(values.leaves(render.requested.values))


def is_users_choice(source: Resource, name: str) -> bool:
    """Whether the name comes from a value, as that of an object which the user supplies does."""
    if not (render := render_of(source)):
        return False
    given = (value for key, value in given_values(source) if not key.lower().endswith("nameoverride"))
    if any(_may_render_as(value, name) for value in given):
        return True
    default = rf"""^[^#]*(?<![Oo]verride): +["']?{re.escape(name)}["']?\s*(?:[#,}}]|$)"""
    lines = (line for chart in render.chart.family() for line in chart.text("values.yaml").split("\n") if name in line)
    return any(re.search(default, line) for line in lines)


def _may_render_as(value: str, name: str) -> bool:
    """Many charts run a name through `tpl`."""
    if "{{" not in value:
        return value == name
    return name.startswith(value.partition("{{")[0]) and name.endswith(value.rpartition("}}")[2])
