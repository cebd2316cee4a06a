"""Rules that relate a pod's containers, volumes and settings to each other."""

import re
from collections.abc import Iterator

from lintkit.kube.refusals import (
    INVALID_LABEL,
    INVALID_NAME,
    INVALID_PORT,
    INVALID_PROBE,
    INVALID_RESOURCES,
    MOUNT_WITHOUT_VOLUME,
)
from lintkit.kube.validation.check import Validation
from lintkit.kube.validation.security import Placed
from lintkit.manifest.values import FieldPath, JsonObject, dig, show

# The annotations that the server reads on a pod or a pod template.

_APPARMOR = "container.apparmor.security.beta.kubernetes.io/"
_POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod"
_CONTAINER_SECCOMP = "container.seccomp.security.alpha.kubernetes.io/"
_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
_TYPES = {"runtime/default": "RuntimeDefault", "docker/default": "RuntimeDefault", "unconfined": "Unconfined"}
_PROFILES = "Use runtime/default, unconfined or localhost/NAME."


def validate(check: Validation, annotations: JsonObject, pod_spec: JsonObject, path: FieldPath) -> None:
    containers = {c.get("name"): c for field in ("containers", "initContainers") for c in pod_spec.get(field, ())}
    for key, value in annotations.items():
        place, container = (*path, key), containers.get(key.partition("/")[2])
        if key.startswith(_APPARMOR):
            _apparmor(check, value, container, place)
        elif key == _POD_SECCOMP:
            _seccomp(check, value, pod_spec, place)
        elif key.startswith(_CONTAINER_SECCOMP):
            _seccomp(check, value, container, place)
        elif key == _DELETION_COST and check.has("deletion-cost") and not _is_cost(value):
            check.error(place, f"is {show(value)}, which is no 32-bit integer", "Use a number with no leading + or 0.")


def _is_cost(text: str) -> bool:
    return bool(re.fullmatch("0|-[0-9]{1,20}|[1-9][0-9]{0,10}", text)) and -(2**31) <= int(text) < 2**31


def _apparmor(check: Validation, profile: str, container: JsonObject | None, path: FieldPath) -> None:
    if container is None:
        check.error(path, "names no container of this pod", "End the key with the name of a container.")
    if profile not in ("", "runtime/default", "unconfined") and not profile.startswith("localhost/"):
        check.error(path, f"is {show(profile)}, which is no AppArmor profile", _PROFILES)
    elif check.has("apparmor-field"):
        _agrees(check, profile, dig(container, "securityContext", "appArmorProfile"), path)


def _seccomp(check: Validation, profile: str, owner: JsonObject | None, path: FieldPath) -> None:
    if profile.startswith("localhost/"):
        check.text(path, profile.removeprefix("localhost/"), "relative-path")
    elif profile not in _TYPES:
        check.error(path, f"is {show(profile)}, which is no seccomp profile", _PROFILES)
        return
    if check.has("seccomp-field") and check.old is None:
        _agrees(check, profile, dig(owner, "securityContext", "seccompProfile"), path)


def _agrees(check: Validation, profile: str, field: JsonObject | None, path: FieldPath) -> None:
    if field is None:
        return
    if profile != f"localhost/{field.get('localhostProfile')}" and _TYPES.get(profile) != field.get("type"):
        check.error(path, "names another profile than the securityContext does", "Remove the annotation.")


_SPECIAL_ANNOTATIONS = ("seccomp.security.", "container.seccomp.", "container.apparmor.", "controller.kubernetes.io/")


def containers_of(pod_spec: JsonObject, path: FieldPath) -> Placed:
    return [
        (container, (*path, field, index))
        for field in ("containers", "initContainers")
        for index, container in enumerate(pod_spec.get(field, ()))
    ]


def pod(check: Validation, value: JsonObject, path: FieldPath) -> None:
    template(check, value, path)
    pod_spec = value.get("spec", {})
    for container, place in containers_of(pod_spec, (*path, "spec")):
        check.text((*place, "image"), container.get("image", ""), "trimmed")
    if "nodeName" in pod_spec and "schedulingGates" in pod_spec and check.has("scheduling-gates"):
        check.forbidden((*path, "spec", "nodeName"), "while the pod has scheduling gates")


def template(check: Validation, value: JsonObject, path: FieldPath) -> None:
    annotations = value.get("metadata", {}).get("annotations")
    if annotations and any(key.startswith(_SPECIAL_ANNOTATIONS) for key in annotations):
        validate(check, annotations, value.get("spec", {}), (*path, "metadata", "annotations"))


