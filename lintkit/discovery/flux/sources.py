"""The files behind a `sourceRef`."""

import glob
import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from lintkit.discovery.checkouts import Checkout, repository_name
from lintkit.discovery.declaration import UnavailableError
from lintkit.discovery.flux.artifact import Artifact
from lintkit.discovery.flux.common import require_variables, without_timing
from lintkit.discovery.flux.instance import sync_objects
from lintkit.discovery.side import Context
from lintkit.manifest import placeholders
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import Json, dig, list_at, mapping_at, text_at
from lintkit.sources.gitops_kinds import FLUX_INSTANCE

# `flux bootstrap` and the Flux Operator give this name to the source of the repository that they are set up from.
_BOOTSTRAP = "flux-system"
# CI copies the repository, or one of its folders, to a source of these kinds.
_PUSHED = ("OCIRepository", "Bucket")
_CHECK_ALONE = "Check its files by themselves."
_OCI_REFERENCES = ("digest", "semver", "tag")
_COPIED_FROM = re.compile(r"@([^/]+)/(?:([^*?\[{]*)/)?(?:\*\*)?")


class FluxSource(NamedTuple):
    """`resource` is None if the repository does not have it. Paths start at `base`."""

    kind: str
    name: str
    resource: Resource | None
    context: Context
    base: str = ""

    @staticmethod
    def named(reference: Json, namespace: str, context: Context, path: str) -> "FluxSource":
        """`path` is what is wanted from it."""
        kind, name = text_at(reference, "kind"), text_at(reference, "name")
        namespace = text_at(reference, "namespace") or namespace
        if kind == "ExternalArtifact" and (generated := _generated(namespace, name, context, path)):
            return generated
        found = context.find(kind, namespace, name) or _synced(kind, namespace, name, context)
        is_pushed = name == _BOOTSTRAP and kind in _PUSHED
        return FluxSource(kind, name, found, context, _pushed_folder(context.side.work_tree, path) if is_pushed else "")

    @property
    def url(self) -> str:
        return text_at(self.spec, "url")

    @property
    def spec(self) -> Json:
        return mapping_at(self.resource.body, "spec") if self.resource else {}

    @property
    def revision(self) -> str:
        """In Flux's order of precedence."""
        fields = ("commit", "name", "semver", "tag", "branch") if self.kind == "GitRepository" else _OCI_REFERENCES
        return next((str(value) for field in fields if (value := dig(self.spec, "ref", field))), "")

    def artifact(self, checkout: Checkout) -> Artifact:
        known, ignore = self.context.side.renderer.facts, text_at(self.spec, "ignore")
        artifact: Artifact = known.setdefault((Artifact, checkout.top, ignore), Artifact(checkout.top, ignore))
        return artifact

    def settings(self) -> object:
        return self.kind, self.base, without_timing(self.spec) if self.resource else None

    def inside(self, path: str) -> str:
        """For Flux, `..` stops at the artifact's root."""
        return posixpath.join(self.base, posixpath.normpath(f"/{path}").lstrip("/")) or "."

    def is_work_tree(self, path: str) -> bool:
        side, path = self.context.side, self.inside(path)
        if placeholders.is_in(path) or "${" in path or list_at(self.spec, "include"):
            return False
        is_pinned = bool(self.revision) and self.revision.removeprefix("refs/heads/") != self._branch
        if self.name == _BOOTSTRAP and self.kind in _PUSHED:
            return posixpath.normpath(path) != "." and side.work_tree.has(path)
        if self.name == _BOOTSTRAP and not is_pinned and (self.kind == "GitRepository" or self.resource is None):
            is_own = bool(self.url) and side.checkouts.is_own(self.url) is True
            return is_own or self.context.parent is not None or side.work_tree.has(path)
        return self.kind == "GitRepository" and self._is_own(path) and side.checkouts.is_main_line(self.revision)

    def checkout(self, path: str) -> Checkout:
        side = self.context.side
        if self.is_work_tree(path):
            return side.work_tree
        require_variables("path or source", [path, self.name, self.url, self.revision], self.context)
        if not self.name:
            raise UnavailableError("it names no source", "Set `sourceRef`, unless a patch of another release adds it.")
        if placeholders.is_in(path) or "${" in path:
            raise UnavailableError("its path holds a variable that is not in the repository", _CHECK_ALONE)
        if self.resource is None:
            reason = f"{self.kind} {self.name} is not in the repository"
            if side.work_tree.has(path):
                raise UnavailableError(reason, "Check the folder that declares the source too.")
            reason += f", and neither is {path}"
            raise UnavailableError(reason, "Correct the path, or check the folder that declares the source too.")
        if self.kind != "GitRepository" or list_at(self.spec, "include") or dig(self.spec, "ref", "semver"):
            raise UnavailableError(f"lintkit cannot get the files of {self.kind} {self.name}", _CHECK_ALONE)
        own = side.checkouts.own(self.revision) if self._is_own(self.inside(path)) else None
        return own or side.checkouts.fetched(self.url, self.revision)

    @property
    def _branch(self) -> str:
        name = text_at(self.spec, "ref", "name")
        return (
            name.removeprefix("refs/heads/") if name.startswith("refs/heads/") else text_at(self.spec, "ref", "branch")
        )

    def _is_own(self, path: str) -> bool:
        side = self.context.side
        if self.url and (known := side.checkouts.is_own(self.url)) is not None:
            return known
        bootstrap = self.context.find("GitRepository", _BOOTSTRAP, _BOOTSTRAP) if self.url else None
        if bootstrap:
            return repository_name(text_at(bootstrap.body, "spec", "url")) == repository_name(self.url)
        return posixpath.normpath(path) != "." and side.work_tree.has(path)


