"""Options and config, checked and resolved once for a whole run."""

import copy
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.state import Cluster, Owner, Target
from lintkit.config.file import ClusterConfig, Config
from lintkit.config.options import Options
from lintkit.config.value_sets import GivenValues
from lintkit.deploy import helm
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.spec import Reuse
from lintkit.diagnostic import listing
from lintkit.errors import LintkitError
from lintkit.formats.names import is_dns_label, is_dns_subdomain
from lintkit.kube import apis
from lintkit.manifest.values import list_at
from lintkit.sources import disk

_KUBE_VERSION = re.compile(r"v?1\.(\d{1,3})(?:\.(\d{1,4}|x))?([-+][0-9A-Za-z.+-]*)?")
_LONGEST_RELEASE_NAME = 53
# With no patch level named, assume one later than any that a chart's kubeVersion could ask for.
_ANY_PATCH = "99"


class KubeVersion(NamedTuple):
    label: str  # as reports name it
    minor: int
    full: str  # as Helm is told it

    @staticmethod
    def of(text: str) -> "KubeVersion":
        found = _KUBE_VERSION.fullmatch(text.strip())
        if not found:
            raise LintkitError(f"{text!r} is not a Kubernetes version: write it as 1.34 or v1.34.3.")
        minor, patch = int(found[1]), found[2] if found[2] not in (None, "x") else ""
        if not apis.OLDEST <= minor <= apis.NEWEST:
            raise LintkitError(f"lintkit knows Kubernetes 1.{apis.OLDEST} to 1.{apis.NEWEST}, not 1.{minor}.")
        full = f"1.{minor}.{int(patch or _ANY_PATCH)}{(found[3] or '').rstrip('+')}"
        return KubeVersion(f"1.{minor}" + (f".{patch}" if patch else ""), minor, full)

    def applied_to(self, target: Target) -> Target:
        return target._replace(minor=self.minor, kube_version=self.full, is_assumed=False)


class Settings:
    """`shard` is (I, N), counted from 1."""

    def __init__(self, options: Options, shard: tuple[int, int] | None = None) -> None:
        self.options, self.shard = options, shard
        self.config = config = Config(
            Path(options.config) if options.config else None, cluster=Path(options.cluster) if options.cluster else None
        )
        self.observed, seen_version = _observed(config.cluster) if config.cluster else (Cluster(), "")
        self.targets = _targets(options, config, seen_version)
        self.target = next(iter(self.targets.values()))
        self.old_server = _old_server(options.old_kube_version, self.targets) if options.old_kube_version else None
        self._snapshots = {each.name: _observed(each.snapshot) for each in config.clusters if each.snapshot}
        self._versions = {
            each.name: KubeVersion.of(text)
            for each in config.clusters
            if (text := each.kube_version or self._snapshots.get(each.name, (None, ""))[1])
        }

        self.helm_version = options.helm_version or config.get("helm-version")
        # Only Helm 4 has --force-conflicts.
        helms = helm.helms(self.helm_version or ("4" if options.force_conflicts else None))
        self._helms = tuple(_with_flags(each, options) for each in helms)
        self.values = GivenValues(options, config)
        self.environments = list(options.environment or list_at(config.body, "environments"))
        own_crds = (name if "://" in name else str(config.root / name) for name in list_at(config.body, "crds"))
        self.crds, self.policies = [*own_crds, *map(str, options.crds)], [*config.paths("policies"), *options.policies]

        self.switched_off = config.switched_off()
        self.requires_bump = options.require_bump or config.body.get("require-bump", False)
        self.accepts_major_bump = options.accept_major_bump or config.body.get("accept-major-bump", False)
        accepted = next(iter(config.paths("baseline")), "") if options.baseline is None else options.baseline
        self.baseline = Path(accepted) if accepted else None

    @property
    def reuse(self) -> Reuse:
        """Given both options, Helm reuses."""
        if self.options.reuse_values:
            return "reuse"
        return "reset-then-reuse" if self.options.reset_then_reuse_values else ""

    @property
    def may_download_charts(self) -> bool:
        return self.options.pull or self.options.build_dependencies

    @property
    def is_installed(self) -> bool:
        """Whether the cluster has Helm's record of the release that the options name."""
        return Owner("helm", self.target.namespace, self.target.name) in self.observed.records

    @property
    def is_first_shard(self) -> bool:
        """What belongs to no release is reported there."""
        return self.shard is None or self.shard[0] == 1

    def with_switched_off(self, rules: frozenset[str]) -> "Settings":
        settings = copy.copy(self)
        settings.switched_off = rules
        return settings

    def shared_files(self) -> set[Path]:
        """Those that every release is judged by."""
        snapshots = (self.config.cluster, *(each.snapshot for each in self.config.clusters))
        return {disk.normal(Path(path)) for path in (*self.crds, *self.policies, *snapshots) if path}

    def no_such_release(self) -> tuple[str, str]:
        """Two sentences: what is missing, and what to do."""
        cluster, target = self.observed, self.target
        missing = f"The cluster's file has no Helm release {target.name} in the namespace {target.namespace}."
        if not cluster.records:
            return missing, "Helm keeps its records in Secrets, which the file must list."
        known = listing(f"{owner.namespace}/{owner.name}" for owner in cluster.records)
        return missing, f"Name one with --namespace and --release-name: it has {known}."

    def helms_for(self, target: Target) -> tuple[Deployer, ...]:
        is_old = target.minor < table("helm.yaml")["oldest_minor_for_helm_4"]
        return self._helms[:1] if is_old else self._helms

    def in_the_past(self, target: Target) -> Target:
        return self.old_server.applied_to(target) if self.old_server else target

    def version_of(self, cluster: ClusterConfig) -> KubeVersion | None:
        """The config's own version for one cluster. `--kube-version` goes before it."""
        return None if self.options.kube_version else self._versions.get(cluster.name)

    def snapshot_of(self, cluster: ClusterConfig) -> Cluster | None:
        return self._snapshots[cluster.name][0] if cluster.name in self._snapshots else None


