"""One chart through `helm template`, going on past each failure for as long as there is more to find."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath
from lintkit.render import failures, lookups, template_lines, trace
from lintkit.render.chart import Chart
from lintkit.render.staging import ENABLED_PREFIX, RenderSpec, stage
from lintkit.sources import archive, disk
from lintkit.sources.content import Content, FileProblem, ParseCache, UnreadableError
from lintkit.sources.helm_program import find_helm, offline_environment
from lintkit.sources.problems import INVALID_YAML, NOT_AN_OBJECT
from lintkit.sources.programs import Result, Workspace

_ATTEMPTS = 12


class _Run:
    """One helm process, started at once."""

    def __init__(self, chart: Chart, spec: RenderSpec, workspace: Workspace) -> None:
        self.labels: dict[str, str] = {}
        package = workspace.write(archive.pack(stage(chart, spec)), ".tgz")
        command = [find_helm(), "template", f"--namespace={spec.namespace}"]
        command += [f"--kube-version={spec.kube_version}", *self._value_options(spec, workspace)]
        command += [f"--api-versions={api}" for api in spec.apis]  # older Helms take no list
        command += ["--is-upgrade"] if spec.revision > 1 else []
        command += ["--", spec.release, str(package)]
        self.process = workspace.start(command, f"Rendering {chart.label}", offline_environment())

    def _value_options(self, spec: RenderSpec, workspace: Workspace) -> Iterator[str]:
        for flag, text, data, _ in map(lookups.rewrite_argument, spec.values):
            if data is None:
                yield f"{flag}={text}"
                continue
            path = str(workspace.write(data, ".yaml"))
            self.labels[path] = text
            yield f"{flag}={path}" if flag == "--values" else f"{flag}={text.partition('=')[0]}={path}"

    def wait(self) -> Result:
        result = self.process.wait()
        for path, label in self.labels.items():
            result = result._replace(errors=result.errors.replace(path, label))
        return result


class Render:
    """Helm starts when this is made, and is waited for when `content` is first read."""

    def __init__(self, chart: Chart, spec: RenderSpec, workspace: Workspace, cache: ParseCache) -> None:
        self.chart, self.requested, self.workspace, self.cache = chart, spec, workspace, cache
        self.spec = spec._replace(traced=spec.traced | chart.templates_with_unknown_hooks)
        self.output = ""
        self.failed_in: dict[FileProblem, str] = {}  # the template that was being run
        self._enabled: list[str] = []
        self._missing = failures.missing_dependencies(chart)
        self._first = None if self._missing else _Run(chart, self.spec, workspace)

    @cached_property
    def content(self) -> Content:
        """The templates' objects. `spec` is from now on the one that rendered."""
        content = Content()
        content.problems = [self._missing] if self._missing else []
        found = self._render(self._first) if self._first else []
        self._read_output(content)
        # Where lintkit's own reader has found the broken line, Helm's vaguer report of that file is dropped.
        explained = {problem.place.file for problem in content.problems}
        for problem, _, template in found:
            if not (problem.rule == INVALID_YAML and template in explained):
                content.problems.append(problem)
        content.partial |= not self.output or any(not path.endswith("NOTES.txt") for path in self.spec.blanked)
        self.failed_in = {failure.problem: failure.template for failure in found}
        return content

    @cached_property
    def crds(self) -> Content:
        """What is in the crds/ folders of the charts that the values switch on."""
        content = Content()
        content.partial = self.content.partial
        for helm_path in self._enabled:
            content.extend(crd_content(self.chart.resolve(helm_path)[0], helm_path, self.cache))
        return content

    def _render(self, run: _Run) -> list[failures.Failure]:
        found: list[failures.Failure] = []
        for _ in range(_ATTEMPTS):
            result = run.wait()
            if result.ok:
                self.output = result.output.decode(errors="replace")
                break
            try:
                failure = failures.explain(result.errors, self.chart, self.spec)
            except UnreadableError as error:
                failure = failures.Failure(error.problem)
            if all(_identity(failure.problem) != _identity(known.problem) for known in found):
                found.append(failure)
            if failure.retry is None or failure.retry == self.spec:
                break
            self.spec = failure.retry
            run = _Run(self.chart, self.spec, self.workspace)
        return found

    def _read_output(self, content: Content) -> None:
        for helm_path, text in _pieces(self.output):
            owner, name = self.chart.resolve(helm_path)
            if text.startswith(ENABLED_PREFIX):
                self._enabled = [line.removeprefix(ENABLED_PREFIX) for line in text.split("\n") if line]
            elif text.startswith(trace.PREFIX):
                traced = trace.read(text.removeprefix(trace.PREFIX))
                content.extend(template_lines.read(traced, owner, name, helm_path, self, self.cache))
            else:
                content.add(Source(owner.path(name), text, 1, helm_path, self), self.cache)

    def trace(self, wanted: Sequence[tuple[Manifest, FieldPath]]) -> list[Place | None]:
        """Costs one more render, so it is done only for templates that the user can open."""
        paths = {m.source.file for m, _ in wanted if self.chart.resolve(m.source.template)[0].on_disk}
        outputs: dict[str, trace.Traced] = {}
        if paths:
            result = _Run(self.chart, self.spec._replace(traced=self.spec.traced | paths), self.workspace).wait()
            for helm_path, text in _pieces(result.output.decode(errors="replace")):
                if text.startswith(trace.PREFIX):
                    outputs[helm_path] = trace.read(text.removeprefix(trace.PREFIX))
        return template_lines.places(wanted, outputs, self.chart, self.cache)

    def outside_lookups(self) -> dict[str, str]:
        """The templates that look up an object which is not the release's own, each with that object."""
        found: dict[str, str] = {}
        own = [self.spec.release, *sorted({m.name for m in self.content.manifests if m.name})]
        spec = self.spec._replace(own_names=own, blanked=frozenset())
        for _ in range(_ATTEMPTS if self.chart.uses_lookup and not self._missing else 0):
            result = _Run(self.chart, spec, self.workspace).wait()
            if result.ok or not (template := failures.failing_template(result.errors, self.chart)):
                break
            path = template[0].path(template[1])
            if lookups.MISS in result.errors:
                found[path] = result.errors.partition(lookups.MISS)[2].split()[0].replace("//", "/")
            if path in spec.blanked or not failures.can_blank(*template):
                break
            spec = spec._replace(blanked=spec.blanked | {path})
        return found


def crd_content(chart: Chart, helm_path: str, cache: ParseCache) -> Content:
    """One chart's crds/ folder. Its files are not templates."""
    content = Content()
    for name in chart.crd_files:
        part = Content()
        for document in documents.split(disk.decode(chart.files[name], errors="surrogateescape")):
            part.add(Source(chart.path(name), document.text, document.first_line, helm_path + name), cache)
        if not part.manifests and not part.problems:
            message = "Helm refuses to install a file of crds/ that holds no object"
            part.problems.append(FileProblem(NOT_AN_OBJECT, message, "Delete the file.", chart.place(name)))
        content.extend(part)
    return content


def _pieces(output: str) -> Iterator[tuple[str, str]]:
    """Each document that Helm printed, after the name of its template."""
    for document in documents.split(output):
        header, _, text = document.text.lstrip("\n").partition("\n")
        # After two separators in a row, Helm prints the second as part of the document.
        if document.template:
            yield document.template, text if header.startswith("# Source: ") else document.text.lstrip("\n")


def _identity(problem: FileProblem) -> tuple[str, str]:
    """A helper that fails in three templates is one cause; broken YAML in three is three."""
    return problem.message, problem.place.file if problem.rule == INVALID_YAML else ""
