"""The Applications that an ApplicationSet generates."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from lintkit.crd.merging import three_way
from lintkit.discovery.argocd.application import FINALIZER, Application, ApplicationSource
from lintkit.discovery.argocd.clusters import ANY_CLUSTER, Clusters
from lintkit.discovery.argocd.generators import ParameterGenerators, fixed_folder, kind_of
from lintkit.discovery.argocd.templating import FillingError, Templating, templated_texts
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.go_templates import NO_VALUE
from lintkit.discovery.side import Side
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.value_tree import overlay

TEMPLATE = ("spec", "template")
_UNFILLED = re.compile(rf"{NO_VALUE}|\{{\{{\s*metadata\.")
_INDEXED = re.compile(r"""\{\{-?\s*index\s+\$?\.metadata\.(labels|annotations)\s+["`]([^"`]+)["`](?![^}]*default)""")


class ApplicationSet:
    """Making one runs its generators. One that fails stops them all, as in Argo CD."""

    def __init__(self, holder: Resource, clusters: Clusters, side: Side) -> None:
        self.holder, self.spec, self._clusters, self._side = holder, mapping_at(holder.body, "spec"), clusters, side
        self._templating = Templating(self.spec, side.renderer)
        title = f"{holder} in {holder.manifest.source.file}"
        self._generators = ParameterGenerators(title, self._templating, clusters, side)
        self._lacks_clusters = False
        self._names: Counter[str] = Counter()
        self.applications: list[Application] = []
        self.failure: UnavailableError | DeclarationError | None = None  # why there may be more, or why there are none
        try:
            for index, generator in enumerate(list_at(self.spec, "generators")):
                self._run(generator, index)
            _require_distinct(self._names)
        except DeclarationError as error:
            self.applications, self.failure = [], error
        self._lacks_clusters |= self._generators.has_merged_guesses
        if self._lacks_clusters and not self.failure:
            self.failure = clusters.gap(self.spec)

    @property
    def files(self) -> frozenset[Path]:
        """Those from which its generators have read parameters."""
        return frozenset(self._generators.files)

    @property
    def template(self) -> Application:
        return Application(self._with_finalizer(mapping_at(self.spec, "template")), self.holder, TEMPLATE)

    @property
    def keeps_applications(self) -> bool:
        """Whether an Application stays that it no longer generates."""
        return text_at(self.spec, "syncPolicy", "applicationsSync") in ("create-only", "create-update")

    @property
    def disowns_applications(self) -> bool:
        """Whether they stay when it is deleted. Only a finalizer gives the controller the time to let them go."""
        return self.keeps_applications and Application(self.holder.body, self.holder).has_finalizer

    def unread_folders(self) -> Iterator[Path]:
        """What it may deploy to clusters that are not known, where no guess has stood in for them."""
        for source in self.template.sources if self._lacks_clusters and not self.applications else ():
            folder = fixed_folder(f"{source.path}/")
            is_here = self._side.is_work_tree(source.url, source.revision, folder) and self._side.work_tree.has(folder)
            if folder.strip("./") and ".." not in folder and is_here:
                yield self._side.work_tree.path(folder)

    def _run(self, generator: Json, index: int) -> None:
        try:
            parameter_sets = self._generators.run(generator)
            self._lacks_clusters |= self._clusters.are_unknown and not parameter_sets
            for parameters, application in zip(parameter_sets, self._filled(generator, parameter_sets), strict=True):
                self._add(application, parameters)
        except UnavailableError as error:
            self.failure = self.failure or error
        except FillingError as error:
            if not (self._clusters.are_unknown or (self._clusters.is_assumed and ".metadata" in error.message)):
                raise
            self._lacks_clusters = True
        except DeclarationError as error:
            raise DeclarationError(error.message, error.help, error.field or ("spec", "generators", index)) from None

    def _filled(self, generator: Json, parameter_sets: list[JsonObject]) -> Iterator[Application]:
        own = _without_blanks(mapping_at(generator, kind_of(generator), "template"))
        template = self._with_finalizer(overlay(mapping_at(self.spec, "template"), own))
        for body, patch in self._templating.fill([template, text_at(self.spec, "templatePatch")], parameter_sets):
            yield Application(_with_patch(body, patch) if patch else body, self.holder, TEMPLATE)

    def _add(self, application: Application, parameters: JsonObject) -> None:
        """What does not work out for a cluster that lintkit has assumed is lintkit's gap, and not the user's fault."""
        name, guess = application.name, self._clusters.guessed.get(text_at(parameters, "server"))
        is_filled = not (self._clusters.is_assumed and self._has_blanks(application, parameters))
        fits = not guess or (
            name not in self._names and all(self._fits(each, guess.name) for each in application.sources)
        )
        if is_filled and fits:
            self.applications.append(application)
            self._names[name] += 1
        elif self._clusters.are_unknown or not guess:
            self._lacks_clusters = True

    def _has_blanks(self, application: Application, parameters: JsonObject) -> bool:
        is_lacking = any(dig(parameters, "metadata", *entry) is None for entry in self._indexed)
        return is_lacking or _UNFILLED.search(json.dumps([application.name, application.spec])) is not None

    @cached_property
    def _indexed(self) -> list[tuple[str, str]]:
        """The labels and annotations that the template prints with `index`. A missing one leaves no trace."""
        texts = templated_texts(dig(self.spec, "template", "spec"))
        return [entry for text in texts for entry in _INDEXED.findall(text)]

    def _fits(self, source: ApplicationSource, cluster: str) -> bool:
        """Whether the repository has the paths that depend on a guessed cluster."""
        files = [text_at(name) for name in list_at(source.settings, "helm", "valueFiles") if cluster in text_at(name)]
        if ANY_CLUSTER in "".join((source.url, source.path, source.revision, *files)):
            return False
        if source.is_packaged or not self._side.is_work_tree(source.url, source.revision, fixed_folder(source.path)):
            return True
        paths = [f"{source.path}/{name}" for name in files if not name.startswith(("$", "/"))]
        paths += [source.path] if cluster in source.path or self._generators.has_merged_guesses else []
        return all(map(self._side.work_tree.has, paths))

    def _with_finalizer(self, template: JsonObject) -> JsonObject:
        preserves = dig(self.spec, "syncPolicy", "preserveResourcesOnDeletion") is True
        if preserves or list_at(template, "metadata", "finalizers"):
            return template
        return overlay(template, {"metadata": {"finalizers": [FINALIZER]}})


def _without_blanks(template: JsonObject) -> JsonObject:
    """The CRD makes a generator's template spell out fields that it leaves to the shared one."""
    inner = {key: _without_blanks(value) if isinstance(value, dict) else value for key, value in template.items()}
    return {key: value for key, value in inner.items() if value}


def _with_patch(body: JsonObject, text: str) -> JsonObject:
    try:
        patch = mapping_at(parse(text))
    except ParseError as error:
        message = f"The filled templatePatch is not valid YAML: {error.reason}"
        raise DeclarationError(message, "Check its indentation.", ("spec", "templatePatch")) from None
    # A patch may not move an Application to another project.
    return overlay(three_way(body, {}, patch), {"spec": {"project": dig(body, "spec", "project")}})


def _require_distinct(names: Counter[str]) -> None:
    for name, count in names.items():
        if count > 1 and "{{" not in name:
            message = f"{count} of the generated Applications are named {name}"
            help = "Build the name from parameters that differ between them."
            raise DeclarationError(message, help, (*TEMPLATE, "metadata", "name"))