def _targets(options: Options, config: Config, seen_version: str) -> dict[str, Target]:
    wanted = [options.kube_version] if isinstance(options.kube_version, str) else options.kube_version
    named = wanted or list_at(config.body, "kube-versions") or list(filter(None, [seen_version]))
    name = options.release_name or config.get("release-name") or "rel"
    namespace = options.namespace or config.get("namespace") or "default"
    if problem := name_problem(name, namespace):
        raise LintkitError(f"{problem}.")
    api_versions = tuple(api for listed in options.api_versions for api in listed.split(",") if api)
    return {
        label: Target(name, namespace, minor, full, not options.no_hooks, api_versions, is_assumed=not named)
        for label, minor, full in map(KubeVersion.of, named or [table("helm.yaml")["default_kubernetes"]])
    }


def _observed(file: Path) -> tuple[Cluster, str]:
    """With its Kubernetes version, if the file has that."""
    from lintkit.cluster import observed, snapshot

    found = snapshot.read(file)
    return observed.cluster_of(found, str(file)), found.kube_version


def _old_server(text: str, targets: dict[str, Target]) -> KubeVersion:
    version = KubeVersion.of(text)
    if earlier := [target.minor for target in targets.values() if target.minor < version.minor]:
        raise LintkitError(
            f"--old-kube-version {version.label} is later than 1.{earlier[0]}: name the new one with --kube-version."
        )
    return version


def _with_flags(deployer: Deployer, options: Options) -> Deployer:
    return replace(
        deployer,
        skips_crds=options.skip_crds,
        creates_namespace=options.create_namespace,
        takes_ownership=options.take_ownership,
        replaces=options.force,
        forces_conflicts=options.force_conflicts and deployer.manager.applies,
    )


def name_problem(release: str, namespace: str) -> str:
    """Why Helm would refuse these, or nothing."""
    form = "lower-case letters, digits and dashes"
    if len(release) > _LONGEST_RELEASE_NAME or not is_dns_subdomain(release):
        return f"{release!r} is not a valid release name: use up to {_LONGEST_RELEASE_NAME} {form}"
    return "" if is_dns_label(namespace) else f"{namespace!r} is not a valid namespace: use up to 63 {form}"
