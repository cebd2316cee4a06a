"""One chart through `helm template`, going on past each failure for as long as there is more to find."""

import json
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from lintkit.diagnostic import Diagnostic
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath, JsonObject
from lintkit.render import failures, helm_run, lookups, template_lines, trace
from lintkit.render.chart import Chart
from lintkit.render.runner import Runner
from lintkit.render.staging import ENABLED_PREFIX, RenderSpec
from lintkit.sources import disk
from lintkit.sources.content import INVALID_YAML, NOT_AN_OBJECT, Content, ParseCache, UnreadableError

_ATTEMPTS = 12


if TYPE_CHECKING:
    from lintkit.render.usage import Usage
    from lintkit.render.value_tree import ValueTree


class _Ending(NamedTuple):
    spec: RenderSpec  # the last that was tried
    output: str
    failures: list[failures.HelmError]


class Render:
    """`ChartRenderer.render` makes one. That starts helm, which is waited for when the result is first read."""

    def __init__(self, renderer: "ChartRenderer", requested: RenderSpec) -> None:
        chart, runner = renderer.chart, renderer.runner
        self.chart, self.requested, self.runner, self._renderer = chart, requested, runner, renderer
        self._first = failures.missing_dependencies(chart) or helm_run.start(
            chart, _first_attempt(chart, requested), runner
        )
        self._traces: dict[str, template_lines.Twins | None] = {}

    def again(self, spec: RenderSpec) -> "Render":
        """Another request for the same chart."""
        return self._renderer.render(spec)

    @property
    def spec(self) -> RenderSpec:
        """The request as it rendered, with whatever it took to get past the failures."""
        return self._ending.spec

    @property
    def failed_in(self) -> dict[Diagnostic, str]:
        """The template that was being run."""
        return {failure.problem: failure.template for failure in self._ending.failures}

    @property
    def only_since(self) -> dict[Diagnostic, str]:
        """The problems that earlier Helm versions do not have, each with the first version that does."""
        return {failure.problem: failure.only_since for failure in self._ending.failures if failure.only_since}

    @cached_property
    def content(self) -> Content:
        """The templates' objects."""
        content = self._read_output()
        # Where lintkit's own reader has found the broken line, Helm's vaguer report of that file is dropped.
        explained = {problem.place.file for problem in content.problems}
        for problem, _, template, _ in self._ending.failures:
            if not (problem.rule == INVALID_YAML and template in explained):
                content.problems.append(problem)
        content.partial |= not self._ending.output or any(not path.endswith("NOTES.txt") for path in self.spec.blanked)
        return content

    @cached_property
    def crds(self) -> Content:
        """What is in the crds/ folders of the charts that the values switch on."""
        content = Content()
        content.partial = self.content.partial
        for helm_path in self.enabled:
            content.extend(crd_content(self.chart.resolve(helm_path)[0], helm_path, self.runner.cache))
        return content

    @cached_property
    def given(self) -> "ValueTree":
        from lintkit.render.value_tree import merge

        return merge(self.requested.values)

    @cached_property
    def usage(self) -> "Usage":
        """Where the templates may read each value. Most runs never ask."""
        return self._renderer.usage(self.given.values)

    @cached_property
    def enabled(self) -> list[str]:
        """Helm's names for the folders of the charts that the values switch on: `shop/charts/db/`."""
        listings = (text for _, text in self._pieces if text.startswith(ENABLED_PREFIX))
        return [line.removeprefix(ENABLED_PREFIX) for line in next(listings, "").split("\n") if line]

    @cached_property
    def texts(self) -> dict[str, str]:
        """What each template has printed, by Helm's name for it."""
        found: dict[str, str] = {}
        for helm_path, text in self._pieces:
            found[helm_path] = f"{found.get(helm_path, '')}{text}\n"
        return found

    @cached_property
    def _pieces(self) -> list[tuple[str, str]]:
        return list(pieces(self._ending.output))

    @cached_property
    def _ending(self) -> _Ending:
        run, spec = self._first, _first_attempt(self.chart, self.requested)
        if isinstance(run, Diagnostic):
            return _Ending(spec, "", [failures.HelmError(run)])
        found: dict[tuple[str, str], failures.HelmError] = {}
        for attempt in range(1, _ATTEMPTS + 1):
            result = run.wait()
            if result.ok:
                return _Ending(spec, result.output.decode(errors="replace"), list(found.values()))
            try:
                failure = failures.explain(result.errors, self.chart, spec)
            except UnreadableError as error:
                failure = failures.HelmError(error.problem)
            found.setdefault(_cause(failure.problem), failure)
            if failure.retry in (None, spec) or attempt == _ATTEMPTS or not spec.goes_on:
                break
            spec = failure.retry or spec
            run = helm_run.start(self.chart, spec, self.runner)
        return _Ending(spec, "", list(found.values()))

    def _read_output(self) -> Content:
        content, cache = Content(), self.runner.cache
        for helm_path, text in self._pieces:
            owner, name = self.chart.resolve(helm_path)
            if text.startswith(trace.PREFIX):
                traced = trace.read(text.removeprefix(trace.PREFIX))
                content.extend(template_lines.read(traced, owner, name, helm_path, self, cache))
            elif not text.startswith(ENABLED_PREFIX):
                content.add(Source(owner.path(name), text, 1, helm_path, self), cache)
        return content

    def trace(self, wanted: Sequence[tuple[Manifest, FieldPath]]) -> list[Place | None]:
        """A template that has not been traced yet costs one more render, so the user must be able to open it."""
        sources = {m.source.template: m.source.file for m, _ in wanted if m.source.template not in self._traces}
        paths = {name: file for name, file in sources.items() if self.chart.resolve(name)[0].on_disk}
        self._traces |= dict.fromkeys(sources)
        if paths:
            spec = self.spec._replace(traced=self.spec.traced.union(paths.values()))
            output = helm_run.start(self.chart, spec, self.runner).wait().output
            for helm_path, text in pieces(output.decode(errors="replace")):
                if text.startswith(trace.PREFIX):
                    traced = trace.read(text.removeprefix(trace.PREFIX))
                    self._traces[helm_path] = template_lines.Twins.of(traced, self.runner.cache)
        return template_lines.places(wanted, self._traces, self.chart)

    def outside_lookups(self) -> Iterator[tuple[str, str]]:
        """The templates that look up an object which is not the release's own, each with that object.

        helm is started now, and is waited for when the result is read.
        """
        if isinstance(self._first, Diagnostic):
            return iter(())
        own = [self.spec.release, *sorted({m.name for m in self.content.manifests if m.name})]
        spec = self.spec._replace(own_names=own, blanked=frozenset())
        return self._misses(spec, helm_run.start(self.chart, spec, self.runner))

    def _misses(self, spec: RenderSpec, run: helm_run.HelmRun) -> Iterator[tuple[str, str]]:
        for attempt in range(1, _ATTEMPTS + 1):
            result = run.wait()
            if result.ok or not (template := failures.failing_template(result.errors, self.chart)):
                break
            path = template[0].path(template[1])
            if lookups.MISS in result.errors:
                yield path, result.errors.partition(lookups.MISS)[2].split()[0].replace("//", "/")
            if path in spec.blanked or not failures.can_blank(*template) or attempt == _ATTEMPTS:
                break
            spec = spec._replace(blanked=spec.blanked | {path})
            run = helm_run.start(self.chart, spec, self.runner)


