"""The source and the Kustomization that the Flux Operator makes from a FluxInstance's `spec.sync`."""

from contextlib import suppress

from lintkit.cluster.state import Cluster, Release
from lintkit.discovery.declaration import UnavailableError
from lintkit.discovery.flux.generation import inline_patches
from lintkit.discovery.kustomize import post_render
from lintkit.discovery.kustomize.patches import Candidate
from lintkit.discovery.side import Side
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import JsonObject, mapping_at, text_at
from lintkit.sources.content import Content


def sync_objects(instance: Resource, side: Side) -> list[Resource]:
    sync, namespace = mapping_at(instance.body, "spec", "sync"), instance.key.namespace
    if not sync:
        return []
    kind, name = text_at(sync, "kind"), text_at(sync, "name") or namespace

    def made(group: str, kind: str, spec: JsonObject) -> Manifest:
        head = {"apiVersion": f"{group}.toolkit.fluxcd.io/v1", "kind": kind}
        return Manifest(
            {**head, "metadata": {"name": name, "namespace": namespace}, "spec": spec}, instance.manifest.source
        )

    ref = {"name" if kind == "GitRepository" else "tag": text_at(sync, "ref")}
    applied = {"path": text_at(sync, "path"), "prune": True, "sourceRef": {"kind": kind, "name": name}}
    objects = [
        made("source", kind, {"url": text_at(sync, "url"), "ref": ref}),
        made("kustomize", "Kustomization", applied),
    ]
    # Most patches are for the controllers' own Deployments.
    patches = [
        patch
        for patch in inline_patches(mapping_at(instance.body, "spec", "kustomize"))
        if text_at(patch, "target", "kind") and any(Candidate.of(m).is_selected_by(patch["target"]) for m in objects)
    ]
    with suppress(UnavailableError):
        objects = (
            post_render.patched(Content.of(objects), {"patches": patches}, instance, side.renderer).manifests or objects
        )
    return Release(objects, side.target("", namespace), Cluster()).all
