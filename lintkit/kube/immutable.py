"""What an update may not change, from immutable-fields.yaml."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.formats.quantity import parse_quantity
from lintkit.kube.apis import group_of, holds, on_version, split, storage_group
from lintkit.kube.compare import Difference, differences, field_at
from lintkit.kube.refusals import IMMUTABLE_FIELD, REPLACED
from lintkit.kube.schema import Field
from lintkit.kube.verdict import Problem, RequestContext, is_assigned
from lintkit.manifest import placeholders
from lintkit.manifest.resource import Key
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, format_path, list_at, show
from lintkit.rule import Severity

# Fields that may change in some ways only. Each judge is named by a row of immutable-fields.yaml.

_CLASS_ANNOTATION = ("metadata", "annotations", "volume.beta.kubernetes.io/storage-class")
_STABLE_LABELS = {
    "failure-domain.beta.kubernetes.io/zone": "topology.kubernetes.io/zone",
    "failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
    "beta.kubernetes.io/instance-type": "node.kubernetes.io/instance-type",
    "beta.kubernetes.io/arch": "kubernetes.io/arch",
    "beta.kubernetes.io/os": "kubernetes.io/os",
}
# These came in 1.26, 1.27 and 1.27; the first may have needed its feature gate until 1.28.
_FIRST_CLASS, _ELASTIC_JOBS, _RENAMED_LABELS = 26, 27, 27
_TAKES_BACK_GROWTH = 32


class FrozenChange(NamedTuple):
    before: Json
    after: Json
    old: JsonObject  # the whole stored object
    new: JsonObject
    context: RequestContext
    is_observed: bool = False  # `old` is what a real server printed, with its status


class UpdateError(NamedTuple):
    rule: str = "is immutable"  # the start of the message
    severity: Severity = "error"
    help: str = ""  # by default, the row's remedy


ChangeJudge = Callable[[FrozenChange], UpdateError | None]


def _unless(allowed: object, rule: str = "is immutable") -> UpdateError | None:
    return None if allowed else UpdateError(rule)


def _indexed_completions(change: FrozenChange) -> UpdateError | None:
    spec = change.new["spec"]
    if change.context.minor < _ELASTIC_JOBS or spec.get("completionMode") != "Indexed":
        return UpdateError()
    return _unless(
        change.after in (None, spec.get("parallelism")), "may change only together with an equal parallelism"
    )


def _shorter_deadline(change: FrozenChange) -> UpdateError | None:
    shorter = change.before is None or (change.after is not None and change.after < change.before)
    return _unless(shorter, "may only be set or lowered")


def _more_tolerations(change: FrozenChange) -> UpdateError | None:
    before, after = ([t | {"tolerationSeconds": 0} for t in side or ()] for side in change[:2])
    if all(toleration in after for toleration in before):
        return None
    return UpdateError(
        "may only gain entries, and must keep those that the server added for unready and unreachable nodes"
    )


def _fewer_entries(change: FrozenChange) -> UpdateError | None:
    return _unless(all(entry in (change.before or ()) for entry in change.after or ()), "may only lose entries")


def _more_keys(change: FrozenChange) -> UpdateError | None:
    return _unless((change.before or {}).items() <= (change.after or {}).items(), "may only gain keys")


def _starts_with(whole: Json, start: Json) -> bool:
    return bool((whole or [])[: len(start or ())] == (start or []))


def _narrower_terms(change: FrozenChange) -> UpdateError | None:
    before, after = change.before or [], change.after or []
    narrower = len(before) == len(after) and all(
        _starts_with(new.get(key), old.get(key))
        for old, new in zip(before, after, strict=True)
        for key in ("matchExpressions", "matchFields")
    )
    return _unless(not before or narrower, "may only gain requirements within its terms")


def _same_first(change: FrozenChange) -> UpdateError | None:
    return _unless(
        not change.before or not change.after or change.before[0] == change.after[0], "must keep its first entry"
    )


def _same_addresses(change: FrozenChange) -> UpdateError | None:
    """A second address may come and go. A change that clusterIP shows too is reported there."""
    if dig(change.old, "spec", "clusterIP") != dig(change.new, "spec", "clusterIP"):
        return None
    return _unless(all(a == b for a, b in zip(change.before or (), change.after or (), strict=False)))


def _same_set(change: FrozenChange) -> UpdateError | None:
    return _unless(set(change.before or ()) == set(change.after or ()))


def _only_appended(change: FrozenChange) -> UpdateError | None:
    return _unless(_starts_with(change.after, change.before), "may only gain a range of the other IP family")


def _stable_labels(change: FrozenChange) -> UpdateError | None:
    """A beta label may be swapped for its successor."""

    def same(old: Json, new: Json, name: str = "") -> bool:
        if isinstance(old, dict) and isinstance(new, dict):
            return old.keys() == new.keys() and all(same(old[key], new[key], key) for key in old)
        if isinstance(old, list) and isinstance(new, list):
            return len(old) == len(new) and all(map(same, old, new))
        return bool(old == new or (name == "key" and _STABLE_LABELS.get(old) == new))

    has_terms = list_at(change.after, "required", "nodeSelectorTerms")
    return _unless(change.context.minor >= _RENAMED_LABELS and has_terms and same(change.before, change.after))


def _moves_class_to_field(change: FrozenChange) -> bool:
    annotated = dig(change.old, *_CLASS_ANNOTATION)
    return (
        annotated is not None
        and "storageClassName" not in change.old["spec"]
        and change.new["spec"].get("storageClassName") == annotated
        and dig(change.new, *_CLASS_ANNOTATION) in (None, annotated)
    )


def _class_annotation(change: FrozenChange) -> UpdateError | None:
    return _unless(_moves_class_to_field(change) or not (change.before or change.after))


def _claim_class(change: FrozenChange) -> UpdateError | None:
    if _moves_class_to_field(change):
        return None
    if change.before is None and dig(change.old, *_CLASS_ANNOTATION) is None and change.context.minor >= _FIRST_CLASS:
        if change.is_observed:
            return None
        remedy = "name the class that `kubectl get pvc` shows for this claim, or leave the field out"
        return UpdateError("is immutable once the cluster's default StorageClass has filled it in", "warning", remedy)
    return UpdateError()


def _smaller_claim(change: FrozenChange, size: Fraction | int) -> UpdateError | None:
    """A request that the volume has not grown to yet may be lowered, to anything above what it has."""
    capacity = parse_quantity(dig(change.old, "status", "capacity", "storage"))
    if capacity is not None and size > capacity and change.context.minor >= _TAKES_BACK_GROWTH:
        return None
    if not change.is_observed:
        return UpdateError("may not shrink")
    return UpdateError("may not shrink", help=f"ask for {change.before}, as the claim in the cluster does")


def _claim_size(change: FrozenChange) -> UpdateError | None:
    before, after = (parse_quantity(size) or 0 for size in change[:2])
    if (phase := dig(change.old, "status", "phase")) not in (None, "Bound"):
        remedy = "keep the old size until the claim is bound, or delete the claim if it holds no data"
        return UpdateError(f"cannot change while the claim is {phase}", help=remedy)
    if after < before:
        return _smaller_claim(change, after)
    name = dig(change.old, *_CLASS_ANNOTATION) or change.old["spec"].get("storageClassName")
    if name == "" or (name is None and change.is_observed):
        return UpdateError("cannot grow, since the claim has no StorageClass")
    storage_class = change.context.find(Key("storage.k8s.io", "StorageClass", "", name)) if name else None
    which = f"StorageClass {show(name)}" if name else "the default StorageClass"
    knows_all = change.context.knows_all
    if storage_class is None and name and knows_all and knows_all("storage.k8s.io", "StorageClass", ""):
        return UpdateError(f"cannot grow, since the cluster has no {which}", help="keep the old size")
    if storage_class is None:
        remedy = "check ALLOWVOLUMEEXPANSION in `kubectl get storageclass` before upgrading"
        return UpdateError(f"can grow only if {which} allows volume expansion", "note", remedy)
    if storage_class.get("allowVolumeExpansion") is True:
        return None
    remedy = "set allowVolumeExpansion: true on the class if its driver supports that, or keep the old size"
    return UpdateError(f"cannot grow, since {which} does not allow volume expansion", help=remedy)


JUDGES: dict[str, ChangeJudge] = {
    "claim-class": _claim_class,
    "claim-size": _claim_size,
    "class-annotation": _class_annotation,
    "fewer-entries": _fewer_entries,
    "indexed-completions": _indexed_completions,
    "more-keys": _more_keys,
    "more-tolerations": _more_tolerations,
    "narrower-terms": _narrower_terms,
    "only-appended": _only_appended,
    "same-addresses": _same_addresses,
    "same-first": _same_first,
    "same-set": _same_set,
    "shorter-deadline": _shorter_deadline,
    "stable-labels": _stable_labels,
}


_SHOWN = 3  # differences spelt out in one message
_GENERATED_LABELS = (
    "keep the old `metadata` and `labels` of the pod template, even if they are empty: removing either takes the "
    "labels that the server generated with it. Or give the Job a new name"
)


class Update(NamedTuple):
    old: JsonObject  # stored
    new: JsonObject  # about to be stored
    sent: JsonObject  # `new` before it was decoded
    root: Field
    context: RequestContext
    is_observed: bool = False  # `old` is what a real server printed


def _rows(group: str, kind: str, minor: int) -> list[JsonObject]:
    rows = table("immutable-fields.yaml")["kinds"].get(f"{storage_group(group, kind)}/{kind}", ())
    return [row for row in rows if on_version(row, minor)]


def _paths(row: JsonObject) -> list[FieldPath]:
    return [split(field) if isinstance(field, str) else tuple(field) for field in row["fields"]]


def frozen_paths(group: str, kind: str, minor: int) -> list[FieldPath]:
    """The fields of a kind that an update may be refused for changing, conditions and exceptions aside."""
    paths = [path for row in _rows(group, kind, minor) for path in _paths(row)]
    return [p for p in dict.fromkeys(paths) if not any(len(q) < len(p) and p[: len(q)] == q for q in paths)]


def violations(update: Update) -> Iterator[Problem]:
    """One problem for each frozen field that changes. Paths are those of the stored objects."""
    sides = {"old": update.old, "new": update.new}
    for row in _rows(group_of(update.new["apiVersion"]), update.new["kind"], update.context.minor):
        if holds(row.get("when", {}), sides) and not ("unless" in row and holds(row["unless"], sides)):
            for path in _paths(row):
                if problem := _violation(update, row, path):
                    yield problem


def lost_by_replacing(old: JsonObject, manifest: JsonObject, is_observed: bool) -> Problem | None:
    """The frozen field that the cluster has filled in, if a PUT of the manifest would empty it."""
    row = table("immutable-fields.yaml")["filled"].get(f"{group_of(old['apiVersion'])}/{old['kind']}")
    if row is None or dig(manifest, *(path := split(row["field"]))) or (is_observed and not dig(old, *path)):
        return None
    message = f"is immutable once {row['once']}, and replacing the object in place of patching it empties the field"
    doubt = _doubt(row, old, is_observed)
    help = "let the upgrade patch this object: leave out --force, or `force` in a helmfile"
    return Problem(IMMUTABLE_FIELD, path, message + doubt, help, "warning" if doubt else "error", cause=REPLACED)


def _doubt(row: JsonObject, old: JsonObject, is_observed: bool) -> str:
    if "doubt" not in row or is_observed or not holds(row["doubt"]["when"], {"old": old}):
        return ""
    return f". The upgrade is refused unless {row['doubt']['unless']}"


def _violation(update: Update, row: JsonObject, path: FieldPath) -> Problem | None:
    before, after = dig(update.old, *path), dig(update.new, *path)
    field = field_at(update.root, path)
    if field is None:
        return None
    if row.get("empty") and before is None and after is None and dig(update.sent, *path) == {}:
        message = "is immutable, and the server counts `{}` as a change from the nothing that it stored"
        return Problem(IMMUTABLE_FIELD, path, message, "leave the field out when it is empty", old_path=path)
    found = [d for d in differences(before, after, field, path) if not _excepted(d, len(path), row, update)]
    if update.is_observed:  # a snapshot holds no passwords
        found = [d for d in found if not (isinstance(d.old, str) and d.new is not None and placeholders.is_in(d.old))]
    if not found:
        return None
    refusal = (
        JUDGES[row["judge"]](FrozenChange(before, after, update.old, update.new, update.context, update.is_observed))
        if "judge" in row
        else UpdateError()
    )
    if refusal is None:
        return None
    refusal = _of_assigned(found, refusal, update.new["kind"])
    where = _common_path(found)
    hidden = update.new["kind"] == "Secret" and path == ("data",)
    message = f"{refusal.rule}: {_describe(found, len(where), hidden)}"
    if doubt := _doubt(row, update.old, update.is_observed):
        message += doubt
        refusal = refusal._replace(severity="warning")
    remedy = refusal.help or table("immutable-fields.yaml")["remedies"][row["remedy"]]
    return Problem(IMMUTABLE_FIELD, where, message, remedy, refusal.severity, where, format_path(path))


def _excepted(difference: Difference, depth: int, row: JsonObject, update: Update) -> bool:
    path = tuple("*" if isinstance(step, int) else step for step in difference.path[depth:])
    only_presence = not difference.old and not difference.new  # `affinity: {}` around a part that may change
    is_generated_label = is_assigned(difference.old) and "labels" in path
    return not is_generated_label and any(
        path[: len(free)] == free or (only_presence and free[: len(path)] == path)
        for exception in row.get("except", ())
        if on_version(exception, update.context.minor)
        and holds(exception.get("when", {}), {"old": update.old, "new": update.new})
        for free in _paths(exception)
    )


def _of_assigned(found: list[Difference], refusal: UpdateError, kind: str) -> UpdateError:
    """Only the cluster knows a value that it picked, so a manifest that starts to name one may have it right."""
    first = found[0]
    if kind == "Job":
        lost = all(is_assigned(d.old) and d.new is None for d in found)
        return refusal._replace(help=_GENERATED_LABELS) if lost else refusal
    if not is_assigned(first.old):
        return refusal
    if first.new is None:
        return refusal._replace(help="on a first install leave the field out; now, set it to the value in the cluster")
    if first.new == "None":
        return refusal._replace(rule="is immutable, so the Service cannot become headless")
    return UpdateError(
        refusal.rule, "warning", "make sure that this is the value in the cluster, or leave the field out"
    )


def _common_path(found: list[Difference]) -> FieldPath:
    path = found[0].path
    while not all(difference.path[: len(path)] == path for difference in found):
        path = path[:-1]
    return path


def _describe(found: list[Difference], depth: int, hidden: bool) -> str:
    # What the manifest changed says more than what the server had filled in.
    found = sorted(found, key=lambda difference: is_assigned(difference.old))
    parts = [f"{format_path(d.path[depth:]) or 'it'} {_change(d, hidden)}" for d in found[:_SHOWN]]
    return "; ".join(parts) + (f"; and {len(found) - _SHOWN} more" if len(found) > _SHOWN else "")


def _change(difference: Difference, hidden: bool) -> str:
    old, new = difference.old, difference.new
    if hidden:
        return "is added" if old is None else "is removed" if new is None else "has a new value"
    if is_assigned(old):
        return f"was set by the cluster, and becomes {show(new)}"
    old, new = _brief(old, new), _brief(new, old)
    return f"was {show(old, beside=new)}, and becomes {show(new, beside=old)}"


def _brief(value: Json, other: Json) -> Json:
    """When a list gains or loses entries, their names say enough."""
    if not isinstance(value, list) or len(value) == len(other or ()):
        return value
    return [dig(entry, "name") or dig(entry, "metadata", "name") or dig(entry, "key") or entry for entry in value]