def spec(check: Validation, value: JsonObject, path: FieldPath) -> None:
    containers = containers_of(value, path)
    volumes = {volume.get("name"): volume for volume in value.get("volumes", ())}
    names = set()
    for container, place in containers:
        if (name := container.get("name")) and name in names:
            check.repeated((*place, "name"), name, INVALID_NAME)
        names.add(name)
        if "volumeMounts" in container or "volumeDevices" in container:
            _mounts(check, container, volumes, place)
        if "lifecycle" in container or "resizePolicy" in container or "claims" in container.get("resources", ()):
            _container_in_pod(check, container, value, place)
    _host_ports(check, value, containers)
    if "dnsConfig" in value:
        _dns(check, value, (*path, "dnsConfig"))
    if "resources" in value and check.has("pod-resources"):
        from lintkit.kube.validation import resources

        resources.pod_covers_containers(check, value, path)
    if _has_host_settings(value, containers):
        from lintkit.kube.validation import security

        security.pod_settings(check, value, containers, path)


def _has_host_settings(value: JsonObject, containers: Placed) -> bool:
    if "os" in value or "hostUsers" in value or "hostPID" in value or "hostNetwork" in value or "hostIPC" in value:
        return True
    contexts = [
        value.get("securityContext", ()),
        *(container.get("securityContext", ()) for container, _ in containers),
    ]
    return any("windowsOptions" in context or "procMount" in context for context in contexts)


def _mounts(check: Validation, container: JsonObject, volumes: JsonObject, path: FieldPath) -> None:
    for field in ("volumeMounts", "volumeDevices"):
        for index, mount in enumerate(container.get(field, ())):
            if (name := mount.get("name")) and name not in volumes:
                _no_volume(check, name, volumes, (*path, field, index, "name"))
    mounts = container.get("volumeMounts", ())
    for index, device in enumerate(container.get("volumeDevices", ())):
        place, volume = (*path, "volumeDevices", index), volumes.get(device.get("name"))
        if volume is not None and "persistentVolumeClaim" not in volume and "ephemeral" not in volume:
            check.error((*place, "name"), "names a volume that is no claim", "Only a claim can be a block device.")
        if any(device.get("name") == m.get("name") or device.get("devicePath") == m.get("mountPath") for m in mounts):
            check.error(place, "shares its name or path with a volume mount", "Use the volume in one way only.")


def _no_volume(check: Validation, name: str, volumes: JsonObject, path: FieldPath) -> None:
    known = ", ".join(sorted(filter(None, volumes)))
    help = f"Add a volume of that name, or use one of: {known}." if known else "Add a volume of that name."
    check.error(path, f"is {show(name)}, but the pod has no such volume", help, MOUNT_WITHOUT_VOLUME)


def _container_in_pod(check: Validation, container: JsonObject, pod_spec: JsonObject, path: FieldPath) -> None:
    grace = pod_spec.get("terminationGracePeriodSeconds", 30)
    for event in ("postStart", "preStop"):
        sleep = dig(container, "lifecycle", event, "sleep")
        least = 0 if check.has("zero-sleep") else 1
        if sleep is not None and check.has("sleep-action") and not least <= sleep.get("seconds", 0) <= grace:
            message = f"is {sleep.get('seconds', 0)}, but must be from {least} to the grace period of {grace}"
            help = "Change it, or raise terminationGracePeriodSeconds."
            check.error((*path, "lifecycle", event, "sleep", "seconds"), message, help, INVALID_PROBE)
    if pod_spec.get("restartPolicy") == "Never" and check.has("resize-policy"):
        for index, policy in enumerate(container.get("resizePolicy", ())):
            place, when = (*path, "resizePolicy", index, "restartPolicy"), "in a pod that never restarts"
            check.among(place, policy.get("restartPolicy", "NotRequired"), ["NotRequired"], when)
    if check.has("resource-claims"):
        _claims(check, container, pod_spec, (*path, "resources", "claims"))


def _claims(check: Validation, container: JsonObject, pod_spec: JsonObject, path: FieldPath) -> None:
    declared = {claim.get("name") for claim in pod_spec.get("resourceClaims", ())}
    seen: set[tuple[str, str]] = set()
    for index, claim in enumerate(dig(container, "resources", "claims") or ()):
        name, request = claim.get("name", ""), claim.get("request", "")
        if not name or name not in declared:
            message = f"names {show(name)}, which is not among the pod's resourceClaims"
            check.error((*path, index), message, "Declare the claim on the pod.", INVALID_RESOURCES)
        if any(name == other and (request == part or not request or not part) for other, part in seen):
            check.repeated((*path, index), name, INVALID_RESOURCES)
        if request:
            check.text((*path, index, "request"), request, "dns-label")
        seen.add((name, request))


