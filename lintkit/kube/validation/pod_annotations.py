"""The annotations that the server reads on a pod or a pod template."""

import re

from lintkit.kube.validation.check import Check
from lintkit.manifest.values import FieldPath, JsonObject, dig, show

_APPARMOR = "container.apparmor.security.beta.kubernetes.io/"
_POD_SECCOMP = "seccomp.security.alpha.kubernetes.io/pod"
_CONTAINER_SECCOMP = "container.seccomp.security.alpha.kubernetes.io/"
_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
_TYPES = {"runtime/default": "RuntimeDefault", "docker/default": "RuntimeDefault", "unconfined": "Unconfined"}
_PROFILES = "Use runtime/default, unconfined or localhost/NAME."


def validate(check: Check, annotations: JsonObject, pod_spec: JsonObject, path: FieldPath) -> None:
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


def _apparmor(check: Check, profile: str, container: JsonObject | None, path: FieldPath) -> None:
    if container is None:
        check.error(path, "names no container of this pod", "End the key with the name of a container.")
    if profile not in ("", "runtime/default", "unconfined") and not profile.startswith("localhost/"):
        check.error(path, f"is {show(profile)}, which is no AppArmor profile", _PROFILES)
    elif check.has("apparmor-field"):
        _agrees(check, profile, dig(container, "securityContext", "appArmorProfile"), path)


def _seccomp(check: Check, profile: str, owner: JsonObject | None, path: FieldPath) -> None:
    if profile.startswith("localhost/"):
        check.text(path, profile.removeprefix("localhost/"), "relative-path")
    elif profile not in _TYPES:
        check.error(path, f"is {show(profile)}, which is no seccomp profile", _PROFILES)
        return
    if check.has("seccomp-field") and check.old is None:
        _agrees(check, profile, dig(owner, "securityContext", "seccompProfile"), path)


def _agrees(check: Check, profile: str, field: JsonObject | None, path: FieldPath) -> None:
    if field is None:
        return
    if profile != f"localhost/{field.get('localhostProfile')}" and _TYPES.get(profile) != field.get("type"):
        check.error(path, "names another profile than the securityContext does", "Remove the annotation.")