class ChartRenderer:
    """The renders of one chart, and what they share."""

    def __init__(self, chart: Chart, runner: Runner) -> None:
        self.chart, self.runner = chart, runner
        self._renders: dict[Hashable, Render] = {}
        self._usages: dict[str, Usage] = {}

    def render(self, spec: RenderSpec) -> Render:
        key = _identity(spec)
        if key not in self._renders:
            self._renders[key] = Render(self, spec)
        return self._renders[key]

    def usage(self, given: JsonObject) -> "Usage":
        from lintkit.render.coalesce import ValuesScope
        from lintkit.render.usage import Usage

        key = repr(given)
        if key not in self._usages:
            # The ci/ files of a chart come one after the other, and its templates are read once for all of them.
            recent: dict[Chart, Usage] = self.runner.facts.get(Usage, {})
            known = recent.pop(self.chart, None)
            self._usages[key] = known.with_values(given) if known else Usage(ValuesScope(self.chart), given)
            self.runner.facts[Usage] = {**dict(list(recent.items())[-1:]), self.chart: self._usages[key]}
        return self._usages[key]

    def forget(self) -> None:
        """Each render refers back to this, so they would otherwise wait for the garbage collector."""
        self._renders.clear()
        self._usages.clear()


def _identity(spec: RenderSpec) -> Hashable:
    values = tuple((argument.flag, argument.text, argument.data) for argument in spec.values)
    unhashable = json.dumps([spec.cluster, spec.own_names, spec.apis])
    return spec._replace(values=(), cluster=(), own_names=None, apis=()), values, unhashable


def _first_attempt(chart: Chart, spec: RenderSpec) -> RenderSpec:
    return spec._replace(traced=spec.traced | chart.templates_with_unknown_hooks)


def crd_content(chart: Chart, helm_path: str, cache: ParseCache) -> Content:
    """One chart's crds/ folder. Its files are not templates."""
    content = Content()
    for name in chart.crd_files:
        part = Content()
        for document in documents.split(disk.decode(chart.files[name], errors="surrogateescape")):
            part.add(Source(chart.path(name), document.text, document.first_line, helm_path + name), cache)
        if not part.manifests and not part.problems:
            message = "Helm refuses to install a file of crds/ that holds no object"
            part.problems.append(Diagnostic.at(NOT_AN_OBJECT, message, "Delete the file.", chart.place(name)))
        content.extend(part)
    return content


def pieces(output: str) -> Iterator[tuple[str, str]]:
    """Each document that Helm printed, after the name of its template."""
    for document in documents.split(output):
        header, _, text = document.text.lstrip("\n").partition("\n")
        # After two separators in a row, Helm prints the second as part of the document.
        if document.template:
            yield document.template, text if header.startswith("# Source: ") else document.text.lstrip("\n")


def _cause(problem: Diagnostic) -> tuple[str, str]:
    """A helper that fails in three templates is one cause; broken YAML in three is three."""
    return problem.message, problem.place.file if problem.rule == INVALID_YAML else ""
