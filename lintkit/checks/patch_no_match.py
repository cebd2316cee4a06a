"""A kustomize patch or image pin that found something in the old version, and finds nothing now."""

from collections.abc import Iterator

from lintkit.checks.registry import on_scenario
from lintkit.cluster.state import Release
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.manifest.patch import Patch
from lintkit.manifest.places import Place
from lintkit.manifest.resource import Key
from lintkit.manifest.values import text_at
from lintkit.rule import Needs, Scope, define

PATCH_NO_MATCH = define("patch-no-match", "warning", Scope.UPGRADE, Needs.WHOLE_RELEASE)
_NARROWING = ("name", "labelSelector", "annotationSelector")


@on_scenario(PATCH_NO_MATCH)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    old, new = scenario.old, scenario.new
    if not (scenario.stored and old and new.all) or old.partial:
        return
    for patch in (patch for patch in scenario.patches if not patch.matches()):
        # If the old patch lives on and still matches, this one is new.
        before = [each for each in scenario.stored.patches if each.marks == patch.marks] or [
            each
            for each in scenario.stored.patches
            if each.marks & patch.marks and all(each.marks != other.marks for other in scenario.patches)
        ]
        if was := next((each for each in before if each.matches()), None):
            yield from _lost_image(patch, was, old, new) if patch.is_image else _lost_target(patch, old, new)


def _lost_target(patch: Patch, old: Release, new: Release) -> Iterator[Diagnostic]:
    kind = text_at(patch.target, "kind")
    gone = [key for key in old.by_key if key not in new.by_key and kind in ("", key.kind)]
    came = [key for key in new.by_key if key not in old.by_key]
    heirs = [f"{key.kind}/{key.name}" for key in came if any(key.kind == g.kind or key.name == g.name for g in gone)]
    target = ", ".join(f"{field}: {value}" for field, value in patch.target.items())
    message = f"The patch for {{{target}}} matched an object before, and now matches none"
    if heirs or not gone:
        help = "Point its `target` at the object as it is now, or remove the patch."
        yield _at(patch, message + (f", so {listing(heirs)} goes unpatched" if heirs else ""), help, is_harmful=True)
    elif any(field in patch.target for field in _NARROWING):  # one for a whole kind is a default, and may wait
        yield _at(patch, message, "Its object is gone, so remove the patch too.", is_harmful=False)


def _lost_image(patch: Patch, was: Patch, old: Release, new: Release) -> Iterator[Diagnostic]:
    before, after = _images(old), _images(new)
    name = text_at(was.target, "newName") or text_at(was.target, "name")
    pinned = [where for where, image in before.items() if f"{image}:".startswith((f"{name}:", f"{name}@"))]
    heirs = {image for where, image in after.items() if where in pinned or (pinned and where not in before)}
    message = f"The `images` entry for {text_at(patch.target, 'name')} matched a container before, and now matches none"
    if heirs:
        help = "Give it the image's name as the manifests have it now, or remove it."
        yield _at(patch, f"{message}, so {listing(heirs)} runs as it is written", help, is_harmful=True)
    else:
        yield _at(patch, message, "Its image is gone, so remove the entry too.", is_harmful=False)


def _images(release: Release) -> dict[tuple[Key, str], str]:
    containers = ((each, container) for each in release.pods.workloads for _, container in each.containers())
    return {(each.resource.key, text_at(one, "name")): text_at(one, "image") for each, one in containers}


def _at(patch: Patch, message: str, help: str, is_harmful: bool) -> Diagnostic:
    holder, path = patch.place()
    where = holder if isinstance(holder, Place) else Pointer(holder, path, "")
    return Diagnostic.about(where, PATCH_NO_MATCH, "warning" if is_harmful else "note", message, help)
