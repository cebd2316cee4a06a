"""What an update may not change, from immutable-fields.yaml."""

from collections.abc import Iterator
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.kube.allowed_changes import JUDGES, FieldChange, UpdateError
from lintkit.kube.apis import group_of, storage_group
from lintkit.kube.assigned import is_assigned
from lintkit.kube.compare import Difference, differences, field_at
from lintkit.kube.conditions import holds, on_version, split
from lintkit.kube.refusals import IMMUTABLE_FIELD, REPLACED
from lintkit.kube.schema import Field
from lintkit.kube.verdict import Problem, RequestContext
from lintkit.manifest import placeholders
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, format_path, show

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
        JUDGES[row["judge"]](FieldChange(before, after, update.old, update.new, update.context, update.is_observed))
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
