"""An object that points at what the release evidently meant to hold, and does not."""

from collections.abc import Iterator

from lintkit.checks import creators, heuristics
from lintkit.checks.registry import on_release
from lintkit.checks.selectors import missed
from lintkit.cluster import references
from lintkit.cluster.pods import string_map
from lintkit.cluster.references import CANDIDATES, Monitoring, Reference
from lintkit.cluster.state import Entry, Release, per_release
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.kube import apis
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import Json, list_at, mapping_at, text_at
from lintkit.rule import Needs, Scope, define

DANGLING_REFERENCE = define("dangling-reference", "warning", Scope.RELEASE, Needs.WHOLE_RELEASE)
_NAME = ("metadata", "name")
_CONSEQUENCES = {
    "routes to": "so those requests fail",
    "calls": "so the server's calls fail",
    "scales": "so nothing is scaled",
}
_WEBHOOK_PORT = 443

Reason = tuple[str, str, tuple[Pointer, ...]]


@on_release(DANGLING_REFERENCE)
def check(release: Release) -> Iterator[Diagnostic]:
    for reference in references.named(release, *_CONSEQUENCES):
        yield from _named(release, reference)
    for reference in references.named(release, "is named by"):
        yield from _governing_service(release, reference)
    budgets = list(references.budget_selections(release))
    protected = {workload for selection in budgets for workload in selection.found}
    for selection in budgets:
        if not selection.found and (meant := heuristics.meant_workload(release, selection)) and meant not in protected:
            yield missed(DANGLING_REFERENCE, selection, meant, "so it protects nothing")
    for monitor in references.monitor_selections(release):
        yield from _monitor_ports(monitor) if monitor.found else _monitor_miss(release, monitor)


def _named(release: Release, reference: Reference) -> Iterator[Diagnostic]:
    source, target = reference.source, reference.target
    port = _port(reference)
    # `use-annotation` marks an action of the AWS load balancer, and `api@internal` is Traefik's own.
    is_no_service = port == "use-annotation" or "@" in target.name or target.kind != "Service"
    if not apis.is_builtin_group(target.group) or (is_no_service and reference.relation == "routes to"):
        return
    found = release.by_key.get(target)
    problem = _missing_port(found, port) if found else _missing_object(release, reference)
    if problem:
        why, help, related = problem
        message = f"{source} {reference.relation} {target.kind}/{target.name}{why}, {_CONSEQUENCES[reference.relation]}"
        yield Diagnostic(DANGLING_REFERENCE, "warning", source, reference.path, message, help, related)


def _port(reference: Reference) -> Json:
    port = reference.holder.get("port") or reference.holder.get("servicePort")
    if isinstance(port, dict):
        return port.get("number") or port.get("name")
    if isinstance(port, str) and port.isascii() and port.isdigit() and len(port) <= len("65535"):
        return int(port)
    return port or (_WEBHOOK_PORT if reference.relation == "calls" else None)


def _missing_port(service: Resource, port: Json) -> Reason | None:
    ports = [mapping_at(each) for each in list_at(service.body, "spec", "ports")]
    has_port = any(port in (each.get("port"), each.get("name")) for each in ports)
    if not port or not ports or has_port or text_at(service.body, "spec", "type") == "ExternalName":
        return None
    help = f"Use one of the Service's own ports, not its targetPort: {listing(each.get('port') for each in ports)}."
    return (
        f" on port {port}, which that Service does not have",
        help,
        (Pointer(service, ("spec", "ports"), "its ports"),),
    )


def _missing_object(release: Release, reference: Reference) -> Reason | None:
    source, target = reference.source, reference.target
    entry = release.cluster.get(target)
    # What the old version of the release has left there goes with the upgrade.
    if entry and not _is_dropped(release, entry):
        return None
    why = ", which the release does not hold"
    if meant := _meant(release, reference):
        if meant.key.namespace != target.namespace:
            why = f" in namespace {target.namespace}, while the release makes it in {meant.key.namespace}"
            return why, "Use one namespace for both.", (Pointer(meant, _NAME, "the release has this"),)
        return why, f"Did you mean {meant}?", (Pointer(meant, _NAME, "the release has this"),)
    is_beside = target.namespace in (source.key.namespace, release.target.namespace)
    if (
        is_beside
        and heuristics.is_own_name(release, source, target.name)
        and not creators.is_users_choice(source, target.name)
    ):
        is_open = (
            creators.may_be_made(release, target)
            if reference.relation == "calls"
            else heuristics.has_unseen_pods(release)
        )
        return None if is_open else (why, "Add it, or leave this out under the same condition.", ())
    if creators.is_known_absent(release, target) and not heuristics.has_unseen_pods(release):
        return ", which neither the release nor the cluster holds", "Create it first, or add it to the release.", ()
    return None


def _is_dropped(release: Release, entry: Entry) -> bool:
    is_own = entry.owner is not None and entry.owner[1:] == (release.target.namespace, release.target.name)
    return is_own and not entry.resource.is_kept