def _pushed_folder(repository: Checkout, path: str) -> str:
    """The one folder near the top that has the path, if the top itself does not."""
    if repository.has(path):
        return ""
    for pattern in ("*", "*/*"):
        if found := glob.glob(f"{pattern}/{glob.escape(path.strip('/'))}", root_dir=repository.top):  # noqa: PTH207
            return "/".join(Path(found[0]).parts[: pattern.count("*")]) if len(found) == 1 else ""
    return ""


def _synced(kind: str, namespace: str, name: str, context: Context) -> Resource | None:
    """The source that the Flux Operator makes."""
    instance = context.find(FLUX_INSTANCE[1], namespace, "flux") if kind != "HelmRepository" else None
    made = sync_objects(instance, context.side) if instance else ()
    return next((each for each in made if (each.key.kind, each.key.name) == (kind, name)), None)


def _generated(namespace: str, name: str, context: Context, path: str) -> FluxSource | None:
    """An ArtifactGenerator's artifact, if it is one source's folder with nothing moved."""
    kind = "ArtifactGenerator"
    generators = [each.manifest for each in context.of_kind(kind) if each.key.namespace == namespace] or [
        each for each in context.side.outlines.sources_with(kind, name) if each.namespace in (namespace, "")
    ]
    for spec in (mapping_at(generator.body, "spec") for generator in generators):
        for artifact in (each for each in list_at(spec, "artifacts") if text_at(each, "name") == name):
            origins = {_origin(rule) for rule in list_at(artifact, "copy")}
            if len(origins) == 1 and (origin := origins.pop()):
                alias, folder = origin
                reference = next((each for each in list_at(spec, "sources") if dig(each, "alias") == alias), None)
                if dig(reference, "kind") != "ExternalArtifact":
                    source = FluxSource.named(reference, namespace, context, posixpath.join(folder, path.lstrip("/")))
                    return source._replace(base=source.inside(folder))
    return None


def _origin(rule: Json) -> tuple[str, str] | None:
    """The source's alias, and its folder that the artifact's root stands for."""
    found = _COPIED_FROM.fullmatch(text_at(rule, "from"))
    if not found or dig(rule, "exclude") or dig(rule, "strategy"):
        return None
    folder, goal = f"/{found[2] or ''}", text_at(rule, "to").removeprefix("@artifact").strip("/")
    # Without `**`, the folder itself is copied into the goal. Flux finds its kustomization there too.
    goals = [goal] if found[0].endswith("**") else [posixpath.join(goal, posixpath.basename(folder)), goal]
    fitting = (each for each in goals if not each or folder.endswith(f"/{each}"))
    return next(((found[1], folder.removesuffix(each).strip("/")) for each in fitting), None)
