"""One question, "would this install or upgrade work?", with everything that the checks may read to answer it."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from lintkit.cluster.release import GroupKind, Release, Target, cluster_wide_kinds, defined_kind
from lintkit.cluster.server import Server
from lintkit.cluster.state import Cluster, Installed
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.operation import Operation
from lintkit.kube.verdict import Key
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import JsonObject
from lintkit.sources.content import Content, FileProblem

if TYPE_CHECKING:
    from lintkit.deploy.renders import Renders


class Surroundings(NamedTuple):
    """CRDs beyond the release's own."""

    installed: Sequence[Manifest] = ()  # the cluster has them already
    elsewhere: Sequence[Manifest] = ()  # another part of the input brings them


class Scenario:
    """`fresh` is the new side as an install would render it, where that differs. `renders` is set for a chart."""

    def __init__(
        self,
        target: Target,
        deployers: Sequence[Deployer],
        surroundings: Surroundings,
        new: Content,
        old: Content | None = None,
        fresh: Content | None = None,
        renders: "Renders | None" = None,
    ) -> None:
        self.target, self.deployers, self.surroundings, self.renders = target, deployers, surroundings, renders
        self.problems: list[FileProblem] = new.problems
        self.uncertainty = new.uncertainty
        self.old_problems = old.problems if old else []
        self.fresh_problems = fresh.problems if fresh else []
        self._cluster_wide = cluster_wide_kinds(chain(*surroundings, new.manifests, old.manifests if old else ()))
        self.new = self.release(new)
        self.old = self.release(old) if old and (old.manifests or not old.partial) else None
        self.fresh = self.release(fresh) if fresh else self.new
        # No bound method: with a cycle, every object read would wait for the garbage collector.
        find = partial(_find, (self.new, self.old), surroundings.installed)
        self.server = Server(target.minor, list(dict.fromkeys(d.client for d in deployers)), find)
        self._elsewhere: dict[GroupKind, Manifest] = {defined_kind(crd): crd for crd in surroundings.elsewhere}

    def release(self, content: Content) -> Release:
        return Release(content.manifests, self.target, self._cluster_wide, content.partial)

    @cached_property
    def operations(self) -> list[Operation]:
        """The install or upgrade in question, by each deployer."""
        if not self.old:
            return [self._install(deployer, self.new) for deployer in self.deployers]
        return [self.upgrade(self._install(deployer, self.old, judge=False), self.new) for deployer in self.deployers]

    @cached_property
    def installs(self) -> list[Operation]:
        """A fresh install of the new side, by each deployer."""
        return [self._install(deployer, self.fresh) for deployer in self.deployers] if self.old else self.operations

    def upgrade(self, last: Operation, release: Release) -> Operation:
        return Operation(self.server, last.deployer, last.cluster, release, last.release, self._elsewhere)

    def repeat(self, operation: Operation, cluster: Cluster) -> Operation:
        """The same upgrade on a cluster that has been prepared for it."""
        return Operation(self.server, operation.deployer, cluster, operation.release, operation.old, self._elsewhere)

    def _install(self, deployer: Deployer, release: Release, judge: bool = True) -> Operation:
        cluster = Cluster()
        for crd in self.surroundings.installed:
            if crd.is_crd:
                cluster.definitions[defined_kind(crd)] = Installed(crd, self.server.definition(crd))
        return Operation(self.server, deployer, cluster, release, None, self._elsewhere, judge)


def _find(releases: Sequence[Release | None], installed: Sequence[Manifest], key: Key) -> JsonObject | None:
    for release in releases:
        if release and key in release.by_key:
            return release.by_key[key].body
    given = (m for m in installed if (m.group, m.kind, m.name) == (key.group, key.kind, key.name))
    return next((manifest.body for manifest in given), None)
