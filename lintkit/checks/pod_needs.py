"""A ConfigMap, a Secret, a ServiceAccount or a claim that pods wait for, and that nothing makes."""

import re
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks import creators, heuristics
from lintkit.checks.dangling_reference import DANGLING_REFERENCE, Reason
from lintkit.checks.registry import on_release, on_scenario
from lintkit.cluster import references
from lintkit.cluster.pods import Workload
from lintkit.cluster.references import Reference
from lintkit.cluster.state import Release, per_release
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.kube import apis
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import dig, list_at, text_at
from lintkit.rule import Certainty

# The pod templates that reach the kubelet as they are written, and what they need.


@per_release
def workloads(release: Release) -> list[Workload]:
    found = [workload for workload in release.pods.workloads if apis.is_builtin_group(workload.resource.key.group)]
    for custom in table("breakage.yaml")["whole_templates"]:
        resources = release.of_kind(custom["group"], custom["kind"])
        found += (Workload(resource, tuple(custom["template"]), [], False) for resource in resources)
    return found


@per_release
def needs(release: Release) -> list[tuple[Workload, Reference]]:
    return [(workload, reference) for workload in workloads(release) for reference in references.needs(workload)]


def is_unused_volume(workload: Workload, reference: Reference) -> bool:
    """The kubelet sets up only the volumes that a container mounts. The scheduler waits for any claim."""
    start = len(workload.path) + 1
    if reference.path[start] != "volumes" or reference.target.kind == "PersistentVolumeClaim":
        return False
    name = dig(workload.spec, *reference.path[start : start + 2], "name")
    mounts = (mount for _, container in workload.containers() for mount in list_at(container, "volumeMounts"))
    return all(text_at(mount, "name") != name for mount in mounts)


_NAME = ("metadata", "name")
_NOT_HELD = "the release does not hold"


@on_release(DANGLING_REFERENCE)
def check(release: Release) -> Iterator[Diagnostic]:
    for workload, reference in needs(release):
        if creators.exists(release, reference.target) or _is_for_admission(release, reference.target):
            continue
        reason = _evidence(release, reference)
        if reason and not creators.may_be_made(release, reference.target) and not _is_claimed(release, reference):
            yield _absent(workload, reference, reason)


@on_scenario(DANGLING_REFERENCE)
def check_deleted(scenario: Scenario) -> Iterator[Diagnostic]:
    """Only under Helm: what a plain manifest loses may have moved to another."""
    release = scenario.new
    if not scenario.old or not scenario.deployers[0].helm:
        return
    deleted = {old.key: old for old in scenario.outcomes[0].deleted if old.key not in release.by_key}
    for workload, reference in needs(release) if deleted else ():
        old = deleted.get(reference.target)
        if old and not workload.resource.hook and not creators.may_be_made(release, old.key):
            help = "Keep it in the chart, or annotate the live object with `helm.sh/resource-policy: keep` first."
            yield _absent(workload, reference, ("the upgrade deletes", help, (Pointer(old, _NAME, "was made here"),)))


def _is_for_admission(release: Release, target: Key) -> bool:
    """Where the cluster's accounts are in the input, the model of admission refuses the pods."""
    is_listed = target.kind == "ServiceAccount" and release.cluster.knows_all(*target[:3])
    return is_listed and release.cluster.get(target._replace(name="default")) is not None


def _evidence(release: Release, reference: Reference) -> Reason | None:
    """That the object is not simply one which the user supplies."""
    source, target = reference.source, reference.target
    meant = _near_miss(release, reference)
    is_absent = target.kind != "ServiceAccount" and creators.is_known_absent(release, target)
    is_own = creators.render_of(source) is not None and heuristics.is_own_name(release, source, target.name)
    if not is_absent and (not (meant or is_own) or creators.is_users_choice(source, target.name)):
        return None
    why = "neither the release nor the cluster holds" if is_absent else _NOT_HELD
    if meant:
        elsewhere = f", in namespace {meant.key.namespace}" if meant.key.namespace != target.namespace else ""
        return why, f"Did you mean {meant}{elsewhere}?", (Pointer(meant, _NAME, "the release has this"),)
    if is_absent:
        return why, "Create it first, or add it to the release.", ()
    is_charts = target.kind in ("ConfigMap", "ServiceAccount") or _has_silent_template(reference)
    if is_charts and not _user_brings(reference):
        return why, "Have the chart make it, or leave this out under the same condition.", ()
    return None


@per_release
def _unused(release: Release) -> dict[str, list[Resource]]:
    used = {reference.target for _, reference in needs(release)}
    kinds = {key.kind for key in used}
    return {
        kind: [r for r in release.of_kind("", kind) if r.key not in used and not creators.asks_a_controller(r)]
        for kind in kinds
    }


def _near_miss(release: Release, reference: Reference) -> Resource | None:
    target, unused = reference.target, _unused(release)[reference.target.kind]
    for candidate in sorted(unused, key=lambda r: r.key) if len(unused) <= references.CANDIDATES else ():
        name, is_beside = candidate.key.name, candidate.key.namespace == target.namespace
        # kustomize adds a hash to a generated name, and to the references from the same namespace only.
        if re.fullmatch(rf"{re.escape(target.name)}(-[2456789bcdfghkmt]{{10}})?", name):
            return candidate
        if is_beside and heuristics.is_near_miss(target.name, name):
            return candidate
    return None


def _user_brings(reference: Reference) -> bool:
    """A switch such as `existingConfigMap: true` or `secret.create: false` says so, and names no object."""
    switch = table("breakage.yaml")["switches"].get(reference.target.kind)
    given = (f"{key}={value}".lower() for key, value in creators.given_values(reference.source))
    return bool(switch) and any(re.search(switch, setting) for setting in given)


def _has_silent_template(reference: Reference) -> bool:
    """Whether a template for that kind has printed no such object."""
    if not (render := creators.render_of(reference.source)):
        return False
    kind = reference.target.kind
    printed = {manifest.source.file for manifest in render.content.manifests if manifest.kind == kind}
    templates = ((chart, name) for chart in render.chart.family() for name in chart.files if "templates/" in name)
    silent = (chart.text(name) for chart, name in templates if chart.path(name) not in printed)
    return any(re.search(rf"(?m)^kind: *{kind}\s*$", text) for text in silent if kind in text)


def _is_claimed(release: Release, reference: Reference) -> bool:
    """A StatefulSet makes the claims of its own pods, and they replace a volume of the template's name."""
    if reference.target.kind != "PersistentVolumeClaim":
        return False
    owners = release.of_kind("apps", "StatefulSet")
    if reference.source in owners and reference.source.body["spec"].get("volumeClaimTemplates"):
        return True
    return any(re.search(rf"-{re.escape(owner.key.name)}-\d+$", reference.target.name) for owner in owners)


def _absent(workload: Workload, reference: Reference, reason: Reason) -> Diagnostic:
    target, (why, help, related) = reference.target, reason
    consequence = "are refused" if target.kind == "ServiceAccount" else "cannot start"
    message = f"{workload} needs {target.kind}/{target.name}, which {why}, so its pods {consequence}"
    found = Diagnostic(DANGLING_REFERENCE, "warning", workload.resource, reference.path, message, help, related)
    if is_unused_volume(workload, reference):
        return found.doubted(Certainty.POSSIBLE, "no container mounts the volume, unless one is injected")
    return found
