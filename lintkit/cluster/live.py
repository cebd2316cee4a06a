"""What a chart's templates can see of the cluster: its APIs, and its objects through `lookup`."""

import base64
from collections.abc import Iterable, Iterator

from lintkit.catalog import table
from lintkit.cluster.release import Release, Target, defined_kind
from lintkit.cluster.resource import Resource
from lintkit.cluster.state import preexisting
from lintkit.kube import apis
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import JsonObject, list_at, mapping_at, text_at
from lintkit.render.chart import Chart

# Any value will do for what the server assigns, so long as templates that copy it stay valid.
STAND_IN_UID = "00000000-0000-4000-8000-000000000000"
_ASSIGNED = {"uid": STAND_IN_UID, "creationTimestamp": "2020-01-01T00:00:00Z"}


def asks_for_apis(chart: Chart) -> bool:
    return b"APIVersions" in chart.template_text


def capabilities(chart: Chart, minor: int, crds: Iterable[Manifest]) -> tuple[str, ...]:
    """Without the CRDs that the chart cannot be asking about, so that equal renders are seen to be equal."""
    if not asks_for_apis(chart):
        return ()
    named = (crd for crd in crds if crd.is_crd and defined_kind(crd)[0].encode() in chart.template_text)
    return (*apis.capabilities(minor), *sorted({entry for crd in named for entry in _entries(crd)}))


def objects(target: Target, release: Release | None) -> tuple[JsonObject, ...]:
    """What `lookup` finds once `release` is installed."""
    found = {_identity(body): body for body in preexisting(target.namespace)}
    for resource in _survivors(release) if release else ():
        body = _stored(resource, target)
        found[_identity(body)] = body
    return tuple(found.values())


def survives(resource: Resource, target: Target) -> bool:
    if not resource.hook:
        return True
    ran = target.hooks and resource.runs_on("pre-install", "post-install")
    return ran and not resource.is_deleted_on("hook-succeeded")


def _survivors(release: Release) -> Iterator[Resource]:
    return (r for r in release.all if r.key.kind and r.key.name and survives(r, release.target))


def _identity(body: JsonObject) -> tuple[str, str, str]:
    return body["kind"], text_at(body, "metadata", "namespace"), text_at(body, "metadata", "name")


def _entries(crd: Manifest) -> Iterator[str]:
    group, kind = defined_kind(crd)
    served = [text_at(v, "name") for v in list_at(crd.body, "spec", "versions") if mapping_at(v).get("served")]
    for version in served or [text_at(crd.body, "spec", "version")]:
        if all(part.replace(".", "").replace("-", "").isalnum() for part in (group, version, kind)):
            yield from (f"{group}/{version}", f"{group}/{version}/{kind}")


def _stored(resource: Resource, target: Target) -> JsonObject:
    manifest, names = resource.manifest, table("helm.yaml")["ownership"]
    metadata = {**mapping_at(manifest.body, "metadata"), **_ASSIGNED, "name": manifest.name}
    metadata["namespace"] = resource.key.namespace
    if not resource.hook and not resource.in_crds:
        metadata["labels"] = {**manifest.labels, names["label"]: "Helm"}
        owner = {names["name"]: target.name, names["namespace"]: target.namespace}
        metadata["annotations"] = {**manifest.annotations, **owner}
    body = {**manifest.body, "metadata": metadata}
    if resource.key[:2] == ("", "Secret"):
        plain = mapping_at(body.pop("stringData", None))
        data = {key: value or "" for key, value in mapping_at(body.pop("data", None)).items()}
        data.update({key: base64.b64encode(str(value or "").encode()).decode() for key, value in plain.items()})
        body.update({"data": data} if data else {})
    return body
