"""Putting a release on a cluster. A check is `simulate` on an empty one; a diff does `install` of OLD first."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from lintkit.cluster.server import Server
from lintkit.cluster.state import Cluster, Release, StoredRelease
from lintkit.deploy import installed
from lintkit.deploy.deployers import Outcome
from lintkit.deploy.spec import ReleaseSpec
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject
from lintkit.sources.content import Content

if TYPE_CHECKING:
    from lintkit.deploy.renders import Renders
    from lintkit.render.render import Render
    from lintkit.render.renderer import Renderer


class Scenario:
    """One question, "would this install or upgrade work?", with everything that the checks may read to answer it.

    `fresh` is the new side as an install would render it, where that differs. `renders` is set for a chart.
    """

    def __init__(
        self,
        spec: ReleaseSpec,
        before: Cluster,
        new: Content,
        fresh: Content | None = None,
        renders: "Renders | None" = None,
    ) -> None:
        if before.is_observed:
            from lintkit.cluster import observed

            before = observed.as_met_by(Release(new.manifests, spec.target, before), spec.owner, before)
        self.spec, self.before, self.renders = spec, before, renders
        self.target, self.deployers = spec.target, spec.deployers
        self.uncertainty = spec.uncertainty or new.uncertainty
        self.stored = before.releases.get(spec.owner)
        self.old = self.stored.release if self.stored else None
        self.new = self.release(new)
        self.fresh = self.release(fresh) if fresh else self.new
        self.problems, self.patches = new.problems, new.patches
        self.old_problems = self.stored.problems if self.stored else []
        self.fresh_problems = fresh.problems if fresh else []
        self.server = _server(spec, self.new, before)

    def release(self, content: Content) -> Release:
        return Release(content.manifests, self.target, self.before, content.partial)

    @property
    def versions(self) -> tuple[str, str]:
        """Of the old chart and the new one; empty where there is none."""
        old = self.stored.render.chart if self.stored and self.stored.render else None
        record = self.before.records.get(self.spec.owner)
        return (
            record.chart_version if record else old.version if old else "",
            self.renders.chart.version if self.renders else "",
        )

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """The install or upgrade in question, by each deployer."""
        return [deployer.apply(self.before, self.new, self.spec.owner, self.server) for deployer in self.deployers]

    @cached_property
    def installs(self) -> list[Outcome]:
        """Beside an upgrade: a fresh install of the new side, by each deployer."""
        base = self.stored.base if self.stored else None
        if not self.old or base is None or not self.spec.judges_fresh_install:
            return []
        return [deployer.apply(base, self.fresh, self.spec.owner, self.server) for deployer in self.deployers]

    @cached_property
    def cluster(self) -> Cluster:
        """As the first deployer leaves it, for the next release to meet."""
        stored = StoredRelease(self.new, self.problems, self.renders.current if self.renders else None)
        return self.outcomes[0].cluster.recording(self.spec.owner, stored)

    def upgrade_again(self, release: Release) -> Outcome:
        """The upgrade after this one, by the first deployer."""
        return self.deployers[0].apply(self.cluster, release, self.spec.owner, self.server)

    def repeat(self, outcome: Outcome, cluster: Cluster) -> Outcome:
        """The same upgrade on a cluster that has been prepared for it."""
        return outcome.deployer.apply(cluster, outcome.release, outcome.owner, self.server)


def prepare(spec: ReleaseSpec, cluster: Cluster, renderer: "Renderer", is_past: bool = False) -> "Render | None":
    """Start the first render that `simulate` will need, or `install` if `is_past`, so that several run side by side."""
    if isinstance(spec.source, Content):
        return None
    from lintkit.deploy.renders import start

    return start(spec.source, spec, cluster, renderer, is_past)


def waits_for_past(spec: ReleaseSpec) -> bool:
    """Whether `prepare` would start the wrong render for as long as the old side is not installed."""
    if isinstance(spec.source, Content):
        return False
    from lintkit.deploy.renders import may_tell_upgrades

    return may_tell_upgrades(spec.source, spec)


def install(spec: ReleaseSpec, cluster: Cluster, renderer: "Renderer") -> Cluster:
    """The cluster with a release that was installed in the past, and that is not judged."""
    render = None
    if isinstance(spec.source, Content):
        content = spec.source
    else:
        from lintkit.deploy import renders

        render, content = renders.installed(spec.source, spec, cluster, renderer)
    if content.partial and not content.manifests:
        is_recorded = spec.owner in cluster.records  # then `simulate` needs no old side
        return cluster if is_recorded else cluster.recording(spec.owner, StoredRelease(None, content.problems))
    release = Release(content.manifests, spec.target, cluster, content.partial)
    outcome = spec.deployers[0].apply(cluster, release, spec.owner, _server(spec, release, cluster), judge=False)
    stored = StoredRelease(release, content.problems, render, patches=content.patches)
    if cluster.is_observed:
        return installed.with_old(spec, cluster, stored, outcome.cluster)
    return outcome.cluster.recording(spec.owner, stored._replace(base=cluster))


def simulate(spec: ReleaseSpec, cluster: Cluster, renderer: "Renderer") -> Scenario:
    """An upgrade if the cluster has the release, and else an install."""
    if spec.owner in cluster.records and spec.owner not in cluster.releases:
        cluster = installed.with_record(spec, cluster)
    if stored := cluster.releases.get(spec.owner):
        spec = installed.as_applied_before(spec, stored)
    if isinstance(spec.source, Content):
        return Scenario(spec, cluster, spec.source)
    from lintkit.deploy.renders import Renders

    if cluster.is_observed and spec.source.looks_up(spec.values):
        from lintkit.cluster import observed

        alone = objects_alone(spec, Cluster(), renderer)
        cluster = observed.as_looked_up_by(Release(alone.manifests, spec.target, cluster), cluster)
    renders = Renders(spec.source, spec, cluster, renderer)
    # In this order, the install's output is read while helm renders the upgrade.
    _, fresh = renders.current, renders.fresh_content
    return Scenario(spec, cluster, renders.content, fresh, renders)


def objects_alone(spec: ReleaseSpec, cluster: Cluster, renderer: "Renderer") -> Content:
    """What an install would send, with nothing applied."""
    if isinstance(spec.source, Content):
        return spec.source
    from lintkit.deploy.renders import Renders

    return Renders(spec.source, spec, cluster, renderer).content


def remove(spec: ReleaseSpec, cluster: Cluster) -> Scenario:
    """The release goes away. That deletes just what an upgrade to no objects would."""
    return Scenario(spec._replace(source=Content(), judges_fresh_install=False), cluster, Content())


def _server(spec: ReleaseSpec, release: Release, cluster: Cluster) -> Server:
    clients = list(dict.fromkeys(deployer.client for deployer in spec.deployers))
    # No bound method: with a cycle, every object read would wait for the garbage collector.
    return Server(spec.target.minor, clients, partial(_find, [release], cluster), cluster.knows_all)


def _find(releases: Sequence[Release], cluster: Cluster, key: Key) -> JsonObject | None:
    for release in releases:
        if key in release.by_key:
            return release.by_key[key].body
    entry = cluster.get(key)
    return entry.resource.body if entry else None
