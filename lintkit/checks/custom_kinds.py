"""Custom resources whose CRD comes too late, serves another version, or is not in the input."""

from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.checks.server_answers import ANOTHER_TOOLS, diagnostic_of, is_only_found
from lintkit.cluster.server import Installed
from lintkit.cluster.state import Release, per_release
from lintkit.deploy.deployers import ObjectProblem, Outcome
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.formats.spelling import closest
from lintkit.kube import apis
from lintkit.kube.refusals import INVALID_NAME, UNKNOWN_FIELD, WRONG_TYPE
from lintkit.kube.verdict import Problem
from lintkit.manifest.objects import defined_kind
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, format_path
from lintkit.rule import Certainty, Scope, define

# Custom resources whose kind the server does not know when it is asked.

KIND_NOT_SERVED = define("kind-not-served", "error", Scope.CLUSTER)
UNKNOWN_KIND = define("unknown-kind", "note", Scope.CLUSTER)
_PATH = ("apiVersion",)
_HELM_2_HOOK = "crd-install"


@on_outcome(KIND_NOT_SERVED, UNKNOWN_KIND)
def check_served(outcome: Outcome) -> Iterator[Diagnostic]:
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


# A custom resource whose CRD the input lacks: its metadata, and how it fits a substitute schema.

_OTHER_VERSION = "the schema is from a catalogue, and the cluster's CRD may be of another version"


@on_outcome()
def check_without_crd(outcome: Outcome) -> Iterator[Diagnostic]:
    for resource, installed in outcome.unmapped:
        if installed is None and outcome.subject(resource) is None:
            yield from _metadata(resource, outcome)
            yield from _contents(resource, outcome)


def has_substitute(resource: Resource, outcome: Outcome) -> bool:
    from lintkit.crd.substitutes import deployer_schema

    return bool(deployer_schema(*resource.key[:2]) or _in_catalogue(resource, outcome) is not None)


def _in_catalogue(resource: Resource, outcome: Outcome) -> JsonObject | None:
    schemas = (each.schema(resource.manifest.api_version, resource.key.kind) for each in outcome.before.catalogues)
    return next((schema for schema in schemas if schema is not None), None)


def _metadata(resource: Resource, outcome: Outcome) -> Iterator[Diagnostic]:
    from lintkit.crd.substitutes import metadata_problems

    client = outcome.deployer.client_for(resource)
    for problem in metadata_problems(resource.manifest, client, outcome.server.minor):
        felt = outcome.deployer.outcome_of(problem, resource, outcome.server.minor)
        found = diagnostic_of(ObjectProblem(resource, felt), client)
        is_another_tools = problem.rule in (UNKNOWN_FIELD, INVALID_NAME) and not has_substitute(resource, outcome)
        if is_another_tools and is_only_found(resource, outcome):
            certainty = Certainty.POSSIBLE if problem.rule == UNKNOWN_FIELD else Certainty.LIKELY
            found = found.doubted(certainty, ANOTHER_TOOLS)
        yield found


def _contents(resource: Resource, outcome: Outcome) -> Iterator[Diagnostic]:
    from lintkit.crd.substitutes import deployer_schema, misfits

    if schema := deployer_schema(*resource.key[:2]):
        for problem in misfits(resource.body, schema, outcome.server.minor):
            yield from _of_deployers_kind(resource, problem, schema, outcome)
    elif schema := _in_catalogue(resource, outcome):
        for problem in misfits(resource.body, schema, outcome.server.minor):
            yield _diagnostic(resource, problem, outcome).doubted(Certainty.LIKELY, _OTHER_VERSION)


def _diagnostic(resource: Resource, problem: Problem, outcome: Outcome) -> Diagnostic:
    if problem.rule == UNKNOWN_FIELD:
        problem = problem._replace(message=f"is not a field of {resource.key.kind}, so it is refused or has no effect")
    return diagnostic_of(ObjectProblem(resource, problem), outcome.deployer.client)


def _of_deployers_kind(
    resource: Resource, problem: Problem, schema: JsonObject, outcome: Outcome
) -> Iterator[Diagnostic]:
    """Types are the same in every version of Flux and Argo CD. Fields and their choices come and go."""
    from lintkit.crd.substitutes import was_in_beta

    found, is_beta = _diagnostic(resource, problem, outcome), "beta" in resource.manifest.api_version
    if problem.rule == UNKNOWN_FIELD:
        if not (is_beta and was_in_beta(str(problem.path[-1]))):
            yield _misspelt(found, schema)
    elif problem.rule != WRONG_TYPE and (is_beta or problem.message.endswith("is not allowed")):
        yield found.doubted(Certainty.LIKELY, "another version of the CRD may accept this")
    elif problem.rule != WRONG_TYPE and is_only_found(resource, outcome):
        yield found.doubted(Certainty.LIKELY, "a patch may complete the object before it is applied")
    else:
        yield found


def _misspelt(found: Diagnostic, schema: JsonObject) -> Diagnostic:
    """A name that is like none of the known ones may be another version's, and so is only a note."""
    name, holder = str(found.path[-1]), schema
    for step in found.path[:-1]:
        holder = holder["items"] if isinstance(step, int) else holder["properties"][step]
    if closest(name, holder["properties"]):
        return found._replace(level="warning")
    if homes := list(_homes(name, schema, ())):
        help = f"Did you mean to put it in {format_path(min(homes, key=len))}? Check its indentation."
        return found._replace(level="warning", help=help)
    return found._replace(level="note", help="Remove it, unless your version has it.")


def _homes(name: str, schema: JsonObject, above: FieldPath) -> Iterator[FieldPath]:
    for key, inner in (dig(schema.get("items", schema), "properties") or {}).items():
        yield from [above] if key == name else _homes(name, inner, (*above, key))
