"""Requests for definitions and for custom resources."""

from lintkit.crd.definition import Definition
from lintkit.kube.verdict import Client, Context, Live, Outcome
from lintkit.manifest.values import Mapping


class DefinitionRequest:
    def __init__(self, manifest: Mapping, context: Context) -> None:
        self.manifest = manifest

    def create(self, client: Client) -> Outcome:
        return Outcome(Live(self.manifest, self.manifest), [])

    def update(self, live: Live, client: Client) -> Outcome:
        return self.create(client)


class ResourceRequest(DefinitionRequest):
    def __init__(self, manifest: Mapping, definition: Definition, context: Context) -> None:
        self.manifest = manifest


def same_definition(old_manifest: Mapping, new_manifest: Mapping) -> bool:
    return old_manifest.get("spec") == new_manifest.get("spec")
