"""Options and config, checked and resolved into what the jobs need."""

import re
from pathlib import Path
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.release import Target
from lintkit.deploy import deployers
from lintkit.deploy.deployers import Deployer
from lintkit.engine.config import Config
from lintkit.engine.options import Options
from lintkit.errors import LintkitError
from lintkit.formats.names import is_dns_label, is_dns_subdomain
from lintkit.kube import apis
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import list_at
from lintkit.render import values
from lintkit.render.values import Argument, Arguments
from lintkit.report.ignores import path_matches
from lintkit.sources import disk
from lintkit.sources.discover import Unit

_KUBE_VERSION = re.compile(r"v?1\.(\d{1,3})(?:\.(\d{1,4}|x))?([-+][0-9A-Za-z.+-]*)?")
_LONGEST_RELEASE_NAME = 53
# With no patch level named, assume one later than any that a chart's kubeVersion could ask for.
_ANY_PATCH = "99"


class Variant(NamedTuple):
    """One way of deploying a unit."""

    label: str  # empty where there is only one
    target: Target
    old_values: Arguments = ()
    new_values: Arguments = ()
    borrowed: bool = False  # the old side is rendered with values that were written for the new one


class RunConfig(NamedTuple):
    """What holds for every job of a run."""

    helms: tuple[Deployer, ...]
    helm_is_named: bool
    pull: bool
    plain_http: bool
    build_dependencies: bool
    workers: int
    crds: tuple[Manifest, ...] = ()  # what the cluster has already

    def helms_for(self, target: Target) -> tuple[Deployer, ...]:
        is_old = target.minor < table("helm.yaml")["oldest_minor_for_helm_4"]
        return self.helms[:1] if is_old else self.helms


class ResolvedOptions:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.config = config = Config(Path(options.config) if options.config else None)
        wanted = [options.kube_version] if isinstance(options.kube_version, str) else options.kube_version
        wanted = wanted or list_at(config.body, "kube-versions") or [table("helm.yaml")["default_kubernetes"]]
        name = options.release_name or config.get("release-name") or "rel"
        namespace = options.namespace or config.get("namespace") or "default"
        if problem := name_problem(name, namespace):
            raise LintkitError(f"{problem}.")
        self.targets = {
            label: Target(name, namespace, minor, full, not options.no_hooks)
            for label, minor, full in map(_kube_version, wanted)
        }
        self.helm_version = options.helm_version or config.get("helm-version")
        self.helms = deployers.helms(self.helm_version)
        self._base, given = values.load(config.values()), values.load(options.values)
        self._old, self._new = given + values.load(options.old_values), given + values.load(options.new_values)
        self._sets = [(entry, values.load(entry.values)) for entry in config.value_sets()]

    def run_config(self) -> RunConfig:
        o = self.options
        return RunConfig(self.helms, self.helm_version is not None, o.pull, o.plain_http, o.build_dependencies, o.jobs)

    def given_only(self) -> Variant:
        """The first Kubernetes version, with just the values that the user gave."""
        return Variant("", next(iter(self.targets.values())), self._base + self._old, self._base + self._new)

    def of(self, old: Unit | None, new: Unit) -> list[Variant]:
        """Every Kubernetes version with every set of values."""
        variants = self._value_variants(old, new) if new.kind in ("chart", "remote") else []
        found = []
        for version, target in self.targets.items():
            for name, old_values, new_values, borrowed in variants or [("", (), (), False)]:
                label = ", ".join(filter(None, (f"Kubernetes {version}" if len(self.targets) > 1 else "", name)))
                old_all, new_all = self._base + old_values + self._old, self._base + new_values + self._new
                found.append(Variant(label, target, old_all, new_all, borrowed))
        return found

    def _value_variants(self, old: Unit | None, new: Unit) -> list[tuple[str, Arguments, Arguments, bool]]:
        named = [
            (entry.name, loaded, loaded, False)
            for entry, loaded in self._sets
            if not entry.charts or any(path_matches(glob, new.path, self.config.root) for glob in entry.charts)
        ]
        if named or self._old or self._new or self.options.no_ci_values:
            return named
        before = _ci_values(old) if old else {}
        return [(name, before.get(name, given), given, name not in before) for name, given in _ci_values(new).items()]


def _ci_values(unit: Unit) -> dict[str, Arguments]:
    """chart-testing's convention. An archive is what users install, so it is judged with its defaults."""
    files = sorted(unit.path.glob("ci/*-values.yaml")) if unit.path.is_dir() else []
    usable = (path for path in files if disk.is_file_inside(path, unit.boundary))
    return {f"ci/{p.name}": (Argument("--values", f"{unit.label}/ci/{p.name}", disk.read_bytes(p)),) for p in usable}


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
