"""The plugins in the server's order."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from lintkit.catalog import table
from lintkit.cluster.admission import classes, limit_ranges, pod_security
from lintkit.cluster.admission.policies.bindings import Bindings
from lintkit.cluster.admission.policies.matching import Attributes, mutator_of
from lintkit.cluster.admission.request import (
    ACCOUNT_MISSING,
    NAMESPACE_MISSING,
    POLICY_NOT_APPLIED,
    AdmissionRequest,
    Refusal,
    Verb,
)
from lintkit.cluster.admission.view import AdmissionView
from lintkit.cluster.references import made_by
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject, dig, text_at

# ServiceAccount: a pod needs its account, and gets a token that policies then see.


def is_on(view: AdmissionView) -> bool:
    """A cluster that has no `default` account anywhere could run no pod with the plugin, so it runs without."""
    listed = [name for name in _namespaces(view) if view.knows_all("", "ServiceAccount", name)]
    return not listed or any(view.cluster.get(Key("", "ServiceAccount", name, "default")) for name in listed)


def _namespaces(view: AdmissionView) -> list[str]:
    return [entry.resource.key.name for entry in view.entries("", "Namespace")] or ["default"]


def refusals(request: AdmissionRequest, view: AdmissionView) -> Iterator[Refusal]:
    if not request.creates("", "Pod"):
        return
    name, namespace = text_at(request.object, "spec", "serviceAccountName") or "default", request.key.namespace
    key = Key("", "ServiceAccount", namespace, name)
    if name != "default" and view.knows_all(*key[:3]) and not view.cluster.get(key):
        reason = f"namespace {namespace} has no ServiceAccount {name}"
        help = "Make the ServiceAccount first, or name one that is there."
        yield Refusal(ACCOUNT_MISSING, ("spec", "serviceAccountName"), reason, help, absent=key)


def with_account(pod: JsonObject, namespace: str, view: AdmissionView) -> JsonObject:
    name = pod["spec"].get("serviceAccountName", "default")
    account = view.get(Key("", "ServiceAccount", namespace, name))
    spec = pod["spec"] | {"serviceAccountName": name, "serviceAccount": name}
    if secrets := dig(account, "imagePullSecrets"):
        spec.setdefault("imagePullSecrets", secrets)
    if spec.get("automountServiceAccountToken", dig(account, "automountServiceAccountToken")) is not False:
        _mount_token(spec)
    return pod | {"spec": spec}


def _mount_token(spec: JsonObject) -> None:
    token = table("admission/facts.yaml")["token"]
    is_needed = False
    for field in filter(spec.get, ("initContainers", "containers")):
        mounted = [_with_mount(container, token["mount"]) for container in spec[field]]
        is_needed = is_needed or mounted != spec[field]
        spec[field] = mounted
    if is_needed:
        spec["volumes"] = [*spec.get("volumes", ()), token["volume"]]


def _with_mount(container: JsonObject, mount: JsonObject) -> JsonObject:
    mounts = container.get("volumeMounts", ())
    if any(each.get("mountPath") == mount["mountPath"] for each in mounts):
        return container
    return container | {"volumeMounts": [*mounts, mount]}


# NamespaceLifecycle: nothing is made in a namespace that is absent or on its way out.

_PATH = ("metadata", "namespace")


def refusal(name: str, view: AdmissionView) -> Refusal | None:
    """Of any creation in the namespace."""
    key = Key("", "Namespace", "", name)
    entry = view.cluster.get(key)
    if entry is None and view.knows_all("", "Namespace") and not made_by(key, ""):
        help = f"Make it first, with `kubectl create namespace {name}` or a Namespace that is applied earlier."
        return Refusal(NAMESPACE_MISSING, _PATH, f"the cluster has no namespace {name}", help, absent=key)
    if entry and entry.is_observed and dig(entry.resource.body, "status", "phase") == "Terminating":
        help = "Wait until it is gone, and make it again."
        return Refusal(NAMESPACE_MISSING, _PATH, f"namespace {name} is being deleted", help)
    return None


_KINDS_WITH_PLUGINS = ("Pod", "PersistentVolumeClaim", "Namespace", "PriorityClass")


class AdmissionChain:
    """For the requests of one release, which takes the cluster from `before` to `after`.

    Namespaces come before it and quota after it. They are apart, since they need no object and a ledger.
    """

    def __init__(self, before: AdmissionView, after: AdmissionView) -> None:
        self._before, self._after, self._bindings = before, after, Bindings(before, after)

    def concerns(self, operation: Verb, api_version: str, key: Key, view: AdmissionView) -> bool:
        """Whether anything would look at such a request. Most objects need not even be decoded."""
        if key.kind in _KINDS_WITH_PLUGINS or self._after.has_quota(key.namespace):
            return True
        return self._bindings.concern(operation, api_version, key, view)

    def mutated(self, request: AdmissionRequest, view: AdmissionView) -> AdmissionRequest:
        return request._replace(object=self._filled(request, view)) if request.operation == "CREATE" else request

    def refusals(self, request: AdmissionRequest, view: AdmissionView, heard: Collection[str] = ()) -> list[Refusal]:
        """Of a request that is `mutated`. The policies in `heard` are not asked.

        The server stops at the first plugin that refuses. Policies are asked all the same, so that an ignored finding
        hides no house rule.
        """
        found: list[Refusal] = []
        for answers in self._answers(request, view):
            found += answers
            if any(refusal.is_final for refusal in found):
                break
        found += self._bindings.refusals(request, view, heard)
        return self.despite_mutators(found, request, view)

    def despite_mutators(self, found: list[Refusal], request: AdmissionRequest, view: AdmissionView) -> list[Refusal]:
        mutator = mutator_of(Attributes(request, view), self._before) if found and request.object else ""
        why = f"{mutator} may change the object first, and lintkit cannot run it"
        return [each.doubted(why) if mutator and each.rule != POLICY_NOT_APPLIED else each for each in found]

    @cached_property
    def _has_accounts(self) -> bool:
        return is_on(self._before)

    def _filled(self, request: AdmissionRequest, view: AdmissionView) -> JsonObject:
        stored, namespace = request.object, request.key.namespace
        if request.is_for("", "PersistentVolumeClaim"):
            return classes.with_storage_class(stored, view)
        if request.is_for("networking.k8s.io", "Ingress"):
            return classes.with_ingress_class(stored, view)
        if not request.is_for("", "Pod"):
            return stored
        pod = limit_ranges.with_defaults(stored, namespace, view)
        pod = with_account(pod, namespace, view) if self._has_accounts else pod
        return classes.with_runtime(classes.with_priority(pod, view), view)

    def _answers(self, request: AdmissionRequest, view: AdmissionView) -> Iterator[Iterable[Refusal]]:
        if request.key.kind not in _KINDS_WITH_PLUGINS:
            return
        if self._has_accounts:
            yield refusals(request, view)
        for plugin in (
            classes.priority_refusals,
            classes.runtime_refusals,
            limit_ranges.refusals,
            pod_security.refusals,
        ):
            yield plugin(request, view)
