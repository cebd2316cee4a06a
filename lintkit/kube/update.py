"""An update: merge the manifest into the live object as the client would, then judge the result."""

from lintkit.catalog import table
from lintkit.kube import immutable, merge_traps, server_side, storing, three_way
from lintkit.kube.compare import locate, overlaps
from lintkit.kube.decode import decode
from lintkit.kube.refusals import IMMUTABLE_FIELD, MERGE_REFUSED
from lintkit.kube.schema import Field
from lintkit.kube.validation import validate
from lintkit.kube.verdict import Client, Context, Live, Problem
from lintkit.manifest.resource import Key
from lintkit.manifest.values import FieldPath, JsonObject, dig, list_at, mapping_at, text_at

# Fields under `spec` that validation holds against each other.
_LINKED: set[FieldPath] = {("selector",), ("template",), ("clusterIP",), ("clusterIPs",), ("ipFamilies",)}
_FAMILY_FIELDS = ("ipFamilyPolicy", "ipFamilies")


def merge_into(
    live: Live, manifest: JsonObject, fresh: JsonObject, client: Client, root: Field, context: Context
) -> tuple[JsonObject, list[Problem]]:
    """The object that would be stored, and its problems. `fresh` is what a first install of `manifest` would store."""
    old = _in_version(live.stored, manifest["apiVersion"], root)
    if client is Client.SERVER_SIDE:
        sent = server_side.apply(storing.still_owned(live.manifest, old), manifest, old, root)
        patched = three_way.Patched(sent, server_side.patch_errors(old, root), {})
    else:
        patched = three_way.patch(live.manifest, manifest, old, root)
    new = decode(patched.value, root).value
    storing.prepare(new, old, context)

    frozen = list(immutable.violations(immutable.Update(old, new, patched.value, root, context, live.is_observed)))
    invalid = _invalid(new, old, fresh, root, context.minor, patched.tangled)
    # Breaking a frozen field often breaks validation beside it; that is one error.
    invalid = [p for p in invalid if p.rule != MERGE_REFUSED or not any(_near(p.path, f.path) for f in frozen)]
    problems = [merge_traps.obstacle_problem(patch_error) for patch_error in patched.patch_errors]
    for problem in frozen + invalid + _deletion_marks(manifest):
        old_path = problem.old_path and locate(problem.old_path, old, live.manifest, root)
        problems.append(problem._replace(path=locate(problem.path, new, manifest, root), old_path=old_path))
    if not any(problem.severity == "error" for problem in problems):
        problems += merge_traps.surprises(fresh, new, root, patched.tangled)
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
        else merge_traps.blame_merge(problem, fresh, new, root, tangled)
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


def _kept_dual_stack(old: JsonObject, new: JsonObject, manifest: JsonObject, context: Context) -> list[Problem]:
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
