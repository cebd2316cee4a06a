"""Options and config, checked and resolved into what the jobs need."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.release import Target
from lintkit.cluster.state import Cluster, Owner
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
    old_server: tuple[int, str] | None = None  # the minor and the full version that OLD was installed on
    unobserved: Cluster = Cluster()  # for the clusters that `--cluster` does not show

    def in_the_past(self, target: Target) -> Target:
        return target._replace(minor=self.old_server[0], kube_version=self.old_server[1]) if self.old_server else target

    def helms_for(self, target: Target) -> tuple[Deployer, ...]:
        is_old = target.minor < table("helm.yaml")["oldest_minor_for_helm_4"]
        return self.helms[:1] if is_old else self.helms


class ResolvedOptions:
    def __init__(self, options: Options) -> None:
        self.config = config = Config(
            Path(options.config) if options.config else None, cluster=Path(options.cluster) if options.cluster else None
        )
        self.cluster, seen_version = _observed(config.cluster) if config.cluster else (Cluster(), "")
        self.options = options._replace(
            require_bump=options.require_bump or config.body.get("require-bump", False),
            accept_major_bump=options.accept_major_bump or config.body.get("accept-major-bump", False),
        )
        wanted = [options.kube_version] if isinstance(options.kube_version, str) else options.kube_version
        named = wanted or list_at(config.body, "kube-versions") or list(filter(None, [seen_version]))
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
        # Only Helm 4 has --force-conflicts.
        helms = helm.helms(self.helm_version or ("4" if options.force_conflicts else None))
        self.helms = tuple(_with_flags(each, options) for each in helms)
        self.target = next(iter(self.targets.values()))
        old = options.old_kube_version
        self.old_server = _old_server(old, self.targets.values()) if old else None

    def run_config(self) -> RunConfig:
        is_named, off = self.helm_version is not None, self.config.switched_off()
        return RunConfig(self.options, self.helms, is_named, off, self.cluster, old_server=self.old_server)

    @property
    def is_installed(self) -> bool:
        """Whether the cluster has Helm's record of the release that the options name."""
        return Owner("helm", self.target.namespace, self.target.name) in self.cluster.records


def _observed(file: Path) -> tuple[Cluster, str]:
    """With its Kubernetes version, if the file has that."""
    from lintkit.cluster import observed, snapshot

    found = snapshot.read(file)
    return observed.cluster_of(found, str(file)), found.kube_version


def _old_server(text: str, targets: Iterable[Target]) -> tuple[int, str]:
    label, minor, full = _kube_version(text)
    if earlier := [target.minor for target in targets if target.minor < minor]:
        raise LintkitError(
            f"--old-kube-version {label} is later than 1.{earlier[0]}: name the new one with --kube-version."
        )
    return minor, full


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
