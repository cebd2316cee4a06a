"""Priority, RuntimeClass and the default classes: what a class adds to an object, and when it refuses one."""

from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.cluster.admission.amounts import amounts_at
from lintkit.cluster.admission.request import POD_CLASS, AdmissionRequest, Refusal
from lintkit.cluster.admission.view import AdmissionView
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject, dig, list_at, mapping_at, text_at

_PRIORITY = "scheduling.k8s.io", "PriorityClass"
_RUNTIME = "node.k8s.io", "RuntimeClass"
_PREEMPTS = "PreemptLowerPriority"


def with_priority(pod: JsonObject, view: AdmissionView) -> JsonObject:
    if (found := _priority_class(pod["spec"], view)) is None:
        return pod
    resolved = {"priority": found.get("value", 0), "preemptionPolicy": found.get("preemptionPolicy", _PREEMPTS)}
    if name := text_at(found, "metadata", "name"):
        resolved["priorityClassName"] = name
    return pod | {"spec": pod["spec"] | resolved}


def _priority_class(spec: JsonObject, view: AdmissionView) -> JsonObject | None:
    """The class that applies, which is empty where none does. None if it is not in the input."""
    name = spec.get("priorityClassName")
    if not name:
        defaults = _global_defaults(view)
        unset: JsonObject | None = {} if view.knows_all(*_PRIORITY) else None
        return min(defaults, key=lambda each: each.get("value", 0), default=unset)
    if name in (built_in := table("admission/facts.yaml")["system_priorities"]):
        return {"value": built_in[name]}
    return view.get(Key(*_PRIORITY, "", name))


def _global_defaults(view: AdmissionView) -> list[JsonObject]:
    return [each for each in view.of_kind(*_PRIORITY) if each.get("globalDefault")]


def priority_refusals(request: AdmissionRequest, view: AdmissionView) -> Iterator[Refusal]:
    if request.is_for(*_PRIORITY) and request.object.get("globalDefault"):
        names = [text_at(each, "metadata", "name") for each in _global_defaults(view)]
        if names and request.key.name not in names:
            reason = f"PriorityClass {names[0]} is the default already, and there can be only one"
            yield Refusal(POD_CLASS, ("globalDefault",), reason, "Remove globalDefault from one of them.")
    if not request.creates("", "Pod"):
        return
    written = mapping_at(request.written, "spec")
    found = _priority_class(written, view)
    if found is None:
        if written.get("priorityClassName") and view.knows_all(*_PRIORITY):
            yield _missing(_PRIORITY, "priorityClassName", written)
        return
    for field in ("priority", "preemptionPolicy"):
        resolved = request.object["spec"].get(field)
        if written.get(field) not in (None, resolved):
            reason = f"{field} is {written[field]}, but the server takes it from the PriorityClass and finds {resolved}"
            yield Refusal(POD_CLASS, ("spec", field), reason, f"Remove {field}, and set only priorityClassName.")


def _missing(group_kind: tuple[str, str], field: str, spec: JsonObject) -> Refusal:
    kind, key = group_kind[1], Key(*group_kind, "", spec[field])
    help = f"Make the {kind} first, or name one that `kubectl get {kind.lower()}` lists."
    return Refusal(POD_CLASS, ("spec", field), f"the cluster has no {kind} {key.name}", help, absent=key)


def _runtime_class(spec: JsonObject, view: AdmissionView) -> JsonObject | None:
    name = spec.get("runtimeClassName")
    return view.get(Key(*_RUNTIME, "", name)) if name else None


def with_runtime(pod: JsonObject, view: AdmissionView) -> JsonObject:
    spec = pod["spec"]
    if (found := _runtime_class(spec, view)) is None:
        return pod
    own = spec.get("tolerations", [])
    added = {
        "overhead": spec.get("overhead") or dig(found, "overhead", "podFixed"),
        "nodeSelector": mapping_at(found, "scheduling", "nodeSelector") | spec.get("nodeSelector", {}),
        "tolerations": own + [each for each in list_at(found, "scheduling", "tolerations") if each not in own],
    }
    return pod | {"spec": spec | {field: value for field, value in added.items() if value}}


def runtime_refusals(request: AdmissionRequest, view: AdmissionView) -> Iterator[Refusal]:
    if not request.creates("", "Pod"):
        return
    spec = request.object["spec"]
    found = _runtime_class(spec, view)
    if found is None and spec.get("runtimeClassName"):
        if view.knows_all(*_RUNTIME):
            yield _missing(_RUNTIME, "runtimeClassName", spec)
        return
    if amounts_at(spec, "overhead") != amounts_at(found, "overhead", "podFixed"):
        reason = "overhead is not that of the pod's RuntimeClass"
        yield Refusal(POD_CLASS, ("spec", "overhead"), reason, "Remove it; the server fills it in.")
    for label, value in mapping_at(found, "scheduling", "nodeSelector").items():
        if spec["nodeSelector"][label] != value:
            reason = f"RuntimeClass {spec['runtimeClassName']} selects nodes with {label}={value}, and the pod others"
            yield Refusal(POD_CLASS, ("spec", "nodeSelector", label), reason, "Remove that label from nodeSelector.")


def with_storage_class(claim: JsonObject, view: AdmissionView) -> JsonObject:
    if storage_class(claim) is not None:
        return claim
    return _with_default(claim, "storageClassName", view.of_kind("storage.k8s.io", "StorageClass"))


def with_ingress_class(ingress: JsonObject, view: AdmissionView) -> JsonObject:
    annotation = table("admission/facts.yaml")["ingress_class_annotation"]
    if dig(ingress, "spec", "ingressClassName") or annotation in mapping_at(ingress, "metadata", "annotations"):
        return ingress
    return _with_default(ingress, "ingressClassName", view.of_kind("networking.k8s.io", "IngressClass"))


def _with_default(stored: JsonObject, field: str, candidates: list[JsonObject]) -> JsonObject:
    """Of several default classes the newest counts."""
    marks = table("admission/facts.yaml")["default_class"]
    classes = (mapping_at(each, "metadata") for each in candidates)
    defaults = [each for each in classes if any(dig(each, "annotations", mark) == "true" for mark in marks)]
    if not defaults:
        return stored
    defaults.sort(key=lambda each: text_at(each, "name"))
    newest = max(defaults, key=lambda each: (not each.get("creationTimestamp"), text_at(each, "creationTimestamp")))
    return stored | {"spec": mapping_at(stored, "spec") | {field: text_at(newest, "name")}}


def storage_class(claim: JsonObject) -> str | None:
    annotated = dig(claim, "metadata", "annotations", table("admission/facts.yaml")["storage_class_annotation"])
    name: str | None = dig(claim, "spec", "storageClassName") if annotated is None else annotated
    return name
