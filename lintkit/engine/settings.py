"""Options and config, checked and resolved into what the jobs need."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.release import Target
from lintkit.cluster.state import Cluster
from lintkit.deploy import helm
from lintkit.deploy.deployers import Deployer
from lintkit.engine.config import Config
from lintkit.engine.options import Options
from lintkit.errors import LintkitError
from lintkit.formats.names import is_dns_label, is_dns_subdomain
from lintkit.kube import apis
from lintkit.manifest.values import list_at

_KUBE_VERSION = re.compile(r"v?1\.(\d{1,3})(?:\.(\d{1,4}|x))?([-+][0-9A-Za-z.+-]*)?")
_LONGEST_RELEASE_NAME = 53
# With no patch level named, assume one later than any that a chart's kubeVersion could ask for.
_ANY_PATCH = "99"


class RunConfig(NamedTuple):
    """What holds for every job of a run."""

    options: Options
    helms: tuple[Deployer, ...]
    helm_is_named: bool
    switched_off: frozenset[str]
    cluster: Cluster = Cluster()  # as it is before anything of the input is deployed
    with_changes: bool = False  # work out which fields an upgrade changes

    def helms_for(self, target: Target) -> tuple[Deployer, ...]:
        is_old = target.minor < table("helm.yaml")["oldest_minor_for_helm_4"]
        return self.helms[:1] if is_old else self.helms


class ResolvedOptions:
    def __init__(self, options: Options) -> None:
        self.config = config = Config(Path(options.config) if options.config else None)
        self.options = options._replace(
            require_bump=options.require_bump or config.body.get("require-bump", False),
            accept_major_bump=options.accept_major_bump or config.body.get("accept-major-bump", False),
        )
        self.cluster_file = Path(options.cluster) if options.cluster else next(iter(config.paths("cluster")), None)
        wanted = [options.kube_version] if isinstance(options.kube_version, str) else options.kube_version
        named = wanted or list_at(config.body, "kube-versions")
        wanted = named or [table("helm.yaml")["default_kubernetes"]]
        name = options.release_name or config.get("release-name") or "rel"
        namespace = options.namespace or config.get("namespace") or "default"
        if problem := name_problem(name, namespace):
            raise LintkitError(f"{problem}.")
        api_versions = tuple(api for listed in options.api_versions for api in listed.split(",") if api)
        self.targets = {
            label: Target(name, namespace, minor, full, not options.no_hooks, api_versions, is_assumed=not named)
            for label, minor, full in map(_kube_version, wanted)
        }
        accepted = next(iter(config.paths("baseline")), "") if options.baseline is None else options.baseline
        self.baseline = Path(accepted) if accepted else None
        self.helm_version = options.helm_version or config.get("helm-version")
        self.environments = list(options.environment or list_at(config.body, "environments"))
        self.helms = tuple(_with_flags(each, options) for each in helm.helms(self.helm_version))
        self.target = next(iter(self.targets.values()))

    def run_config(self) -> RunConfig:
        run_config = RunConfig(self.options, self.helms, self.helm_version is not None, self.config.switched_off())
        if self.cluster_file is None:
            return run_config
        from lintkit.cluster import snapshot

        return run_config._replace(cluster=snapshot.read(self.cluster_file))


def _with_flags(deployer: Deployer, options: Options) -> Deployer:
    return replace(
        deployer,
        skips_crds=options.skip_crds,
        creates_namespace=options.create_namespace,
        takes_ownership=options.take_ownership,
        forces_conflicts=options.force_conflicts and deployer.manager.applies,
    )


def _kube_version(text: str) -> tuple[str, int, str]:
    """As reports name it, its minor, and as Helm is told it."""
    found = _KUBE_VERSION.fullmatch(text.strip())
    if not found:
        raise LintkitError(f"{text!r} is not a Kubernetes version: write it as 1.34 or v1.34.3.")
    minor, patch = int(found[1]), found[2] if found[2] not in (None, "x") else ""
    if not apis.OLDEST <= minor <= apis.NEWEST:
        raise LintkitError(f"lintkit knows Kubernetes 1.{apis.OLDEST} to 1.{apis.NEWEST}, not 1.{minor}.")
    suffix = (found[3] or "").rstrip("+")
    return f"1.{minor}" + (f".{patch}" if patch else ""), minor, f"1.{minor}.{int(patch or _ANY_PATCH)}{suffix}"


def name_problem(release: str, namespace: str) -> str:
    """Why Helm would refuse these, or nothing."""
    form = "lower-case letters, digits and dashes"
    if len(release) > _LONGEST_RELEASE_NAME or not is_dns_subdomain(release):
        return f"{release!r} is not a valid release name: use up to {_LONGEST_RELEASE_NAME} {form}"
    return "" if is_dns_label(namespace) else f"{namespace!r} is not a valid namespace: use up to 63 {form}"
