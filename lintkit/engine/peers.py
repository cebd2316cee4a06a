"""What the other releases of the input bring to a cluster. Each is opened only if its text suggests that it matters."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from lintkit.catalog import table
from lintkit.checks.between_releases import shared_object
from lintkit.cluster.admission.request import BINDING, POLICY
from lintkit.cluster.state import Cluster, OtherReleases, Release
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.discovery import outline
from lintkit.discovery.changed_files import CRD
from lintkit.discovery.declaration import UnavailableError
from lintkit.discovery.local import Local
from lintkit.discovery.root import Node, Root
from lintkit.discovery.side import Side
from lintkit.discovery.variants import variants
from lintkit.errors import LintkitError
from lintkit.manifest.objects import GroupKind, Manifest, Source, defined_kind
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import text_at
from lintkit.render import chart as charts
from lintkit.sources import disk
from lintkit.sources.content import UnreadableError
from lintkit.sources.discover import ARCHIVE_SUFFIXES, Unit
from lintkit.sources.gitops_kinds import DECLARING, HELM_RELEASE

# What a cluster that Flux or Argo CD deploys has anyway. Looking for these in every chart would be in vain.
_OWN_GROUPS = (".fluxcd.io", "argoproj.io")
_ADMISSION_WORDS = re.compile(rb"ValidatingAdmissionPolicy|LimitRange|ResourceQuota|pod-security\.kubernetes\.io/")
_POLICY = re.compile(rb"""kind["']?: *["']?ValidatingAdmissionPolicy""")
_LIMITS = re.compile(rb"""kind["']?: *["']?(?:LimitRange|ResourceQuota)\b""")
_FEW = 12
ADMISSION_KINDS = ("Namespace", "LimitRange", "ResourceQuota", POLICY[1], BINDING[1])


class LocalPeers:
    """Charts and files that may be for any cluster. `units` is called only once something is missing."""

    def __init__(self, side: Side, units: Callable[[], list[Unit]]) -> None:
        self._side, self._units = side, units
        self._found: dict[GroupKind, Manifest | None] = {}
        self._defined: dict[Unit, dict[GroupKind, Manifest]] = {}

    def crd(self, kind: GroupKind, asking: Node | None) -> Manifest | None:
        """None where they disagree, since it is not known which of them the cluster has."""
        if asking and self._is_alone(asking):
            return None
        if kind not in self._found:
            suspects = (unit for unit, text in self._crd_texts[kind[0]] if os.fsencode(kind[1]) in text)
            offered = (crd for unit in suspects if (crd := self._definitions(unit).get(kind)))
            first = next(offered, None)
            agree = first is not None and all(crd.body.get("spec") == first.body.get("spec") for crd in offered)
            self._found[kind] = first if agree else None
        return self._found[kind]

    def may_create(self, key: Key, asking: Node) -> bool:
        """A chart or a kustomization may make up any name."""
        others = (unit for unit in self._units() if unit.path != _unit_of(asking).path)
        return any(unit.kind != "files" or any(key.name in file.head() for file in unit.files) for unit in others)

    def _is_alone(self, node: Node) -> bool:
        """Then its own render has shown all CRDs that there are."""
        unit = _unit_of(node)
        return self._units() == [unit] and len(variants(self._side.settings, None, unit)) == 1

    @cached_property
    def _crd_texts(self) -> dict[str, list[tuple[Unit, bytes]]]:
        """By the groups that they may define."""
        found = defaultdict(list)
        for unit in self._units():
            # Plain files may be huge, and nothing else keeps them.
            read = disk.peek if unit.kind == "files" else self._side.tree.texts.__getitem__
            texts = {path: _crd_text(path, read) for path in sorted(unit.inputs(self._side.kustomizations))}
            text = b"\n".join(filter(None, texts.values()))
            for group in outline.defined_groups(text):
                files = tuple(file for file in unit.files if texts[disk.normal(file.path)])
                found[group].append((unit._replace(files=files), text))
        return found

    def _definitions(self, unit: Unit) -> dict[GroupKind, Manifest]:
        """Of a chart's sets of values, the first that brings a CRD decides."""
        if unit not in self._defined:
            defined = self._defined[unit] = {}
            for variant in variants(self._side.settings, None, unit):
                with suppress(UnavailableError):
                    content = Local(unit, self._side, variant.new, by_helm=True).objects(Cluster())
                    for crd in (manifest for manifest in content.manifests if manifest.is_crd):
                        defined.setdefault(defined_kind(crd), Manifest(crd.body, Source(crd.source.file, "")))
        return self._defined[unit]


class Peers(OtherReleases):
    """Of the `judged` releases of one cluster: the rest that their root leads to, and the `local` ones."""

    def __init__(self, root: Root, cluster: str, judged: list[Node], local: LocalPeers) -> None:
        self._root, self._cluster, self._judged, self._local = root, cluster, set(judged), local
        self._asking = next((node for node in judged if node.is_local), None)
        self._crds: dict[GroupKind, Manifest | None] = {}
        self._of_group: dict[str, list[Manifest]] = {}
        self._known = set(judged)
        self._owners: dict[Key, tuple[Node, Resource, bool]] = {}

    def crd(self, kind: GroupKind) -> Manifest | None:
        if kind not in self._crds:
            own = (crd for node in self._providers(kind[0]) for crd in _crds(node) if defined_kind(crd) == kind)
            self._crds[kind] = next(own, None) or self._local.crd(kind, self._asking)
        return self._crds[kind]

    def crds_of_group(self, group: str) -> list[Manifest]:
        """Those of the first release that has any."""
        if group not in self._of_group:
            each = ([crd for crd in _crds(node) if defined_kind(crd)[0] == group] for node in self._providers(group))
            self._of_group[group] = next(filter(None, each), [])
        return self._of_group[group]

    def find(self, key: Key) -> Resource | None:
        words = re.compile(rf"""kind["']?: *["']?{re.escape(key.kind)}["']?\s+metadata""".encode())
        nodes = (node for node in self._installed() if node.manifest_files and key.name.encode() in node.text)
        return next(
            (each for node in nodes if words.search(node.text) for each in node.objects if each.key == key), None
        )

    def may_create(self, key: Key) -> bool:
        return self._asking is None or self._local.may_create(key, self._asking)

    def admission_objects(self, cluster: Cluster, is_diff: bool) -> list[Resource]:
        """A diff applies the changed releases in their order. A check sees the cluster once everything is deployed.

        Only releases of plain files are looked at, since any chart would have to be rendered.
        """
        nodes = [node for node in self._installed() if node.manifest_files and not (is_diff and node in self._judged)]
        has_policies = any((*kind, "") in cluster.entries for kind in (POLICY, BINDING))
        wanted = [node for node in nodes if _POLICY.search(node.text)]
        if not nodes or not (has_policies or any(_ADMISSION_WORDS.search(node.text) for node in nodes)):
            return []
        namespaces = {namespace for node in self._judged for namespace in namespaces_of(node)}
        is_selected = has_policies or bool(wanted)
        wanted += (node for node in nodes if node not in wanted and _governs(node, namespaces, is_selected))
        found = [resource for node in wanted for resource in node.objects if resource.key.kind in ADMISSION_KINDS]
        return [*found, *_params(found, nodes)]

    def unchanged(self) -> list[Node]:
        """All the releases of the cluster that are not judged anyway."""
        self._root.expand_all(HELM_RELEASE[1])
        return [node for node in self._installed() if node not in self._judged]

    def rivals(self, node: Node, scenario: Scenario) -> list[Node]:
        """The unchanged releases that have an object which is new in this one."""
        if len(self._known) >= len(self._root.nodes):
            return []
        new = [r for r in _owned(scenario.new) if not (scenario.old and r.key in scenario.old.by_key)]
        keys, found = {resource.key for resource in new}, []
        for other in self._suspects(node, new):
            if other not in self._known and other.release and not keys.isdisjoint(other.release.by_key):
                self._known.add(other)
                self._owners |= {resource.key: (other, resource, True) for resource in _owned(other.release)}
                found.append(other)
        return found

    def claim(self, node: Node, scenario: Scenario) -> Iterator[Diagnostic]:
        """Notes the release as the owner of its objects, and yields those that have another."""
        for resource in _owned(scenario.new) if len(self._known) > 1 else ():
            had_it = scenario.old is not None and resource.key in scenario.old.by_key
            other, rival, other_had_it = self._owners.setdefault(resource.key, (node, resource, had_it))
            if other is not node and not (had_it and other_had_it):
                is_deleted = node.declaration.deletes(resource) or other.declaration.deletes(rival)
                yield shared_object(resource, str(node.id), rival, str(other.id), is_deleted)

    def _installed(self) -> list[Node]:
        return [node for node in self._root.nodes.values() if self._is_here(node)]

    def _is_here(self, node: Node) -> bool:
        return node.cluster == self._cluster and node.declaration.installed

    def _providers(self, group: str) -> Iterator[Node]:
        return (node for node in self._likeliest_first(group) if self._is_here(node) and group in node.defined_groups)

    def _likeliest_first(self, group: str) -> Iterator[Node]:
        """Charts that nothing else needs are opened only if their names suggest the group, or if they are few."""
        root = self._root
        yield from [node for node in root.nodes.values() if node.manifest_files]
        if group.endswith(_OWN_GROUPS):
            return
        words = _words_for(group)
        for node in [node for node in root.nodes.values() if any(word in _names_of(node) for word in words)]:
            if not node.manifest_files or any((m.group, m.kind) in DECLARING for m in node.outline):
                root.expand(node)
            yield from (node, *node.children)
        closed = (n for n in root.nodes.values() if not (n in self._judged or (n.is_expanded and n.manifest_files)))
        if next(islice(closed, _FEW, None), None) is None:
            root.expand_all(HELM_RELEASE[1])
            yield from [node for node in root.nodes.values() if not node.manifest_files]
        else:
            yield from [node for node in root.nodes.values() if node in self._judged or node.chart_files]

    def _suspects(self, node: Node, new: list[Resource]) -> Iterator[Node]:
        words = {resource.key.name for resource in new}
        # Another release of the chart has the same objects only where their names do not come from the release's.
        if node.chart and node.spec and any(node.spec.target.name not in name for name in words):
            words.add(node.chart.name)
        for other in dict.fromkeys(other for word in sorted(words) for other in self._by_word[os.fsencode(word)]):
            if other.manifest_files:
                self._root.expand(other)
            yield from (each for each in (other, *other.children) if each.cluster == self._cluster)

    @cached_property
    def _by_word(self) -> dict[bytes, list[Node]]:
        found = defaultdict(list)
        for node in list(self._root.nodes.values()):
            if node not in self._known and node.declaration.installed and not node.children:
                for word in node.words:
                    found[word].append(node)
            elif node not in self._known:
                for name in {resource.key.name for resource in node.objects}:
                    found[os.fsencode(name)].append(node)
        return found


def _owned(release: Release) -> list[Resource]:
    return [resource for resource in release.ordinary if resource.key.name]


def _unit_of(node: Node) -> Unit:
    assert isinstance(node.declaration, Local)
    return node.declaration.unit


def _words_for(group: str) -> set[str]:
    """Those in the name of a release that brings the group's CRDs."""
    facts = table("found.yaml")
    own = {label for label in group.split(".")[:-1] if label not in facts["general_labels"]}
    return {*own, *facts["providers"].get(group, ()), "crd"}


def _names_of(node: Node) -> str:
    """Its own, and those of the charts that it is yet to be seen to declare."""
    releases = (m for m in node.outline if (m.group, m.kind) == HELM_RELEASE) if not node.is_expanded else ()
    return " ".join(
        [node.id.name, *(f"{m.name} {text_at(m.body, 'spec', 'chart', 'spec', 'chart')}" for m in releases)]
    )


def _crds(node: Node) -> list[Manifest]:
    return [resource.manifest for resource in node.objects if resource.manifest.is_crd]


def _crd_text(path: Path, read: Callable[[Path], bytes]) -> bytes:
    if not path.name.lower().endswith(ARCHIVE_SUFFIXES):
        text = read(path)
        return text if b"CustomResourceDefinition" in text and CRD.search(text) else b""
    try:
        family = list(charts.load(path, str(path), path.parent).family())
    except (UnreadableError, LintkitError):
        return b""
    return b"\n".join(text for chart in family for text in chart.files.values() if CRD.search(text))


def namespaces_of(node: Node) -> set[str]:
    if node.manifest_files and node.objects:
        return {resource.key.namespace for resource in node.objects}
    return {node.spec.target.namespace} if node.spec else set()


def _governs(node: Node, namespaces: set[str], is_selected: bool) -> bool:
    """If `is_selected`, a policy may go by any label of a Namespace. kustomize may give a Namespace another name."""
    own = any(manifest.kind == "Namespace" for manifest in node.outline)
    has_level = any(b"pod-security.kubernetes.io" in node.side.read(file) for file in node.manifest_files)
    if not ((own and (is_selected or has_level)) or _LIMITS.search(node.text)):
        return False
    return any(outline.has_word(node.text, name.encode()) for name in namespaces)


def _params(found: list[Resource], nodes: list[Node]) -> Iterator[Resource]:
    kinds = {each.key.name: text_at(each.body, "spec", "paramKind", "kind") for each in found if each.key[:2] == POLICY}
    for binding in (each.body for each in found if each.key[:2] == BINDING):
        kind, name = kinds.get(text_at(binding, "spec", "policyName")), text_at(binding, "spec", "paramRef", "name")
        holders = (node for node in nodes if kind and (name or kind).encode() in node.text)
        yield from (
            each for node in holders for each in node.objects if each.key.kind == kind and name in ("", each.key.name)
        )
