"""What an upgrade does to each object."""

from collections.abc import Iterator

from lintkit.deploy.operation import Outcome
from lintkit.manifest.resource import Key
from lintkit.plan.fields import changed_fields
from lintkit.plan.steps import Action, Step
from lintkit.report.finding import ObjectChange
from lintkit.report.secrets import Mask

_ACTIONS = ("deleted", "recreated", "created", "left behind", "changed")


def object_changes(outcomes: list[Outcome], steps: list[Step], mask: Mask) -> list[ObjectChange]:
    """`steps` are done by hand before the upgrade. An object whose version labels alone change is left out."""
    changes = [*_sent(outcomes[0], steps, mask), *_dropped(outcomes, steps)]
    return sorted(changes, key=lambda change: (_ACTIONS.index(change.action), change.name))


def _sent(outcome: Outcome, steps: list[Step], mask: Mask) -> Iterator[ObjectChange]:
    before = outcome.old.by_key if outcome.old else {}
    remade = {step.key for step in steps if step.action in (Action.DELETE, Action.UNHOOK)}
    remade |= {change.new.key for change in outcome.recreated}
    sent = {step.key for step in steps if step.action is Action.APPLY_CRD}
    sent |= {write.after.resource.key for write in outcome.writes if write.after}
    for key, new in outcome.release.by_key.items():
        if new.hook or key not in sent:
            continue
        if key not in before:
            yield ObjectChange(str(new), _arrival(key, outcome, key in remade))
        elif (fields := tuple(changed_fields(before[key], new, mask))) or key in remade:
            yield ObjectChange(str(new), "recreated" if key in remade else "changed", fields)


def _arrival(key: Key, outcome: Outcome, is_remade: bool) -> str:
    """Of an object that is new to the release, and that the cluster may have all the same."""
    if is_remade and outcome.before.is_observed:
        return "recreated"
    return "changed" if outcome.before.is_observed and outcome.before.has(key) else "created"


def _dropped(outcomes: list[Outcome], steps: list[Step]) -> Iterator[ObjectChange]:
    first = outcomes[0]
    protected = {step.key for step in steps if step.action is Action.PROTECT}
    deleted = {old.key for outcome in outcomes for old in outcome.deleted if outcome.deployer.prunes} - protected
    if first.old is None:
        return
    for old in first.old.by_key.values():
        if old.key in deleted:
            yield ObjectChange(str(old), "deleted")
        elif old.key not in first.release.by_key and not old.hook:
            yield ObjectChange(str(old), "left behind")
