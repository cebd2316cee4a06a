"""Security contexts, and what a pod shares with its host."""

import re

from lintkit.catalog import table
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, dig, show

Placed = list[tuple[JsonObject, FieldPath]]  # containers, each with its path

_TABLE = "validation/security.yaml"


def escalation(check: Validation, context: JsonObject, path: FieldPath) -> None:
    if context.get("allowPrivilegeEscalation") is not False:
        return
    place, help = (*path, "allowPrivilegeEscalation"), "Remove one of the two."
    if context.get("privileged"):
        check.error(place, "is false in a privileged container", help)
    if "capabilities" in context and "CAP_SYS_ADMIN" in context["capabilities"].get("add", ()):
        check.error(place, "is false in a container that adds CAP_SYS_ADMIN", help)


def sysctl_name(check: Validation, name: str, path: FieldPath) -> None:
    parts = re.split("[./]" if check.has("slash-in-sysctl") else "[.]", name)
    if len(name) > 253 or not all(re.fullmatch("[a-z0-9]([-_a-z0-9]*[a-z0-9])?", part) for part in parts):
        check.error(path, f"is {show(name)}, which is no kernel parameter", "Use a name such as net.core.somaxconn.")


def windows_user(check: Validation, name: str, path: FieldPath) -> None:
    domain, _, user = name.rpartition("\\")
    wrong_user = not user.strip(". ") or len(user) > 104 or re.search(r'["/:;|=,+*?<>@\[\]]', user)
    if wrong_user or "\\" in domain or len(domain) >= 256 or re.search(r"[\x00-\x1f\x7f]", name):
        check.error(path, f"is {show(name)}, which is no Windows user name", "Use USER or DOMAIN\\USER.")


def pod_settings(check: Validation, pod_spec: JsonObject, containers: Placed, path: FieldPath) -> None:
    if pod_spec.get("hostPID") and pod_spec.get("shareProcessNamespace"):
        check.forbidden((*path, "shareProcessNamespace"), "together with hostPID")
    if check.has("host-sysctls"):
        _host_sysctls(check, pod_spec, path)
    if check.has("user-namespaces"):
        _user_namespace(check, pod_spec, containers, path)
    if check.has("pod-os"):
        _operating_system(check, pod_spec, containers, path)
    if check.has("host-process"):
        _host_process(check, pod_spec, containers, path)


def _host_sysctls(check: Validation, pod_spec: JsonObject, path: FieldPath) -> None:
    for index, sysctl in enumerate(dig(pod_spec, "securityContext", "sysctls") or ()):
        for shared, pattern in table(_TABLE)["host_sysctls"].items():
            if pod_spec.get(shared) and re.fullmatch(pattern, sysctl.get("name", "").replace("/", ".")):
                start = len(check.problems)
                check.forbidden((*path, "securityContext", "sysctls", index), f"together with {shared}")
                check.excuse(start, "host-sysctl")


def _user_namespace(check: Validation, pod_spec: JsonObject, containers: Placed, path: FieldPath) -> None:
    if pod_spec.get("hostUsers") is False:
        for shared in ("hostNetwork", "hostPID", "hostIPC"):
            if pod_spec.get(shared):
                check.forbidden((*path, shared), "when hostUsers is false")
        for container, place in containers:
            if "volumeDevices" in container and check.has("no-devices-in-user-namespace"):
                check.forbidden((*place, "volumeDevices"), "when hostUsers is false")
        return
    for container, place in containers:
        if dig(container, "securityContext", "procMount") == "Unmasked":
            help = "Set `hostUsers: false` on the pod, or remove procMount."
            check.error((*place, "securityContext", "procMount"), "is Unmasked, which needs a user namespace", help)


def _operating_system(check: Validation, pod_spec: JsonObject, containers: Placed, path: FieldPath) -> None:
    system = dig(pod_spec, "os", "name")
    if not (foreign := table(_TABLE)["not_on"].get(system)):
        return
    when = f"on a {system} pod"
    for field in foreign["pod"]:
        if field in pod_spec:
            check.forbidden((*path, field), when)
    for owner, place in [(pod_spec, path), *containers]:
        for field in owner.get("securityContext", ()):
            if field in foreign["context"]:
                check.forbidden((*place, "securityContext", field), when)


def _host_process(check: Validation, pod_spec: JsonObject, containers: Placed, path: FieldPath) -> None:
    option = ("securityContext", "windowsOptions", "hostProcess")
    shared = dig(pod_spec, *option)
    own = [dig(container, *option) for container, _ in containers]
    effective = {bool(shared if value is None else value) for value in own}
    if len(effective if shared is None else effective | {shared}) > 1:
        check.error(path, "mixes hostProcess containers with others", "Set hostProcess on the pod alone.")
    elif True in effective and not pod_spec.get("hostNetwork"):
        check.missing((*path, "hostNetwork"), "for hostProcess containers")


# Pod security policies, which Kubernetes served until 1.24.


def rising(check: Validation, span: JsonObject, path: FieldPath) -> None:
    if span.get("min", 0) > span.get("max", 0):
        check.error((*path, "min"), "is above max", "Swap the two.")


def capabilities(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    dropped = spec.get("requiredDropCapabilities", ())
    for field in ("defaultAddCapabilities", "allowedCapabilities"):
        for index, name in enumerate(spec.get(field, ())):
            if name in dropped or (dropped and name == "*" and field == "allowedCapabilities"):
                check.error((*path, field, index), "allows what requiredDropCapabilities drops", "Remove one of them.")
    if spec.get("defaultAllowPrivilegeEscalation") and spec.get("allowPrivilegeEscalation") is False:
        check.forbidden((*path, "defaultAllowPrivilegeEscalation"), "when allowPrivilegeEscalation is false")
