"""The admission policies that `--policies` and the config name."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lintkit.checks.admission.policies import review
from lintkit.cluster.admission.request import BINDING, POLICY
from lintkit.cluster.release import Release, Target
from lintkit.cluster.state import Cluster, Entry
from lintkit.engine import start
from lintkit.engine.cases import Case
from lintkit.engine.loading import Loader
from lintkit.engine.selection import PathLike
from lintkit.engine.settings import RunConfig
from lintkit.errors import LintkitError
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import text_at
from lintkit.render.renderer import Renderer

if TYPE_CHECKING:
    from lintkit.engine.run import Run

_CONTEXT = ("Namespace", "CustomResourceDefinition")  # what policies read beside their params


def applied(run: "Run", paths: list[PathLike], run_config: RunConfig) -> Cluster:
    """The run's cluster with the house rules. They take the place of the cluster's own of the same name."""
    target = run.settings.target
    with Renderer() as renderer:
        loader = Loader(run_config, renderer)
        read = {p: start.read_all(run.discover([p], exclude=False).units(), loader, target, "policies") for p in paths}
    manifests = [manifest for each in read.values() for manifest in each]
    cluster = start.assuming(manifests, run_config.cluster, target)
    for resource in Release(manifests, target, cluster).all:
        if resource.key.kind not in _CONTEXT:
            cluster = cluster.put(Entry(resource, None, None, assumed=True))
    _require_policies(read, cluster)
    return cluster


def _require_policies(read: dict[PathLike, list[Manifest]], cluster: Cluster) -> None:
    """A path may hold only what the policies of another path need."""
    policies = [entry.resource.body for entry in cluster.of_kind(*POLICY)]
    wanted = {POLICY[1], BINDING[1], *_CONTEXT, *(text_at(each, "spec", "paramKind", "kind") for each in policies)}
    for path, manifests in read.items():
        if not policies or not any(manifest.kind in wanted for manifest in manifests):
            raise LintkitError(f"There is no {POLICY[1]} in {path}, which is the kind of policy that lintkit runs.")


def cases(cluster: Cluster, target: Target) -> Iterator[Case]:
    """What is wrong with the house rules themselves."""
    entries = (entry for named in cluster.entries.values() for entry in named.values())
    house_rules = sorted((entry.resource for entry in entries if entry.assumed), key=lambda resource: resource.key)
    if found := list(review(house_rules, cluster, target.minor)):
        yield Case("", found=found)
