"""`helm install` and `helm upgrade`, step by step."""

import re

from lintkit.catalog import table
from lintkit.deploy.deployers import Change, Deployer, Operation, version_numbers
from lintkit.errors import LintkitError
from lintkit.kube.verdict import Client
from lintkit.manifest.objects import Manifest, defined_kind
from lintkit.manifest.resource import Key, Resource


class Helm(Deployer):
    tool = "helm"
    field_manager = "helm"

    def run(self, operation: Operation) -> None:
        release, event = operation.release, "upgrade" if operation.old else "install"
        if self.reads_crds(operation):
            self._send_crds(operation)
        for resource in release.ordinary:
            operation.resolve(resource)
        present = {resource.key for resource in release.ordinary if operation.stored(resource.key)}
        if not self.takes_ownership:
            self._check_ownership(operation)
        if not operation.old:
            operation.create_namespace()
        if self.creates_namespace and self.client is Client.SERVER_SIDE:
            present.add(Key("", "Namespace", "", release.target.namespace))  # the chart's own is applied over it
        self._run_hooks(operation, f"pre-{event}")
        for resource in release.ordinary:
            if resource.key not in present:
                _note_collision(operation, resource)
            operation.send(resource, owned=True)
        self._delete_leftovers(operation)
        self._run_hooks(operation, f"post-{event}")

    def options(self) -> list[str]:
        if not self.replaces:
            return super().options()
        # Helm 4 refuses to replace under server-side apply.
        force = ["--force"] if self.client is Client.HELM3 else ["--force-replace", "--server-side=false"]
        return [*super().options(), *force]

    def is_replaced(self, resource: Resource) -> bool:
        return self.replaces and not (resource.hook or resource.in_crds)

    def reads_crds(self, operation: Operation) -> bool:
        return not operation.old or self.upgrades_crds

    def treats_as_distinct(self, old: Manifest, new: Manifest) -> bool:
        """Whether this Helm takes two manifests of one stored object for two objects, and so deletes the "old" one."""
        eras = [era for era in table("helm.yaml")["identity"] if version_numbers(era["since"]) <= (self.helm or ())]
        compares = eras[-1]["compares"] if eras else "nothing"
        if compares == "group":
            return old.group != new.group
        return compares == "apiVersion" and old.api_version != new.api_version

    def _send_crds(self, operation: Operation) -> None:
        for resource in operation.release.crds:
            is_served = resource.manifest.is_crd and defined_kind(resource.manifest) in operation.before.definitions
            entry = operation.stored(resource.key)
            # An install by Helm 4 applies crds/ over what is there.
            is_applied = (
                self.client is Client.SERVER_SIDE and not operation.old and entry is not None and entry.is_observed
            )
            if self.upgrades_crds or is_applied or not (is_served or entry):
                operation.resolve(resource)
                operation.send(resource, owned=False)

    def _check_ownership(self, operation: Operation) -> None:
        for resource in operation.release.ordinary:
            entry = operation.stored(resource.key)
            old = operation.installed_as(entry) if entry and entry.is_observed else None
            # Helm looks at the marks only of what is new to the release.
            is_known = old is not None and old.manifest.api_version == resource.manifest.api_version
            if entry and entry.owner != operation.owner and not is_known:
                operation.unowned.append(Change(entry.resource, resource))

    def _run_hooks(self, operation: Operation, event: str) -> None:
        hooks = operation.release.hooks_for(event)
        for hook in hooks:
            operation.resolve(hook)
            if hook.is_deleted_on("before-hook-creation"):
                operation.make_way_for(hook)
            _note_collision(operation, hook)
            if self.client is Client.HELM3:
                operation.cluster = operation.cluster.without(hook.key)  # it would only ever create
            operation.send(hook, owned=False)
        for hook in hooks:
            if hook.is_deleted_on("hook-succeeded"):
                operation.remove(hook.key)

    def _delete_leftovers(self, operation: Operation) -> None:
        if not operation.old:
            return
        wanted: dict[Key, list[Manifest]] = {}
        for resource in operation.release.ordinary:
            wanted.setdefault(resource.key, []).append(resource.manifest)
        for old in operation.old.ordinary:
            new, entry = wanted.get(old.key, []), operation.stored(old.key)
            if entry is None or not all(self.treats_as_distinct(old.manifest, manifest) for manifest in new):
                continue
            # It is the live object's annotation that counts, and a patch in between leaves the old one in place.
            # An uninstall reads only the release's own manifest.
            is_kept = old.is_kept if self.removal and entry.is_observed else entry.resource.is_kept
            if not (is_kept or (new and old.is_kept and self.client is Client.HELM3)):
                operation.delete(old)


def _note_collision(operation: Operation, resource: Resource) -> None:
    if entry := operation.stored(resource.key):
        operation.collisions.append(Change(entry.resource, resource))


def helms(wanted: str | None) -> tuple[Deployer, ...]:
    """The Helm that `--helm-version` names, or both."""
    newest = table("helm.yaml")["newest"]
    if wanted is None:
        return tuple(_helm(version) for version in newest.values())
    found = re.fullmatch(r"v?([34])(?:\.(\d{1,3})(?:\.(\d{1,3}))?)?(?:[-+][\w.+-]*)?", wanted.strip())
    if not found:
        raise LintkitError(f"{wanted!r} is not a Helm version that lintkit models: give 3, 4 or one such as 3.17.0.")
    return (_helm(newest[found[1]] if found[2] is None else f"{found[1]}.{found[2]}.{found[3] or 0}"),)


def _helm(version: str) -> Helm:
    numbers = version_numbers(version)
    return Helm(f"Helm {version}", Client.HELM3 if numbers[0] == 3 else Client.SERVER_SIDE, numbers)
