"""Fields that a deployer is told to leave as they are in the cluster."""

import re
from collections.abc import Iterable

from lintkit.deploy.deployers import Operation
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, dig

Steps = tuple[str, ...]
ANY = "*"
_SELECTION = re.compile(r"\|\s*select\((?:[^()]|\([^()]*\))*\)|[|?\s]")
_JQ_STEP = re.compile(r"""\.?\["([^"]*)"\]|\."([^"]*)"|\.([\w-]+)|\.?\[(\d*)\]""")


def of_pointer(pointer: str) -> Steps:
    return tuple(step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:])


def of_jq(expression: str) -> Steps:
    """As far as it is a plain path. A `select` is taken to choose every entry, so that no ignored field is missed."""
    text, steps, at = _SELECTION.sub("", expression), [], 0
    while step := _JQ_STEP.match(text, at):
        steps.append(next(filter(None, step.groups()), ANY))
        at = step.end()
    return tuple(steps)


def covers(paths: Iterable[Steps], field: FieldPath) -> bool:
    return any(
        0 < len(path) <= len(field) and all(step in (ANY, str(own)) for step, own in zip(path, field, strict=False))
        for path in paths
    )


def with_live_values(resource: Resource, paths: Iterable[Steps], operation: Operation) -> Resource:
    """What is sent in its place. An object that is not there yet is sent as it is."""
    entry, body = operation.stored(resource.key), resource.body
    for path in filter(None, paths if entry else ()):
        body = _keeping(body, entry and entry.resource.body, path)
    if body == resource.body:
        return resource
    manifest = Manifest(body, resource.manifest.source, resource.manifest.root)
    return Resource(manifest, resource.key, resource.hook, resource.in_crds)


def _keeping(sent: Json, live: Json, path: Steps) -> Json:
    if not path:
        return live
    step, rest = path[0], path[1:]
    if isinstance(sent, list):
        return [
            _keeping(item, dig(live, index), rest) if step in (ANY, str(index)) and dig(live, index) else item
            for index, item in enumerate(sent)
        ]
    if not isinstance(sent, dict):
        return sent
    keys = [*sent, *(live if isinstance(live, dict) else ())] if step == ANY else [step]
    kept = sent | {key: _keeping(sent.get(key), dig(live, key), rest) for key in keys}
    return {key: value for key, value in kept.items() if value is not None or key not in keys}
