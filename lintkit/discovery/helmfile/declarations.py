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
from lintkit.deploy.spec import ReleaseSpec
from lintkit.discovery import post_render
from lintkit.discovery.declaration import Declaration, DeclarationError, Need, ReleaseId, UnavailableError, Unresolved
from lintkit.discovery.helmfile import state_files
from lintkit.discovery.helmfile.program import PIPE_IT, Helmfile, State
from lintkit.discovery.side import Side, remote_chart
from lintkit.manifest import placeholders
from lintkit.manifest.places import Place
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render import values
from lintkit.render.chart import Chart
from lintkit.render.values import Argument, Arguments
from lintkit.sources import disk, remote
from lintkit.sources.content import Content

_KIND = "helmfile release"
_LOOKED_UP = re.compile(rf"ref\+\w+://|ENC\[AES256_GCM,|{placeholders.TEXT}")
# helmfile fills these in for lintkit's run, or they change nothing that is deployed.
_INCIDENTAL = ("chartPath", "labels", "needs", "hooks", "wait", "timeout", "atomic", "valuesTemplate", "setTemplate")


def declared_in(file: Path, environment: str, side: Side) -> Iterator[Declaration]:
    id, inputs = ReleaseId("helmfile", "", file.name), state_files.inputs(file, side)
    try:
        states = Helmfile(file, side.top, side.renderer.workspace).build(environment, "--embed-values")
    except (UnavailableError, DeclarationError) as error:
        yield Unresolved(id, Place(side.label(file)), error, None, inputs)
        return
    for state in states:
        for release in map(mapping_at, list_at(state.body, "releases")):
            condition = text_at(release, "condition")
            if not condition or dig(state.body, "renderedvalues", *condition.split(".")) is True:
                yield HelmfileRelease(release, state, side, id, inputs)


