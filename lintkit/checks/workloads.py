"""Workloads that are accepted and then do not run as written."""

import re
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks import creators
from lintkit.checks.pod_needs import workloads
from lintkit.checks.rbac import RBAC
from lintkit.checks.registry import on_outcome, on_release
from lintkit.cluster import references
from lintkit.cluster.pods import Workload, label_selector, split_image, string_map
from lintkit.cluster.state import Release
from lintkit.deploy.deployers import Outcome
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.kube.selectors import matches
from lintkit.kube.verdict import Client
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, list_at, mapping_at, show, text_at
from lintkit.rule import Certainty, Scope, define
from lintkit.sources.recognition import PLACEHOLDER

# Pods that cannot be made, and containers that the kubelet will not start.

MALFORMED_IMAGE = define("malformed-image", "warning", Scope.OBJECT)
NON_ROOT_CONFLICT = define("non-root-conflict", "warning", Scope.OBJECT)
STATEFULSET_NAME_TOO_LONG = define("statefulset-name-too-long", "warning", Scope.OBJECT)

# A label's 63 characters, less a dash and a revision hash of up to 10.
_LONGEST_NAME = 52
_LONGEST_REPOSITORY = 255
_HOST_PART = r"[a-zA-Z0-9]+(?:-+[a-zA-Z0-9]+)*"
_REGISTRY = rf"(?:{_HOST_PART}(?:\.{_HOST_PART})*|\[[a-fA-F0-9:]+\])(?::[0-9]+)?"
_PATH_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_REPOSITORY = re.compile(rf"(?:{_REGISTRY}/)?(?P<path>{_PATH_PART}(?:/{_PATH_PART})*)")
_TAG = re.compile(r"\w[\w.-]{0,127}", re.ASCII)
# What build tools replace before they deploy a plain manifest: IMAGE_NAME, <image>, $TAG, ko://example.test/cmd.
_FOR_A_BUILD_TOOL = r"(?:^|/)[A-Z_][A-Z0-9_-]+(?:[:/]|$)|<(?!nil>|no value>).+>|\$\w|%\w+%|@\w+@|^ko://"


@on_release(STATEFULSET_NAME_TOO_LONG)
def check_names(release: Release) -> Iterator[Diagnostic]:
    for resource in release.of_kind("apps", "StatefulSet"):
        if (length := len(resource.key.name)) > _LONGEST_NAME:
            message = (
                f"{resource} has a name of {length} characters, so its pods will be refused: with the revision's hash "
                "it does not fit in their controller-revision-hash label"
            )
            help = f"Shorten the name, or the release's name within it, to {_LONGEST_NAME} characters in all."
            yield Diagnostic(STATEFULSET_NAME_TOO_LONG, "warning", resource, ("metadata", "name"), message, help)


@on_release(NON_ROOT_CONFLICT)
def check_users(release: Release) -> Iterator[Diagnostic]:
    for workload in workloads(release):
        for path, container in workload.containers():
            user, user_path = _effective(workload, path, container, "runAsUser")
            if type(user) is not int or user != 0:
                continue
            non_root, non_root_path = _effective(workload, path, container, "runAsNonRoot")
            if non_root is True:
                message = (
                    f"{workload}: the container {text_at(container, 'name')} runs as user 0 under runAsNonRoot, "
                    "so the kubelet refuses to start it"
                )
                help = "Give it another user, or set `runAsNonRoot: false` in that container's securityContext."
                related = (Pointer(workload.resource, non_root_path, "forbids user 0"),)
                yield Diagnostic(NON_ROOT_CONFLICT, "warning", workload.resource, user_path, message, help, related)


def _effective(workload: Workload, path: FieldPath, container: JsonObject, field: str) -> tuple[object, FieldPath]:
    """A container's own setting comes before its pod's."""
    if (own := dig(container, "securityContext", field)) is not None:
        return own, (*path, "securityContext", field)
    return dig(workload.spec, "securityContext", field), (*workload.path, "spec", "securityContext", field)


@on_release(MALFORMED_IMAGE)
def check_images(release: Release) -> Iterator[Diagnostic]:
    for workload in workloads(release):
        for path, image in _images(workload):
            # The server refuses an empty image, and spaces around a Pod's. OpenShift's triggers fill in a blank one.
            is_refused = workload.resource.key.kind == "Pod" and image != image.strip()
            if image.strip() and not is_refused and (problem := _image_problem(image)):
                yield _malformed(workload, path, image, problem)


def _images(workload: Workload) -> Iterator[tuple[FieldPath, str]]:
    for path, container in workload.containers():
        yield (*path, "image"), text_at(container, "image")
    for index, volume in enumerate(list_at(workload.spec, "volumes")):
        if source := mapping_at(volume, "image"):
            yield (*workload.path, "spec", "volumes", index, "image", "reference"), text_at(source, "reference")


