"""Finds the steps that get an upgrade through, then runs the model again to see what they leave."""

from collections.abc import Iterator
from dataclasses import replace

from lintkit.checks import data_loss
from lintkit.checks.consensus import fold
from lintkit.checks.crd_not_upgraded import CRD_NOT_UPGRADED
from lintkit.checks.data_loss import DATA_LOSS
from lintkit.checks.observed.field_conflict import FIELD_CONFLICT
from lintkit.checks.ownership import NEEDS_ADOPTION
from lintkit.checks.run import judge
from lintkit.cluster.pods import workload_of
from lintkit.cluster.references import made_by
from lintkit.deploy import commands
from lintkit.deploy.deployers import Change, Outcome
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, listing
from lintkit.kube import apis
from lintkit.kube.refusals import CRD_BREAKING_CHANGE, IMMUTABLE_FIELD, MERGE_REFUSED
from lintkit.kube.verdict import Client
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import format_path
from lintkit.plan import recreate
from lintkit.plan.crds import CrdRepairs, Published, adoption
from lintkit.plan.steps import Action, Plan, Step, ordered

_CURED_BY_RECREATING = (IMMUTABLE_FIELD, MERGE_REFUSED)
_BREAKING = (CRD_BREAKING_CHANGE, DATA_LOSS)


def build(scenario: Scenario, found: list[Diagnostic], upgrade: Step, published: Published | None = None) -> Plan:
    """`found` is what `diff` reports. With several Helms, the steps are those that any of them needs."""
    repairs = [_Repairs(scenario, outcome, published) for outcome in scenario.outcomes]
    steps = list({step[:2]: step for repair in repairs for step in repair.steps}.values())
    again = [scenario.repeat(repair.outcome, repair.cluster) for repair in repairs]
    if conflicts := _to_be_forced(scenario, again, upgrade):
        upgrade = _forced(upgrade, conflicts)
        forcing = (each._replace(deployer=replace(each.deployer, forces_conflicts=True)) for each in again)
        again = [scenario.repeat(each, each.before) for each in forcing]
    adopted = {step.key for step in steps if step.action is Action.ADOPT}
    handled = {step.key for step in steps}
    # What `diff` has lowered, because only the cluster can tell, must not come back as an error.
    doubted = {(d.rule, d.subject, d.path) for d in found if d.severity != "error"}
    left = [d for d in judge(again) if (d.rule, d.subject, d.path) not in doubted and not _is_adopted(d, adopted)]
    left += [d for d in found if d.resource is None] + [d for repair in repairs for d in repair.blockers]
    blockers = fold(d for d in left if d.severity == "error")
    cautions = [d for d in found if d.severity == "warning" and not _is_dealt_with(d, handled)]
    cautions += (d for d in found if d.rule == FIELD_CONFLICT and d.severity == "note")
    # A CRD that is applied by hand breaks nothing in itself: a rule says so if it does.
    is_breaking = bool(blockers or conflicts) or any(step.action is not Action.APPLY_CRD for step in steps)
    cautions += fold(caution for repair in repairs[:1] for caution in repair.cautions)
    is_breaking |= any(d.rule in _BREAKING for d in cautions)
    steps += [_precaution(d.resource, scenario) for d in found if _depends_on_history(d) and d.resource]
    cautions = [d for d in cautions if not _depends_on_history(d)]
    return Plan(ordered([*steps, upgrade]), blockers, cautions, again, is_breaking)


def _to_be_forced(scenario: Scenario, outcomes: list[Outcome], upgrade: Step) -> list[Diagnostic]:
    """Helm 3 has no --force-conflicts, and where a controller deploys there is no command to add it to."""
    can_force = upgrade.commands and all(deployer.client is Client.SERVER_SIDE for deployer in scenario.deployers)
    if not (can_force and scenario.before.is_observed):
        return []
    return [found for found in judge(outcomes) if found.rule == FIELD_CONFLICT and found.severity != "note"]


def _forced(upgrade: Step, conflicts: list[Diagnostic]) -> Step:
    fields = listing(f"{format_path(d.path)} of {d.resource}" for d in conflicts)
    *before, last = upgrade.commands
    cost = f"{upgrade.cost} --force-conflicts overwrites what others have set: {fields}."
    return upgrade._replace(cost=cost, commands=[*before, f"{last} --force-conflicts"])


