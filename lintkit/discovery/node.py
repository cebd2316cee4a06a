"""One release in its place: below the release that applies its declaration."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lintkit.cluster.release import Release
from lintkit.cluster.state import Cluster
from lintkit.deploy.scenario import objects_alone
from lintkit.deploy.spec import ReleaseSpec
from lintkit.discovery import outline
from lintkit.discovery.declaration import Declaration, DeclarationError, UnavailableError
from lintkit.errors import LintkitError
from lintkit.manifest.objects import Manifest
from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.render.chart import Chart
from lintkit.render.kustomize import Written
from lintkit.sources import gitops_kinds
from lintkit.sources.content import UnreadableError

if TYPE_CHECKING:
    from lintkit.discovery.root import Root

# What keeps one release from being loaded, and no other.
FAILURES = (UnavailableError, DeclarationError, UnreadableError, LintkitError)


class Node:
    """`named` is filled with the objects that the declaration finds, as it asks for them."""

    def __init__(self, root: "Root", declaration: Declaration, parent: "Node | None", named: list[Resource]) -> None:
        self.root, self.declaration, self.parent, self.named = root, declaration, parent, named
        self.id, self.side = declaration.id, root.side
        self.home: str = parent.cluster if parent else ""  # the cluster that its holder is in
        self.cluster: str = declaration.cluster or self.home
        self.children: list[Node] = []
        self.is_expanded = False

    @cached_property
    def manifest_files(self) -> list[Path]:
        return sorted(self.declaration.manifest_files())

    @cached_property
    def chart_files(self) -> list[Path]:
        return sorted(self.declaration.chart_files())

    @cached_property
    def outline(self) -> list[Manifest]:
        return [manifest for file in self.manifest_files for manifest in self.root.outlines.of(file)]

    @cached_property
    def text(self) -> bytes:
        """Its manifests and its own declaration, for a look at what they mention."""
        holder = self.declaration.holder
        own = holder.manifest.source.text if isinstance(holder, Resource) else str(self.declaration.settings())
        return b"\n".join([own.encode(errors="replace"), *map(self.side.read, self.manifest_files)])

    @cached_property
    def fingerprint(self) -> object:
        """Equal on both sides if nothing about the release has changed."""
        files, start = self.side.files_in([*self.manifest_files, *self.chart_files]), len(str(self.side.top))
        texts = [(str(file)[start:], self.side.read(file)) for file in files]
        return self.declaration.settings(), texts, self.cluster, self.declaration.installed

    @property
    def holder_file(self) -> str:
        """As reports name it."""
        holder = self.declaration.holder
        return holder.file if isinstance(holder, Place) else file_of(holder)

    @cached_property
    def spec(self) -> ReleaseSpec | None:
        """Of an install; None if it cannot be loaded."""
        try:
            return self.declaration.load()
        except FAILURES:
            return None

    @property
    def chart(self) -> Chart | None:
        return self.spec.source if self.spec and isinstance(self.spec.source, Chart) else None

    @cached_property
    def release(self) -> Release | None:
        """What it would install in an empty cluster; None if that is not known."""
        if self.spec is None:
            return None
        try:
            content = objects_alone(self.spec, Cluster(), self.side.renderer)
        except FAILURES:
            return None
        return Release(content.manifests, self.spec.target, Cluster(), content.partial)

    @property
    def objects(self) -> list[Resource]:
        return self.release.all if self.release else []

    @property
    def is_whole(self) -> bool:
        return self.release is not None and not self.release.partial

    @cached_property
    def defined_groups(self) -> set[str]:
        """The API groups that it may bring CRDs for. This loads its chart."""
        texts = [self.side.read(file) for file in self.manifest_files]
        if (self.chart_files or not self.manifest_files) and self.chart:
            texts += (text for member in self.chart.family() for text in member.files.values())
        return {group for text in texts for group in outline.defined_groups(text)}

    def may_declare(self) -> bool:
        """Whether its objects may declare further releases. This loads its chart, and renders nothing."""
        if self.spec is None or self.chart is None or self.manifest_files:
            return self.spec is not None
        texts = (self.chart.template_text, *(argument.data or b"" for argument in self.spec.values))
        return any(map(gitops_kinds.may_declare, texts))

    def ancestors(self) -> list["Node"]:
        return [self.parent, *self.parent.ancestors()] if self.parent else []


def file_of(resource: Resource) -> str:
    """The file in which it is written, as reports name it."""
    source = resource.manifest.source
    return (source.origin.label or source.file) if isinstance(source.origin, Written) else source.file
