"""What goes wrong because of the order in which Helm sends objects."""

from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.checks.server_answers import diagnostic_of
from lintkit.cluster import references
from lintkit.cluster.pods import workload_of
from lintkit.cluster.references import Reference, made_by
from lintkit.cluster.state import is_installed_last
from lintkit.deploy.deployers import ObjectProblem, Outcome
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.kube import apis
from lintkit.manifest.resource import HOOK, Key, Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, mapping_at
from lintkit.rule import Needs, Scope, Severity, define

# Hooks that run before what they need is there, that an install never tries, or that should be no hooks.

HOOK_IGNORED = define("hook-ignored", "warning", Scope.OBJECT, Needs.HELM)
HOOK_TOO_EARLY = define("hook-too-early", "error", Scope.RELEASE, Needs.HELM)
HOOK_DROPS_PODS = define("hook-drops-pods", "warning", Scope.RELEASE, Needs.HELM)
RULES = (HOOK_TOO_EARLY, HOOK_IGNORED)
_INSTALL = ("pre-install", "post-install")


@on_outcome(HOOK_TOO_EARLY)
def check_order(outcome: Outcome) -> Iterator[Diagnostic]:
    release = outcome.release
    event = "pre-upgrade" if outcome.old else "pre-install"
    hooks = release.hooks_for(event)
    present = {crd.key for crd in release.crds}
    later = {r.key: r for r in (*release.hooks_for(event.replace("pre", "post")), *hooks, *release.ordinary)}
    for hook in hooks:
        present.add(hook.key)
        for path, key in needs_of(hook):
            is_there = key in present or outcome.before.get(key) or made_by(key, release.target.namespace)
            if key in later and not is_there:
                yield _too_early(hook, path, later[key], event)


def needs_of(hook: Resource) -> Iterator[tuple[FieldPath, Key]]:
    yield ("metadata", "namespace"), Key("", "Namespace", "", hook.key.namespace)
    # Helm waits for these two kinds; any other simply starts once what it needs has come.
    if hook.key.kind in ("Job", "Pod") and (workload := workload_of(hook)):
        yield from ((reference.path, reference.target) for reference in references.needs(workload))


def _too_early(hook: Resource, path: FieldPath, needed: Resource, event: str) -> Diagnostic:
    refused = needed.key.kind == "Namespace" or (hook.key.kind, needed.key.kind) == ("Pod", "ServiceAccount")
    consequence = (
        "the server refuses the hook" if refused else "its pod cannot start, and Helm waits until it times out"
    )
    message = f"{hook} is a {event} hook and needs {needed}, which is made only after it: {consequence}"
    afterwards = event.replace("pre", "post")
    help = f"Make {needed} a {event} hook with a lower helm.sh/hook-weight, or run this hook as {afterwards}."
    severity: Severity = "error" if needed.key.kind == "Namespace" else "warning"
    related = (Pointer(needed, ("metadata", "name"), "is made later"),)
    return Diagnostic(HOOK_TOO_EARLY, severity, hook, path, message, help, related, cause=str(needed))


@on_outcome()
def check_unsent(outcome: Outcome) -> Iterator[Diagnostic]:
    release = outcome.release
    if outcome.old or not outcome.deployer.helm or not release.target.hooks:
        return
    shipped = {resource.key for resource in (*release.crds, *release.ordinary)}
    for hook in release.hooks:
        if hook.hook and hook.hook.unknown and hook.key not in shipped:
            yield _ignored(hook, hook.hook.unknown[0])
        elif hook.hook and hook.hook.events and not hook.runs_on(*_INSTALL):
            note = f"an install does not send this hook; it is refused when {hook.hook.events[0]} fires"
            yield from (found.lowered("warning", note) for found in _refusals(hook, outcome))


def _ignored(hook: Resource, event: str) -> Diagnostic:
    message = f"{hook} is never created: Helm does not know the hook event {event!r} and drops the object"
    help = "Put the CRD in crds/." if event == "crd-install" else "Use an event such as pre-install or post-upgrade."
    path = ("metadata", "annotations", HOOK)
    return Diagnostic(HOOK_IGNORED, "note" if event == "test-failure" else "warning", hook, path, message, help)


def _refusals(hook: Resource, outcome: Outcome) -> Iterator[Diagnostic]:
    client, manifest, subject = outcome.deployer.client, hook.manifest, outcome.subject(hook)
    problems = [apis.availability(manifest.api_version, manifest.kind, outcome.server.minor)]
    problems += outcome.server.refusals(subject, client) if subject else []
    for problem in problems:
        if problem and problem.severity == "error":
            yield diagnostic_of(ObjectProblem(hook, problem), client)


