"""What `--cluster` was to decide, and does not show."""

from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks.address_taken import newly_asked
from lintkit.checks.registry import on_scenario
from lintkit.deploy.deployers import Outcome
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, listing
from lintkit.kube import apis
from lintkit.kube.verdict import Client
from lintkit.manifest import placeholders
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath
from lintkit.sources.content import NOT_CHECKED


@on_scenario(NOT_CHECKED)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    if scenario.before.is_observed and scenario.new.deployed:
        outcome = scenario.outcomes[-1]
        for find in (_unlisted, _without_managers, _node_ports, _sealed_secrets):
            yield from find(outcome)


def _note(resource: Resource, path: FieldPath, message: str, help: str) -> Diagnostic:
    return Diagnostic(NOT_CHECKED, "note", resource, path, message, help)


def _unlisted(outcome: Outcome) -> Iterator[Diagnostic]:
    cluster, sent = outcome.before, outcome.release.deployed
    # No object of a kind that is not served can be there.
    places = {r.key[:3] for r in sent if apis.is_builtin_group(r.key.group) or r.key[:2] in cluster.definitions}
    namespaces = {resource.key.namespace for resource in sent} - {""}
    places |= {place for name in namespaces for place in _deciding(name)}
    if outcome.deployer.helm and not outcome.deployer.advice:  # for the release's record
        places.add(("", "Secret", outcome.release.target.namespace))
    if outside := namespaces - {place[2] for place in places if cluster.knows_all(*place)}:
        first = next(resource for resource in sent if resource.key.namespace in outside)
        message = f"The snapshot shows nothing of the namespace {listing(outside)}, so it was taken to be empty"
        found = _note(first, (), message, f"Take the snapshot with `--namespace {first.key.namespace}` too.")
        is_wrong_file = outcome.release.target.namespace in outside and not outcome.deployer.advice
        yield found._replace(level="warning") if is_wrong_file else found
    if kinds := {place[1] for place in places if place[2] not in outside and not cluster.knows_all(*place)}:
        message = f"The snapshot does not list {listing(kinds)} objects, so what depends on them was not checked"
        yield _note(sent[0], (), message, "Its `unlisted` says why. Take it as a user who may list them.")


def _deciding(namespace: str) -> list[tuple[str, str, str]]:
    """Where the objects are that decide on those of a namespace."""
    kinds = (entry.partition("/")[::2] for entry in table("snapshot.yaml")["deciding"])
    return [(group, kind, namespace if apis.is_namespaced(group, kind) else "") for group, kind in kinds]


def _without_managers(outcome: Outcome) -> Iterator[Diagnostic]:
    deployer = outcome.deployer
    if deployer.client is not Client.SERVER_SIDE or deployer.forces_conflicts:
        return
    updated = ((before, after) for before, after, _ in outcome.writes if before and after and before.is_observed)
    if bare := [after.resource for before, after in updated if not before.managers]:
        message = f"Field conflicts were not checked for {listing(bare)}: the cluster's file has no managedFields"
        yield _note(bare[0], (), message, "Write it with `lintkit snapshot`, or give kubectl --show-managed-fields.")


def _node_ports(outcome: Outcome) -> Iterator[Diagnostic]:
    if outcome.before.knows_all("", "Service", ""):
        return
    for write in outcome.writes:
        for port, path in newly_asked(write).items():
            if write.after and isinstance(port, int):
                message = f"The node port {port} was not checked against the Services outside the snapshot"
                yield _note(write.after.resource, path, message, "Take the snapshot with --all-namespaces.")


def _sealed_secrets(outcome: Outcome) -> Iterator[Diagnostic]:
    for old, new in outcome.updated:
        live = outcome.before.get(new.key) if new.key[:2] == ("", "Secret") else None
        is_sealed = live is not None and live.is_observed and live.resource.body.get("immutable") is True
        if is_sealed and placeholders.is_in(old.body) and not placeholders.is_in(new.body):
            message = f"{new} is immutable, and the snapshot does not hold the values to compare it with"
            yield _note(new, (), message, "Give the installed version as OLD, with its values.")
