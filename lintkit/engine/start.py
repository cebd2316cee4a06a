"""The cluster as it is before anything of the input is deployed."""

from collections.abc import Sequence

from lintkit.cluster.release import Release, Target
from lintkit.cluster.server import Installed
from lintkit.cluster.state import Cluster, Entry
from lintkit.diagnostic import listing
from lintkit.engine.loading import Loader
from lintkit.engine.variants import Variant
from lintkit.errors import LintkitError
from lintkit.manifest.objects import Manifest, Source
from lintkit.sources.discover import Unit


def read_all(units: list[Unit], loader: Loader, target: Target, what: str) -> list[Manifest]:
    """The objects that an option such as --crds names."""
    manifests = []
    for unit in units:
        content = loader.installed(unit, Variant("", target))
        if broken := next((problem for problem in content.problems if problem.severity == "error"), None):
            raise LintkitError(f"Cannot read the {what} in {broken.place.file}: {broken.message}.")
        manifests += content.manifests
    # What was rendered must outlive its renderer.
    return [
        Manifest(m.body, Source(m.source.file, m.source.stored), m.root) if m.source.origin else m for m in manifests
    ]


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


def no_such_release(cluster: Cluster, target: Target) -> tuple[str, str]:
    """Two sentences: what is missing, and what to do."""
    missing = f"The cluster's file has no Helm release {target.name} in the namespace {target.namespace}."
    if not cluster.records:
        return missing, "Helm keeps its records in Secrets, which the file must list."
    known = listing(f"{owner.namespace}/{owner.name}" for owner in cluster.records)
    return missing, f"Name one with --namespace and --release-name: it has {known}."
