"""Finds the steps that get an upgrade through, then runs the model again to see what they leave."""

from collections.abc import Iterator

from lintkit.checks import data_loss
from lintkit.checks.consensus import fold
from lintkit.checks.crd_not_upgraded import CRD_NOT_UPGRADED
from lintkit.checks.data_loss import DATA_LOSS
from lintkit.checks.diagnosis import Diagnosis
from lintkit.checks.needs_adoption import NEEDS_ADOPTION
from lintkit.checks.run import judge
from lintkit.cluster.pods import workload_of
from lintkit.cluster.resource import Resource
from lintkit.cluster.state import Cluster, made_by
from lintkit.deploy import commands
from lintkit.deploy.operation import Change, Operation
from lintkit.deploy.scenario import Scenario
from lintkit.kube import apis
from lintkit.kube.refusals import IMMUTABLE_FIELD, MERGE_REFUSED
from lintkit.kube.verdict import Client, Key
from lintkit.plan import recreate, semver
from lintkit.plan.crds import CrdRepairs, adoption
from lintkit.plan.steps import Action, Plan, Step, ordered

_CURED_BY_RECREATING = (IMMUTABLE_FIELD, MERGE_REFUSED)


def build(scenario: Scenario, found: list[Diagnosis], upgrade: Step) -> Plan:
    """`found` is what `diff` reports. With several Helms, the steps are those that any of them needs."""
    repairs = [_Repairs(scenario, operation) for operation in scenario.operations]
    steps = list({step[:2]: step for repair in repairs for step in repair.steps}.values())
    again = [scenario.repeat(repair.operation, repair.cluster) for repair in repairs]
    handled = {step.key for step in steps}
    # What `diff` has lowered, because only the cluster can tell, must not come back as an error.
    doubted = {(d.rule, d.subject, d.path) for d in found if d.severity != "error"}
    left = [d for d in judge(again) if (d.rule, d.subject, d.path) not in doubted and not _is_adopted(d, steps)]
    left += [d for d in found if d.resource is None] + [d for repair in repairs for d in repair.blockers]
    blockers = fold(d for d in left if d.severity == "error")
    cautions = [d for d in found if d.severity == "warning" and not _is_dealt_with(d, handled)]
    breaks = bool(steps or blockers)
    steps += [_precaution(d.resource, scenario) for d in found if _depends_on_history(d) and d.resource]
    cautions = [d for d in cautions if not _depends_on_history(d)]
    return Plan(
        _title(scenario),
        _bump(scenario, breaks),
        _changes(again, steps),
        ordered([*steps, upgrade]),
        blockers,
        cautions,
    )


class _Repairs:
    """The steps for one deployer, and the cluster as they leave it."""

    def __init__(self, scenario: Scenario, operation: Operation) -> None:
        self.scenario, self.operation = scenario, operation
        self.cluster: Cluster = operation.before.copy()
        crds = CrdRepairs(operation, self.cluster)
        self.blockers = crds.blockers
        self.steps = [*crds.steps(), *self._adopt(), *self._protect(), *self._recreate()] if operation.old else []

    def _adopt(self) -> Iterator[Step]:
        operation = self.operation
        for _, new in operation.unowned:
            if entry := self.cluster.objects.get(new.key):
                self.cluster.objects[new.key] = entry._replace(owned=True)
            yield adoption(new, operation)
        for new in operation.created if operation.deployer.helm else ():
            # Only the release's own namespace: nothing that the cluster itself made is safe to give away.
            if not new.hook and made_by(new.key, operation.release.target.namespace) == "user":
                yield adoption(new, operation)

    def _protect(self) -> Iterator[Step]:
        operation = self.operation
        for old in operation.deleted if operation.deployer.helm else ():
            new = operation.release.by_key.get(old.key)
            if old.key.kind == "StatefulSet" and not new:
                if recreate.deletes_claims(old) and (workload := workload_of(old)):
                    cost = "Its pods stop now. Its claims stay, which its retention policy would otherwise delete."
                    yield Step(
                        Action.DELETE, old.key, f"Delete {old}, and keep its claims", cost, recreate.stop_pods(workload)
                    )
            elif data_loss.holds(old) or (new and data_loss.is_still_wanted(new, operation)):
                cost = "It stays when the release drops it or is uninstalled; delete it by hand once it is not needed."
                yield Step(Action.PROTECT, old.key, f"Keep {old} from being deleted", cost, [commands.keep(old.key)])
        for old, new in operation.recreated:
            if old.key.kind in ("PersistentVolumeClaim", "Namespace"):
                message = f"{new} is a hook, so the upgrade deletes it, {data_loss.holds(old)}"
                help = "Back its data up and upgrade by hand, or upgrade with --no-hooks."
                self.blockers.append(Diagnosis(DATA_LOSS, "error", new, (), message, help))

    def _recreate(self) -> Iterator[Step]:
        operation, renders = self.operation, self.scenario.renders
        uses_lookup = renders is not None and renders.new.chart.uses_lookup
        for old, new in dict.fromkeys(_in_the_way(operation)):
            is_builtin = apis.is_builtin_group(old.key.group)  # a custom resource may stand for a database
            if (
                is_builtin
                and recreate.is_safe(old, uses_lookup)
                and old.key in operation.before.objects
                and operation.old
            ):
                self.cluster.objects.pop(old.key, None)
                yield from recreate.steps(old, new, operation.old, operation.release)