@on_outcome(HOOK_DROPS_PODS)
def check_serving(outcome: Outcome) -> Iterator[Diagnostic]:
    release = outcome.release
    remade = {
        hook for event in ("pre-upgrade", "post-upgrade") for hook in release.hooks_for(event) if _is_remade(hook)
    }
    for service, _, _, workloads in references.service_selections(release) if remade else ():
        if workloads and all(workload.resource in remade for workload in workloads):
            hook = workloads[0].resource
            message = (
                f"{hook} is an upgrade hook, so every upgrade deletes all its pods before it makes new ones, "
                f"and {service} has no endpoints meanwhile"
            )
            help = "Make it an ordinary object, whose pods are replaced in turn. An init container can do the waiting."
            path, related = ("metadata", "annotations", HOOK), (Pointer(service, ("spec", "selector"), "selects them"),)
            yield Diagnostic(HOOK_DROPS_PODS, "warning", hook, path, message, help, related, cause="served")


def _is_remade(hook: Resource) -> bool:
    """A workload that keeps running between upgrades, and that each one deletes."""
    stays = hook.is_deleted_on("before-hook-creation") and not hook.is_deleted_on("hook-succeeded")
    return stays and hook.key.kind in ("Deployment", "StatefulSet", "DaemonSet")


# A release whose own webhook refuses its objects, since the webhook's pods are not up yet.

WEBHOOK_NOT_READY = define("webhook-not-ready", "warning", Scope.RELEASE, Needs.HELM | Needs.WHOLE_RELEASE)


@on_outcome(WEBHOOK_NOT_READY)
def check_webhooks(outcome: Outcome) -> Iterator[Diagnostic]:
    for call in references.named(outcome.release, "calls"):
        configuration, place = call.source, call.path[:2]
        if place[0] != "webhooks" or not _is_starting(call, outcome):
            continue
        webhook = mapping_at(configuration.body, *place)
        if _fails_closed(webhook, configuration) and (covered := list(_covered(configuration, place, outcome))):
            message = (
                f"{configuration} fails closed, and Helm sends {listing(covered)} right after it, "
                f"before the pods behind Service/{call.target.name} can be ready to answer"
            )
            help = (
                "Make those objects post-install hooks and install with --wait, or move them to a release of their "
                "own, or set `failurePolicy: Ignore`."
            )
            related = (Pointer(covered[0], ("kind",), "is refused"),)
            path = (*place, "failurePolicy")
            yield Diagnostic(WEBHOOK_NOT_READY, "warning", configuration, path, message, help, related, cause="early")


def _fails_closed(webhook: JsonObject, configuration: Resource) -> bool:
    default = "Ignore" if configuration.manifest.api_version.endswith("v1beta1") else "Fail"
    return (webhook.get("failurePolicy") or default) == "Fail" and not dig(webhook, "matchConditions")


def _is_starting(call: Reference, outcome: Outcome) -> bool:
    """Whether the Service's pods are all made by this very install or upgrade, and not by an earlier hook."""
    service = outcome.release.by_key.get(call.target)
    selection = references.service_selection(outcome.release, service) if service else None
    pods = [each.resource for each in selection.found] if selection else []
    return bool(pods) and not any(each.hook or outcome.before.get(each.key) for each in pods)


def _covered(configuration: Resource, place: FieldPath, outcome: Outcome) -> Iterator[Resource]:
    """The objects that are created while the webhook is registered, and that it is sure to be asked about."""
    from lintkit.cluster.admission.policies.matching import Attributes, Match, Route
    from lintkit.cluster.admission.request import AdmissionRequest
    from lintkit.cluster.admission.view import AdmissionView, as_created

    view = AdmissionView(outcome.cluster, outcome.server)
    webhook = mapping_at(as_created(configuration.body, "", view.minor), *place)
    for resource in _sent_after(configuration, outcome) if webhook.get("rules") else ():
        version, key = resource.manifest.api_version, resource.key
        if Match.of(webhook, Route.of("CREATE", version, key, view), "rules").version_for(key.name):
            request = AdmissionRequest("CREATE", version, key, resource.body)
            if key.group != configuration.key.group and Attributes(request, view).selected_by(webhook):
                yield resource


def _sent_after(configuration: Resource, outcome: Outcome) -> list[Resource]:
    new = [resource for resource in outcome.release.ordinary if not outcome.before.has(resource.key)]
    if configuration.hook:
        return new if configuration.runs_on("pre-upgrade" if outcome.old else "pre-install") else []
    custom = [resource for resource in new if is_installed_last(resource)]
    if outcome.deployer.predates("webhooks_before_custom_kinds"):
        return [resource for resource in custom if resource.key.kind > configuration.key.kind]
    return custom
