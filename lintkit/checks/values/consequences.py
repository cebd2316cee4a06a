"""What changes in a release's objects because a value has lost its effect."""

from collections.abc import Iterator

from lintkit.cluster.release import Release
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.values import FieldPath, Json, dig, format_path, show
from lintkit.render.effects import Effect, Texts
from lintkit.sources.content import Content


def consequences(former: Effect, new: Release) -> Iterator[str]:
    """`former.before` is the old version's output with the value, and `former.after` is that without it."""
    had, lacked = _objects(former.before), _objects(former.after)
    now = {str(resource.manifest): resource.manifest for resource in new.all}
    yield from (f"{name} is no longer made" for name in sorted(had.keys() - lacked.keys() - now.keys()))
    yield from (f"{name} is made now" for name in sorted(lacked.keys() - had.keys() & now.keys()))
    for name in sorted(had.keys() & lacked.keys() & now.keys()):
        for path in _differing(had[name].body, lacked[name].body, ()):
            was, becomes = dig(had[name].body, *path), _counterpart(now[name].body, had[name].body, path)
            if was == becomes:
                continue
            is_hidden = now[name].kind == "Secret" or any(
                "\n" in side for side in (was, becomes) if isinstance(side, str)
            )
            change = "changes" if is_hidden else f"was {show(was)}, and becomes {show(becomes)}"
            yield f"{name}: {format_path(path)} {change}"


def _objects(texts: Texts) -> dict[str, Manifest]:
    content = Content()
    for name, text in texts.items():
        for document in documents.split(text):
            content.add(Source(name, document.text.lstrip()))
    return {str(manifest): manifest for manifest in content.manifests}


def _differing(one: Json, other: Json, path: FieldPath) -> Iterator[FieldPath]:
    if isinstance(one, dict) and isinstance(other or {}, dict):
        for key in dict.fromkeys([*one, *(other or {})]):
            yield from _differing(one.get(key), dig(other, key), (*path, key))
    elif isinstance(one, list) and isinstance(other, list):
        if len(one) == len(other):
            for index, (item, twin) in enumerate(zip(one, other, strict=True)):
                yield from _differing(item, twin, (*path, index))
        else:
            yield from [(*path, index) for index, item in enumerate(one) if item not in other] or [path]
    elif one != other:
        yield path


def _counterpart(new: Json, old: Json, path: FieldPath) -> Json:
    """The same field of the new object, where an entry of a list is found by its name."""
    for step in path:
        old = dig(old, step)
        if isinstance(step, int) and isinstance(new, list) and (name := dig(old, "name")):
            new = next((item for item in new if dig(item, "name") == name), None)
        else:
            new = old if isinstance(new, list) and old in new else dig(new, step)
    return new
