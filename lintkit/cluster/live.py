"""What a chart's templates can see of the cluster: its APIs, and its objects through `lookup`."""

import base64
import re
from collections.abc import Iterable, Iterator

from lintkit.catalog import table
from lintkit.cluster.references import made_by, preexisting
from lintkit.cluster.server import Server
from lintkit.cluster.state import Cluster, Entry, Target
from lintkit.kube import apis
from lintkit.kube.verdict import PLACEHOLDER_UID, Client
from lintkit.manifest.objects import NAME_LABEL, Manifest, defined_kind
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject, list_at, mapping_at, text_at

# Any value will do for what the server assigns, so long as templates that copy it stay valid.
_ASSIGNED = {"uid": PLACEHOLDER_UID, "creationTimestamp": "2020-01-01T00:00:00Z"}
# The kind in a call, or nothing if it is not spelt out. A comment that mentions `lookup` has no such arguments.
# It starts with the word and not with `\b`, since `re` finds plain text many times faster.
_LOOKUP = re.compile(rb"""lookup(?<!\wlookup)\s+(?=[\\"`$.(])(?:\\?["`][\w./-]+\\?["`]\s+\\?["`](\w+))?""")


def capabilities(code: bytes, target: Target, cluster: Cluster, crds: Iterable[Manifest] = ()) -> tuple[str, ...]:
    """What the templates' `code` can ask about once `crds` are installed too, so that equal renders are seen to be."""
    if b"APIVersions" not in code:
        return ()
    served = (*crds, *(installed.crd for installed in cluster.definitions.values()))
    named = (crd for crd in served if crd.is_crd and defined_kind(crd)[0].encode() in code)
    custom = {entry for crd in named for entry in api_versions(crd)}
    custom |= {
        api for api in cluster.apis if "." in (group := api.partition("/")[0]) and not apis.is_builtin_group(group)
    }
    return (*apis.capabilities(target.minor), *sorted(custom.union(target.api_versions)))


def objects(code: bytes, target: Target, cluster: Cluster) -> tuple[JsonObject, ...]:
    """What `lookup` finds, of the kinds that the templates' `code` names."""
    found = {_identity(body): _with_server_fields(body) for body in preexisting(target.namespace)}
    if cluster.knows_all("", "Namespace", "") and not made_by(Key("", "Namespace", "", target.namespace), ""):
        del found["Namespace", "", target.namespace]
    asked = {kind.decode() for kind in _LOOKUP.findall(code)}
    server = Server(target.minor, [Client.HELM3], lambda _: None)
    for entry in cluster.with_kinds(lambda kind: bool(kind) and kind.encode() in code):
        if entry.is_observed:
            # There may be thousands, so a kind that the templates merely make is left out.
            if "" in asked or entry.resource.key.kind in asked:
                found[_identity(entry.resource.body)] = _without_managers(entry.resource.body)
        elif not entry.assumed:
            body = _as_stored(entry, server)
            found[_identity(body)] = _with_server_fields(body)
    return tuple(found.values())


def _with_server_fields(body: JsonObject) -> JsonObject:
    """A template may reach into these without a test, since every stored object has them."""
    kind, metadata = body["kind"], body["metadata"] | _ASSIGNED
    if kind == "Namespace":
        metadata["labels"] = mapping_at(metadata, "labels") | {NAME_LABEL: metadata["name"]}
    status = table("helm.yaml")["looked_up_status"].get(kind, {} if "spec" in body else None)
    return body | {"metadata": metadata} | ({} if status is None else {"status": status | mapping_at(body, "status")})


def _without_managers(body: JsonObject) -> JsonObject:
    return body | {"metadata": {key: value for key, value in body["metadata"].items() if key != "managedFields"}}


def _identity(body: JsonObject) -> tuple[str, str, str]:
    return body["kind"], text_at(body, "metadata", "namespace"), text_at(body, "metadata", "name")


def api_versions(crd: Manifest) -> Iterator[str]:
    """What a CRD adds to .Capabilities.APIVersions."""
    group, kind = defined_kind(crd)
    served = [text_at(v, "name") for v in list_at(crd.body, "spec", "versions") if mapping_at(v).get("served")]
    for version in served or [text_at(crd.body, "spec", "version")]:
        if all(part.replace(".", "").replace("-", "").isalnum() for part in (group, version, kind)):
            yield from (f"{group}/{version}", f"{group}/{version}/{kind}")


def _as_stored(entry: Entry, server: Server) -> JsonObject:
    body = {**entry.resource.body, "metadata": _stored_metadata(entry)}
    if entry.resource.key[:2] == ("", "Secret"):
        return _with_encoded_data(body)
    # The spec holds what the cluster fills in: defaults, addresses, node ports and a bound claim's volume.
    if "spec" in body and entry.subject and not entry.resource.manifest.is_crd:
        live = entry.live or server.create(entry.subject, Client.HELM3).live
        body["spec"] = live.stored.get("spec", body["spec"])
    return body


def _stored_metadata(entry: Entry) -> JsonObject:
    manifest, names = entry.resource.manifest, table("helm.yaml")["ownership"]
    metadata = {**mapping_at(manifest.body, "metadata"), "name": manifest.name}
    metadata["namespace"] = entry.resource.key.namespace
    if entry.owner and entry.owner.tool == "helm":
        metadata["labels"] = {**manifest.labels, names["label"]: "Helm"}
        owner = {names["name"]: entry.owner.name, names["namespace"]: entry.owner.namespace}
        metadata["annotations"] = {**manifest.annotations, **owner}
    return metadata


def _with_encoded_data(secret: JsonObject) -> JsonObject:
    data = {key: value or "" for key, value in mapping_at(secret, "data").items()}
    for key, value in mapping_at(secret, "stringData").items():
        data[key] = base64.b64encode(str(value or "").encode()).decode()
    rest = {key: value for key, value in secret.items() if key not in ("data", "stringData")}
    return {**rest, "data": data} if data else rest
