"""The objects that a binding hands to its policy as `params`."""

from typing import NamedTuple

from lintkit.cluster.admission.view import AdmissionView
from lintkit.cluster.admission.wire import stored_object
from lintkit.cluster.state import Entry
from lintkit.kube import apis
from lintkit.kube.selectors import matches
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject, text_at


class Params(NamedTuple):
    """The policy runs once for each of `found`."""

    found: list[JsonObject | None]
    fault: str = ""  # why the server cannot set the binding up
    unseen: str = ""  # what the cluster may have, and lintkit has not


class ParamFinder:
    """Keeps each param in the form in which policies see it."""

    def __init__(self) -> None:
        self._seen: dict[object, JsonObject] = {}

    def find(self, param_kind: JsonObject, reference: JsonObject | None, namespace: str, view: AdmissionView) -> Params:
        group, kind = apis.group_of(text_at(param_kind, "apiVersion")), text_at(param_kind, "kind")
        is_namespaced = _is_namespaced(group, kind, view)
        lacks_crd = is_namespaced is None and view.knows_all("apiextensions.k8s.io", "CustomResourceDefinition")
        if lacks_crd and not view.cluster.of_kind(group, kind):
            return Params([], fault=f"the cluster does not serve {kind}, the kind of its params")
        if reference is None:
            return Params([None])
        place = reference.get("namespace") or namespace
        if is_namespaced is False and reference.get("namespace"):
            return Params([], fault=f"its paramRef names a namespace, and {kind} has none")
        if is_namespaced and not place:
            return Params([], fault="its paramRef names no namespace, and the object is in none")
        place = "" if is_namespaced is False else place
        if found := _selected(group, kind, place, reference, is_namespaced is None, view):
            return Params([self._as_seen(entry, view) for entry in found])
        wanted = f"{kind} {reference.get('name') or 'that its paramRef selects'}"
        wanted += f" in namespace {place}" if place and is_namespaced else ""
        if not view.knows_all(group, kind, place):
            return Params([], unseen=wanted)
        is_needed = reference.get("parameterNotFoundAction") != "Allow"
        return Params([], fault=f"the cluster has no {wanted}" if is_needed else "")

    def _as_seen(self, entry: Entry, view: AdmissionView) -> JsonObject:
        if entry.resource not in self._seen:
            self._seen[entry.resource] = stored_object(view.stored(entry), entry.resource.key.namespace, view.minor)
        return self._seen[entry.resource]


def _is_namespaced(group: str, kind: str, view: AdmissionView) -> bool | None:
    if apis.is_builtin_group(group):
        return apis.is_namespaced(group, kind)
    crd = view.crd(group, kind)
    return text_at(crd, "spec", "scope") != "Cluster" if crd else None


def _selected(
    group: str, kind: str, place: str, reference: JsonObject, lacks_crd: bool, view: AdmissionView
) -> list[Entry]:
    """Without its CRD, a param that is written with no namespace is taken to be cluster-wide."""
    name = reference.get("name")
    if lacks_crd:
        entries = [e for e in view.cluster.of_kind(group, kind) if e.resource.manifest.namespace in ("", place)]
    elif name:
        entries = list(filter(None, [view.cluster.get(Key(group, kind, place, name))]))
    else:
        entries = view.entries(group, kind, place)
    if name:
        return [entry for entry in entries if entry.resource.key.name == name]
    return [entry for entry in entries if matches(reference.get("selector", {}), entry.resource.manifest.labels)]
