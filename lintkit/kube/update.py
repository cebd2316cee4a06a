"""An update: merge the manifest into the live object as the client would, then judge the result."""

import json
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.kube import immutable, storing, three_way
from lintkit.kube.compare import Difference, differences, field_at, locate, overlaps
from lintkit.kube.decode import ErrorKind, decode
from lintkit.kube.refusals import IMMUTABLE_FIELD, MERGE_REFUSED, MERGE_SURPRISE
from lintkit.kube.schema import Field
from lintkit.kube.three_way import PatchError, Tangled
from lintkit.kube.validation import validate
from lintkit.kube.verdict import Client, Live, Problem, RequestContext, is_assigned
from lintkit.manifest.resource import Key
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, format_path, list_at, mapping_at, show, text_at
from lintkit.rule import Severity

# Says how an update came to differ from a fresh install of the same manifest.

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


# Under server-side apply, the manager owns what its last manifest named. The new manifest is laid over the live object,
# and what was owned but is no longer named goes. What nobody wrote, such as a default, stays while its parent does.

_KEEPS_UNDER_EMPTY = 22  # before it, a manager that wrote `{}` owned all that the server put inside
_FOLLOWS_ORDER = 29  # on 1.25 entries keep their stored order; when that ended is not known more closely


def apply(old: JsonObject, new: JsonObject, live: JsonObject, root: Field) -> JsonObject:
    return _mapping(old, new, live, root) or {}


def patch_errors(live: JsonObject, root: Field) -> list[PatchError]:
    """The server stores a list entry whose key is empty without that key, and then cannot read the list as a map."""
    keyless = (error for error in decode(live, root).errors if error.kind is ErrorKind.KEYLESS)
    return [
        PatchError("stored-keyless", error.path[:-1], error.field.apply_keys[0])
        for error in keyless
        if error.field.apply_key(error.value)[0] is None
        and "always" not in error.field.entry.struct.fields[error.field.apply_keys[0]].flags
    ]


def _value(old: Json, new: Json, live: Json, field: Field) -> Json:
    if not live or (old == {} and field.minor < _KEEPS_UNDER_EMPTY):
        return new
    if field.shape in ("struct", "map") and "atomic" not in field.flags and isinstance(new, dict | None):
        return _mapping(old if isinstance(old, dict) else {}, new or {}, live, field)
    if field.shape == "list" and isinstance(new, list | None):
        owned = old if isinstance(old, list) else []
        if field.apply_keys:
            return _keyed_list(owned, new or [], live, field)
        if "set" in field.flags:
            return _set(owned, new or [], live, field)
    return new


def _set(old: list[Json], new: list[Json], live: list[Json], field: Field) -> list[Json]:
    kept = [entry for entry in live if entry in new or entry not in old]
    first, then = (kept, new) if field.minor < _FOLLOWS_ORDER else (new, kept)
    return first + [entry for entry in then if entry not in first]


def _mapping(old: JsonObject, new: JsonObject, live: JsonObject, field: Field) -> JsonObject | None:
    result = {key: value for key, value in live.items() if key in new or not _owns(old, key, field)}
    for key, value in new.items():
        if child := field.child(key):
            result[key] = _value(old.get(key), value, live.get(key), child)
    return result or None  # a map that loses its last key goes too, even if the manifest says `{}`


def _owns(manifest: JsonObject, key: str, field: Field) -> bool:
    """An empty list that merges by entry names nothing, and so owns nothing."""
    child = field.child(key)
    merges = child is not None and (bool(child.apply_keys) or "set" in child.flags)
    return key in manifest and not (merges and manifest[key] == [])


def _keyed_list(old: list[Json], new: list[Json], live: list[Json], field: Field) -> list[Json]:
    owned = {field.apply_key(entry): entry for entry in old if isinstance(entry, dict)}
    stored = {field.apply_key(entry): entry for entry in live}
    result = []
    for entry in new:
        key = field.apply_key(entry) if isinstance(entry, dict) else None
        result.append(entry if key is None else _value(owned.get(key), entry, stored.pop(key, None), field.entry))
    if field.minor < _FOLLOWS_ORDER:
        places = {field.apply_key(entry): index for index, entry in enumerate(live)}
        result.sort(key=lambda entry: places.get(field.apply_key(entry), len(live)) if isinstance(entry, dict) else 0)
    for index, entry in enumerate(live):
        if (key := field.apply_key(entry)) in stored and key not in owned:
            result.insert(index, entry)
    return result


# Fields under `spec` that validation holds against each other.
_LINKED: set[FieldPath] = {("selector",), ("template",), ("clusterIP",), ("clusterIPs",), ("ipFamilies",)}
_FAMILY_FIELDS = ("ipFamilyPolicy", "ipFamilies")