def _image_problem(image: str) -> str:
    """By the grammar of github.com/distribution/reference, with which the kubelet parses it."""
    name, at, digest = image.partition("@")
    repository, tag = split_image(image)
    if "://" in name:
        return "it starts with a scheme"
    if not (found := _REPOSITORY.fullmatch(repository)):
        has_capitals = _REPOSITORY.fullmatch(repository.lower())
        return "its repository has capital letters" if has_capitals else f"{show(repository)} is no repository's name"
    if len(found["path"]) > _LONGEST_REPOSITORY:
        return f"its repository has over {_LONGEST_REPOSITORY} characters"
    if name != repository and not _TAG.fullmatch(tag):
        return f"{show(tag)} is no tag" if tag else "its tag is empty"
    if at and not _is_digest(digest):
        return f"{show(digest)} is no digest" if digest else "its digest is empty"
    return ""


def _is_digest(text: str) -> bool:
    algorithm, _, digits = text.partition(":")
    return len(digits) == table("breakage.yaml")["digests"].get(algorithm) and not digits.strip("0123456789abcdef")


def _malformed(workload: Workload, path: FieldPath, image: str, problem: str) -> Diagnostic:
    resource = workload.resource
    message = f"{resource}: the image {show(image, 120)} can never be pulled, as {problem}"
    help = "Write it as [REGISTRY/]REPOSITORY[:TAG][@sha256:DIGEST]. In a template, look for a value that is not set."
    found = Diagnostic(MALFORMED_IMAGE, "warning", resource, path, message, help)
    if not resource.manifest.source.template and (PLACEHOLDER.search(image) or re.search(_FOR_A_BUILD_TOOL, image)):
        return found.doubted(Certainty.POSSIBLE, "the value looks like a placeholder that another tool fills in")
    return found


# Fields that a manifest sets although a controller keeps them.

AGGREGATED_RULES = define("aggregated-rules", "warning", Scope.RELEASE)
REPLICAS_AUTOSCALED = define("replicas-autoscaled", "warning", Scope.RELEASE)
_REPLICAS = ("spec", "replicas")


@on_release(REPLICAS_AUTOSCALED)
def check_replicas(release: Release) -> Iterator[Diagnostic]:
    for reference in references.named(release, "scales"):
        scaler, scaled = reference.source, release.by_key.get(reference.target)
        if scaled is None or type(replicas := dig(scaled.body, *_REPLICAS)) is not int:
            continue
        spec = mapping_at(scaler.body, "spec")
        bounds = table("breakage.yaml")["autoscalers"][scaler.key.kind]
        is_pinned = all(spec.get(field, default) == replicas for field, default in bounds.items())
        # A HorizontalPodAutoscaler leaves a workload alone that has no replicas.
        is_paused = replicas == 0 and scaler.key.group == "autoscaling"
        if not (is_pinned or is_paused or _keeps_live_count(scaled)):
            message = (
                f"{scaled} sets replicas while {scaler} scales it, so an upgrade puts the count back to {replicas}, "
                "or fails on a conflict under server-side apply"
            )
            help = "Leave `replicas` out while autoscaling is on. Dropping it may set the count to 1, once."
            related = (Pointer(scaler, reference.path, "scales it"),)
            yield Diagnostic(REPLICAS_AUTOSCALED, "warning", scaled, _REPLICAS, message, help, related)


def _keeps_live_count(scaled: Resource) -> bool:
    """Whether the template looks the count up, or sets it on install only."""
    if not (render := creators.render_of(scaled)):
        return False
    chart, name = render.chart.resolve(scaled.manifest.source.template)
    if re.search(r"Release\.Is(?:Install|Upgrade).*\s*replicas:", chart.text(name)):
        return True
    return (
        re.search(rf'\blookup\s[^}}]*"{re.escape(scaled.key.kind)}"'.encode(), render.chart.template_text) is not None
    )


@on_outcome(AGGREGATED_RULES)
def check_aggregation(outcome: Outcome) -> Iterator[Diagnostic]:
    deployer = outcome.deployer
    # The controllers of Flux and Argo CD force their way through a conflict.
    if deployer.client is not Client.SERVER_SIDE or deployer.forces_conflicts or deployer.advice:
        return
    for role in outcome.release.of_kind(RBAC, "ClusterRole"):
        selectors = list_at(role.body, "aggregationRule", "clusterRoleSelectors")
        if not selectors or role.body.get("rules") is None or role.hook or role.in_crds:
            continue
        upgrade = "the upgrade" if outcome.before.has(role.key) else "the next upgrade"
        message = f"{role} sets rules, which the aggregation controller takes over, so {upgrade} fails on a conflict"
        help = "Leave `rules` out of an aggregated role, even an empty list."
        found = Diagnostic(AGGREGATED_RULES, "warning", role, ("rules",), message, help)
        others = (entry.resource for entry in outcome.cluster.of_kind(RBAC, "ClusterRole"))
        parts = [string_map(part.manifest.labels) for part in others if part is not role and part.body.get("rules")]
        is_filled = any(matches(label_selector(selector), labels) for selector in selectors for labels in parts)
        is_changed = is_filled or role.body["rules"]
        yield found if is_changed else found.doubted(Certainty.POSSIBLE, "no role in the input is aggregated into it")
