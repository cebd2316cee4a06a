"""A release whose last operation never ended, so that Helm starts no other."""

from collections.abc import Iterator

from lintkit.checks.registry import on_scenario
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.places import Place
from lintkit.rule import Needs, Scope, define

RELEASE_LOCKED = define("release-locked", "error", Scope.CLUSTER, Needs.HELM, despite_lookup=True)


@on_scenario(RELEASE_LOCKED)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    record, target = scenario.before.records.get(scenario.spec.owner), scenario.target
    # Flux unlocks such a release itself.
    if record is None or scenario.deployers[0].advice:
        return
    if record.status.startswith("pending-"):
        refusal = "another operation is in progress"
    elif record.status == "uninstalling" and record.current is record.last:
        refusal = "has no deployed releases"
    else:
        return
    message = (
        f"Revision {record.revision} of the release {target.namespace}/{target.name} is {record.status}, "
        f'so Helm refuses to upgrade it ("{refusal}")'
    )
    verb = "uninstall" if record.status in ("pending-install", "uninstalling") else "rollback"
    help = (
        "If Helm was still at work, take the snapshot again. If it was interrupted, run this first:\n"
        f"  helm {verb} {target.name} --namespace={target.namespace}"
    )
    yield Diagnostic(RELEASE_LOCKED, "error", None, (), message, help, place=Place(record.file))
