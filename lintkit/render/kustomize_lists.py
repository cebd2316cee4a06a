"""Kustomizations that only list files. kustomize would print those files, in a time that grows with their square."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from lintkit.manifest.objects import Manifest
from lintkit.render.repeated_keys import repeated_key
from lintkit.sources import disk, plain
from lintkit.sources.content import Content
from lintkit.sources.file import File
from lintkit.sources.kustomization_file import Kustomization

_LOCAL_CONFIG = "config.kubernetes.io/local-config"


def listed(closure: list[Kustomization], top: Path, label_of: Callable[[Path], str]) -> Content | None:
    """None where kustomize would change or refuse anything."""
    if not all(one.only_lists and len(one.resources) == len(one.body.get("resources") or ()) for one in closure):
        return None
    uses = Counter(path for one in closure for path in one.resources)
    folders = {one.file.parent for one in closure[1:]}
    files = [path for path in uses if path not in folders]
    if max(uses.values(), default=1) > 1 or not all(disk.is_file_inside(path, top) for path in files):
        return None
    content = Content()
    for path in files:
        content.extend(plain.read(File(path, label_of(path), walked=False), by_kubectl=False))
    identities = {(m.api_version, m.kind, m.namespace or "default", m.name) for m in content.manifests}
    is_sound = not content.problems and len(identities) == len(content.manifests)
    return content if is_sound and all(map(_passes_unchanged, content.manifests)) else None


def _passes_unchanged(manifest: Manifest) -> bool:
    is_named = bool(manifest.kind and manifest.name) and not manifest.root
    return is_named and _LOCAL_CONFIG not in manifest.annotations and not repeated_key(manifest.source.text)
