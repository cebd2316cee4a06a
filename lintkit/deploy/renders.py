"""Which renders one question about a chart needs."""

import re
from functools import cached_property

from lintkit.cluster import live
from lintkit.cluster.state import Cluster
from lintkit.deploy.deployers import version_numbers
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.objects import Manifest
from lintkit.render.chart import Chart
from lintkit.render.render import Render, crd_content
from lintkit.render.renderer import Renderer
from lintkit.render.staging import RenderSpec
from lintkit.render.values import Arguments
from lintkit.sources.content import KUBE_VERSION_UNSUPPORTED, Content

# Far enough that a timestamp of any precision down from days differs between two renders.
_EARLIER, _LATER = "-25h1m1s", "25h1m1s"
_KNOWS_UPGRADES = re.compile(rb"IsUpgrade|IsInstall|\.Revision")
_VOLATILE_WORDS = (
    *(b"randAlpha", b"randNumeric", b"randAscii", b"randBytes", b"randInt", b"uuidv4", b"shuffle", b"htpasswd"),
    *(b"bcrypt", b"genCA", b"genPrivateKey", b"genSelfSigned", b"genSigned", b"encryptAES", b".Revision"),
)
_NOW = re.compile(rb"\{\{[^}\n]*\bnow\b")

Metadata = tuple[tuple[str, str], ...]


class Renders:
    """`cluster` is the one that the release meets."""

    def __init__(self, chart: Chart, spec: ReleaseSpec, cluster: Cluster, renderer: Renderer) -> None:
        self.chart, self.spec, self.cluster, self.renderer = chart, spec, cluster, renderer
        self._stored = cluster.releases.get(spec.owner)
        self.is_upgrade = self._stored is not None and self._stored.release is not None
        self.old: Render | None = self._stored.render if self._stored else None
        self.old_chart = self.old.chart if self.old else None
        self._code = chart.code_with(spec.values)

    @cached_property
    def current(self) -> Render:
        """The install or upgrade in question. Argo CD renders every sync as an install."""
        return self.renderer.render(self.chart, self._upgrade) if self._upgrade else self.fresh

    @cached_property
    def fresh(self) -> Render:
        return _with_enabled_crds(self.renderer.render(self.chart, self._install), self.spec, self._base)

    def start(self) -> Render:
        """The render that `current` begins with. This does not wait for it."""
        first = self.renderer.render(self.chart, self._upgrade or self._install)
        if self._asks_for_fresh:
            self.renderer.render(self.chart, self._install)
        return first

    @cached_property
    def content(self) -> Content:
        content = objects_of(self.current, self.spec)
        deployer = self.spec.deployers[0]
        if self._stored and deployer.helm and not deployer.upgrades_crds:
            # An upgrade does not read crds/.
            content.problems = [problem for problem in content.problems if problem not in self.current.crds.problems]
        return content

    @property
    def fresh_content(self) -> Content | None:
        """The objects of an install, where that is asked beside an upgrade."""
        return objects_of(self.fresh, self.spec) if self._asks_for_fresh else None

    @property
    def _asks_for_fresh(self) -> bool:
        return self._stored is not None and self._stored.base is not None and self.spec.judges_fresh_install

    def given(self) -> Arguments:
        """The values options of both sides."""
        return self.spec.values + (self.old.requested.values if self.old else ())

    @cached_property
    def is_volatile(self) -> bool:
        """Whether two renders of the new chart may differ."""
        return any(word in self._code for word in _VOLATILE_WORDS) or _NOW.search(self._code) is not None

    def following(self, metadata: Metadata, cluster: Cluster) -> Render:
        """The upgrade after this one, which meets `cluster`, to the same chart with other fields in Chart.yaml."""
        request = self.current.requested._replace(clock=_LATER, metadata=metadata)
        if self.spec.deployers[0].helm:
            request = self._upgrade_request(request, cluster)
        return self.renderer.render(self.chart, request)

    def variant(self, values: Arguments, metadata: Metadata) -> Render:
        """This install or upgrade with other values and other fields in Chart.yaml."""
        request = self.current.spec._replace(values=values, metadata=self.current.spec.metadata + metadata)
        return self.renderer.render(self.chart, request)

    @cached_property
    def _install(self) -> RenderSpec:
        return _install_request(self.chart, self.spec, self._base, self.renderer)

    @cached_property
    def _upgrade(self) -> RenderSpec | None:
        """None where it would render just as an install does."""
        if not self._stored or not self.is_upgrade or not self.spec.deployers[0].helm:
            return None
        upgrade = self._upgrade_request(self._install._replace(revision=self._stored.revision), self.cluster)
        differs = upgrade.apis != self._install.apis or upgrade.cluster or _KNOWS_UPGRADES.search(self._code)
        return upgrade if differs else None

    @property
    def _base(self) -> Cluster:
        """The cluster that a fresh install would meet."""
        base = self._stored.base if self._stored and self.spec.judges_fresh_install else None
        return self.cluster if base is None else base

    def _upgrade_request(self, last: RenderSpec, cluster: Cluster) -> RenderSpec:
        target = self.spec.target
        return last._replace(
            revision=last.revision + 1,
            apis=live.capabilities(self._code, target, cluster),
            cluster=live.objects(self._code, target, cluster) if self.chart.looks_up(self.spec.values) else (),
        )