def _in_the_way(operation: Operation) -> Iterator[Change]:
    for resource, problem, old in operation.answers:
        # For a Job that may have been cleaned up by then, the refusal is only a warning.
        is_refused = problem.severity == "error" or resource.key.kind == "Job"
        if old and is_refused and problem.rule in _CURED_BY_RECREATING:
            yield Change(old, resource)
    if operation.deployer.client is Client.HELM3:
        yield from (change for change in operation.collisions if change.new.hook)


def _is_adopted(diagnosis: Diagnosis, steps: list[Step]) -> bool:
    return diagnosis.rule == NEEDS_ADOPTION and any(step[:2] == (Action.ADOPT, diagnosis.subject) for step in steps)


def _depends_on_history(diagnosis: Diagnosis) -> bool:
    return (diagnosis.rule, diagnosis.severity, diagnosis.path) == (NEEDS_ADOPTION, "warning", ("apiVersion",))


def _precaution(resource: Resource, scenario: Scenario) -> Step:
    cost = "None. It is needed only if Helm 2, 3.0 or 3.1 was the last to deploy the release."
    title = f"Mark {resource} as the release's own"
    return Step(Action.ADOPT, resource.key, title, cost, commands.adopt(resource.key, scenario.target))


def _is_dealt_with(diagnosis: Diagnosis, handled: set[Key | None]) -> bool:
    rules = (*_CURED_BY_RECREATING, DATA_LOSS, CRD_NOT_UPGRADED)
    return diagnosis.rule in rules and diagnosis.subject in handled


def _changes(operations: list[Operation], steps: list[Step]) -> dict[str, list[Resource]]:
    operation = operations[0]
    by_hand = {action: {step.key for step in steps if step.action is action} for action in Action}
    remade = by_hand[Action.DELETE] | by_hand[Action.UNHOOK]
    old = operation.old.by_key if operation.old else {}
    resources = [r for r in operation.release.by_key.values() if not r.hook]
    sent = [r for r in resources if not r.in_crds or r.key in by_hand[Action.APPLY_CRD] or not operation.deployer.helm]
    gone = {r.key: r for each in operations for r in each.deleted if r.key not in by_hand[Action.PROTECT]}
    changes = {
        "Created": [r for r in sent if r.key not in old],
        "Changed": [r for r in sent if r.key in old and r.key not in remade and old[r.key].body != r.body],
        "Recreated": [r for r in sent if r.key in old and r.key in remade],
        "Deleted": list(gone.values()) if operation.deployer.helm else [],
        "Left behind": [
            r
            for r in old.values()
            if r.key not in operation.release.by_key and not r.hook and not (r.key in gone and operation.deployer.helm)
        ],
    }
    return {name: sorted(found, key=lambda resource: resource.key[1:]) for name, found in changes.items() if found}


def _versions(scenario: Scenario) -> tuple[str, str] | None:
    renders = scenario.renders
    return (renders.old_chart.version, renders.new.chart.version) if renders and renders.old_chart else None


def _title(scenario: Scenario) -> str:
    versions = _versions(scenario)
    name = scenario.renders.new.chart.name if scenario.renders else "the manifests"
    return f"Upgrading {name}" + (f" from {versions[0]} to {versions[1]}" if versions else "")


def _bump(scenario: Scenario, breaks: bool) -> str:
    versions = _versions(scenario)
    if not breaks:
        return "This upgrade needs no preparation."
    if versions is None:
        return "This upgrade is breaking."
    if semver.admits_break(*versions):
        return "This upgrade is breaking, and the chart's version bump admits it."
    fitting = semver.next_breaking(versions[0])
    return f"This upgrade is breaking, and the chart's version bump does not admit it: {fitting} would."
