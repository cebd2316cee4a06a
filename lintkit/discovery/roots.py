"""The roots of one side: the parts that declare releases, and that no release of another root deploys."""

import json
from collections import Counter
from collections.abc import Collection, Hashable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lintkit.catalog import table
from lintkit.cluster.state import Cluster, Release
from lintkit.config.file import ClusterConfig
from lintkit.discovery import guesses
from lintkit.discovery.changed_files import ChangedFiles
from lintkit.discovery.declaration import UnavailableError, Unresolved
from lintkit.discovery.local import Local
from lintkit.discovery.reach import out_of_reach
from lintkit.discovery.root import Node, Root
from lintkit.discovery.side import Side
from lintkit.discovery.variants import Variant, environment_files, for_root
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.resource import Resource
from lintkit.render.values import Arguments
from lintkit.sources import disk, gitops_kinds
from lintkit.sources.content import UnreadableError
from lintkit.sources.discover import Unit
from lintkit.sources.kustomization import kustomization_file

if TYPE_CHECKING:
    from lintkit.discovery.helmfile.program import Runs

_MANY = 10  # Kustomizations in one root, which make it a cluster even if it does not apply itself
_SYNCS = ("flux", "argocd")
_ARGO_CD = (gitops_kinds.APPLICATION, gitops_kinds.APPLICATION_SET)