def merge_into(
    live: Live, manifest: JsonObject, fresh: JsonObject, client: Client | None, root: Field, context: RequestContext
) -> tuple[JsonObject, list[Problem]]:
    """The object that would be stored, and its problems. `fresh` is what a first install of `manifest` would store.

    `client` is the one whose way of merging counts. With none, the manifest replaces the object.
    """
    old = _in_version(live.stored, manifest["apiVersion"], root)
    if client is None and (lost := immutable.lost_by_replacing(old, manifest, live.is_observed)):
        new, others = merge_into(live, manifest, fresh, Client.HELM3, root, context)
        return new, [lost, *others]
    if client is None:
        patched = three_way.Patched(manifest, [], {})
    elif client is Client.SERVER_SIDE:
        sent = apply(storing.still_owned(live.manifest, old), manifest, old, root)
        patched = three_way.Patched(sent, patch_errors(old, root), {})
    else:
        patched = three_way.patch(live.manifest, manifest, old, root)
    new = decode(patched.value, root).value
    storing.prepare(new, old, context)

    frozen = list(immutable.violations(immutable.Update(old, new, patched.value, root, context, live.is_observed)))
    invalid = _invalid(new, old, fresh, root, context.minor, patched.tangled)
    # Breaking a frozen field often breaks validation beside it; that is one error.
    invalid = [p for p in invalid if p.rule != MERGE_REFUSED or not any(_near(p.path, f.path) for f in frozen)]
    problems = [obstacle_problem(patch_error) for patch_error in patched.patch_errors]
    for problem in frozen + invalid + _deletion_marks(manifest):
        old_path = problem.old_path and locate(problem.old_path, old, live.manifest, root)
        problems.append(problem._replace(path=locate(problem.path, new, manifest, root), old_path=old_path))
    if not any(problem.severity == "error" for problem in problems):
        problems += surprises(fresh, new, root, patched.tangled)
        problems += [] if live.is_observed else _null_class(manifest)
        problems += _kept_dual_stack(old, new, manifest, context)
    return new, problems


def _in_version(stored: JsonObject, api_version: str, root: Field) -> JsonObject:
    """The stored object read through another API version. Fields that were renamed are lost, but none is frozen."""
    if stored["apiVersion"] == api_version:
        return stored
    converted = decode(stored | {"apiVersion": api_version}, root).value
    converted.pop("status", None)
    return converted


def _invalid(
    new: JsonObject, old: JsonObject, fresh: JsonObject, root: Field, minor: int, tangled: three_way.Tangled
) -> list[Problem]:
    old = storing.for_validation(old)
    problems = validate(storing.for_validation(new), minor, old)
    if not problems or new == fresh:
        return problems
    own = {(problem.rule, problem.path[-1:], problem.message) for problem in validate(fresh, minor, old)}
    return [
        problem
        if problem.severity != "error" or (problem.rule, problem.path[-1:], problem.message) in own
        else blame_merge(problem, fresh, new, root, tangled)
        for problem in problems
    ]


def _near(one: FieldPath, other: FieldPath) -> bool:
    return overlaps(one, other) or one[:2] == other[:2] or {one[1:2], other[1:2]} <= _LINKED


def _deletion_marks(manifest: JsonObject) -> list[Problem]:
    """An install ignores these; an update may not set them."""
    keys = ("deletionTimestamp", "deletionGracePeriodSeconds")
    written = [key for key in keys if dig(manifest, "metadata", key) is not None]
    return [Problem(IMMUTABLE_FIELD, ("metadata", key), "is set only by a deletion", "remove it") for key in written]


def _null_class(manifest: JsonObject) -> list[Problem]:
    """A null deletes the class that a default StorageClass had filled in, and that is a change."""
    spec = mapping_at(manifest, "spec")
    annotated = text_at(manifest, "metadata", "annotations", "volume.beta.kubernetes.io/storage-class")
    if manifest["kind"] != "PersistentVolumeClaim" or spec.get("storageClassName", "") is not None or annotated:
        return []
    message = "is null, which unsets it: the upgrade is refused if a default StorageClass had filled it in"
    return [Problem(IMMUTABLE_FIELD, ("spec", "storageClassName"), message, "leave the field out", "warning")]


def _kept_dual_stack(old: JsonObject, new: JsonObject, manifest: JsonObject, context: RequestContext) -> list[Problem]:
    """On any cluster, a headless Service with no selector gets both IP families, and keeps them."""
    before, after = mapping_at(old, "spec"), mapping_at(new, "spec")
    if new["kind"] != "Service" or "selector" in before or "selector" not in after:
        return []
    if context.minor < table("validation/gates.yaml")["dual-stack"]:
        return []
    # The model stores no families, while a real server has filled them in.
    is_dual = before.keys().isdisjoint(_FAMILY_FIELDS) or after.get("ipFamilyPolicy") == "RequireDualStack"
    is_headless = before.get("clusterIP") == after.get("clusterIP") == "None"
    if not (is_dual and is_headless and mapping_at(manifest, "spec").keys().isdisjoint(_FAMILY_FIELDS)):
        return []
    ranges = list_at(context.find(Key("networking.k8s.io", "ServiceCIDR", "", "kubernetes")), "spec", "cidrs")
    if len(ranges) > 1:
        return []
    message = (
        "is new on a headless Service, which the server stored as RequireDualStack: "
        "the upgrade is refused unless the cluster has both IPv4 and IPv6"
    )
    return [
        Problem(
            MERGE_REFUSED,
            ("spec", "selector"),
            message,
            "add `ipFamilyPolicy: SingleStack`",
            "error" if ranges else "warning",
        )
    ]
