"""Applications as releases, whether they are written out or generated."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from lintkit.checks.advice import SECRET_REGENERATED
from lintkit.checks.workloads import REPLICAS_AUTOSCALED
from lintkit.cluster.state import Cluster, Owner
from lintkit.deploy import ignored_fields
from lintkit.deploy.argocd import ArgoCD, IgnoredDifference
from lintkit.deploy.commands import Suspension
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.scenario import Scenario, objects_alone
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.argocd import installation
from lintkit.discovery.argocd.application import Application
from lintkit.discovery.argocd.application_set import ApplicationSet
from lintkit.discovery.argocd.clusters import SECRET_TYPE, Clusters
from lintkit.discovery.argocd.loading import SourceLoader
from lintkit.discovery.argocd.project import Project
from lintkit.discovery.declaration import Declaration, DeclarationError, ReleaseId, UnavailableError, Unresolved
from lintkit.discovery.side import Context
from lintkit.kube.verdict import Client
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import dig, list_at, mapping_at, text_at
from lintkit.render import values
from lintkit.sources.content import Content

_FILLED_LATER = "its values hold placeholders that are filled in on the cluster"
# These say that a sync will overwrite a field.
_OVERWRITING = (REPLICAS_AUTOSCALED, SECRET_REGENERATED)


class ArgoApplication(Declaration):
    def __init__(
        self, application: Application, context: Context, clusters: Clusters, maker: ApplicationSet | None = None
    ) -> None:
        holder, self._application, self._context, self._side = application.holder, application, context, context.side
        self._sources = [source for source in application.sources if source.deploys]
        first = self._sources[0] if self._sources else None
        field = (*first.field, "targetRevision" if first.is_packaged else "path") if first else ("spec",)
        super().__init__(ReleaseId("Application", holder.key.namespace, application.name), holder, field)
        self._destination = place = clusters.destination(mapping_at(application.spec, "destination"))
        self.cluster = "" if place.is_local else place.title or place.name or place.server.rstrip("/")
        self._maker, self.generated_by = maker, ReleaseId.of(holder) if maker else None
        self.is_kept_by_generator = bool(maker and maker.keeps_applications)
        self._loaders = [SourceLoader(source, self._side) for source in self._sources]
        self._deployer = _deployer(application)

    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        return self._spec

    def prepare(self) -> object:
        return [loader.prepare() for loader in self._loaders]

    def settings(self) -> object:
        """A project that comes to allow more repositories or namespaces changes nothing for those that it allowed."""
        sources, project = [source.settings for source in self._application.sources], self._project
        limits = project and (project.kind_limits, project.refusal(self._application) is None)
        return sources, self._application.spec.get("destination"), self._deployer.sync_options, limits

    def sources(self) -> object:
        return self._application.spec

    def written_in(self) -> frozenset[Path]:
        return self._maker.files if self._maker else frozenset()

    def manifest_files(self) -> frozenset[Path]:
        return frozenset(path for loader in self._loaders for path in loader.manifest_files())

    def chart_files(self) -> frozenset[Path]:
        return frozenset(path for loader in self._loaders for path in loader.chart_files())

    def version(self) -> str:
        pinned = (
            s.revision for s in self._sources if s.is_packaged or not self._side.checkouts.is_main_line(s.revision)
        )
        return next(pinned, "")

    def removal(self, why: str) -> Sequence[Deployer]:
        return _removal(self._application, self._maker, why)

    def deletes(self, resource: Resource) -> bool:
        return self._deployer.deletes(resource)

    def unseen_values(self) -> str:
        return self._spec.uncertainty

    def review(self, scenario: Scenario, found: list[Diagnostic]) -> list[Diagnostic]:
        forbidden = list(self._project.forbidden(scenario.outcomes[0])) if self._project else []
        forbidden = [] if forbidden and installation.has_global_projects(self._side) else forbidden
        return [*(diagnostic for diagnostic in found if not self._is_never_overwritten(diagnostic)), *forbidden]

    def suspension(self) -> Suspension:
        if not self._deployer.is_automated:
            return Suspension()
        automated = dig(self._application.spec, "syncPolicy", "automated")
        command = ["argocd", "app", "set", f"{self.id.namespace}/{self.id.name}"]
        flags = {"prune": "--auto-prune", "selfHeal": "--self-heal", "allowEmpty": "--allow-empty"}
        again = [flag for field, flag in flags.items() if dig(automated, field) is True]
        return Suspension(
            [shlex.join([*command, "--sync-policy=none"])], [shlex.join([*command, "--sync-policy=automated", *again])]
        )

    def _is_never_overwritten(self, found: Diagnostic) -> bool:
        if found.rule not in _OVERWRITING or found.resource is None:
            return False
        field = tuple("data" if step == "stringData" else step for step in found.path)
        return ignored_fields.covers(self._deployer.kept_paths(found.resource), field)

    @cached_property
    def _project(self) -> Project | None:
        name = text_at(self._application.spec, "project") or "default"
        found = self._context.find("AppProject", self.id.namespace, name)
        return Project(found, self._destination) if found else None

    @cached_property
    def _spec(self) -> ReleaseSpec:
        if not self._loaders:
            raise DeclarationError(f"{self.id} has no source to deploy", "Give it `spec.source` or `spec.sources`.")
        for source in self._application.sources:
            source.require_complete()
        refusal = self._project and self._project.refusal(self._application)
        if refusal and not installation.has_global_projects(self._side):
            raise refusal
        target = self._side.target(self.id.name, self._application.namespace)
        specs = [loader.spec(target, self._deployer) for loader in self._loaders]
        # The first chart is the release's own, so that what is said of charts is said of it.
        main = next((spec for spec in specs if not isinstance(spec.source, Content)), specs[0])
        merge = partial(self._merged, specs, main)
        spec = (
            main._replace(source=merge(main.source))
            if isinstance(main.source, Content)
            else main._replace(post_render=merge)
        )
        texts = (text for each in specs for _, text in values.leaves(each.values))
        is_filled_later = any(map(installation.VAULT_PLACEHOLDER.search, texts))
        return spec._replace(
            uncertainty=_FILLED_LATER if is_filled_later else spec.uncertainty,
            judges_fresh_install=False,
            named=Owner(self._deployer.tool, self.id.namespace, self.id.name),
        )

    def _merged(self, specs: list[ReleaseSpec], main: ReleaseSpec, own: Content) -> Content:
        """Of an object that several sources declare, the last one counts."""
        merged = Content()
        for spec in specs:
            part = own if spec is main else objects_alone(spec, Cluster(), self._side.renderer)
            later = {(m.group, m.kind, m.namespace or spec.target.namespace, m.name) for m in part.manifests if m.name}
            merged = merged.holding(
                m
                for m in merged.manifests
                if (m.group, m.kind, m.namespace or spec.target.namespace, m.name) not in later
            )
            merged.extend(part)
        return installation.with_vault_placeholders(merged)


class UnresolvedSet(Unresolved):
    """An ApplicationSet, for those of its Applications that cannot be listed."""

    def __init__(self, generated: ApplicationSet, error: UnavailableError | DeclarationError) -> None:
        holder, files = generated.holder, generated.files | set(generated.unread_folders())
        super().__init__(ReleaseId.of(holder), holder, error, generated.spec, files)
        self._generated = generated

    def removal(self, why: str) -> Sequence[Deployer]:
        return _removal(self._generated.template, self._generated, why)


def declared_by(holder: Resource, context: Context) -> Iterator[Declaration]:
    secrets = (secret.manifest for secret in context.of_kind("Secret", SECRET_TYPE))
    clusters = Clusters(secrets, context.side.settings.config)
    if holder.key.kind == "Application":
        yield ArgoApplication(Application(holder.body, holder), context, clusters)
        return
    generated = ApplicationSet(holder, clusters, context.side)
    yield from (ArgoApplication(application, context, clusters, generated) for application in generated.applications)
    if generated.failure:
        yield UnresolvedSet(generated, generated.failure)


def _deployer(application: Application) -> ArgoCD:
    automated = dig(application.spec, "syncPolicy", "automated")
    is_automated = isinstance(automated, dict) and automated.get("enabled") is not False
    options = frozenset(map(text_at, list_at(application.spec, "syncPolicy", "syncOptions")))
    return ArgoCD(
        "Argo CD",
        Client.SERVER_SIDE if "ServerSideApply=true" in options else Client.KUBECTL,
        creates_namespace="CreateNamespace=true" in options,
        forces_conflicts=True,
        # Whoever syncs by hand decides then whether to prune.
        prunes=dig(automated, "prune") is True if is_automated else None,
        sync_options=options,
        ignored=tuple(map(IgnoredDifference.of, list_at(application.spec, "ignoreDifferences"))),
        has_namespace=bool(application.namespace),
        is_automated=is_automated,
    )


def _removal(application: Application, maker: ApplicationSet | None, why: str) -> Sequence[Deployer]:
    if not application.has_finalizer or (maker and maker.disowns_applications):
        return []
    return [replace(_deployer(application), prunes=True, removal=why)]
