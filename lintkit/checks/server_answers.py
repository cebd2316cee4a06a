"""What the server model says about each object, and what a client refuses before it asks the server."""

import re
from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.cluster.state import Entry
from lintkit.deploy.deployers import ObjectProblem, Outcome
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.kube import apis
from lintkit.kube.refusals import (
    CRD_BREAKING_CHANGE,
    INVALID_NAME,
    MISSING_FIELD,
    REMOVED_API,
    UNKNOWN_FIELD,
    WRONG_TYPE,
)
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.objects import defined_kind
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import format_path, list_at, text_at
from lintkit.rule import Certainty
from lintkit.sources.recognition import PLACEHOLDER

ANOTHER_TOOLS = "the kind is not known, so the file may be another tool's"

# Whether the cluster holds a resource that a change to its CRD could hurt.


def unless_unused(found: Diagnostic, outcome: Outcome) -> Diagnostic:
    """`found` is about a CRD that now takes less."""
    assert found.resource is not None
    crd, cluster = found.resource.manifest, outcome.before
    group, kind = defined_kind(crd)
    # To know of all Pods is to have seen every namespace.
    sees_everywhere = cluster.is_cluster_wide((group, kind)) or cluster.knows_all("", "Pod", "")
    if not (sees_everywhere and cluster.knows_all(group, kind, "") and (group, kind) in cluster.definitions):
        return found
    resources = cluster.of_kind(group, kind)
    if not resources:
        return found.lowered("note", "the cluster has no resource of this kind")
    served = {f"{group}/{version}" for version in outcome.server.definition(crd).served_versions}
    is_about_version = found.path[-1] in ("versions", "served") and len(found.path) in (2, 4)
    if is_about_version and all(_written_in(entry) <= served for entry in resources):
        return found.lowered("note", "no resource in the cluster is written in that version")
    return found


def _written_in(entry: Entry) -> set[str]:
    """An object that names no manager may have been written in any version."""
    return {text_at(each, "apiVersion") for each in list_at(entry.resource.body, "metadata", "managedFields")} or {""}


@on_outcome()
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    for answer in outcome.problems:
        found = diagnostic_of(answer, outcome.deployer.client)
        if found.rule == CRD_BREAKING_CHANGE and found.severity == "warning":
            found = unless_unused(found, outcome)
        yield _on_its_own_cluster(found, answer.problem, outcome) if outcome.deployer.advice else found


def _on_its_own_cluster(found: Diagnostic, problem: Problem, outcome: Outcome) -> Diagnostic:
    """A chart is for any cluster. What a repository deploys is for one, which may differ from the default."""
    if problem.gate:
        return found.doubted(Certainty.POSSIBLE, f"a cluster with the feature gate {problem.gate} on accepts this")
    if problem.accepted_since and outcome.release.target.is_assumed:
        help = f"Name the cluster's version with --kube-version, which must be 1.{problem.accepted_since} or later."
        return found.doubted(Certainty.LIKELY, "no Kubernetes version was named")._replace(help=help)
    return found


def diagnostic_of(answer: ObjectProblem, client: Client) -> Diagnostic:
    resource, problem, old = answer
    subject = f"{resource}: {format_path(problem.path)}" if problem.path else str(resource)
    related = (Pointer(old, problem.old_path, "was installed as"),) if old and problem.old_path is not None else ()
    message, cause = f"{subject} {problem.message}", problem.cause or problem.message
    found = Diagnostic(
        problem.rule, problem.severity, resource, problem.path, message, _sentence(problem.help), related, (), cause
    )
    if problem.rule == UNKNOWN_FIELD and resource.in_crds and client is Client.HELM3 and problem.severity == "error":
        return found.lowered("warning", "Helm 3 does not validate crds/, so the server drops the field")
    return unless_filled_in(found)


def unless_filled_in(found: Diagnostic) -> Diagnostic:
    """A file that was only found in a folder may go through envsubst or the like before it is applied."""
    resource = found.resource
    value = text_at(resource.body, *found.path) if resource and resource.manifest.source.walked else ""
    # As a name, such a word may well be a mistake. In place of a number it is there for sed.
    if PLACEHOLDER.search(value) or (found.rule == WRONG_TYPE and re.fullmatch(r"[A-Z]*_[A-Z_]+", value)):
        return found.doubted(Certainty.POSSIBLE, "the value looks like a placeholder that another tool fills in")
    return found


