"""Which witnesses show one mistake. A helper that is wrong breaks every template that includes it."""

from collections.abc import Iterable

from lintkit.explore import known
from lintkit.explore.hunt import Witness
from lintkit.explore.trees import RELEASE_NAME, ValuePath
from lintkit.kube.refusals import UNKNOWN_FIELD
from lintkit.render.chart import Chart


def by_cause(witnesses: Iterable[Witness], chart: Chart) -> list[list[Witness]]:
    """In each group, the one with the fewest values comes first."""
    groups: list[list[Witness]] = []
    for witness in sorted(witnesses, key=lambda w: (RELEASE_NAME in w.assignments, len(w.assignments))):
        if group := next((group for group in groups if _is_same_mistake(group[0], witness, chart)), None):
            group.append(witness)
        else:
            groups.append([witness])
    return groups


def _is_same_mistake(first: Witness, other: Witness, chart: Chart) -> bool:
    if all(known.long_name() in witness.assignments.values() for witness in (first, other)):
        return True
    if _is_misplaced_block(first, other) or _is_misplaced_block(other, first):
        return True
    if first.fault.template == other.fault.template and first.assignments.keys() == other.assignments.keys():
        return first.assignments == other.assignments or first.fault.rule == other.fault.rule == UNKNOWN_FIELD
    if (first.fault.rule, first.fault.field) != (other.fault.rule, other.fault.field):
        return False
    if first.fault.is_action or first.assignments.keys() == other.assignments.keys():
        return True
    culprits, text = _culprits(first), chart.text(other.fault.template)
    is_through_helper = not any(path[-1] in text for path in culprits)
    return is_through_helper and all(path in other.assignments for path in culprits)


def _is_misplaced_block(stray: Witness, emptied: Witness) -> bool:
    """With too little indent, a block's keys land beside their own key, which is left empty."""
    holder, _, key = emptied.fault.field.rpartition(".")
    is_beside = stray.fault.template == emptied.fault.template and stray.fault.field.rpartition(".")[0] == holder
    is_pair = stray.fault.rule == UNKNOWN_FIELD and emptied.fault.is_absence
    return is_pair and is_beside and any(key in path for path in stray.assignments)


def _culprits(witness: Witness) -> list[ValuePath]:
    """The values, less those that look like the switches which lead to them."""
    given = witness.assignments
    with_entries = [path for path, value in given.items() if isinstance(value, (dict, list))]
    return with_entries or [path for path, value in given.items() if not isinstance(value, bool)] or list(given)
