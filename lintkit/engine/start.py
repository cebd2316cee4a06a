"""The cluster as it is before anything of the input is deployed: with what `--crds` and `--policies` name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lintkit.cluster.admission.request import BINDING, POLICY
from lintkit.cluster.server import Installed
from lintkit.cluster.state import Cluster, Entry, Release, Target
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.local import Local
from lintkit.discovery.side import Side
from lintkit.errors import LintkitError
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import text_at
from lintkit.sources.catalogue import Catalogue
from lintkit.sources.discover import Finder

_CONTEXT = ("Namespace", "CustomResourceDefinition")  # what policies read beside their params


class Start:
    def __init__(self, side: Side) -> None:
        self._target, settings = side.default_target, side.settings
        catalogues = {entry: _catalogue(entry) for entry in settings.crds}
        self._catalogues = tuple(filter(None, catalogues.values()))
        # A folder may hold both.
        on_disk = (entry for entry, catalogue in catalogues.items() if not catalogue or Path(entry).is_dir())
        self._crds = [manifest for entry in on_disk for manifest in _read(entry, side, "CRDs")]
        self._policies = {path: _read(path, side, "policies") for path in settings.policies}
        self.observed = self.over(settings.observed)
        self.unobserved = self.over(Cluster()) if settings.observed.is_observed else self.observed

    def over(self, cluster: Cluster) -> Cluster:
        """House rules take the place of the cluster's own policies of the same name."""
        cluster = assuming(self._crds, cluster._replace(catalogues=self._catalogues), self._target)
        if not self._policies:
            return cluster
        manifests = [manifest for each in self._policies.values() for manifest in each]
        cluster = assuming(manifests, cluster, self._target)
        for resource in Release(manifests, self._target, cluster).all:
            if resource.key.kind not in _CONTEXT:
                cluster = cluster.put(Entry(resource, None, None, assumed=True))
        self._require_policies(cluster)
        return cluster

    def faults_of_house_rules(self) -> Iterator[Diagnostic]:
        if self._policies:
            from lintkit.checks.admission.policies import review

            entries = (entry for named in self.observed.entries.values() for entry in named.values())
            rules = sorted((entry.resource for entry in entries if entry.assumed), key=lambda resource: resource.key)
            yield from review(rules, self.observed, self._target.minor)

    def _require_policies(self, cluster: Cluster) -> None:
        """A path may hold only what the policies of another path need."""
        policies = [entry.resource.body for entry in cluster.of_kind(*POLICY)]
        wanted = {POLICY[1], BINDING[1], *_CONTEXT, *(text_at(each, "spec", "paramKind", "kind") for each in policies)}
        for path, manifests in self._policies.items():
            if not policies or not any(manifest.kind in wanted for manifest in manifests):
                raise LintkitError(f"There is no {POLICY[1]} in {path}, which is the kind of policy that lintkit runs.")


def assuming(manifests: Sequence[Manifest], cluster: Cluster, target: Target) -> Cluster:
    """The cluster with objects that are known to be there, and whose owners are not known."""
    for resource in Release(manifests, target, cluster).all:
        if cluster.has(resource.key):
            continue
        cluster = cluster.put(Entry(resource, None, None, assumed=True))
        if resource.manifest.is_crd:
            from lintkit.crd.definition import Definition

            cluster = cluster.serving(Installed(resource.manifest, Definition(resource.body)))
    return cluster


def with_absent(resources: Iterable[Resource], cluster: Cluster) -> Cluster:
    for resource in resources:
        if not cluster.get(resource.key):
            cluster = cluster.put(Entry(resource, None, None, assumed=True))
    return cluster


def _catalogue(entry: str) -> Catalogue | None:
    """A remote chart has CRDs too, and is told from a catalogue by its version."""
    is_chart = entry.startswith("oci://") or ("://" in entry and re.search(r"@[^/]+$|\.tgz$", entry))
    return None if is_chart else Catalogue.named(entry)


def _read(path: str | Path, side: Side, what: str) -> list[Manifest]:
    found, manifests = Finder(), []
    found.add(path)
    for unit in found.units:
        content = Local(unit, side, by_helm=True).objects(side.settings.observed)
        if broken := next((problem for problem in content.problems if problem.severity == "error"), None):
            raise LintkitError(f"Cannot read the {what} in {broken.place.file}: {broken.message}.")
        manifests += content.manifests
    # The user has named these, so no other tool is left to fill anything in. And they outlive their render.
    return [Manifest(m.body, Source(m.source.file, m.source.stored, m.source.first_line), m.root) for m in manifests]