class _Repairs:
    """The steps for one deployer, and the cluster as they leave it."""

    def __init__(self, scenario: Scenario, outcome: Outcome, published: Published | None) -> None:
        self.scenario, self.outcome = scenario, outcome
        crds = CrdRepairs(outcome, published)
        has_past = outcome.old is not None or outcome.before.is_observed
        self.steps = list(crds.steps()) if has_past else []
        self.cluster, self.blockers, self.cautions = crds.cluster, crds.blockers, crds.cautions
        if has_past:
            self.steps += [*self._adopt(), *self._protect(), *self._recreate()]

    def _adopt(self) -> Iterator[Step]:
        outcome = self.outcome
        for _, new in outcome.unowned:
            entry = self.cluster.get(new.key)
            if entry and entry.is_observed and (entry.owner or made_by(new.key, "")):
                continue  # whether its owner can do without it is not for a plan to say
            if entry:
                self.cluster = self.cluster.put(entry._replace(owner=outcome.owner))
            yield adoption(new, outcome)
        if outcome.deployer.helm:
            for new in outcome.created:
                # Only the release's own namespace: nothing that the cluster itself made is safe to give away.
                is_unseen = not outcome.before.knows_all(*new.key[:3])
                if is_unseen and not new.hook and made_by(new.key, outcome.release.target.namespace) == "user":
                    yield adoption(new, outcome)

    def _protect(self) -> Iterator[Step]:
        outcome = self.outcome
        # An uninstall goes by the release's stored manifest, so a mark on the live object would not save it.
        if outcome.deployer.helm and not outcome.deployer.removal:
            yield from filter(None, (_protection(old, outcome) for old in outcome.deleted))
        for old, new in outcome.recreated:
            if old.key.kind in ("PersistentVolumeClaim", "Namespace"):
                message = f"{new} is a hook, so the upgrade deletes it, {data_loss.holds(old)}"
                help = "Back its data up and upgrade by hand, or upgrade with --no-hooks."
                self.blockers.append(Diagnostic(DATA_LOSS, "error", new, (), message, help))

    def _recreate(self) -> Iterator[Step]:
        outcome, renders = self.outcome, self.scenario.renders
        uses_lookup = renders is not None and renders.chart.looks_up(renders.spec.values)
        for old, new in dict.fromkeys(_in_the_way(outcome)):
            is_builtin = apis.is_builtin_group(old.key.group)  # a custom resource may stand for a database
            entry = self.cluster.get(old.key)
            is_others = entry is not None and entry.is_observed and entry.owner not in (None, outcome.owner)
            if is_builtin and not is_others and recreate.is_safe(old, uses_lookup) and outcome.before.has(old.key):
                self.cluster = self.cluster.without(old.key)
                yield from recreate.steps(old, new, outcome.old or outcome.release, outcome.release)


def _protection(old: Resource, outcome: Outcome) -> Step | None:
    """For an object that the upgrade would delete."""
    new = outcome.release.by_key.get(old.key)
    if old.key.kind == "StatefulSet" and not new:
        if data_loss.deletes_claims(old) and (workload := workload_of(old)):
            cost = "Its pods stop now. Its claims stay, which its retention policy would otherwise delete."
            title = f"Delete {old}, and keep its claims"
            return Step(Action.DELETE, old.key, title, cost, recreate.stop_pods(workload))
    elif data_loss.holds(old) or (new and data_loss.is_still_wanted(new, outcome)):
        cost = "It stays when the release drops it or is uninstalled; delete it by hand once it is not needed."
        return Step(Action.PROTECT, old.key, f"Keep {old} from being deleted", cost, [commands.keep(old.key)])
    return None


def _in_the_way(outcome: Outcome) -> Iterator[Change]:
    for resource, problem, old in outcome.problems:
        # For a Job that may have been cleaned up by then, the refusal is only a warning.
        is_refused = problem.severity == "error" or resource.key.kind == "Job"
        if old and is_refused and problem.rule in _CURED_BY_RECREATING:
            yield Change(old, resource)
    if outcome.deployer.client is Client.HELM3:
        yield from (change for change in outcome.collisions if change.new.hook)


def _is_adopted(diagnostic: Diagnostic, adopted: set[Key | None]) -> bool:
    return diagnostic.rule == NEEDS_ADOPTION and diagnostic.subject in adopted


def _depends_on_history(diagnostic: Diagnostic) -> bool:
    return (diagnostic.rule, diagnostic.severity, diagnostic.path) == (NEEDS_ADOPTION, "warning", ("apiVersion",))


def _precaution(resource: Resource, scenario: Scenario) -> Step:
    cost = "None. It is needed only if Helm 2, 3.0 or 3.1 was the last to deploy the release."
    title = f"Mark {resource} as the release's own"
    return Step(Action.ADOPT, resource.key, title, cost, commands.adopt(resource.key, scenario.target))


def _is_dealt_with(diagnostic: Diagnostic, handled: set[Key | None]) -> bool:
    rules = (*_CURED_BY_RECREATING, DATA_LOSS, CRD_NOT_UPGRADED)
    return diagnostic.rule in rules and diagnostic.subject in handled
