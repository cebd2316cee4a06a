"""What the server checks in a custom resource besides its schema's constraints and rules."""

from collections.abc import Iterator

from lintkit.crd import wording
from lintkit.formats.names import dns1035_label_fault
from lintkit.formats.schemas import EMBEDDED, LIST_TYPE, MAP_KEYS, child, field_schema, item_key
from lintkit.kube.refusals import DUPLICATE_KEY, RESOURCE_INVALID, WRONG_TYPE
from lintkit.kube.validation import metadata as meta
from lintkit.kube.validation.check import Check
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, show


def containers(value: Json, schema: JsonObject, path: FieldPath = ()) -> Iterator[tuple[Json, JsonObject, FieldPath]]:
    """Each list and map that has a schema."""
    if isinstance(value, dict):
        yield value, schema, path
        for name, inner in value.items():
            if isinstance(inner, dict | list) and (field := field_schema(schema, name)):
                yield from containers(inner, field, (*path, name))
    elif isinstance(value, list):
        yield value, schema, path
        if item := child(schema, "items"):
            for index, inner in enumerate(value):
                yield from containers(inner, item, (*path, index))


def repeats(value: Json, schema: JsonObject) -> list[Problem]:
    found = []
    for items, node, path in containers(value, schema):
        if isinstance(items, list) and node.get(LIST_TYPE) in ("set", "map"):
            first: dict[str, int] = {}
            for index, item in enumerate(items):
                if first.setdefault(item_key(node, item), index) != index:
                    keys = node.get(MAP_KEYS, ()) if isinstance(item, dict) else ()
                    what = show({key: item[key] for key in keys if key in item} if keys else item)
                    help = f"Remove one of the two, or give it another {' or '.join(keys) or 'value'}."
                    found.append(Problem(DUPLICATE_KEY, (*path, index), f"repeats {what}", help))
    return found


def embedded_problems(value: Json, schema: JsonObject, minor: int) -> list[Problem]:
    """`value` is pruned, so its metadata is decoded."""
    resources = (each for each in containers(value, schema) if EMBEDDED in each[1] and isinstance(each[0], dict))
    return [problem for resource, _, path in resources for problem in _embedded(resource, path, minor)]


def _embedded(resource: JsonObject, path: FieldPath, minor: int) -> Iterator[Problem]:
    for name in ("apiVersion", "kind"):
        text, at = resource.get(name, ""), (*path, name)
        if not isinstance(text, str):
            yield Problem(WRONG_TYPE, at, *wording.wrong_type(text, "string"))
        elif not text:
            yield Problem(RESOURCE_INVALID, at, "is required in an embedded resource", "Set it.")
        elif (text.count("/") > 1) if name == "apiVersion" else dns1035_label_fault(text.lower()):
            example = "apps/v1" if name == "apiVersion" else "Deployment"
            yield Problem(
                RESOURCE_INVALID, at, f"is {show(text)}, which is no valid {name}", f"Write one such as {example}."
            )
    if metadata := resource.get("metadata"):
        check, at = Check({}, minor), (*path, "metadata")
        meta.name(check, {"name": "any", **metadata}, at, "path-segment")
        meta.namespace(check, metadata, at)
        meta.common(check, metadata, at)
        yield from check.problems


def scale_problems(resource: JsonObject, scale: JsonObject) -> Iterator[Problem]:
    for key, text in scale.items():
        path = tuple(text.removeprefix(".").split("."))
        value, holder = dig(resource, *path), dig(resource, *path[:-1])
        if not isinstance(holder, dict) or path[-1] not in holder:
            continue
        if key == "labelSelectorPath" and not isinstance(value, str):
            yield Problem(WRONG_TYPE, path, *wording.wrong_type(value, "string"))
        elif key != "labelSelectorPath" and type(value) is not int:
            yield Problem(WRONG_TYPE, path, *wording.wrong_type(value, "integer"))
        elif isinstance(value, int) and not 0 <= value < 2**31:
            help = "Use a count from 0 to 2147483647: the CRD's scale subresource reads it."
            yield Problem(RESOURCE_INVALID, path, f"is {value}, which is no number of replicas", help)
