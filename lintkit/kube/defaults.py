"""What the server fills in while it decodes: the constants of defaults.yaml, and values computed from other fields."""

import base64
import re
from collections.abc import Callable
from functools import cache

from lintkit.catalog import table
from lintkit.kube.apis import holds, on_version, split
from lintkit.kube.schema import Struct
from lintkit.manifest.values import Json, JsonObject, dig, mapping_at

DefaultingStep = Callable[[JsonObject], None]  # changes a freshly decoded struct in place


@cache
def steps(struct: Struct) -> list[DefaultingStep]:
    """What to do to one struct once its fields are decoded."""
    defaults = table("defaults.yaml")
    rows = defaults.get(struct.name, defaults.get(struct.bare_name, []))
    rows = [{"set": rows}] if isinstance(rows, dict) else rows
    return [_step(row, struct) for row in rows if on_version(row, struct.minor)]


@cache
def implied(struct: Struct) -> list[str]:
    """Struct fields that are not pointers exist even when left out, and so do their defaults."""
    inline = ((key, field) for key, field in struct.fields.items() if field.shape == "struct" and not field.pointer)
    return [key for key, field in inline if steps(field.struct) or implied(field.struct)]


def _step(row: JsonObject, struct: Struct) -> DefaultingStep:
    if "compute" in row:
        return _COMPUTED[row["compute"]]
    values = [(split(dotted), value) for dotted, value in row["set"].items() if split(dotted)[0] in struct.fields]
    when = row.get("when")

    def fill(target: JsonObject) -> None:
        if when is None or holds(when, target):
            for path, value in values:
                _set_default(target, path, value)

    flat = [(path[0], value) for path, value in values]

    def fill_flat(target: JsonObject) -> None:
        for key, value in flat:
            if key not in target:
                target[key] = value

    return fill_flat if when is None and all(len(path) == 1 and value != {} for path, value in values) else fill


def _set_default(target: JsonObject, path: tuple[str, ...], value: Json) -> None:
    for key in path[:-1]:
        target = target.setdefault(key, {})
    target.setdefault(path[-1], {} if value == {} else value)


# Only a reference that parses has a tag; one that does not gets IfNotPresent.
_NAME = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_LATEST = rf"(?:[a-zA-Z0-9][a-zA-Z0-9.-]*(?::[0-9]+)?/)?{_NAME}(?:/{_NAME})*(?::latest(?:@\w+:[0-9a-f]{{32,}})?)?"


def _policy_for(image: str) -> str:
    if ":" in image.rpartition("/")[2] and ":latest" not in image:
        return "IfNotPresent"
    return "Always" if len(image) < 400 and re.fullmatch(_LATEST, image) else "IfNotPresent"


def _pull_policy(container: JsonObject) -> None:
    if "imagePullPolicy" not in container:
        container["imagePullPolicy"] = _policy_for(container.get("image", ""))


def _image_volume_policy(source: JsonObject) -> None:
    source.setdefault("pullPolicy", _policy_for(source.get("reference", "")))


def _empty_dir(volume: JsonObject) -> None:
    if len(volume) == ("name" in volume):
        volume["emptyDir"] = {}


def _account_alias(spec: JsonObject) -> None:
    if name := spec.get("serviceAccountName") or spec.get("serviceAccount"):
        spec["serviceAccountName"] = spec["serviceAccount"] = name


def _containers(spec: JsonObject) -> list[JsonObject]:
    return [*spec.get("containers", ()), *spec.get("initContainers", ())]


def _host_ports(spec: JsonObject) -> None:
    if spec.get("hostNetwork"):
        for container in _containers(spec):
            for port in container.get("ports", ()):
                if "containerPort" in port:
                    port.setdefault("hostPort", port["containerPort"])


def _no_restart_policy(spec: JsonObject) -> None:
    for container in spec.get("containers", ()):
        container.pop("restartPolicy", None)


def _no_image_volumes(spec: JsonObject) -> None:
    if names := {volume.get("name") for volume in spec.get("volumes", ()) if "image" in volume}:
        for owner, key in [(spec, "volumes"), *((container, "volumeMounts") for container in _containers(spec))]:
            if kept := [entry for entry in owner.pop(key, ()) if entry.get("name") not in names]:
                owner[key] = kept


def _secret_names(account: JsonObject) -> None:
    if "secrets" in account:
        account["secrets"] = [{"name": secret["name"]} if "name" in secret else {} for secret in account["secrets"]]


def _pod(pod: JsonObject) -> None:
    """A Pod gets these; a pod template does not."""
    _host_ports(pod["spec"])
    if pod["spec"].get("terminationGracePeriodSeconds", 0) < 0:
        pod["spec"]["terminationGracePeriodSeconds"] = 1
    for container in _containers(pod["spec"]):
        if limits := dig(container, "resources", "limits"):
            container["resources"]["requests"] = limits | container["resources"].get("requests", {})


def _target_port(port: JsonObject) -> None:
    if not port.get("targetPort") and "port" in port:
        port["targetPort"] = port["port"]


def _session_affinity(spec: JsonObject) -> None:
    if spec["sessionAffinity"] == "None":
        spec.pop("sessionAffinityConfig", None)


def _string_data(secret: JsonObject) -> None:
    for key, text in secret.pop("stringData", {}).items():
        secret.setdefault("data", {})[key] = base64.b64encode(text.encode(errors="replace")).decode()


def _flat_selector(spec: JsonObject) -> None:
    if labels := mapping_at(spec, "template", "metadata", "labels"):
        spec.setdefault("selector", labels)


def _label_selector(spec: JsonObject) -> None:
    if labels := mapping_at(spec, "template", "metadata", "labels"):
        spec.setdefault("selector", {"matchLabels": labels})


def _claim_templates(spec: JsonObject) -> None:
    for claim in spec.get("volumeClaimTemplates", ()):
        claim.pop("apiVersion", None)
        claim.pop("kind", None)


def _policy_types(spec: JsonObject) -> None:
    spec.setdefault("policyTypes", ["Ingress", "Egress"] if "egress" in spec else ["Ingress"])


def _container_limits(item: JsonObject) -> None:
    if item.get("type") == "Container":
        if limits := item.get("max", {}) | item.get("default", {}):
            item["default"] = limits
        if requests := item.get("min", {}) | limits | item.get("defaultRequest", {}):
            item["defaultRequest"] = requests


def _default_proc_mount(context: JsonObject) -> None:
    if "procMount" in context:
        context["procMount"] = "Default"


_COMPUTED: dict[str, DefaultingStep] = {
    "account-alias": _account_alias,
    "claim-templates": _claim_templates,
    "container-limits": _container_limits,
    "default-proc-mount": _default_proc_mount,
    "empty-dir": _empty_dir,
    "flat-selector": _flat_selector,
    "host-ports": _host_ports,
    "image-volume-policy": _image_volume_policy,
    "label-selector": _label_selector,
    "no-image-volumes": _no_image_volumes,
    "no-restart-policy": _no_restart_policy,
    "pod": _pod,
    "policy-types": _policy_types,
    "pull-policy": _pull_policy,
    "secret-names": _secret_names,
    "session-affinity": _session_affinity,
    "string-data": _string_data,
    "target-port": _target_port,
}
