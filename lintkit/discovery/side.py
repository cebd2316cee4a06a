"""The old or the new side of a repository, with all that a reader needs to load a release from it."""

import copy
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Protocol

from lintkit.cluster.state import Target
from lintkit.config.file import ClusterConfig
from lintkit.config.settings import Settings
from lintkit.discovery.charts import Charts
from lintkit.discovery.checkouts import Checkout, Checkouts
from lintkit.discovery.declaration import Declaration, UnavailableError
from lintkit.discovery.outline import Outlines
from lintkit.discovery.tree import Tree
from lintkit.manifest import placeholders
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import Json
from lintkit.render import dependencies
from lintkit.render.chart import Chart
from lintkit.render.renderer import Renderer
from lintkit.sources import disk, gitops_kinds, process
from lintkit.sources.remote import Remote, without_credentials

_VALUES_HELP = "Check the chart itself, with `lintkit diff OLD NEW` and these values."


class Tools:
    """What all sides share."""

    def __init__(self, settings: Settings, renderer: Renderer, tree: Tree) -> None:
        self.settings, self.renderer = settings, renderer
        self.checkouts = Checkouts(tree, renderer, settings.options.pull)
        self.charts = Charts(settings, renderer)


class Side:
    """`target` has the run's Kubernetes version. `helms` has one Helm if the run names one, and else both."""

    def __init__(self, tree: Tree, tools: Tools, target: Target) -> None:
        self.tree, self.top, self.label = tree, tree.top, tree.label
        self.work_tree, self.kustomizations = Checkout(tree.top, tree.label), tree.kustomizations
        self.settings, self.renderer = tools.settings, tools.renderer
        self.checkouts, self.charts = tools.checkouts, tools.charts
        self.may_pull, self.environments = self.settings.options.pull, self.settings.environments
        self.helms, self.default_target = self.settings.helms_for(target), target
        self.cluster = ClusterConfig()  # what the config says of the root's cluster
        self.outlines = Outlines(tree, self.read, self.renderer.cache)
        self._texts: dict[Path, bytes] = {}
        self._below: dict[Path, list[Path]] = {}
        self._copies: dict[Path, Path] = {}
        self._declaring: dict[Path, bool] = {}
        self._chart_inputs: dict[Path, frozenset[Path]] = {}

    def for_cluster(self, cluster: ClusterConfig, more_apis: Sequence[str] = ()) -> "Side":
        """The same files, as the root of that cluster sees them."""
        side = copy.copy(self)
        side.cluster = cluster
        side.default_target = self.default_target._replace(api_versions=(*self.default_target.api_versions, *more_apis))
        if version := self.settings.version_of(cluster):
            side.default_target = version.applied_to(side.default_target)
            side.helms = self.settings.helms_for(side.default_target)
        return side

    def cluster_entry(self, **keys: Json) -> str:
        """Advice to give the root's cluster these keys in the config."""
        config, cluster = self.settings.config, self.cluster
        if cluster.name or cluster.root is None:
            return config.lines_to_add({"clusters": {cluster.name or "my-cluster": keys}})
        root = cluster.root.parent if cluster.root.name == "flux-system" else cluster.root
        return config.lines_to_add({"clusters": {root.stem: {"root": config.relative(root), **keys}}})

    def read(self, path: Path) -> bytes:
        """For a look at what a file of the work tree holds. One that cannot be read holds nothing."""
        if path not in self._texts:
            is_outside = process.is_link(str(path)) and not disk.stays_inside(path, self.top)
            self._texts[path] = b"" if is_outside else self.tree.texts[path]
        return self._texts[path]

    def copy_of(self, path: Path) -> Path:
        """Of a path in the work tree. Many releases read the same files."""
        if path not in self._copies:
            self._copies[path] = self.tree.of_work_tree(path)
        return self._copies[path]

    def files_in(self, paths: Collection[Path]) -> list[Path]:
        """A folder stands for the files below it."""
        for path in paths:
            if path not in self._below:
                self._below[path] = list(disk.files_below(path)) if path.is_dir() else [path]
        return [file for path in paths for file in self._below[path]]

    def may_declare(self, path: Path) -> bool:
        """Of a file, or of those below a folder."""
        if path not in self._declaring:
            self._declaring[path] = any(gitops_kinds.may_declare(self.read(file)) for file in self.files_in([path]))
        return self._declaring[path]

    def target(self, name: str, namespace: str) -> Target:
        return self.default_target._replace(name=name, namespace=namespace or self.default_target.namespace)

    def is_work_tree(self, url: str, revision: str = "", path: str = "") -> bool:
        return self._is_own(url, path) and self.checkouts.is_main_line(revision)

    def checkout(self, url: str, revision: str = "", path: str = "") -> Checkout:
        """An empty `url` is this repository. If it has no remote, any address is, where it has something at `path`."""
        if self.is_work_tree(url, revision, path):
            return self.work_tree
        found = self.checkouts.own(revision) if self._is_own(url, path) else None
        return found or self.checkouts.fetched(url, revision)

    def _is_own(self, url: str, path: str) -> bool:
        known = self.checkouts.is_own(url)
        return self.work_tree.has(path) if known is None else known

    def chart(self, checkout: Checkout, folder: Path) -> Chart:
        return self.charts.load(checkout, folder)

    def chart_inputs(self, folder: Path) -> frozenset[Path]:
        if folder not in self._chart_inputs:
            self._chart_inputs[folder] = dependencies.folders(folder)
        return self._chart_inputs[folder]


class Context(Protocol):
    """What a declaration can see: the files, and the objects that the repository puts in its holder's cluster."""

    @property
    def side(self) -> Side: ...

    @property
    def parent(self) -> Declaration | None:
        """The release that applies the holder; None if nothing in the input does."""

    def find(self, kind: str, namespace: str, name: str) -> Resource | None: ...

    def namesakes(self, kind: str, name: str) -> list[Resource]:
        """After `find`: the objects of that name in any namespace, and those that have kustomize's hash after it."""

    def of_kind(self, kind: str, label: str = "") -> list[Resource]:
        """With `label`, at least those that have a label of that name."""


def remote_chart(repository: str, name: str, version: str, plain_http: bool = False) -> Remote:
    is_address = re.fullmatch(r"(?:oci|https?)://[^\s$]+", repository) and re.fullmatch(r"\w[\w./-]*", name)
    if (
        not is_address
        or not version.isprintable()
        or "${" in version
        or placeholders.is_in([repository, name, version])
    ):
        address = without_credentials(f"{repository}/{name}@{version}")
        raise UnavailableError(f"{address!r} is not the address of a chart", _VALUES_HELP)
    return Remote(repository, name, version, plain_http)
