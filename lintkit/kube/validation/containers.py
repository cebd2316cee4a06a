"""Rules that relate the fields of one container."""

from lintkit.kube.refusals import INVALID_PROBE
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, dig


def init_container(check: Validation, container: JsonObject, path: FieldPath) -> None:
    if container.get("restartPolicy") == "Always" and check.has("sidecars"):
        return
    for field in ("lifecycle", "livenessProbe", "readinessProbe", "startupProbe"):
        if field in container:
            help = "Remove it. From Kubernetes 1.29, `restartPolicy: Always` makes a sidecar, which may have it."
            check.error((*path, field), "may not be set on an init container", help, INVALID_PROBE)


def propagation(check: Validation, container: JsonObject, path: FieldPath) -> None:
    for index, mount in enumerate(container.get("volumeMounts", ())):
        mode = mount.get("mountPropagation", "None")
        if mode == "Bidirectional" and not dig(container, "securityContext", "privileged"):
            message = "is Bidirectional, which needs a privileged container"
            help = "Use HostToContainer, or set securityContext.privileged."
            check.error((*path, "volumeMounts", index, "mountPropagation"), message, help)
        recursive = mount.get("recursiveReadOnly") in ("Enabled", "IfPossible") and check.has("recursive-read-only")
        if recursive and (mode != "None" or not mount.get("readOnly")):
            when = "on a mount that is writable or that propagates"
            check.forbidden((*path, "volumeMounts", index, "recursiveReadOnly"), when)