class HelmfileRelease(Declaration):
    def __init__(
        self, release: JsonObject, state: State, side: Side, maker: ReleaseId, inputs: frozenset[Path]
    ) -> None:
        name, namespace = text_at(release, "name"), text_at(state.body, "namespace") or text_at(release, "namespace")
        super().__init__(ReleaseId(_KIND, namespace, name), state_files.place_of(name, state.file, side))
        self._release, self._state, self._side, self._inputs = release, state, side, inputs
        self.generated_by, self.installed = maker, release.get("installed") is not False
        self.cluster = text_at(release, "kubeContext")
        self.needs = tuple(Need(self._needed(text_at(need))) for need in list_at(release, "needs"))

    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        not_applied = [name for name in table("helmfile.yaml")["not_applied"] if self._option(name)]
        target = self._side.target(self.id.name, self.id.namespace)
        api_versions = list_at(self._release, "apiVersions") or list_at(self._state.body, "apiVersions")
        return ReleaseSpec(
            self._chart,
            target._replace(api_versions=(*target.api_versions, *map(text_at, api_versions))),
            self._deployers,
            self._values,
            reuse="reuse" if self._option("reuseValues") else "",
            uncertainty=f"lintkit does not carry out its `{not_applied[0]}`" if not_applied else "",
            post_render=self._patched,
            skips_schema=bool(self._option("skipSchemaValidation")),
            secrets=self.secrets(),
            judges_fresh_install=False,
        )

    def settings(self) -> object:
        release = {key: value for key, value in self._release.items() if key not in _INCIDENTAL}
        return release, self._repository, self._deployers

    def chart_files(self) -> frozenset[Path]:
        found = {self._beside(text_at(entry, "file")) for entry in list_at(self._release, "set") if dig(entry, "file")}
        if self._is_local:
            with suppress(DeclarationError):
                found |= self._side.chart_inputs(self._side.work_tree.path(self._in_repository(self._reference)))
        return frozenset(found)

    def written_in(self) -> frozenset[Path]:
        return self._inputs

    def version(self) -> str:
        return str(self._release.get("version") or "")

    def removal(self, why: str) -> Sequence[Deployer]:
        return [replace(self._deployers[0], removal=why)]

    def secrets(self) -> Sequence[str]:
        held = tuple(values.inline("", each) for each in list_at(self._release, "secrets"))
        return [text for _, text in values.leaves(held)]

    def unseen_values(self) -> str:
        has_stand_in = any(placeholders.is_in(text) for _, text in values.leaves(self._values))
        return "some of its values are secrets that lintkit does not look up" if has_stand_in else ""

    def _needed(self, need: str) -> ReleaseId:
        """helmfile prints a need as [CONTEXT/][NAMESPACE/]NAME."""
        namespace, _, name = need.removeprefix(f"{self.cluster}/").rpartition("/")
        return ReleaseId(_KIND, namespace.rpartition("/")[2], name)

    def _option(self, name: str) -> Json:
        return self._release.get(name, dig(self._state.body, "helmDefaults", name))

    @property
    def _deployers(self) -> list[Deployer]:
        return [
            replace(
                helm,
                takes_ownership=bool(self._option("takeOwnership")),
                creates_namespace=self._option("createNamespace") is not False,
                forces_conflicts=bool(self._option("forceConflicts")),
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
        name = reference.partition("/")[2]
        return side.charts.pull(remote_chart(url, name, self.version(), repository.get("plainHttp") is True))

    def _local_chart(self) -> Chart:
        if not self._beside(self._reference).is_relative_to(self._side.top):
            raise UnavailableError("its chart lies outside the repository", PIPE_IT)
        work_tree, inside = self._side.work_tree, self._in_repository(self._reference)
        path = work_tree.path(inside)
        if not work_tree.has(inside):
            raise DeclarationError(f"The chart {self._reference} does not exist", "Its path starts at the helmfile.")
        if path.is_dir() and not (path / "Chart.yaml").is_file():
            raise UnavailableError("helmfile makes its chart out of a folder of manifests", PIPE_IT)
        return self._side.chart(work_tree, path)

    @cached_property
    def _values(self) -> Arguments:
        assert isinstance(self.holder, Place)
        documents = (*list_at(self._release, "values"), *list_at(self._release, "secrets"))
        given = [values.inline(f"{self.id} values", _with_placeholders(mapping_at(each))) for each in documents]
        for field in ("set", "setString"):
            given += (self._assignment(_with_placeholders(each), field) for each in list_at(self._release, field))
        return tuple(argument._replace(holder=self.holder) for argument in given)

    def _assignment(self, entry: Json, field: str) -> Argument:
        name = text_at(entry, "name")
        if file := text_at(entry, "file"):
            if not disk.is_file_inside(self._beside(file), self._side.top):
                raise UnavailableError(f"it sets {name} from {file}, which is not in the repository", PIPE_IT)
            return Argument("--set-file", f"{name}={file}", disk.read_bytes(self._beside(file)))
        if items := list_at(entry, "values"):
            text = "{" + ",".join(str(item).replace(",", "\\,") for item in items) + "}"
        else:
            text = re.sub(r"[{}]", r"\\\g<0>", text_at(entry, "value"))
        return values.assignment(name, text, as_string=field == "setString")

    def _patched(self, content: Content) -> Content:
        assert isinstance(self.holder, Place)
        merges, edits = list_at(self._release, "strategicMergePatches"), list_at(self._release, "jsonPatches")
        if not all(isinstance(patch, dict) for patch in (*merges, *edits)):
            raise UnavailableError("lintkit applies only the patches that are written in the helmfile itself", PIPE_IT)
        patches = [{"patch": json.dumps(patch)} for patch in merges]
        patches += ({"patch": json.dumps(edit.get("patch")), "target": edit.get("target")} for edit in edits)
        return post_render.patched(content, {"patches": patches}, self.holder.file, self._side.renderer)


def _with_placeholders(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _with_placeholders(item) for key, item in value.items() if key != "sops"}
    if isinstance(value, list):
        return [_with_placeholders(item) for item in value]
    return placeholders.TEXT if isinstance(value, str) and _LOOKED_UP.search(value) else value