def _host_ports(check: Validation, pod_spec: JsonObject, containers: Placed) -> None:
    shared: set[tuple[object, ...]] = set()
    for container, path in containers:
        is_init = path[-2] == "initContainers"
        taken = set() if is_init else shared  # init containers run one at a time
        for port, place in _ports_on_host(container, path):
            key = (port["hostPort"], port.get("protocol", "TCP"), port.get("hostIP"))
            if key in taken:
                check.repeated(place, port["hostPort"], INVALID_PORT)
            taken.add(key)
            if pod_spec.get("hostNetwork") and not is_init and port["hostPort"] != port.get("containerPort"):
                message = "differs from containerPort, though the pod uses the host's network"
                check.error(place, message, "Remove hostPort, or make the two equal.", INVALID_PORT)


def _ports_on_host(container: JsonObject, path: FieldPath) -> Iterator[tuple[JsonObject, FieldPath]]:
    for index, port in enumerate(container.get("ports", ())):
        if "hostPort" in port:
            yield port, (*path, "ports", index, "hostPort")


def _dns(check: Validation, pod_spec: JsonObject, path: FieldPath) -> None:
    config = pod_spec["dnsConfig"]
    if pod_spec.get("dnsPolicy") == "None" and "nameservers" not in config:
        check.missing((*path, "nameservers"), 'when dnsPolicy is "None"')
    limit = 2048 if check.has("long-search-list") else 256
    if len(" ".join(config.get("searches", ()))) > limit:
        check.error((*path, "searches"), f"come to more than {limit} characters", "List fewer domains.")


def search_domain(check: Validation, domain: str, path: FieldPath) -> None:
    name = domain.removesuffix(".")
    if check.has("relaxed-search-domains"):
        label = r"_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?"
        if domain == "." or (len(name) <= 253 and all(re.fullmatch(label, part) for part in name.split("."))):
            return
    check.text(path, name, "dns-subdomain")


# Affinity, spread and tolerations.


def toleration(check: Validation, value: JsonObject, path: FieldPath) -> None:
    operator = value.get("operator", "Equal")
    if operator == "Exists":
        if "value" in value:
            check.forbidden((*path, "value"), 'when operator is "Exists"')
    elif "key" not in value:
        check.error(path, "has no key", "Name the taint's key, or set `operator: Exists` to tolerate every taint.")
    elif operator == "Equal":
        check.text((*path, "value"), value.get("value", ""), "label-value")


def one_bound(check: Validation, expression: JsonObject, path: FieldPath) -> None:
    if expression.get("operator") in ("Gt", "Lt") and len(expression.get("values", ())) > 1:
        check.error((*path, "values"), "must be a single number for Gt and Lt", "Keep one value.", INVALID_LABEL)


def spread_pairs(check: Validation, constraints: list[JsonObject], path: FieldPath) -> None:
    seen = set()
    for index, constraint in enumerate(constraints):
        pair = (constraint.get("topologyKey"), constraint.get("whenUnsatisfiable"))
        if pair in seen:
            check.repeated((*path, index), pair)
        seen.add(pair)


def affinity_label_keys(check: Validation, term: JsonObject, path: FieldPath) -> None:
    if ("matchLabelKeys" in term or "mismatchLabelKeys" in term) and check.has("affinity-label-keys"):
        _label_keys(check, term, path, merged=True)
        for key in set(term.get("matchLabelKeys", ())).intersection(term.get("mismatchLabelKeys", ())):
            check.error((*path, "matchLabelKeys"), f"has {show(key)}, as mismatchLabelKeys does", "Keep it in one.")


def spread_label_keys(check: Validation, constraint: JsonObject, path: FieldPath) -> None:
    if "matchLabelKeys" in constraint and check.has("spread-label-keys"):
        start = len(check.problems)
        _label_keys(check, constraint, path, merged=check.has("spread-label-keys-merged"))
        check.excuse(start, "spread-label-keys")


def _label_keys(check: Validation, term: JsonObject, path: FieldPath, merged: bool) -> None:
    """Where the server merges the keys into a pod's selector, it objects only to a key that ends up there twice."""
    if "labelSelector" not in term:
        check.missing((*path, "labelSelector"), "together with label keys")
        return
    selector = term["labelSelector"]
    used = [*selector.get("matchLabels", ()), *(entry.get("key") for entry in selector.get("matchExpressions", ()))]
    if check.root["kind"] == "Pod" and check.old is None and merged:
        labels = check.root.get("metadata", {}).get("labels", {})
        used += [key for key in term.get("matchLabelKeys", ()) if key in labels]
    for index, key in enumerate(term.get("matchLabelKeys", ())):
        if used.count(key) > merged:
            check.error((*path, "matchLabelKeys", index), f"is {show(key)}, which labelSelector has too", "Keep one.")
