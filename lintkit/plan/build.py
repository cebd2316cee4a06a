"""Finds the steps that get an upgrade through, then runs the model again to see what they leave."""

from collections.abc import Container, Iterator
from dataclasses import replace

from lintkit.catalog import table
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
from lintkit.deploy.helmfile import HelmUnderHelmfile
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
from lintkit.rule import Certainty

_CURED_BY_RECREATING = (IMMUTABLE_FIELD, MERGE_REFUSED)
_BREAKING = (CRD_BREAKING_CHANGE, DATA_LOSS)


def build(scenario: Scenario, found: list[Diagnostic], upgrade: Step, published: Published | None = None) -> Plan:
    """`found` is what `diff` reports. With several Helms, the steps are those that any of them needs.

    Each of its errors is either seen to go away with the steps, or blocks the plan. So does data that would be lost.
    """
    at_risk = {d.subject: d for d in found if d.rule == DATA_LOSS and d.resource and data_loss.destroys(d.resource)}
    repairs = [_Repairs(scenario, _without_reinstall(scenario, each), published, at_risk) for each in scenario.outcomes]
    steps = list({step[:2]: step for repair in repairs for step in repair.steps}.values())
    again = [scenario.repeat(each, repair.cluster) for each, repair in zip(scenario.outcomes, repairs, strict=True)]
    if conflicts := _to_be_forced(scenario, again, upgrade):
        upgrade = _forced(upgrade, conflicts)
        forcing = (each._replace(deployer=replace(each.deployer, forces_conflicts=True)) for each in again)
        again = [scenario.repeat(each, each.before) for each in forcing]
    losses = [_as_error(at_risk[key]) for key in _lost(again, steps) if key in at_risk]
    refusals = _refusals(scenario, found, again, steps) + [d for repair in repairs for d in repair.blockers]
    blockers = fold(refusals + losses)
    blocked, handled = (
        {(d.rule, d.subject) for d in blockers},
        {step.key for step in steps} | _lost(scenario.outcomes, []),
    )
    rest = [d for d in found if (d.rule, d.subject) not in blocked]
    cautions = [d for d in rest if d.severity == "warning" and not _is_dealt_with(d, handled)]
    cautions += (d for d in found if d.rule == FIELD_CONFLICT and d.severity == "note")
    # A CRD that is applied by hand breaks nothing in itself: a rule says so if it does.
    is_breaking = bool(blockers or conflicts) or any(step.action is not Action.APPLY_CRD for step in steps)
    cautions += fold(caution for repair in repairs[:1] for caution in repair.cautions)
    is_breaking |= any(d.rule in _BREAKING for d in cautions)
    steps += [_precaution(d.resource, scenario) for d in found if _depends_on_history(d) and d.resource]
    cautions = [d for d in cautions if not _depends_on_history(d)]
    causes = [d for d in rest if d.severity == "error"]
    return Plan(ordered([*steps, upgrade]), blockers, cautions, causes, again, is_breaking)


def _refusals(scenario: Scenario, found: list[Diagnostic], again: list[Outcome], steps: list[Step]) -> list[Diagnostic]:
    """The errors that the steps leave or bring on. One that `diff` lowers or hides does not come back."""
    errors = [d for d in found if d.severity == "error"]
    adopted = {step.key for step in steps if step.action is Action.ADOPT}
    before, after = judge(scenario.outcomes), [d for d in judge(again) if not _is_adopted(d, adopted)]
    known = {(d.rule, d.subject) for d in before}
    cured = known - {(d.rule, d.subject) for d in after if d.severity != "note"}
    new = [d for d in after if d.severity == "error" and (d.rule, d.subject) not in known]
    return [d for d in errors if (d.rule, d.subject) not in cured] + new


def _lost(outcomes: list[Outcome], steps: list[Step]) -> set[Key]:
    """The objects that go with their data. Plain kubectl deletes nothing."""
    certain = [outcome for outcome in outcomes if outcome.deployer.prunes is not None]
    protected = {step.key for step in steps if step.action is Action.PROTECT}
    gone = [old for outcome in certain for old in outcome.deleted if old.key not in protected]
    gone += (old for outcome in certain for old, _ in outcome.recreated)
    return {old.key for old in gone if data_loss.destroys(old)}


def _as_error(diagnostic: Diagnostic) -> Diagnostic:
    return diagnostic._replace(level="error", certainty=Certainty.PROVED)


def _without_reinstall(scenario: Scenario, outcome: Outcome) -> Outcome:
    """Where helmfile's reinstall would lose data, the steps get past the refusal that leads to it."""
    deployer = outcome.deployer
    if isinstance(deployer, HelmUnderHelmfile) and deployer.reinstalls and _lost([outcome], []):
        return scenario.repeat(outcome._replace(deployer=replace(deployer, reinstalls=False)), outcome.before)
    return outcome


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

    def __init__(
        self, scenario: Scenario, outcome: Outcome, published: Published | None, at_risk: Container[object]
    ) -> None:
        self.scenario, self.outcome, self._at_risk = scenario, outcome, at_risk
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
        outcome, deployer = self.outcome, self.outcome.deployer
        for old in outcome.deleted if deployer.prunes else ():
            new = outcome.release.by_key.get(old.key)
            is_wanted = deployer.helm and new and (data_loss.holds(old) or data_loss.is_still_wanted(new, outcome))
            if not is_wanted and old.key not in self._at_risk:
                continue
            # A controller whose release is being deleted cannot be suspended, and would put the StatefulSet back.
            may_delete = not new and not (deployer.removal and deployer.advice)
            if may_delete and data_loss.deletes_claims(old) and (workload := workload_of(old)):
                self.cluster = self.cluster.without(old.key)
                cost = "Its pods stop now. Its claims stay, which its retention policy would otherwise delete."
                title = f"Delete {old}, and keep its claims"
                yield Step(Action.DELETE, old.key, title, cost, recreate.stop_pods(workload))
            elif command := _keep(old, outcome):
                cost = "It stays when the release drops it or is removed; delete it by hand once it is not needed."
                yield Step(Action.PROTECT, old.key, f"Keep {old} from being deleted", cost, [command])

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


def _keep(old: Resource, outcome: Outcome) -> str:
    """The command that marks a live object, or nothing where a mark would not save it."""
    deployer = outcome.deployer
    words = table("recreate.yaml")["keep"][deployer.tool]
    # An uninstall goes by the release's stored manifest, and a controller puts back an annotation that git has.
    if deployer.removal if deployer.helm else words[0].partition("=")[0] in old.manifest.annotations:
        return ""
    return commands.kubectl("annotate", old.key, "--overwrite", *words)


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
