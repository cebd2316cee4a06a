"""The releases of one helmfile in one environment."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lintkit.catalog import table
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.helmfile import HelmUnderHelmfile
from lintkit.deploy.spec import ReleaseSpec
from lintkit.discovery.declaration import Declaration, DeclarationError, Need, ReleaseId, UnavailableError, Unresolved
from lintkit.discovery.helmfile import state_files
from lintkit.discovery.helmfile.program import PIPE_IT, Helmfile, Runs, State
from lintkit.discovery.helmfile.values import ReleaseValues, Templates
from lintkit.discovery.kustomize import post_render
from lintkit.discovery.side import Side, remote_chart
from lintkit.kube.verdict import Client
from lintkit.manifest.places import Place
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.chart import Chart
from lintkit.render.values import Argument, Arguments
from lintkit.sources import disk, remote
from lintkit.sources.content import Content

_KIND = "helmfile release"
# helmfile fills these in for lintkit's run, or they change nothing that is deployed.
_INCIDENTAL = ("chartPath", "labels", "needs", "hooks", "wait", "timeout", "atomic", "valuesTemplate", "setTemplate")
_SET_OPTIONS = ("--set", "--set-string", "--set-json", "--set-literal")
_FILE_OPTIONS = ("--values", "-f", "--set-file")


def declared_in(file: Path, environment: str, side: Side, runs: Runs) -> list[Declaration]:
    id, helmfile = ReleaseId("helmfile", "", file.name), Helmfile(file, environment, side, runs)
    try:
        states, read, failure = helmfile.build()
        if failure:
            raise failure
        if outside := [state.file for state in states if not state.file.is_relative_to(side.top)]:
            raise UnavailableError(f"it nests {outside[0].name}, which lies outside the repository", PIPE_IT)
    except (UnavailableError, DeclarationError) as error:
        return [Unresolved(id, Place(side.label(file)), error, None, state_files.inputs(file, side))]
    templates = Templates(helmfile)
    return [HelmfileRelease(each, state, templates, id, read) for state in states for each in _enabled(state)]


def _enabled(state: State) -> Iterator[JsonObject]:
    for release in map(mapping_at, list_at(state.body, "releases")):
        condition = text_at(release, "condition")
        if not condition or dig(state.body, "renderedvalues", *condition.split(".")) is True:
            yield release


class HelmfileRelease(Declaration):
    """`read` has the files that helmfile read to list the releases."""

    def __init__(
        self, release: JsonObject, state: State, templates: Templates, helmfile: ReleaseId, read: frozenset[Path]
    ) -> None:
        name, namespace = text_at(release, "name"), text_at(state.body, "namespace") or text_at(release, "namespace")
        self._helmfile, self._side = templates.helmfile, templates.helmfile.side
        self._place = state_files.place_of(name, state.file, self._side)
        super().__init__(ReleaseId(_KIND, namespace, name), self._place)
        self._release, self._state, self._templates, self._read = release, state, templates, read
        self._values = ReleaseValues(release, state, templates, self._place, str(self.id))
        self.generated_by, self.installed = helmfile, release.get("installed") is not False
        self.cluster = text_at(release, "kubeContext")
        self.needs = tuple(Need(self._needed(text_at(need))) for need in list_at(release, "needs"))

    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        if self._option("force") and self._option("forceConflicts"):
            raise DeclarationError("helmfile refuses `force` together with `forceConflicts`", "Keep one of them.")
        not_applied = [name for name in table("helmfile.yaml")["not_applied"] if self._option(name)]
        not_applied += (option for option, _ in self._helm_options if option in _FILE_OPTIONS)
        target = self._side.target(self.id.name, self.id.namespace)
        api_versions = (*target.api_versions, *map(text_at, list_at(self._release, "apiVersions")))
        return ReleaseSpec(
            self._chart,
            target._replace(api_versions=api_versions, hooks=target.hooks and not self._option("noHooks")),
            self._deployers,
            self._arguments,
            reuse="reuse" if self._option("reuseValues") else "",
            uncertainty=f"lintkit does not carry out its `{not_applied[0]}`" if not_applied else "",
            post_render=self._patched,
            skips_schema=bool(self._option("skipSchemaValidation")),
            secrets=self.secrets(),
            judges_fresh_install=False,
        )

    def settings(self) -> object:
        release = {key: value for key, value in self._release.items() if key not in _INCIDENTAL}
        # Where its templates fail, what they were given is all that there is to compare.
        rendered = self._state.values if self._values.rendered is None else self._values.rendered
        defaults = [self._option(name) for name in ("reuseValues", *table("helmfile.yaml")["options"].values())]
        return release, rendered, defaults, self._helm_options, self._repository, self._deployers

    def chart_files(self) -> frozenset[Path]:
        found = self._values.files
        if self._is_local:
            with suppress(DeclarationError):
                found |= self._side.chart_inputs(self._side.work_tree.path(self._in_repository(self._reference)))
        return found

    def written_in(self) -> frozenset[Path]:
        """With the files that its templates may have read in turn."""
        if not self._values.templates:
            return self._read
        return self._read | {path for path in self._templates.build.read if path not in self._templates.files}

    def version(self) -> str:
        return str(self._release.get("version") or "")

    def removal(self, why: str) -> Sequence[Deployer]:
        return [replace(self._deployers[0], removal=why)]

    def secrets(self) -> Sequence[str]:
        output = json.dumps([self._release, self._values.rendered], ensure_ascii=False, default=str)
        return [*self._values.secrets(), *self._helmfile.secrets({*self.written_in(), *self._values.templates}, output)]

    def unseen_values(self) -> str:
        return self._values.unseen()

    def _needed(self, need: str) -> ReleaseId:
        """helmfile prints a need as [CONTEXT/][NAMESPACE/]NAME."""
        namespace, _, name = need.removeprefix(f"{self.cluster}/").rpartition("/")
        return ReleaseId(_KIND, namespace.rpartition("/")[2], name)

    def _option(self, name: str) -> Json:
        """A setting of the release. The options that helmfile hands to helm come last, and so they win."""
        settings = table("helmfile.yaml")["options"]
        given = [value for option, value in self._helm_options if settings.get(option) == name]
        if given:
            return given[-1] != "false" and (given[-1] or True)
        return self._release.get(name, dig(self._state.body, "helmDefaults", name))

    @cached_property
    def _helm_options(self) -> list[tuple[str, str]]:
        """helmfile splits them at each space, and takes a word without a dash as the value of the option before it."""
        lines = (line for key in ("syncArgs", "args") for line in list_at(self._state.body, "helmDefaults", key))
        return re.findall(r"(?<!\S)(-[^\s=]+)(?:(?:=| +(?!-))(\S*))?", " ".join(map(str, lines)))

    @property
    def _arguments(self) -> Arguments:
        given = (Argument(*each, holder=self._place) for each in self._helm_options if each[0] in _SET_OPTIONS)
        return (*self._values.arguments, *given)

    @cached_property
    def _deployers(self) -> list[Deployer]:
        environment = dig(self._state.body, "environments", self._helmfile.environment)
        return [
            HelmUnderHelmfile(
                helm.name,
                Client.HELM3 if self._option("serverSide") in (False, "false") else helm.client,
                helm.helm,
                takes_ownership=bool(self._option("takeOwnership")),
                skips_crds=bool(self._option("skipCRDs")),
                creates_namespace=self._option("createNamespace") is not False,
                forces_conflicts=bool(self._option("forceConflicts")),
                replaces=bool(self._option("force")),
                reinstalls=self._release.get("updateStrategy") == "reinstallIfForbidden",
                validates=not self._option("disableOpenAPIValidation"),
                context=str(self._option("kubeContext") or text_at(environment, "kubeContext")),
            )
            for helm in self._side.helms
        ]

    @property
    def _reference(self) -> str:
        return text_at(self._release, "chart") or text_at(self._release, "directory")

    @property
    def _repository(self) -> JsonObject:
        name = self._reference.partition("/")[0]
        found: Json = next(
            (each for each in list_at(self._state.body, "repositories") if dig(each, "name") == name), {}
        )
        return {key: found[key] for key in ("url", "oci", "plainHttp") if key in found}

    @property
    def _is_local(self) -> bool:
        reference = self._reference
        if "://" in reference or self._repository:
            return False
        return reference.startswith((".", "/")) or "/" not in reference or self._beside(reference).exists()

    def _beside(self, name: str) -> Path:
        return disk.normal(self._state.file.parent / name)

    def _in_repository(self, name: str) -> str:
        return (self._state.file.parent.relative_to(self._side.top) / name).as_posix()

    @cached_property
    def _chart(self) -> Chart:
        side, reference, repository = self._side, self._reference, self._repository
        if self._is_local:
            return self._local_chart()
        if reference.startswith("oci://"):
            address = remote.from_argument(reference, plain_http=False)
            return side.charts.pull(remote_chart(address.repository, address.name, address.version or self.version()))
        if not repository:
            raise UnavailableError("its chart's repository is not among the helmfile's `repositories`", PIPE_IT)
        url = text_at(repository, "url")
        url = f"oci://{url.removeprefix('oci://')}" if repository.get("oci") else url
        is_plain = bool(repository.get("plainHttp") or self._option("plainHttp"))
        return side.charts.pull(remote_chart(url, reference.partition("/")[2], self.version(), is_plain))

    def _local_chart(self) -> Chart:
        if not self._beside(self._reference).is_relative_to(self._side.top):
            raise UnavailableError("its chart lies outside the repository", PIPE_IT)
        work_tree, inside = self._side.work_tree, self._in_repository(self._reference)
        path = work_tree.path(inside)
        if not work_tree.has(inside):
            hooks = (*list_at(self._release, "hooks"), *list_at(self._state.body, "hooks"))
            if any("prepare" in list_at(hook, "events") for hook in hooks):
                raise UnavailableError(f"its chart {self._reference} may be made by a hook", PIPE_IT)
            raise DeclarationError(f"The chart {self._reference} does not exist", "Its path starts at the helmfile.")
        if path.is_dir() and not (path / "Chart.yaml").is_file():
            raise UnavailableError("helmfile makes its chart out of a folder of manifests", PIPE_IT)
        return self._side.chart(work_tree, path)

    def _patched(self, content: Content) -> Content:
        patches = [{"patch": json.dumps(patch)} for patch in self._values.patches("strategicMergePatches")]
        edits = self._values.patches("jsonPatches")
        patches += ({"patch": json.dumps(dig(edit, "patch")), "target": dig(edit, "target")} for edit in edits)
        return post_render.patched(content, {"patches": patches}, self._place, self._side.renderer)
