"""A release whose own webhook refuses its objects, since the webhook's pods are not up yet."""

from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.cluster import references
from lintkit.cluster.references import Reference
from lintkit.cluster.release import is_installed_last
from lintkit.deploy.operation import Outcome
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, mapping_at
from lintkit.rule import Needs, Scope, define

WEBHOOK_NOT_READY = define("webhook-not-ready", "warning", Scope.RELEASE, Needs.HELM | Needs.WHOLE_RELEASE)


@on_outcome(WEBHOOK_NOT_READY)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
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
    selections = references.service_selections(outcome.release)
    pods = [
        each.resource for selection in selections if selection.source.key == call.target for each in selection.found
    ]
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