class Discovered:
    """One side, and its roots. What they lead to grows as their releases are built.

    With a `focus`, what cannot have a part in those files may be left out, as are the roots at the `spared` places.
    """

    def __init__(
        self, side: Side, focus: ChangedFiles | None, spared: Collection[str], new: "Discovered | None"
    ) -> None:
        """The old side is given the `new` one."""
        self.side, self._tree, self._focus, self._new = side, side.tree, focus, new
        self._rendered: dict[Hashable, list[Manifest]] = {}
        self._spared = {unit for unit in side.tree.declaring if side.tree.place_of(unit.path) in spared}
        self._by_unit: dict[Unit, list[Root]] = {}  # no root where the unit declares nothing after all
        self._named: dict[Path, set[Path]] = {}  # the folders that each file seems to name
        self._unrendered: set[Unit] = set()
        self._left_over: set[Path] = set()
        self._helmfile_runs: Runs = new._helmfile_runs if new else {}
        self._find()
        self._synced = list(self._configured())
        self.roots = [*(root for roots in self._by_unit.values() for root in roots), *self._synced]

    @cached_property
    def deployed(self) -> set[Path]:
        """For when the releases have been selected, and so all that matter are known."""
        return _deployed_files(self.roots)

    @cached_property
    def files_read(self) -> set[Path]:
        """With those that go into the declarations themselves."""
        nodes = (node for root in self.roots for node in root.nodes.values())
        return self.deployed.union(*{node.declaration.written_in() for node in nodes})

    def side_for(self, unit: Unit, environment: str) -> Side:
        """With what the config says of the cluster that a local release goes to."""
        config, path = self.side.settings.config, self._tree.in_work_tree(unit.path)
        is_named = bool(config.cluster_at(path).name)
        return self.side.for_cluster(
            config.clusters_for(path, environment)[0] if is_named else ClusterConfig(root=path)
        )

    @cached_property
    def has_spared_clusters(self) -> bool:
        """Whether a root that was left out looks like that of a cluster."""
        folders = ((disk.normal(unit.path), self._named_by(unit)) for unit in self._spared)
        return any(named and (_is_among(path, named) or guesses.is_environment(path)) for path, named in folders)

    def lies_aside(self, unit: Unit) -> bool:
        """Whether it is a fixture, an example or a published archive, and the input has more than such things."""
        return guesses.is_unit_aside(unit, self._tree) and not self._is_all_aside

    @cached_property
    def _is_all_aside(self) -> bool:
        return all(guesses.is_unit_aside(unit, self._tree) for unit in self._tree.all_units)

    def is_root(self, unit: Unit) -> bool:
        """Of a chart, also if it does not render with its defaults."""
        return bool(self._roots_at.get(unit.path)) or unit in self._unrendered

    def is_superseded(self, node: Node) -> bool:
        """Whether a root without values declares it, and its chart is a root for each of its own environments."""
        roots = (root for path in node.chart_files for root in self._roots_at.get(path, ()))
        return node.root.lacks_values and not node.is_local and any(root.environment for root in roots)

    def is_undeployed(self, unit: Unit) -> bool:
        """Of a unit that no release reads: whether nothing else shows that somebody deploys it either."""
        path = disk.normal(unit.path)
        if not unit.walked or self.side.settings.config.cluster_at(self._tree.in_work_tree(path)).name:
            return False
        if roots := self._roots_at.get(unit.path):
            return all(root.is_undeployed for root in roots)
        if self.lies_aside(unit) or unit.path in self._left_over:
            return True
        return self._has_deployer and not self._is_meant(unit, self.deployed)

    def helmfile_states(self) -> list[Path]:
        """Those that may have a part in the focus."""
        files = [file for file in self._tree.helmfiles if file.is_relative_to(self.side.top)]
        if not files:
            return []
        from lintkit.discovery.helmfile import state_files

        states = state_files.roots(files, self.side)
        if self._focus:
            return [file for file in states if self._focus.alters(state_files.inputs(file, self.side))]
        return [file for file in states if not guesses.is_aside(file.parent, self._tree)] or states

    def add_helmfile(self, file: Path) -> None:
        from lintkit.discovery.helmfile import declarations, state_files

        for environment in self.side.environments or state_files.environments(file, self.side):
            for cluster in self.side.settings.config.clusters_for(self._tree.in_work_tree(file), environment):
                side = self.side.for_cluster(cluster)
                root = Root(self._tree.place_of(file), side, environment)
                root.add(declarations.declared_in(file, environment, side, self._helmfile_runs))
                self.roots.append(root)

    @cached_property
    def _roots_at(self) -> dict[Path, list[Root]]:
        return {path: roots for unit, roots in self._by_unit.items() for path in (unit.path, disk.normal(unit.path))}

    @cached_property
    def _has_deployer(self) -> bool:
        """Whether Flux, Argo CD or helmfile is how the repository's own files get to a cluster."""
        nodes = (node for root in self.roots if not root.is_undeployed for node in root.nodes.values())
        has_helmfile = any(not guesses.is_aside(file.parent, self._tree) for file in self._tree.helmfiles)
        return (
            has_helmfile
            or self._spares_folders
            or any(
                node.manifest_files or node.chart_files or isinstance(node.declaration, Unresolved) for node in nodes
            )
        )

    @cached_property
    def _spares_folders(self) -> bool:
        """Whether a unit that was left out deploys some folder of the repository."""
        own = (unit for unit in self._spared if not self.lies_aside(unit))
        return any(map(disk.exists, (folder for unit in own for folder in self._named_by(unit))))

    def _find(self) -> None:
        deployed: set[Path] = set()
        units = self._likeliest_first()
        for index, unit in enumerate(units):
            for coming in units[index + 1 : index + self.side.renderer.processes] if self._new is None else ():
                if self._is_surely_root(coming) and left_of(coming, deployed):
                    _as_root(coming, self.side, ()).start()
            if rest := left_of(unit, deployed):
                deployed |= self._leads_to(self._add(unit, rest, deployed))
        found = [(unit, roots) for unit, roots in self._by_unit.items() if roots]
        for index, (unit, roots) in enumerate(found):
            is_cluster = any(root.is_cluster for root in roots)
            later = [root for _, each in found[index + 1 :] for root in each if root.is_cluster or not is_cluster]
            if left_of(unit, deployed) is None and left_of(unit, self._leads_to(later)) is None:
                del self._by_unit[unit]

    def _is_surely_root(self, unit: Unit) -> bool:
        """A cluster's folder that names itself. Its build can run beside those of the others."""
        path = disk.normal(unit.path)
        return guesses.lies_among_environments(path) and path in self._named_by(unit)

    def _add(self, unit: Unit, rest: Unit, deployed: set[Path]) -> list[Root]:
        """`rest` is the part of the unit that the roots so far do not deploy."""
        is_left_over = self._is_left_over(rest, deployed)
        if is_left_over:
            self._left_over.add(unit.path)
        if is_left_over and not self._is_in_focus(rest):
            return []
        roots = self._by_unit[unit] = [root for root in self._started(rest) if root.nodes]
        is_meant = self._is_meant(rest, deployed) or guesses.is_environment(disk.normal(rest.path))
        has_cluster = any(_is_surely_cluster(root) for each in self._by_unit.values() for root in each)
        for root in (root for root in roots if root.manager is None):
            # A Kustomization or two beside a whole cluster are spares, as are any that lead nowhere new.
            is_small = has_cluster and _kustomizations_in(root) <= 2
            is_spare = root.is_cluster and bool(deployed) and (is_small or _deployed_files([root]) <= deployed)
            root.is_undeployed = is_left_over or (is_spare and not is_meant)
        return roots

    def _leads_to(self, roots: list[Root]) -> set[Path]:
        """A chart with a file for each environment knows better than a root that was rendered without values."""
        found = _deployed_files([root for root in roots if not root.is_undeployed and not root.lacks_values])
        guessed = _deployed_files([root for root in roots if not root.is_undeployed and root.lacks_values])
        own = (unit for unit in self._tree.declaring if unit.is_chart and disk.normal(unit.path) in guessed)
        return found | guessed - {disk.normal(unit.path) for unit in own if environment_files(unit)}

    def _is_meant(self, unit: Unit, deployed: set[Path]) -> bool:
        """Whether the config names it, or the user has named a path to it in which no release deploys anything."""
        path, tree = disk.normal(unit.path), self._tree
        named = tree.named_around(path)
        is_named = not unit.walked or (named != tree.top and not any(file.is_relative_to(named) for file in deployed))
        return is_named or bool(self.side.settings.config.cluster_at(tree.in_work_tree(path)).name)

    def _is_left_over(self, unit: Unit, deployed: set[Path]) -> bool:
        """Whether its declarations are like those that other releases apply, and none applies these."""
        path, tree = disk.normal(unit.path), self._tree
        if self.side.settings.config.cluster_at(tree.in_work_tree(path)).name:
            return False
        if self.lies_aside(unit):
            return True
        if not (deployed or self._spares_folders) or unit.is_chart or self._is_meant(unit, deployed):
            return False
        outline = (m for file in unit.inputs(tree.kustomizations) for m in self.side.outlines.of(file))
        if not any((manifest.group, manifest.kind) in gitops_kinds.LEADING_ON for manifest in outline):
            return True
        if guesses.is_environment(path) or _is_among(path, self._named_by(unit)):
            return False
        beside = (other for other in tree.declaring if disk.normal(other.path).parent == path.parent and other != unit)
        return path != tree.top and any(left_of(other, deployed) is None for other in beside)

    def _is_in_focus(self, unit: Unit) -> bool:
        return self._focus is not None and self._focus.alters(unit.inputs(self._tree.kustomizations))

    def _likeliest_first(self) -> list[Unit]:
        """A root's own folder is named by no other unit, or by its own files too."""
        named = {unit: self._named_by(unit) for unit in self._tree.declaring if unit not in self._spared}
        namers = Counter(folder for folders in named.values() for folder in folders)
        below = Counter(folder for unit in named for folder in disk.normal(unit.path).parents)

        def rank(unit: Unit) -> tuple[bool, int, int, bool, int]:
            path = disk.normal(unit.path)
            above = {path, *path.parents}
            by_others = sum(namers[folder] for folder in above) - len(above & named[unit])
            leads_to = sum(below[folder] for folder in named[unit])
            return above.isdisjoint(named[unit]), by_others, -leads_to, not named[unit], len(path.parts)

        return sorted(named, key=rank)

    def _named_by(self, unit: Unit) -> set[Path]:
        files = () if unit.is_chart else unit.inputs(self.side.kustomizations)
        for file in (file for file in files if file not in self._named):
            names = gitops_kinds.paths_in(self.side.read(file))
            self._named[file] = {self.side.top / name for name in names if name != "."}
        return {folder for file in files for folder in self._named[file]}

    def _started(self, unit: Unit) -> Iterator[Root]:
        """One for each set of values of a chart, and for each of the config's clusters that start from a folder."""
        ways = list(self._ways(unit))
        for index, (variant, side, environment) in enumerate(ways):
            for coming, its_side, _ in ways[index : index + side.renderer.processes] if self._new is None else ():
                _as_root(unit, its_side, coming.new).start()
            root = Root(self._tree.place_of(unit.path), side, environment)
            root.lacks_values, root.twin = variant.lacks_values, self._twin_of(root)
            root.start(self._objects(unit, side, variant))
            yield root

    def _ways(self, unit: Unit) -> Iterator[tuple[Variant, Side, str]]:
        """Each with the name of its environment."""
        config, path = self.side.settings.config, self._tree.in_work_tree(unit.path)
        for variant in for_root(self.side.settings, unit, self._tree):
            clusters = config.clusters_for(path, variant.name)
            for cluster in clusters:
                environment = variant.name or (cluster.name if len(clusters) > 1 else "")
                yield variant, self.side.for_cluster(cluster, self._distribution_apis), environment

    def _twin_of(self, root: Root) -> Root | None:
        """A new release does not show that the old one read a file which is now gone, or which chose its files."""
        changed = self._new._tree.changed if self._new else None
        if not (self._new and changed and changed.all_exist and self._tree.history):
            return None
        if any(file.name.startswith((".sourceignore", ".argocd-source")) for file in changed.files):
            return None
        known = (each for roots in self._new._by_unit.values() for each in roots)
        alike = (each for each in known if (each.place, each.environment) == (root.place, root.environment))
        return next((each for each in alike if each.side.default_target == root.side.default_target), None)

    @cached_property
    def _distribution_apis(self) -> list[str]:
        """Charts ask for these to tell OpenShift from other clusters, and no release brings them."""
        units = (unit for unit in self._tree.declaring if not unit.is_chart)
        texts = list(map(self.side.read, {file for unit in units for file in unit.inputs(self._tree.kustomizations)}))
        distributions = table("found.yaml")["distributions"].items()
        return [api for word, apis in distributions if any(word.encode() in text for text in texts) for api in apis]

    def _objects(self, unit: Unit, side: Side, variant: Variant) -> list[Resource]:
        values = variant.old if self._new else variant.new
        key = self._tree.place_of(unit.path), side.default_target, tuple(each.data or each.text for each in values)
        if self._new and key in self._new._rendered and not self._is_altered(unit):
            manifests = self._new._rendered[key]
        else:
            manifests = self._manifests(unit, side, values)
        if unit.is_chart:
            self._rendered[key] = manifests
        # Argo CD looks for Applications in its own namespace, so that is where those without one are sent.
        is_for_argo = any((m.group, m.kind) in _ARGO_CD and not m.namespace for m in manifests)
        is_default = side.default_target.namespace == "default"
        target = side.target(side.default_target.name, "argocd" if is_for_argo and is_default else "")
        objects = Release(manifests, target, Cluster()).all
        # A chart that sets Flux up names no folder of the chart's own repository.
        return [each for each in objects if not (unit.is_chart and each.key[:2] == gitops_kinds.KUSTOMIZATION)]

    def _is_altered(self, chart: Unit) -> bool:
        sides = [
            (self._tree, chart.path),
            *([(self._new._tree, self._tree.in_work_tree(chart.path))] if self._new else []),
        ]
        return any(not t.changed or t.changed.alters(self.side.chart_inputs(disk.normal(path))) for t, path in sides)

    def _manifests(self, unit: Unit, side: Side, values: Arguments) -> list[Manifest]:
        root = _as_root(unit, side, values)
        with suppress(UnavailableError):
            content = root.objects(side.settings.observed)
            self._unrendered |= {unit} if unit.is_chart and content.partial else set()
            if content.manifests or not unit.is_chart:
                return content.manifests
        if unit.is_chart:
            from lintkit.discovery.argocd import apps_chart

            with suppress(UnavailableError, UnreadableError):
                return list(apps_chart.declared_in(root.chart()))
        elif unit.kind == "kustomization":
            from lintkit.discovery.argocd import unbuilt

            return list(unbuilt.declared_in(unit, side))
        return []

    def _configured(self) -> Iterator[Root]:
        """The folders that the config has Flux or Argo CD apply, where nothing in the repository says so."""
        config = self.side.settings.config
        managed = {root.side.cluster.name for roots in self._by_unit.values() for root in roots if root.manager}
        for cluster in config.clusters:
            folder = self._tree.of_work_tree(cluster.root) if cluster.root else None
            is_synced = cluster.deployer in _SYNCS and cluster.name not in managed
            if folder and is_synced and folder.is_dir() and not (folder / "Chart.yaml").exists():
                side = self.side.for_cluster(cluster)
                own = [u for u, roots in self._by_unit.items() if any(r.side.cluster == cluster for r in roots)]
                self._by_unit = {unit: roots for unit, roots in self._by_unit.items() if unit not in own}
                root = Root(self._tree.place_of(folder), side, cluster.name if config.shares_root(cluster) else "")
                root.start(_sync_of(cluster, folder.relative_to(side.top).as_posix(), side))
                yield root