def is_only_found(resource: Resource, outcome: Outcome) -> bool:
    """A file that lies in a folder may be a patch, or the input of a tool that only borrows Kubernetes' form."""
    return resource.manifest.source.walked and not outcome.deployer.advice


def _sentence(text: str) -> str:
    """Commands on lines of their own, and a field's name at the start, are left as they are."""
    first = text.partition(" ")[0]
    text = text[:1].upper() + text[1:] if first.isalpha() and first.islower() and first != "kubectl" else text
    return text if not text or "\n" in text or text.endswith((".", "?")) else f"{text}."


@on_outcome(MISSING_FIELD, INVALID_NAME)
def check_identity(outcome: Outcome) -> Iterator[Diagnostic]:
    for resource in outcome.created:
        manifest = resource.manifest
        if missing := [field for field in ("apiVersion", "kind") if not text_at(manifest.body, field)]:
            help = "Add it. In a template, look for a `-}}` that joins it to the comment on the line above."
            message = f"{resource} has no {' and no '.join(missing)}"
            yield Diagnostic(MISSING_FIELD, "error", resource, (missing[0],), message, help)
        elif text_at(manifest.body, "metadata", "generateName"):
            yield from (_both_names if manifest.name else _generated_name)(resource, outcome)
        elif not manifest.name and outcome.subject(resource) is None:
            message = f"{resource} has no name"
            found = Diagnostic(MISSING_FIELD, "error", resource, ("metadata", "name"), message, "Add one.")
            is_unknown = not apis.is_builtin_group(manifest.group) and is_only_found(resource, outcome)
            yield found.doubted(Certainty.POSSIBLE, ANOTHER_TOOLS) if is_unknown else found


def _both_names(resource: Resource, outcome: Outcome) -> Iterator[Diagnostic]:
    deployer = outcome.deployer
    if deployer.helm and not deployer.predates("one_name") and not resource.hook and not resource.in_crds:
        message = f"{resource} has both a name and a generateName"
        yield Diagnostic(INVALID_NAME, "error", resource, ("metadata", "generateName"), message, "Remove the second.")


def _generated_name(resource: Resource, outcome: Outcome) -> Iterator[Diagnostic]:
    path, help = (
        ("metadata", "generateName"),
        "Give it a `name`; in a template, `{{ .Release.Revision }}` keeps it unique.",
    )
    never_deleted = resource.hook and not any(map(resource.is_deleted_on, ("before-hook-creation", "hook-succeeded")))
    if not outcome.deployer.helm:
        if outcome.deployer.names_itself(resource):
            return
        message = f"{resource} has only a generateName, so it can be created but not applied"
        yield Diagnostic(MISSING_FIELD, "note", resource, path, message, "Give it a `name` if it is to be applied.")
    elif not (never_deleted and outcome.deployer.client is Client.HELM3):
        message = f"{resource} has only a generateName, and Helm must address it by name"
        yield Diagnostic(MISSING_FIELD, "error", resource, path, message, help)


@on_outcome(REMOVED_API)
def check_old_release(outcome: Outcome) -> Iterator[Diagnostic]:
    """Helm resolves every kind of the old manifest too."""
    if not (outcome.old and outcome.deployer.helm):
        return
    for resource in outcome.old.ordinary:
        manifest, minor = resource.manifest, outcome.server.minor
        problem = apis.availability(manifest.api_version, manifest.kind, minor)
        if problem and problem.rule == REMOVED_API:
            message = (
                f"{resource} of the old release uses {manifest.api_version}, which Kubernetes 1.{minor} no longer "
                "serves, so Helm cannot read that release to upgrade it"
            )
            help = (
                "Upgrade the release before the cluster. If the cluster has moved on already, rewrite the release's "
                f"record first with the mapkubeapis plugin: `helm mapkubeapis {outcome.release.target.name}`. "
                "If your cluster is older, pass --kube-version."
            )
            yield Diagnostic(REMOVED_API, "error", resource, ("apiVersion",), message, help)
