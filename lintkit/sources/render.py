"""One chart through `helm template`, going on past each failure for as long as there is more to find."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath
from lintkit.sources import archive, disk, failures, lookups, template_lines, trace
from lintkit.sources.chart import Chart
from lintkit.sources.content import Content, Fault, FaultError, ParseCache
from lintkit.sources.helm_program import find_helm, offline_environment
from lintkit.sources.programs import Result, Workspace
from lintkit.sources.staging import ENABLED_PREFIX, Staging, stage

_ATTEMPTS = 12


class _Run:
    """One helm process, started at once."""

    def __init__(self, chart: Chart, staging: Staging, workspace: Workspace) -> None:
        self.labels: dict[str, str] = {}
        package = workspace.write(archive.pack(stage(chart, staging)), ".tgz")
        command = [find_helm(), "template", f"--namespace={staging.namespace}"]
        command += [f"--kube-version={staging.kube_version}", *self._value_options(staging, workspace)]
        command += [f"--api-versions={api}" for api in staging.apis]  # older Helms take no list
        command += ["--is-upgrade"] if staging.revision > 1 else []
        command += ["--", staging.release, str(package)]
        self.process = workspace.start(command, f"Rendering {chart.label}", offline_environment())

    def _value_options(self, staging: Staging, workspace: Workspace) -> Iterator[str]:
        for flag, text, data in map(lookups.rewrite_argument, staging.values):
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

    def __init__(self, chart: Chart, staging: Staging, workspace: Workspace, cache: ParseCache) -> None:
        self.chart, self.requested, self.workspace, self.cache = chart, staging, workspace, cache
        self.staging = staging._replace(traced=staging.traced | chart.templates_with_unknown_hooks)
        self.output = ""
        self.failed_in: dict[Fault, str] = {}  # the template that was being run
        self._enabled: list[str] = []
        self._missing = failures.missing_dependencies(chart)
        self._first = None if self._missing else _Run(chart, self.staging, workspace)

    @cached_property
    def content(self) -> Content:
        """The templates' objects. `staging` is from now on the one that rendered."""
        content = Content()
        content.faults = [self._missing] if self._missing else []
        found = self._render(self._first) if self._first else []
        self._read_output(content)
        # Where lintkit's own reader has found the broken line, Helm's vaguer report of that file is dropped.
        explained = {fault.place.file for fault in content.faults}
        for fault, _, template in found:
            if not (fault.rule == "invalid-yaml" and template in explained):
                content.faults.append(fault)
        content.partial |= not self.output or any(not path.endswith("NOTES.txt") for path in self.staging.blanked)
        self.failed_in = {failure.fault: failure.template for failure in found}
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
                failure = failures.explain(result.errors, self.chart, self.staging)
            except FaultError as error:
                failure = failures.Failure(error.fault)
            if all(_identity(failure.fault) != _identity(known.fault) for known in found):
                found.append(failure)
            if failure.retry is None or failure.retry == self.staging:
                break
            self.staging = failure.retry
            run = _Run(self.chart, self.staging, self.workspace)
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
            result = _Run(self.chart, self.staging._replace(traced=self.staging.traced | paths), self.workspace).wait()
            for helm_path, text in _pieces(result.output.decode(errors="replace")):
                if text.startswith(trace.PREFIX):
                    outputs[helm_path] = trace.read(text.removeprefix(trace.PREFIX))
        return template_lines.places(wanted, outputs, self.chart, self.cache)

    def outside_lookups(self) -> dict[str, str]:
        """The templates that look up an object which is not the release's own, each with that object."""
        found: dict[str, str] = {}
        own = [self.staging.release, *sorted({m.name for m in self.content.manifests if m.name})]
        staging = self.staging._replace(own_names=own, blanked=frozenset())
        for _ in range(_ATTEMPTS if self.chart.uses_lookup and not self._missing else 0):
            result = _Run(self.chart, staging, self.workspace).wait()
            if result.ok or not (template := failures.failing_template(result.errors, self.chart)):
                break
            path = template[0].path(template[1])
            if lookups.MISS in result.errors:
                found[path] = result.errors.partition(lookups.MISS)[2].split()[0].replace("//", "/")
            if path in staging.blanked or not failures.can_blank(*template):
                break
            staging = staging._replace(blanked=staging.blanked | {path})
        return found


def crd_content(chart: Chart, helm_path: str, cache: ParseCache) -> Content:
    """One chart's crds/ folder. Its files are not templates."""
    content = Content()
    for name in chart.crd_files:
        part = Content()
        for document in documents.split(disk.decode(chart.files[name], errors="surrogateescape")):
            part.add(Source(chart.path(name), document.text, document.first_line, helm_path + name), cache)
        if not part.manifests and not part.faults:
            message = "Helm refuses to install a file of crds/ that holds no object"
            part.faults.append(Fault("not-an-object", message, "Delete the file.", chart.place(name)))
        content.extend(part)
    return content


def _pieces(output: str) -> Iterator[tuple[str, str]]:
    """Each document that Helm printed, after the name of its template."""
    for document in documents.split(output):
        header, _, text = document.text.lstrip("\n").partition("\n")
        # After two separators in a row, Helm prints the second as part of the document.
        if document.template:
            yield document.template, text if header.startswith("# Source: ") else document.text.lstrip("\n")


def _identity(fault: Fault) -> tuple[str, str]:
    """A helper that fails in three templates is one cause; broken YAML in three is three."""
    return fault.message, fault.place.file if fault.rule == "invalid-yaml" else ""
