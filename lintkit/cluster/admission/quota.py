"""ResourceQuota: what each quota has left as the requests of one release go by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.admission.amounts import Amounts, amounts_at, containers, show_amount, times, total
from lintkit.cluster.admission.request import Refusal
from lintkit.cluster.admission.rules import QUOTA_EXCEEDED
from lintkit.cluster.admission.usage import is_in_scope, usage_of
from lintkit.cluster.admission.view import View
from lintkit.cluster.state import Entry
from lintkit.kube import apis
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig

_NOT_COUNTED = "lintkit has counted this quota's use itself, from the objects that are in sight"


class Charge(NamedTuple):
    """So many objects like `stored`; fewer than none for those that go away."""

    stored: JsonObject
    resource: str  # the plural, with a dot and the group where there is one
    copies: int = 1

    @staticmethod
    def of(stored: JsonObject, view: View, copies: int = 1) -> "Charge":
        group = apis.group_of(stored["apiVersion"])
        return Charge(stored, f"{view.plural(group, stored['kind'])}.{group}".removesuffix("."), copies)

    def under(self, quota: JsonObject) -> Amounts:
        is_counted = is_in_scope(quota, self.stored, self.resource)
        return times(usage_of(self.stored, self.resource), self.copies) if is_counted else {}


class _Quota(NamedTuple):
    entry: Entry
    stored: JsonObject
    hard: Amounts
    used: Amounts
    is_counted: bool  # by the cluster itself, and not by lintkit from what is in sight


class Ledger:
    """`in_sight` gives what a namespace holds before the release, for a quota that the cluster has not counted."""

    def __init__(self, before: View, in_sight: Callable[[str], Iterable[Charge]]) -> None:
        self._before, self._in_sight = before, in_sight
        self._charges: dict[str, list[Charge]] = defaultdict(list)
        self._totals: dict[Resource, tuple[int, Amounts]] = {}  # how many of the charges are in the total

    def add(self, namespace: str, charges: Iterable[Charge]) -> None:
        self._charges[namespace] += charges

    def refusals(self, namespace: str, charges: list[Charge], view: View, who: str = "it needs") -> Iterator[Refusal]:
        """The first of the charges is for the object that is sent."""
        for quota in self._quotas(namespace, view):
            wanted = total(charge.under(quota.stored) for charge in charges)
            for refusal in _unstated(quota, charges[0]) or _exceeded(quota, wanted, charges[0].stored, who):
                yield refusal if quota.is_counted else refusal.doubted(_NOT_COUNTED)

    def _quotas(self, namespace: str, view: View) -> Iterator[_Quota]:
        for entry in view.entries("", "ResourceQuota", namespace):
            stored, earlier = view.stored(entry), self._before.cluster.get(entry.resource.key)
            status = dig(earlier.resource.body, "status") if earlier and earlier.is_observed else None
            hard = amounts_at(status, "hard") if entry.is_observed else amounts_at(stored, "spec", "hard")
            if entry.resource not in self._totals:
                estimate = (charge.under(stored) for charge in self._in_sight(namespace))
                self._totals[entry.resource] = 0, amounts_at(status, "used") if status else total(estimate)
            done, used = self._totals[entry.resource]
            used = total([used, *(charge.under(stored) for charge in self._charges[namespace][done:])])
            self._totals[entry.resource] = len(self._charges[namespace]), used
            yield _Quota(entry, stored, hard, used, hard == amounts_at(status, "hard"))


def _unstated(quota: _Quota, charge: Charge) -> list[Refusal]:
    """A quota on cpu or memory makes each container say how much it needs."""
    pod = charge.stored
    if charge.resource != "pods" or dig(pod, "spec", "resources") or not charge.under(quota.stored):
        return []
    mandatory = [name for name in table("admission/facts.yaml")["quota"]["mandatory"] if name in quota.hard]
    for path, container in containers(pod):
        if missing := [name for name in mandatory if dig(container, "resources", *_field(name)) is None]:
            reason = (
                f"ResourceQuota {quota.entry.resource.key.name} counts {' and '.join(missing)}, "
                f"which container {container.get('name')} does not set"
            )
            help = "Set it in every container and init container, or give the namespace a LimitRange with defaults."
            return [_refusal(quota, missing[0], (*path, "resources", *_field(missing[0])), reason, help)]
    return []


def _field(name: str) -> tuple[str, str]:
    side, _, rest = name.partition(".")
    return (side, rest) if side in ("requests", "limits") else ("requests", name)


def _exceeded(quota: _Quota, wanted: Amounts, stored: JsonObject, who: str) -> Iterator[Refusal]:
    title = f"ResourceQuota {quota.entry.resource.key.name}"
    for name in sorted(quota.hard.keys() & wanted.keys()):
        used = max(quota.used.get(name, Fraction(0)), Fraction(0))
        if quota.is_counted and name not in quota.used:
            reason = f"the cluster has not yet counted the use of {name} for {title}"
            yield _refusal(quota, name, (), reason, "Wait for its status.used, and take the snapshot again.")
        elif wanted[name] > 0 and used + wanted[name] > quota.hard[name]:
            hard, taken, needed = map(show_amount, (quota.hard[name], used, wanted[name]))
            reason = f"{title} limits {name} to {hard}, with {taken} in use, and {who} {needed} more"
            yield _refusal(quota, name, _asking(stored, name), reason, "Ask for less, or raise the quota.")


def _asking(stored: JsonObject, name: str) -> FieldPath:
    """The field that asks for the most of a resource."""
    if name.endswith("requests.storage"):
        return "spec", "resources", "requests", "storage"
    if name.startswith("services."):
        return "spec", "type"
    side, resource = _field(name)
    asked = [(amounts_at(each, "resources", side).get(resource, 0), path) for path, each in containers(stored)]
    amount, path = max(asked, key=lambda pair: pair[0], default=(0, ()))
    return (*path, "resources", side, resource) if amount else ()


def _refusal(quota: _Quota, name: str, path: FieldPath, reason: str, help: str) -> Refusal:
    return Refusal(QUOTA_EXCEEDED, path, reason, help, source=(quota.entry, ("spec", "hard", name)))
