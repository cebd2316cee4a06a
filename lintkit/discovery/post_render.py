"""A chart's objects through kustomize, as Flux's postRenderers and helmfile's patches send them."""

import json

from lintkit.discovery.declaration import UnavailableError
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import HOOK
from lintkit.manifest.values import JsonObject, mapping_at
from lintkit.render import kustomize
from lintkit.render.renderer import Renderer
from lintkit.render.value_tree import overlay
from lintkit.sources.content import Content

_INDEX = "lintkit.invalid/index"


def patched(content: Content, kustomization: JsonObject, label: str, renderer: Renderer) -> Content:
    """Each object keeps the template that it came from. Helm hands no hook to a post-renderer."""
    sent = [manifest for manifest in content.manifests if HOOK not in manifest.annotations]
    if content.partial or not sent or not any(kustomization.values()):
        return content
    if kustomize.program() is None:
        raise UnavailableError(kustomize.NO_PROGRAM, "Install one of them.")
    folder = renderer.workspace.new_path().resolve()
    folder.mkdir()
    numbered = (overlay(m.body, {"metadata": {"annotations": {_INDEX: f"i{n}"}}}) for n, m in enumerate(sent))
    (folder / "chart.yaml").write_text(
        "".join(f"---\n{json.dumps(body, ensure_ascii=False)}\n" for body in numbered), "utf-8", "replace"
    )
    body = {**kustomization, "resources": ["chart.yaml"]}
    result = kustomize.start(folder, body, [], label, renderer, may_pull=False).wait()
    if not result.ok:
        failed = content.holding(())
        failed.extend(kustomize.failed(label, result.errors.replace(f"{folder}/", "")))
        return failed
    built = kustomize.read(result.output.decode(errors="replace"), folder, label, lambda _: label)
    hooks = [manifest for manifest in content.manifests if HOOK in manifest.annotations]
    return content.holding([*(_restored(manifest, sent) for manifest in built.manifests), *hooks])


def _restored(built: Manifest, sent: list[Manifest]) -> Manifest:
    annotations = {key: value for key, value in built.annotations.items() if key != _INDEX}
    metadata = {key: value for key, value in mapping_at(built.body, "metadata").items() if key != "annotations"}
    body = {**built.body, "metadata": {**metadata, **({"annotations": annotations} if annotations else {})}}
    if _INDEX not in built.annotations:  # a patch has replaced the annotations
        return Manifest(body, built.source)
    original = sent[int(built.annotations[_INDEX].removeprefix("i"))]
    return Manifest(body, original.source, original.root)
