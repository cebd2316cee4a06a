"""A root, such as clusters/prod, and all the releases that it leads to.

A release is built only when something asks for its objects. At first that is just those which lead to further folders.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from lintkit.cluster.state import Cluster, Release
from lintkit.deploy.scenario import objects_alone
from lintkit.deploy.spec import ReleaseSpec
from lintkit.discovery import outline
from lintkit.discovery.declaration import Declaration, ReleaseId
from lintkit.discovery.side import Context, Side
from lintkit.manifest.objects import Manifest
from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import dig
from lintkit.render.chart import Chart
from lintkit.render.kustomize import Written
from lintkit.sources import gitops_kinds
from lintkit.sources.gitops_kinds import KUSTOMIZATION

# An Application that names itself anew at each level would never end.
_DEEPEST = 12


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
    def _twin(self) -> "Node | None":
        """Of an old release: the new one, if that reads the same unchanged files. It has looked through them."""
        twin = self.root.twin.nodes.get((self.home, self.id)) if self.root.twin else None
        if twin is None or twin.is_altered or (sources := twin.declaration.sources()) is None:
            return None
        return twin if sources == self.declaration.sources() else None

    @property
    def _rendered_twin(self) -> "Node | None":
        """A chart that the change leaves alone is rendered once for both sides."""
        twin = self._twin
        return twin if twin and not self.manifest_files and twin.fingerprint == self.fingerprint else None

    @cached_property
    def manifest_files(self) -> list[Path]:
        return self._own(self._twin.manifest_files) if self._twin else sorted(self.declaration.manifest_files())

    @cached_property
    def chart_files(self) -> list[Path]:
        return self._own(self._twin.chart_files) if self._twin else sorted(self.declaration.chart_files())

    def _own(self, paths: list[Path]) -> list[Path]:
        return list(map(self.side.copy_of, paths))

    @cached_property
    def outline(self) -> list[Manifest]:
        if self._twin:
            return self._twin.outline
        return [manifest for file in self.manifest_files for manifest in self.root.outlines.of(file)]

    @cached_property
    def text(self) -> bytes:
        """Its manifests and its own declaration, for a look at what they mention."""
        return b"\n".join([self._own_text, *map(self.side.read, self.manifest_files)])

    @property
    def words(self) -> set[bytes]:
        """Those of its `text`, and of its chart."""
        files = (*self.manifest_files, *self.side.files_in(self.chart_files))
        return outline.words(self._own_text).union(*map(self.root.outlines.words_in, files))

    @property
    def _own_text(self) -> bytes:
        holder = self.declaration.holder
        own = holder.manifest.source.text if isinstance(holder, Resource) else str(self.declaration.settings())
        return own.encode(errors="replace")

    @cached_property
    def fingerprint(self) -> object:
        """Equal on both sides if the release is declared alike. The files that it reads may still differ."""
        return self.declaration.settings(), self.cluster, self.declaration.installed

    @cached_property
    def is_altered(self) -> bool:
        """Whether git has seen a change in a file that it reads."""
        changed = self.side.tree.changed
        return changed is not None and not self._twin and changed.alters([*self.manifest_files, *self.chart_files])

    @property
    def texts(self) -> list[tuple[str, bytes]]:
        """The files that it reads, by their paths from the top."""
        files, start = self.side.files_in([*self.manifest_files, *self.chart_files]), len(str(self.side.top))
        return [(str(file)[start:], self.side.read(file)) for file in files]

    @property
    def holder_file(self) -> str:
        """As reports name it."""
        holder = self.declaration.holder
        return holder.file if isinstance(holder, Place) else file_of(holder)

    def prepare(self) -> None:
        """Starts its build without waiting. A failure comes up again when the result is asked for."""
        with suppress(*self.declaration.failures):
            self.declaration.prepare()

    @cached_property
    def spec(self) -> ReleaseSpec | None:
        """Of an install; None if it cannot be loaded."""
        try:
            return self.declaration.load()
        except self.declaration.failures:
            return None

    @property
    def chart(self) -> Chart | None:
        return self.spec.source if self.spec and isinstance(self.spec.source, Chart) else None

    @cached_property
    def release(self) -> Release | None:
        """What it would install in an empty cluster; None if that is not known."""
        if twin := self._rendered_twin:
            return twin.release
        if self.spec is None:
            return None
        try:
            content = objects_alone(self.spec, Cluster(), self.side.renderer)
        except self.declaration.failures:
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

    @cached_property
    def contents(self) -> list[tuple[str, str]]:
        """The kinds and names of what its files hold or generate, as far as declarations can name it."""
        if self._twin:
            return self._twin.contents
        generated = (each for file in self.manifest_files for each in self.root.outlines.generated(file))
        return list(dict.fromkeys([*((m.kind, m.name) for m in self.outline), *generated]))

    @cached_property
    def leads_on(self) -> bool:
        """Whether its files suggest that it declares releases which read further folders."""
        if self._twin:
            return self._twin.leads_on
        is_written = any((m.group, m.kind) in gitops_kinds.LEADING_ON for m in self.outline)
        return is_written or self.declaration.holds_declarations or any(map(self.side.may_declare, self.chart_files))

    def may_declare(self) -> bool:
        """Whether its objects may declare further releases. This loads its chart, and renders nothing."""
        if twin := self._rendered_twin:
            return twin.may_declare()
        if self.spec is None or self.chart is None or self.manifest_files:
            return self.spec is not None
        texts = (self.chart.template_text, *(argument.data or b"" for argument in self.spec.values))
        return any(map(gitops_kinds.may_declare, texts))

    @property
    def is_local(self) -> bool:
        """Whether it is a chart or a set of files that nothing declares."""
        return not self.id.kind

    def ancestors(self) -> list["Node"]:
        return [self.parent, *self.parent.ancestors()] if self.parent else []


def file_of(resource: Resource) -> str:
    """The file in which it is written, as reports name it."""
    source = resource.manifest.source
    written = source.origin.file if isinstance(source.origin, Written) else None
    return written.label if written else source.file


class _NotYetError(Exception):
    """An object is missing that a release still to be read may bring."""


class _View(NamedTuple):
    """The `Context` of the declarations in one object."""

    root: "Root"
    node: Node | None  # the release that applies the object
    named: list[Resource]

    @property
    def side(self) -> Side:
        return self.root.side

    @property
    def parent(self) -> Declaration | None:
        return self.node.declaration if self.node else None

    def find(self, kind: str, namespace: str, name: str) -> Resource | None:
        found = self.root.find(self.node.cluster if self.node else "", kind, namespace, name)
        self.named.extend([found] if found else [])
        return found

    def namesakes(self, kind: str, name: str) -> list[Resource]:
        return self.root.namesakes(self.node.cluster if self.node else "", kind, name)

    def of_kind(self, kind: str, label: str = "") -> list[Resource]:
        return self.root.of_kind(kind, label)


class Root:
    """`place` is its path from the top of its side. `objects` are its own, which nothing in the input applies."""

    def __init__(self, place: str, side: Side, environment: str = "") -> None:
        self.place, self.side, self.outlines, self.environment = place, side, side.outlines, environment
        self.nodes: dict[tuple[str, ReleaseId], Node] = {}
        self.objects: list[Resource] = []
        self.manager: Node | None = None  # the release that applies the root itself
        self.twin: Root | None = None  # of an old root: the new one, if git has seen no file deleted
        self.is_undeployed = False  # nothing shows that anybody applies it
        self.lacks_values = False  # it is a chart whose defaults leave blanks, and nothing fills them in
        self._built: dict[tuple[str, str], list[tuple[Node | None, Resource]]] = defaultdict(list)
        self._written: dict[tuple[str, str], list[Node]] = defaultdict(list)
        self._with_kind: dict[str, dict[Node, None]] = defaultdict(dict)
        self._pending: list[Callable[[], None]] = []
        self._building: set[Node] = set()
        self._absent: set[object] = set()
        self._is_walking = False

    def start(self, objects: list[Resource]) -> None:
        self.objects = objects
        self._index(None, objects)
        # A release that applies the root knows best what the root's other objects come to, so it goes first.
        declared: dict[Resource, list[Node]] = {}
        self._pending.append(lambda: self._start_from_manager(objects, declared))
        self._walk()
        manager = self.manager
        applied = set(map(self.side.label, manager.manifest_files)) if manager and manager.objects else set()
        for holder in _holders(objects):
            if manager is None and holder in declared:
                self._pending += (partial(self._add, node) for node in declared[holder])
            elif not applied or file_of(holder) not in applied:
                self._pending.append(partial(self._declare, holder, None))
        self._walk()

    def add(self, declarations: Iterable[Declaration]) -> None:
        for declaration in declarations:
            self._add(Node(self, declaration, None, []))
        self._walk()

    @property
    def name(self) -> str:
        """For reports. `flux bootstrap` puts its own files one folder below the cluster's."""
        return (self.side.cluster.root and self.side.cluster.name) or self.place.removesuffix("/flux-system")

    @property
    def is_cluster(self) -> bool:
        """Whether it stands for a whole cluster, and is not just some loose declarations."""
        return self.manager is not None or any(id.kind == KUSTOMIZATION[1] for _, id in self.nodes)

    def expand(self, node: Node) -> None:
        """Add the releases that its objects declare."""
        self._expand(node)
        self._walk()

    def expand_all(self, kind: str) -> None:
        """Build every release whose files hold an object of the kind."""
        while waiting := [
            node for node in self._with_kind[kind] if not node.is_expanded and node not in self._building
        ]:
            for node in waiting:
                self.expand(node)

    def node(self, home: str, id: ReleaseId) -> Node | None:
        if (home, id) not in self.nodes:
            self.find(home, id.kind, id.namespace, id.name)
        if (home, id) not in self.nodes:
            self.expand_all(id.kind)
        return self.nodes.get((home, id))

    def find(self, cluster: str, kind: str, namespace: str, name: str) -> Resource | None:
        """An object that the repository puts in a cluster."""
        candidates = [node for node in self._written[kind, name] if node.cluster == cluster]
        for node in (None, *candidates):
            if node:
                self.expand(node)
            if found := self._among_built(cluster, kind, namespace, name):
                return found
        # A release may take its variables from a ConfigMap that it applies itself.
        unbuilt = (node for node in candidates if node in self._building or not node.is_whole)
        written = [m for node in unbuilt for m in node.outline if (m.kind, m.name) == (kind, name)]
        if not written:
            self._wait_for((kind, name))
        return self._only(written or self.outlines.anywhere(kind, name), namespace)

    def namesakes(self, cluster: str, kind: str, name: str) -> list[Resource]:
        pattern = re.compile(rf"{re.escape(name)}(-[245-9bcdfghkmt]{{10}})?")
        built = (resource for node, resource in self._built[kind, ""] if (node.cluster if node else "") == cluster)
        return [resource for resource in built if pattern.fullmatch(resource.key.name)]

    def of_kind(self, kind: str, label: str) -> list[Resource]:
        self._wait_for(kind)
        for node in list(self._with_kind[kind]):
            if any(m.kind == kind and (not label or label in m.labels) for m in node.outline):
                self.expand(node)
        return [resource for _, resource in self._built[kind, ""] if not label or label in resource.manifest.labels]

    def _among_built(self, cluster: str, kind: str, namespace: str, name: str) -> Resource | None:
        found = [resource for node, resource in self._built[kind, name] if (node.cluster if node else "") == cluster]
        exact = [resource for resource in found if resource.key.namespace == namespace]
        # In the root, a namespace is often left to whatever applies it.
        loose = [resource for node, resource in self._built[kind, name] if not node and not resource.manifest.namespace]
        return next(iter(exact[::-1] or loose), None)

    def _only(self, written: list[Manifest], namespace: str) -> Resource | None:
        fitting = [m for m in written if m.namespace == namespace] or [m for m in written if not m.namespace]
        if not fitting or any(manifest.body.get("spec") != fitting[0].body.get("spec") for manifest in fitting):
            return None
        return Release(fitting[:1], self.side.target("", namespace), Cluster()).all[0]

    def _wait_for(self, wanted: object) -> None:
        if self._is_walking and wanted not in self._absent:
            raise _NotYetError(wanted)

    def _walk(self) -> None:
        """Do what is pending. What waits for an object is tried again, until nothing is left that could bring it."""
        if self._is_walking:
            return
        self._is_walking = True
        try:
            while self._pending:
                steps, self._pending = self._pending, []
                missing = [self._attempt(step) for step in steps]
                if all(missing):
                    self._absent.update(missing)
        finally:
            self._is_walking = False

    def _attempt(self, step: Callable[[], None]) -> object:
        try:
            step()
        except _NotYetError as error:
            self._pending.append(step)
            return error.args[0]
        return None

    def _start_from_manager(self, objects: list[Resource], declared: dict[Resource, list[Node]]) -> None:
        """`declared` gets the releases of each object that is looked at."""
        for holder in (each for each in _holders(objects) if each.key[:2] in gitops_kinds.MAY_APPLY_THEMSELVES):
            if holder not in declared:
                declared[holder] = self._nodes_in(holder, None)
            for node in declared[holder]:
                if _reads(node, holder):
                    self.manager = self._as_it_applies_itself(node, holder)
                    self._add(self.manager)
                    return

    def _as_it_applies_itself(self, manager: Node, holder: Resource) -> Node:
        """Flux fills in the variables of the manager's own object too, so one may be made of others."""
        field = ("spec", "postBuild")
        live = next((dig(each.body, *field) for each in manager.objects if each.key == holder.key), None)
        if live in (None, dig(holder.body, *field)):
            return manager
        body = {**holder.body, "spec": {**holder.body["spec"], "postBuild": live}}
        manifest = Manifest(body, holder.manifest.source, holder.manifest.root)
        return self._nodes_in(Resource(manifest, holder.key, None, in_crds=False), None)[0]

    def _declare(self, holder: Resource, parent: Node | None) -> None:
        for node in self._nodes_in(holder, parent):
            self._add(node)

    def _nodes_in(self, holder: Resource, parent: Node | None) -> list[Node]:
        view = _View(self, parent, [])
        return [Node(self, declaration, parent, view.named) for declaration in _declared_by(holder, view)]

    def _add(self, node: Node) -> None:
        key = node.home, node.id
        # helmfile tells releases of one name apart by their cluster.
        key = (node.cluster, node.id) if node.id.kind.startswith("helmfile") else key
        if self._is_manager_again(node):
            return
        if self.nodes.setdefault(key, node) is node:
            (node.parent.children if node.parent else []).append(node)
            self._pending.append(lambda: self._survey(node))

    def _is_manager_again(self, node: Node) -> bool:
        """Its namespace may be left to whatever applies it, and so differ from the one that the root gave it."""
        manager = self.manager
        if manager is None or node.parent is not manager:
            return False
        return node.id[::2] == manager.id[::2] and node.holder_file == manager.holder_file

    def _survey(self, node: Node) -> None:
        for kind, name in node.contents:
            if node not in self._written[kind, name][-1:]:
                self._written[kind, name].append(node)
            self._with_kind[kind][node] = None
        if node.leads_on:
            # Its siblings are surveyed before it is waited for, so that their builds run side by side.
            node.prepare()
            self._pending.append(partial(self._expand, node))

    def _expand(self, node: Node) -> None:
        if node.is_expanded or node in self._building:
            return
        self._building.add(node)
        try:
            objects = node.objects if node.may_declare() and len(node.ancestors()) < _DEEPEST else []
        finally:
            self._building.remove(node)
        node.is_expanded = True
        self._index(node, objects)
        self._pending += (partial(self._declare, holder, node) for holder in _holders(objects))

    def _index(self, node: Node | None, objects: list[Resource]) -> None:
        for resource in objects:
            for name in dict.fromkeys((resource.key.name, "")):
                self._built[resource.key.kind, name].append((node, resource))


def _reads(node: Node, holder: Resource) -> bool:
    """Whether the object is written in one of the release's own files."""
    own = file_of(holder) if node.manifest_files else ""
    return any(own.endswith(file.name) and node.side.label(file) == own for file in node.manifest_files)


def _holders(objects: list[Resource]) -> list[Resource]:
    return [resource for resource in objects if resource.key[:2] in gitops_kinds.DECLARING and resource.key.name]


def _declared_by(holder: Resource, context: Context) -> Iterator[Declaration]:
    reader = import_module(f"{__package__}.{gitops_kinds.DECLARING[holder.key[:2]].reader}")
    yield from reader.declared_by(holder, context)