def _as_root(unit: Unit, side: Side, values: Arguments) -> Local:
    """It is read as a deployer would, whatever the user has named."""
    return Local(unit._replace(walked=unit.walked or unit.path.is_dir()), side, values, by_helm=True)


def _sync_of(cluster: ClusterConfig, path: str, side: Side) -> list[Resource]:
    """The object that `flux bootstrap` or `argocd app create` has made for the folder."""
    if cluster.deployer == "flux":
        source = {"kind": "GitRepository", "name": "flux-system"}
        api, kind, name, namespace = "kustomize.toolkit.fluxcd.io/v1", "Kustomization", "flux-system", "flux-system"
        spec: dict[str, object] = {"path": f"./{path}", "prune": True, "sourceRef": source}
    else:
        api, kind, name, namespace = "argoproj.io/v1alpha1", "Application", cluster.name, "argocd"
        is_plain = kustomization_file(side.top / path) is None
        where = {"repoURL": "", "path": path, **({"directory": {"recurse": True}} if is_plain else {})}
        spec = {"project": "default", "source": where, "destination": {"name": "in-cluster", "namespace": namespace}}
    body = {"apiVersion": api, "kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec}
    manifest = Manifest(body, Source(str(side.settings.config.path), json.dumps(body)))
    return Release([manifest], side.default_target, Cluster()).all


def _is_surely_cluster(root: Root) -> bool:
    """One of Flux's. It applies itself, or is too large to be anything else."""
    return bool(root.manager and root.manager.id.kind != "Application") or _kustomizations_in(root) >= _MANY


def _kustomizations_in(root: Root) -> int:
    return sum(node.id.kind == "Kustomization" for node in root.nodes.values())


def _is_among(path: Path, folders: set[Path]) -> bool:
    return not folders.isdisjoint((path, *path.parents))


def _deployed_files(roots: Collection[Root]) -> set[Path]:
    nodes = [node for root in roots for node in root.nodes.values()]
    return {path for node in nodes for path in (*node.manifest_files, *node.chart_files)}


def left_of(unit: Unit, deployed: set[Path]) -> Unit | None:
    """The unit without what releases deploy."""
    if unit.kind == "files":
        files = tuple(file for file in unit.files if disk.normal(file.path) not in deployed)
        return unit._replace(files=files) if files else None
    own = kustomization_file(unit.path) if unit.kind == "kustomization" else unit.path
    return None if own and disk.normal(own) in deployed else unit


def discover(old: Side | None, new: Side, focus: Collection[Path] | None) -> tuple[Discovered | None, Discovered]:
    """Both sides. `focus` has the files or folders of the work tree that matter, if not all do."""

    def found(side: Side, after: Discovered | None) -> Discovered:
        own = None if focus is None else ChangedFiles(map(side.tree.of_work_tree, focus), bool(side.tree.links))
        return Discovered(side, own, spared, after)

    # A snapshot is matched with its cluster by comparing it with all of them.
    may_spare = focus is not None and new.tree.changed and not new.settings.observed.is_observed
    unreached = out_of_reach(new, new.tree.changed) if may_spare and new.tree.changed and new.tree.declaring else set()
    reached = {new.tree.place_of(unit.path) for unit in new.tree.declaring if unit not in unreached}
    spared = {new.tree.place_of(unit.path) for unit in unreached} - reached
    after = found(new, None)
    before = found(old, after) if old else None
    sides = [each for each in (after, before) if each]
    # helmfile is run on both sides or on neither, or its releases would seem to come or go.
    places = {each.side.tree.place_of(file) for each in sides for file in each.helmfile_states()}
    for each in sides:
        for file in (file for file in each.side.tree.helmfiles if each.side.tree.place_of(file) in places):
            each.add_helmfile(file)
    return before, after