def start(chart: Chart, spec: ReleaseSpec, cluster: Cluster, renderer: Renderer, past: bool) -> Render:
    """The first render that `installed` will need if `past`, and else the first of `Renders`."""
    if not past:
        return Renders(chart, spec, cluster, renderer).start()
    return renderer.render(chart, _install_request(chart, spec, cluster, renderer)._replace(clock=_EARLIER))


def may_tell_upgrades(chart: Chart, spec: ReleaseSpec) -> bool:
    """Whether an upgrade is likely to need a render of its own, which must wait for the old side's."""
    asks = chart.looks_up(spec.values) or _KNOWS_UPGRADES.search(chart.code_with(spec.values)) is not None
    return asks and bool(spec.deployers[0].helm)


def installed(chart: Chart, spec: ReleaseSpec, cluster: Cluster, renderer: Renderer) -> tuple[Render, Content]:
    """A release of the past. It was installed on some earlier server, and its crds/ is not sent again."""
    render = _with_enabled_crds(start(chart, spec, cluster, renderer, past=True), spec, cluster)
    content = objects_of(render, spec)
    content.problems = [problem for problem in render.content.problems if problem.rule != KUBE_VERSION_UNSUPPORTED]
    return render, content


def objects_of(render: Render, spec: ReleaseSpec) -> Content:
    """All that the deployer gets from a render: crds/, and the templates' objects after any post-renderer."""
    templated = spec.post_render(render.content) if spec.post_render else render.content
    content = Content()
    if not spec.deployers[0].skips_crds:
        content.extend(render.crds)
    content.extend(templated)
    content.partial = templated.partial
    if since := render.only_since:
        content.problems = [_for_helms(each, since[each], spec) if each in since else each for each in content.problems]
    return content


def _for_helms(problem: Diagnostic, since: str, spec: ReleaseSpec) -> Diagnostic:
    """The helm that renders may be later than those that deploy."""
    are_earlier = [deployer.helm is not None and deployer.helm < version_numbers(since) for deployer in spec.deployers]
    why = f"Helm refuses this from version {since} on"
    return problem.lowered("note" if all(are_earlier) else "warning" if any(are_earlier) else "error", why)


def _install_request(chart: Chart, spec: ReleaseSpec, cluster: Cluster, renderer: Renderer) -> RenderSpec:
    target, code = spec.target, chart.code_with(spec.values)
    # Which subcharts are switched on, and so which crds/ count, shows only in the render: start with all.
    crds = (crd for member in chart.family() for crd in _crds_of(member, spec, renderer))
    looks_up = spec.deployers[0].helm and chart.looks_up(spec.values)
    return RenderSpec(
        spec.values,
        target.name,
        target.namespace,
        target.kube_version,
        apis=live.capabilities(code, target, cluster, crds),
        cluster=live.objects(code, target, cluster) if looks_up else (),
        without_schemas=spec.skips_schema,
    )


def _crds_of(chart: Chart, spec: ReleaseSpec, renderer: Renderer) -> list[Manifest]:
    return [] if spec.deployers[0].skips_crds else crd_content(chart, "", renderer.cache).manifests


def _with_enabled_crds(render: Render, spec: ReleaseSpec, cluster: Cluster) -> Render:
    """The install again, if it was told of CRDs from a subchart that proves to be switched off."""
    if not render.requested.apis or not render.content.manifests or spec.deployers[0].skips_crds:
        return render
    apis = live.capabilities(render.chart.code_with(spec.values), spec.target, cluster, render.crds.manifests)
    return render.again(render.requested._replace(apis=apis))
