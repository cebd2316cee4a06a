"""A Kustomization's `healthChecks` that can never pass."""

from collections.abc import Iterator

from lintkit.checks.dangling_reference import DANGLING_REFERENCE
from lintkit.cluster.state import Release
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.side import Context
from lintkit.formats import spelling
from lintkit.kube import apis
from lintkit.manifest import placeholders
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import dig, list_at, text_at

_HELP = "Name an object that is deployed, or set `wait: true` to check all of the Kustomization's own."


def failing(holder: Resource, new: Release, old: Release | None, context: Context) -> Iterator[Diagnostic]:
    if dig(holder.body, "spec", "wait") is True or new.partial:
        return
    for index, entry in enumerate(list_at(holder.body, "spec", "healthChecks")):
        group = apis.group_of(text_at(entry, "apiVersion") or "apps/v1")
        key = Key(group, text_at(entry, "kind"), text_at(entry, "namespace"), text_at(entry, "name"))
        is_known = key.kind and key.name and not placeholders.is_in(entry) and "${" not in str(entry)
        if is_known and not _has(new, key) and (why := _why_absent(key, new, old, context)):
            message = f"{holder} waits for {key.kind}/{key.name}, and so never becomes ready: {why}"
            yield Diagnostic(DANGLING_REFERENCE, "warning", holder, ("spec", "healthChecks", index), message, _HELP)


def _why_absent(key: Key, new: Release, old: Release | None, context: Context) -> str:
    """A chart, an operator or another Kustomization may make the object, so it takes evidence that none does."""
    if apis.is_builtin_group(key.group) and apis.is_namespaced(key.group, key.kind) is None:
        return f"{key.group or 'the core API'} has no such kind{spelling.did_you_mean(key.kind, _kinds(new))}"
    if key.group == "helm.toolkit.fluxcd.io":
        is_made_only_here = not context.find(key.kind, key.namespace, key.name)
    else:
        is_made_only_here = all(apis.is_builtin_group(each.group) for each in new.by_key)
    alike = [each for each in new.by_key if each.kind == key.kind]
    if not is_made_only_here:
        return ""
    if namesake := next((each for each in alike if each.name == key.name), None):
        is_group = namesake.group != key.group
        return f"that is in the API group {namesake.group}" if is_group else f"that is in {namesake.namespace}"
    if (old and _has(old, key)) or any(each.namespace == key.namespace for each in alike):
        return f"it deploys no such object{spelling.did_you_mean(key.name, (each.name for each in alike))}"
    return ""


def _has(release: Release, key: Key) -> bool:
    named = (each for each in release.by_key if each.kind == key.kind and each.group == key.group)
    return any(
        (each.name == key.name or placeholders.is_in(each.name))
        and (each.namespace == key.namespace or not (each.namespace and key.namespace))
        for each in named
    )


def _kinds(release: Release) -> set[str]:
    return {key.kind for key in release.by_key}
