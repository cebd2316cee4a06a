"""A chart's objects through kustomize, as Flux's postRenderers and helmfile's patches send them."""

import json
from collections.abc import Callable
from pathlib import Path

from lintkit.discovery.declaration import UnavailableError
from lintkit.discovery.kustomize import patches
from lintkit.manifest.objects import Manifest
from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import JsonObject
from lintkit.render import kustomize
from lintkit.render.kustomize import Written
from lintkit.render.renderer import Renderer
from lintkit.sources.content import Content


def patched(
    content: Content,
    kustomization: JsonObject,
    holder: Resource | Place,
    renderer: Renderer,
    is_sent: Callable[[Manifest], bool] = lambda _: True,
) -> Content:
    """Each object keeps the template that it came from. `holder` is where the kustomization is written."""
    sent = {f"{index}.json": manifest for index, manifest in enumerate(content.manifests) if is_sent(manifest)}
    if content.partial or not sent or not any(kustomization.values()):
        return content
    if kustomize.program() is None:
        raise UnavailableError(kustomize.NO_PROGRAM, "Install one of them.")
    folder = renderer.workspace.new_path().resolve()
    folder.mkdir()
    for name, manifest in sent.items():
        Path(folder, name).write_text(json.dumps(manifest.body, ensure_ascii=False), "utf-8", "replace")
    label = holder.file if isinstance(holder, Place) else holder.manifest.source.file
    body = {**kustomization, "resources": list(sent)}
    result = kustomize.start(folder, body, label, renderer, kustomize.Options()).wait()
    if not result.ok:
        failed = content.holding(())
        failed.extend(kustomize.failed(label, result.errors.replace(f"{folder}/", "")))
        return failed
    built = kustomize.read(result.output, label, lambda each: sent.get(each.origin, Written()), renderer)
    content = content.holding([*built.manifests, *(m for m in content.manifests if not is_sent(m))])
    content.patches += patches.of_post_renderer(kustomization, holder, list(sent.values()))
    return content