def _meant(release: Release, reference: Reference) -> Resource | None:
    """An object of that name and another kind or namespace, or of that kind and almost that name."""
    target = reference.target
    if target.kind == "Service":
        candidates = release.of_kind("", "Service")
    else:
        candidates = [workload.resource for workload in release.pods.workloads[: CANDIDATES + 1] if workload.is_lasting]
    if len(candidates) > CANDIDATES:
        return None
    ranked = sorted(candidates, key=lambda r: (r.key.name != target.name, r.key))
    return next((candidate for candidate in ranked if _is_meant(release, reference, candidate)), None)


def _is_meant(release: Release, reference: Reference, candidate: Resource) -> bool:
    from difflib import SequenceMatcher

    target, name = reference.target, candidate.key.name
    # One Service answers all the webhooks of a release, while a route has its own.
    is_taken = reference.relation != "calls" and (reference.relation, candidate.key) in _targets(release)
    if name == target.name:
        # A route that spells out another namespace may well mean a namesake there.
        is_chosen = reference.relation == "routes to" and reference.holder.get("namespace") not in (None, "default")
        return not is_chosen or (not is_taken and heuristics.is_own_name(release, candidate, name))
    if is_taken or candidate.key.namespace != target.namespace:
        return False
    if name.endswith(f"-{target.name}") and heuristics.is_own_name(release, candidate, name):
        return not creators.has_operator(release, target)
    is_similar = name.endswith(f"-{target.name}") or SequenceMatcher(None, name, target.name).ratio() >= 0.8
    if reference.relation == "calls":
        return is_similar and not creators.has_operator(release, target)
    return is_similar and not heuristics.has_unseen_pods(release)


@per_release
def _targets(release: Release) -> set[tuple[str, Key]]:
    return {(reference.relation, reference.target) for reference in references.named(release)}


@per_release
def _headless(release: Release) -> dict[Resource, Resource]:
    """For each workload, a headless Service that selects its pods alone."""
    selections = sorted(references.service_selections(release), key=lambda selection: selection.source.key)
    headless = (s for s in selections if references.is_headless(s.source) and len(s.found) == 1)
    return {workload.resource: selection.source for selection in headless for workload in selection.found}


def _governing_service(release: Release, reference: Reference) -> Iterator[Diagnostic]:
    """Many StatefulSets name no real Service and do not need one; a headless Service for their pods shows the need."""
    source = reference.source
    meant = _headless(release).get(source) if reference.target not in release.by_key else None
    if meant and (reference.relation, meant.key) not in _targets(release):
        message = (
            f"{source} names Service/{reference.target.name}, which the release does not hold, so its pods get no DNS "
            f"names under {meant}"
        )
        help = "Give the Service that name. serviceName itself cannot change on an installed StatefulSet."
        yield Diagnostic(
            DANGLING_REFERENCE,
            "warning",
            source,
            reference.path,
            message,
            help,
            (Pointer(meant, _NAME, "is headless"),),
        )


def _monitor_ports(selection: Monitoring) -> Iterator[Diagnostic]:
    monitor = selection.source
    names = {text_at(port, "name") for service in selection.found for port in list_at(service.body, "spec", "ports")}
    for index, endpoint in enumerate(list_at(monitor.body, "spec", "endpoints")):
        if (port := text_at(endpoint, "port")) and port not in names:
            message = f"{monitor} scrapes a port named {port!r}, which {listing(selection.found)} does not have"
            help = f"Use the name of a Service port: {listing(names - {''}) or 'none has a name yet'}."
            yield Diagnostic(
                DANGLING_REFERENCE, "warning", monitor, ("spec", "endpoints", index, "port"), message, help
            )


def _monitor_miss(release: Release, selection: Monitoring) -> Iterator[Diagnostic]:
    monitor, wanted = selection.source, selection.selector.get("matchLabels", {})
    services = release.of_kind("", "Service")
    if len(services) <= CANDIDATES and wanted:
        for service in sorted(services, key=lambda r: r.key):
            labels = string_map(service.manifest.labels)
            misses = heuristics.differences(wanted, labels)
            by_selector = not heuristics.differences(wanted, string_map(mapping_at(service.body, "spec", "selector")))
            near = len(misses) <= 1 < len(wanted) or service.key.name == monitor.key.name or by_selector
            if not misses or (near and not heuristics.has_unseen_pods(release)):
                why = (
                    f"its labels {heuristics.describe_miss(wanted, labels)}" if misses else "it is in another namespace"
                )
                message = f"{monitor} selects no Service, so nothing is scraped: it misses {service}, as {why}"
                help = "Select the Service's own labels, in a namespace that namespaceSelector covers."
                related = (Pointer(service, ("metadata", "labels"), "the Service's labels"),)
                yield Diagnostic(DANGLING_REFERENCE, "warning", monitor, selection.path, message, help, related)
                return
