"""Says how an update came to differ from a fresh install of the same manifest."""

import json
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.kube.assigned import is_assigned
from lintkit.kube.compare import Difference, differences, field_at, locate, overlaps
from lintkit.kube.refusals import MERGE_REFUSED, MERGE_SURPRISE
from lintkit.kube.schema import Field
from lintkit.kube.three_way import PatchError, Tangled
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, format_path, list_at, show
from lintkit.rule import Severity

_REPLACE = "replace the object once (`kubectl replace`, or delete it before upgrading)"
_OBSTACLES = {
    "keyless": (
        "cannot be patched: an entry, here or in the cluster, has no {key}",
        "give every entry a {key}; if the installed version has one without, leave the whole list out for one upgrade",
    ),
    "stored-keyless": (
        "cannot be applied: the installed version left an entry without a {key} in the cluster",
        "remove that entry with `kubectl edit` before upgrading, and give every entry a {key}",
    ),
    "order": (
        "cannot be patched: entries that share a {key} change, and others stand between them",
        "put the entries that share a {key} next to each other, or " + _REPLACE,
    ),
    "unknown": (
        "cannot be patched: it is not a known field, and its content changes",
        "remove the field, or move it to where it belongs",
    ),
}


def obstacle_problem(patch_error: PatchError) -> Problem:
    message, remedy = (text.format(key=patch_error.key) for text in _OBSTACLES[patch_error.reason])
    severity: Severity = "error" if patch_error.certain else "warning"
    return Problem(MERGE_REFUSED, patch_error.path, message, remedy, severity, patch_error.path)


def blame_merge(problem: Problem, fresh: JsonObject, merged: JsonObject, root: Field, tangled: Tangled) -> Problem:
    """Rewords a validation error that only the merged object has. Its path is still that of the merged object."""
    shared = next((path for path in tangled if overlaps(path, problem.path)), None)
    if shared and (field := field_at(root, shared)):
        cause = f"{'because' if tangled[shared] else 'if'} the patch mixes up entries that share a {field.patch_key}"
        severity: Severity = "error" if tangled[shared] else "warning"
        return Problem(MERGE_REFUSED, problem.path, f"{problem.message}, {cause}", _untangle(field), severity)
    left = [d for d in differences(fresh, merged, root) if d.new is not None and not is_assigned(d.old)]
    nearest = max(left, key=lambda d: _shared_steps(d.path, problem.path), default=None)
    if nearest is None:
        return problem
    path = _first_absent(nearest.path, fresh)
    message = f"{problem.message}, because the update keeps the stored {format_path(path[-1:])}"
    return Problem(MERGE_REFUSED, problem.path, message, _clear(path, merged))


def _untangle(field: Field) -> str:
    return f"give each entry its own {field.patch_key}, or {_REPLACE}"


def _clear(path: FieldPath, merged: JsonObject) -> str:
    """How to get rid of a stored value that the update would keep."""
    parent = dig(merged, *path[:-1])
    if path[-1] == "rollingUpdate" and len(path) == 3:
        edit = json.dumps({"spec": {path[1]: {"type": dig(parent, "type"), "rollingUpdate": None}}})
        return f"before upgrading, run `kubectl patch {merged['kind'].lower()} NAME -p '{edit}'`"
    if path[-1] in ("clusterIP", "clusterIPs"):
        return "give the Service a new name, or delete it before upgrading"
    return f"make this change by hand first (`kubectl edit`, removing {format_path(path)}), or {_REPLACE}"


def _shared_steps(one: FieldPath, other: FieldPath) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _first_absent(path: FieldPath, obj: JsonObject) -> FieldPath:
    return next((path[:n] for n in range(1, len(path)) if dig(obj, *path[:n]) is None), path)


def surprises(fresh: JsonObject, merged: JsonObject, root: Field, tangled: Tangled) -> Iterator[Problem]:
    """What an accepted update leaves other than the manifest says. Paths are those of `fresh`."""
    for path, certain in tangled.items():
        yield from _mixed_entries(fresh, merged, root, path, certain)
    if fresh["kind"] == "Pod":
        return  # its spec is frozen, so keeping the old values is the only way for it to be accepted
    for difference in differences(fresh, merged, root):
        if not any(overlaps(path, difference.path) for path in tangled) and (problem := _left_over(difference, root)):
            yield problem


def _left_over(difference: Difference, root: Field) -> Problem | None:
    owner = field_at(root, difference.path[:-1])
    if owner is None or owner.shape != "struct" or difference.new is None:
        return None
    name = f"{owner.struct.bare_name}.{difference.path[-1]}"
    facts = table("left-overs.yaml").get(name)
    harmless = {"clusterIP": difference.new != "None", "serviceAccountName": difference.new == "default"}
    if facts is None or harmless.get(str(difference.path[-1])):
        return None
    message = facts["message"].format(kept=show(difference.new), fresh=show(difference.old))
    return Problem(MERGE_SURPRISE, difference.path, message, facts["help"], "warning", difference.path)


def _mixed_entries(
    fresh: JsonObject, merged: JsonObject, root: Field, path: FieldPath, certain: bool
) -> Iterator[Problem]:
    field = field_at(root, path)
    if field is None or not field.apply_keys:
        return
    # Of entries with the very same key, such as two env names, the last is the one that counts.
    wanted = {field.apply_key(entry): (index, entry) for index, entry in enumerate(list_at(fresh, *path))}
    stored = {field.apply_key(entry): entry for entry in list_at(merged, *locate(path, fresh, merged, root))}
    cause = f"since a patch tells the entries apart by {field.patch_key} alone"
    remedy = _untangle(field)
    for key, (index, entry) in wanted.items():
        where: FieldPath = (*path, index)
        if key not in stored:
            harm = "is lost in the upgrade" if certain else "may be lost in the upgrade"
        elif wrong := _first_wrong(entry, stored[key], field.entry):
            where += wrong.path
            ends, meant = show(wrong.new, beside=wrong.old), show(wrong.old, beside=wrong.new)
            harm = f"{'ends' if certain else 'may end'} up as {ends} instead of {meant}"
        else:
            continue
        yield Problem(MERGE_SURPRISE, where, f"{harm}, {cause}", remedy, "warning", cause=format_path(path))


def _first_wrong(wanted: Json, stored: Json, field: Field) -> Difference | None:
    return next((d for d in differences(wanted, stored, field) if not is_assigned(d.new)), None)
