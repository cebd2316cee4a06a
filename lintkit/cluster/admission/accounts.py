"""ServiceAccount: a pod needs its account, and gets a token that policies then see."""

from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.cluster.admission.request import AdmissionRequest, Refusal
from lintkit.cluster.admission.rules import ACCOUNT_MISSING
from lintkit.cluster.admission.view import View
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject, dig, text_at


def is_on(view: View) -> bool:
    """A cluster that has no `default` account anywhere could run no pod with the plugin, so it runs without."""
    listed = [name for name in _namespaces(view) if view.knows_all("", "ServiceAccount", name)]
    return not listed or any(view.cluster.get(Key("", "ServiceAccount", name, "default")) for name in listed)


def _namespaces(view: View) -> list[str]:
    return [entry.resource.key.name for entry in view.entries("", "Namespace")] or ["default"]


def refusals(request: AdmissionRequest, view: View) -> Iterator[Refusal]:
    if not request.creates("", "Pod"):
        return
    name, namespace = text_at(request.object, "spec", "serviceAccountName") or "default", request.key.namespace
    key = Key("", "ServiceAccount", namespace, name)
    if name != "default" and view.knows_all(*key[:3]) and not view.cluster.get(key):
        reason = f"namespace {namespace} has no ServiceAccount {name}"
        help = "Make the ServiceAccount first, or name one that is there."
        yield Refusal(ACCOUNT_MISSING, ("spec", "serviceAccountName"), reason, help, absent=key)


def with_account(pod: JsonObject, namespace: str, view: View) -> JsonObject:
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
