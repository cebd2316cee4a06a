"""Which renders one question about a chart needs. Independent ones run at once, and equal ones only once."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lintkit.cluster import live
from lintkit.cluster.release import Release, Target, cluster_wide_kinds
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.scenario import Scenario, Surroundings
from lintkit.manifest.objects import Manifest
from lintkit.render.chart import Chart
from lintkit.render.render import Render, crd_content
from lintkit.render.staging import RenderSpec
from lintkit.render.values import Arguments
from lintkit.sources.content import Content, ParseCache
from lintkit.sources.problems import KUBE_VERSION_UNSUPPORTED
from lintkit.sources.programs import Workspace

# Far enough that a timestamp of any precision down from days differs between two renders.
_EARLIER, _LATER = "-25h1m1s", "25h1m1s"
_KNOWS_UPGRADES = re.compile(rb"IsUpgrade|IsInstall|\.Revision")
_VOLATILE_WORDS = (
    *(b"randAlpha", b"randNumeric", b"randAscii", b"randBytes", b"randInt", b"uuidv4", b"shuffle", b"htpasswd"),
    *(b"bcrypt", b"genCA", b"genPrivateKey", b"genSelfSigned", b"genSigned", b"encryptAES", b".Revision"),
)
_NOW = re.compile(rb"\{\{[^}\n]*\bnow\b")


class Side(NamedTuple):
    chart: Chart
    values: Arguments


class Renders:
    """`old` is a chart, or the objects of an installed release."""

    def __init__(
        self,
        new: Side,
        old: Side | Content | None,
        target: Target,
        deployers: Sequence[Deployer],
        surroundings: Surroundings,
        workspace: Workspace,
    ) -> None:
        self.new, self.old, self.target, self.deployers = new, old, target, deployers
        self.surroundings, self.workspace = surroundings, workspace
        self.old_chart = old.chart if isinstance(old, Side) else None
        self.cache: ParseCache = {}
        self._old = self._start_install(old, _EARLIER) if isinstance(old, Side) else old
        self._fresh = self._start_install(new, "")

    @cached_property
    def scenario(self) -> Scenario:
        """Waits for the renders."""
        old = self._old_content(self._old) if isinstance(self._old, Render) else self._old
        upgrade = self._upgrade(old) if old and (old.manifests or not old.partial) else None
        self._fresh = self._settled(self._fresh)
        self.current: Render = upgrade or self._fresh
        new, fresh = _whole(self.current), _whole(self._fresh) if old else None
        if old and self.deployers[0].helm and not self.deployers[0].upgrades_crds:
            new.problems = list(self.current.content.problems)
        return Scenario(self.target, self.deployers, self.surroundings, new, old, fresh, self)

    def given(self) -> Arguments:
        """The values options of both sides."""
        return self.new.values + (self.old.values if isinstance(self.old, Side) else ())

    def installed(self) -> Content:
        """Just the objects of an install."""
        return _whole(self._settled(self._fresh))

    def _old_content(self, render: Render) -> Content:
        """The old release was installed on some earlier server, and its crds/ is not sent again."""
        render = self._settled(render)
        content = _whole(render)
        content.problems = [problem for problem in render.content.problems if problem.rule != KUBE_VERSION_UNSUPPORTED]
        return content

    @cached_property
    def is_volatile(self) -> bool:
        """Whether two renders of the new chart may differ."""
        text = self.new.chart.template_text
        return any(word in text for word in _VOLATILE_WORDS) or _NOW.search(text) is not None

    def following(self, metadata: tuple[tuple[str, str], ...]) -> Render:
        """The upgrade after this one, to the same chart with other fields in Chart.yaml."""
        spec = self.current.requested._replace(clock=_LATER, metadata=metadata)
        if self.deployers[0].helm:
            spec = self._upgrade_spec(spec, self.scenario.new)
        return Render(self.new.chart, spec, self.workspace, self.cache)

    def variant(self, values: Arguments, metadata: tuple[tuple[str, str], ...]) -> Render:
        """This install or upgrade with other values and other fields in Chart.yaml."""
        spec = self.current.spec._replace(values=values, metadata=self.current.spec.metadata + metadata)
        return Render(self.new.chart, spec, self.workspace, self.cache)

    def _start_install(self, side: Side, clock: str) -> Render:
        chart, target = side.chart, self.target
        chart.count_as_code(side.values)
        # Which subcharts are switched on, and so which crds/ count, shows only in the render: start with all.
        apis = live.capabilities(chart, target.minor, self._with_known(self._all_crds(chart)))
        cluster = live.objects(target, None) if self.deployers[0].helm and chart.uses_lookup else ()
        spec = RenderSpec(side.values, target.name, target.namespace, target.kube_version, apis, 1, cluster, clock)
        return Render(chart, spec, self.workspace, self.cache)

    def _settled(self, render: Render) -> Render:
        if not render.requested.apis or not render.content.manifests:
            return render
        apis = live.capabilities(render.chart, self.target.minor, self._with_known(iter(render.crds.manifests)))
        if apis == render.requested.apis:
            return render
        return Render(render.chart, render.requested._replace(apis=apis), self.workspace, self.cache)

    def _upgrade(self, old: Content) -> Render | None:
        """None where the chart cannot tell an upgrade from an install. Argo CD renders every sync as an install."""
        chart, install = self.new.chart, self._fresh.requested
        if not self.deployers[0].helm:
            return None
        release = Release(old.manifests, self.target, cluster_wide_kinds(old.manifests))
        spec = self._upgrade_spec(install, release)
        differs = spec.apis != install.apis or chart.uses_lookup
        if differs or _KNOWS_UPGRADES.search(chart.template_text):
            return Render(chart, spec, self.workspace, self.cache)
        return None

    def _upgrade_spec(self, last: RenderSpec, installed: Release) -> RenderSpec:
        chart = self.new.chart
        crds = (r.manifest for r in installed.all if r.manifest.is_crd and live.survives(r, self.target))
        return last._replace(
            revision=last.revision + 1,
            apis=live.capabilities(chart, self.target.minor, self._with_known(crds)),
            cluster=live.objects(self.target, installed) if chart.uses_lookup else (),
        )

    def _with_known(self, crds: Iterator[Manifest]) -> Iterator[Manifest]:
        yield from crds
        yield from self.surroundings.installed

    def _all_crds(self, chart: Chart) -> Iterator[Manifest]:
        for member in chart.family():
            yield from crd_content(member, "", self.cache).manifests


def _whole(render: Render) -> Content:
    content = Content()
    content.extend(render.crds)
    content.extend(render.content)
    content.partial = render.content.partial
    return content
