"""Applications as releases, whether they are written out or generated."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from lintkit.cluster.state import Cluster, Owner
from lintkit.deploy.argocd import ArgoCD
from lintkit.deploy.commands import Suspension
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.scenario import objects_alone
from lintkit.deploy.spec import ReleaseSpec
from lintkit.discovery.argocd import application_set, clusters
from lintkit.discovery.argocd.application import Application
from lintkit.discovery.argocd.generators import Generators
from lintkit.discovery.argocd.loading import SourceLoader
from lintkit.discovery.argocd.templating import Templating
from lintkit.discovery.declaration import Declaration, DeclarationError, ReleaseId, Unresolved
from lintkit.discovery.side import Context
from lintkit.kube.verdict import Client
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import dig, list_at, mapping_at, text_at
from lintkit.render import values
from lintkit.sources.content import Content

# What argocd-vault-plugin and its like fill in.
_PLACEHOLDER = re.compile(r"<path:[^>]+>")


class ArgoApplication(Declaration):
    def __init__(self, application: Application, context: Context, known: list[clusters.Registered]) -> None:
        holder, self._application, self._side = application.holder, application, context.side
        self._sources = [source for source in application.sources if source.deploys]
        first = self._sources[0] if self._sources else None
        field = (*first.field, "targetRevision" if first.is_packaged else "path") if first else ("spec",)
        super().__init__(ReleaseId("Application", holder.key.namespace, application.name), holder, field)
        self.cluster = clusters.destination_name(mapping_at(application.spec, "destination"), known)
        self.generated_by = ReleaseId.of(holder) if application.root else None
        self._loaders = [SourceLoader(source, self._side) for source in self._sources]
        self._automated = dig(application.spec, "syncPolicy", "automated")
        options = frozenset(map(text_at, list_at(application.spec, "syncPolicy", "syncOptions")))
        self._deployer = ArgoCD(
            "Argo CD",
            Client.SERVER_SIDE if "ServerSideApply=true" in options else Client.KUBECTL,
            creates_namespace="CreateNamespace=true" in options,
            forces_conflicts=True,
            # Whoever syncs by hand decides then whether to prune.
            prunes=dig(self._automated, "prune") is True if self._is_automated else None,
            sync_options=options,
        )

    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        return self._spec

    def settings(self) -> object:
        spec = self._application.spec
        return (
            [source.settings for source in self._application.sources],
            spec.get("destination"),
            self._deployer.sync_options,
        )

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
        is_kept = self.generated_by and not application_set.deletes_applications(self._application.holder)
        return (
            [replace(self._deployer, prunes=True, removal=why)]
            if self._application.has_finalizer and not is_kept
            else []
        )

    def deletes(self, resource: Resource) -> bool:
        return self._deployer.deletes(resource)

    def unseen_values(self) -> str:
        return self._spec.uncertainty

    def suspension(self) -> Suspension:
        if not self._is_automated:
            return Suspension()
        command = ["argocd", "app", "set", f"{self.id.namespace}/{self.id.name}"]
        flags = {"prune": "--auto-prune", "selfHeal": "--self-heal", "allowEmpty": "--allow-empty"}
        again = [flag for field, flag in flags.items() if dig(self._automated, field) is True]
        return Suspension(
            [shlex.join([*command, "--sync-policy=none"])], [shlex.join([*command, "--sync-policy=automated", *again])]
        )

    @property
    def _is_automated(self) -> bool:
        return isinstance(self._automated, dict) and self._automated.get("enabled") is not False

    @cached_property
    def _spec(self) -> ReleaseSpec:
        if not self._loaders:
            raise DeclarationError(f"{self.id} has no source to deploy", "Give it `spec.source` or `spec.sources`.")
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
        has_placeholder = any(_PLACEHOLDER.search(text) for each in specs for _, text in values.leaves(each.values))
        return spec._replace(
            uncertainty="its values hold placeholders that are filled in on the cluster" if has_placeholder else "",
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
        return merged


def declared_by(holder: Resource, context: Context) -> Iterator[Declaration]:
    known = clusters.registered(secret.manifest for secret in context.of_kind("Secret", clusters.SECRET_TYPE))
    if holder.key.kind == "Application":
        yield ArgoApplication(Application(holder.body, holder), context, known)
        return
    side, spec = context.side, mapping_at(holder.body, "spec")
    templating = Templating(spec, side.renderer)
    generators = Generators(templating, lambda url, revision, path: side.checkout(url, revision, path).top, known)
    try:
        applications, unseen = application_set.generate(holder, generators, templating)
    except DeclarationError as error:
        yield Unresolved(ReleaseId.of(holder), holder, error, spec)
        return
    yield from (ArgoApplication(application, context, known) for application in applications)
    if unseen:
        yield Unresolved(ReleaseId.of(holder), holder, unseen, spec)
