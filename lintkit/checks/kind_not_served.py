"""Custom resources whose kind the server does not know when it is asked."""

from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.checks.without_crd import has_substitute
from lintkit.cluster.release import Release, defined_kind, per_release
from lintkit.cluster.server import Installed
from lintkit.deploy.operation import Outcome
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.kube import apis
from lintkit.manifest.resource import Resource
from lintkit.rule import Certainty, Scope, define

KIND_NOT_SERVED = define("kind-not-served", "error", Scope.CLUSTER)
UNKNOWN_KIND = define("unknown-kind", "note", Scope.CLUSTER)
_PATH = ("apiVersion",)
_HELM_2_HOOK = "crd-install"


@on_outcome(KIND_NOT_SERVED, UNKNOWN_KIND)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    for resource, installed in outcome.unmapped:
        own = outcome.release.definitions.get((resource.manifest.group, resource.manifest.kind))
        if own and (served := outcome.server.definition(own.manifest).served_versions) and _version(resource) in served:
            yield _too_late(resource, own, outcome)
        elif installed:
            yield _other_version(resource, installed)
        elif own:
            yield _other_version(resource, Installed(own.manifest, outcome.server.definition(own.manifest)))
        elif kind := _in_other_case(resource, outcome):
            message = f'{resource} is refused with "no matches for kind": its CRD spells the kind {kind}'
            yield Diagnostic(KIND_NOT_SERVED, "error", resource, ("kind",), message, f"Write `kind: {kind}`.")
        elif hook := _dropped_crd(resource, outcome):
            message = f'{resource} is refused with "no matches for kind": Helm drops its CRD, a {_HELM_2_HOOK} hook'
            help, related = "Move the CRD to crds/.", (Pointer(hook, ("metadata", "annotations"), "its CRD"),)
            found = Diagnostic(KIND_NOT_SERVED, "error", resource, _PATH, message, help, related)
            may_have = outcome.old and not _is_absent(resource, outcome)
            yield found.doubted(Certainty.LIKELY, "the cluster may have the CRD from earlier") if may_have else found
        elif _is_absent(resource, outcome):
            message = f'{resource} is refused with "no matches for kind": the cluster has no CRD for it'
            help = f"Install the CRD for {resource.manifest.api_version} first, or leave the object out."
            yield Diagnostic(KIND_NOT_SERVED, "error", resource, _PATH, message, help)
        elif not has_substitute(resource, outcome):
            yield _unknown(resource, outcome)


def _unknown(resource: Resource, outcome: Outcome) -> Diagnostic:
    manifest = resource.manifest
    message = f"{resource} was not checked: the CRD for {manifest.api_version} is not in the input"
    help = "The cluster must have it already. To check the resource, pass its CRD or a catalogue with --crds."
    earlier = _apis_by_kind(outcome.old).get(manifest.kind) if outcome.old else None
    if earlier and manifest.api_version not in earlier:
        message += f", and the installed release used {listing(earlier)} for this kind"
        help = (
            "The cluster must serve the new API before the upgrade starts. "
            "If the release's own operator registers it, upgrade the operator in a step of its own."
        )
    return Diagnostic(UNKNOWN_KIND, "note", resource, _PATH, message, help)


@per_release
def _apis_by_kind(release: Release) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for resource in release.deployed:
        if not apis.is_builtin_group(resource.key.group):
            found.setdefault(resource.key.kind, set()).add(resource.manifest.api_version)
    return found


@on_outcome(KIND_NOT_SERVED)
def check_old_release(outcome: Outcome) -> Iterator[Diagnostic]:
    """Helm resolves every kind of the installed manifest too."""
    if not (outcome.old and outcome.deployer.helm and outcome.before.is_observed):
        return
    unmapped = {(each.resource.key, each.resource.manifest.api_version) for each in outcome.unmapped}
    for old in outcome.old.ordinary:
        version, kind = old.manifest.api_version, (old.manifest.group, old.manifest.kind)
        if apis.is_builtin_group(kind[0]) or (old.key, version) in unmapped:
            continue
        installed = outcome.before.definitions.get(kind)
        if _version(old) not in installed.definition.served_versions if installed else _is_absent(old, outcome):
            message = (
                f"{old} of the installed release uses {version}, which the cluster no longer serves, "
                "so Helm cannot read that release to upgrade it"
            )
            help = "Serve that version again for this upgrade, or rewrite the release's record with `helm mapkubeapis`."
            yield Diagnostic(KIND_NOT_SERVED, "error", old, _PATH, message, help)


def _is_absent(resource: Resource, outcome: Outcome) -> bool:
    manifest, cluster = resource.manifest, outcome.before
    is_lacking = cluster.lacks_kind(manifest.api_version, manifest.kind)
    return is_lacking and cluster.peers.crd((manifest.group, manifest.kind)) is None


def _in_other_case(resource: Resource, outcome: Outcome) -> str | None:
    """The kind of a known CRD that differs only in letter case. Two such CRDs would clash, so the cluster lacks it."""
    group, wanted = resource.manifest.group, resource.manifest.kind.lower()
    known = (*outcome.release.definitions, *outcome.cluster.definitions)
    return next((kind for other, kind in known if other == group and kind.lower() == wanted), None)


def _dropped_crd(resource: Resource, outcome: Outcome) -> Resource | None:
    kind = resource.manifest.group, resource.manifest.kind
    dropped = (hook for hook in outcome.release.hooks if hook.hook and _HELM_2_HOOK in hook.hook.unknown)
    return next((hook for hook in dropped if defined_kind(hook.manifest) == kind), None)


def _version(resource: Resource) -> str:
    return resource.manifest.api_version.rpartition("/")[2]


def _too_late(resource: Resource, crd: Resource, outcome: Outcome) -> Diagnostic:
    start = f'{resource} is refused with "no matches for kind"'
    if crd.in_crds and outcome.old:
        message = f"{start}: {resource.manifest.api_version} comes with a CRD in crds/, which an upgrade skips"
        help = "Apply the CRD with `kubectl apply --server-side` before the upgrade; `lintkit plan` prints the steps."
    else:
        message = f"{start}: its CRD is in the same release, and Helm looks kinds up before it sends anything"
        event = "post-upgrade" if outcome.old else "post-install"
        help = f"Move the CRD to crds/ or to a release of its own, or make the resource a {event} hook."
    return Diagnostic(KIND_NOT_SERVED, "error", resource, _PATH, message, help, (Pointer(crd, (), "its CRD"),))


def _other_version(resource: Resource, installed: Installed) -> Diagnostic:
    served = ", ".join(sorted(installed.definition.served_versions)) or "none"
    message = f"{resource} uses {resource.manifest.api_version}, a version that its CRD does not serve"
    return Diagnostic(KIND_NOT_SERVED, "error", resource, _PATH, message, f"Use a version that it serves: {served}.")
