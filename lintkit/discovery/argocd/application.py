"""An Application, whether it is written out or an ApplicationSet generates it."""

import re
from typing import NamedTuple

from lintkit.discovery.declaration import DeclarationError
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, list_at, mapping_at, text_at

FINALIZER = "resources-finalizer.argocd.argoproj.io"
# Stands for the commit that will be synced, which does not exist yet.
_COMMIT = "c0ffee" * 6 + "c0de"
_VARIABLE = re.compile(r"\$(?:\{([^}]*)\}|([*#$@!?0-9-]|\w+))", re.ASCII)


class Application(NamedTuple):
    body: JsonObject
    holder: Resource
    root: FieldPath = ()  # where the holder has it: an ApplicationSet's template

    @property
    def name(self) -> str:
        return text_at(self.body, "metadata", "name")

    @property
    def spec(self) -> JsonObject:
        return mapping_at(self.body, "spec")

    @property
    def namespace(self) -> str:
        """Of its destination."""
        return text_at(self.spec, "destination", "namespace")

    @property
    def has_finalizer(self) -> bool:
        return any(
            text_at(name).partition("/")[0] == FINALIZER for name in list_at(self.body, "metadata", "finalizers")
        )

    @property
    def sources(self) -> list["ApplicationSource"]:
        """Argo CD ignores `source` where there are `sources`."""
        paths: list[FieldPath] = [("sources", index) for index in range(len(list_at(self.spec, "sources")))]
        for single in (("sourceHydrator", "drySource"), ("source",)):
            if not paths and mapping_at(self.spec, *single):
                paths.append(single)
        return [ApplicationSource(self, mapping_at(self.spec, *path), (*self.root, "spec", *path)) for path in paths]


class ApplicationSource(NamedTuple):
    application: Application
    settings: JsonObject
    field: FieldPath  # in the holder

    @property
    def url(self) -> str:
        return text_at(self.settings, "repoURL")

    @property
    def path(self) -> str:
        return text_at(self.settings, "path")

    @property
    def revision(self) -> str:
        revision = dig(self.settings, "targetRevision")
        return "" if revision is None else str(revision)

    @property
    def is_packaged(self) -> bool:
        """Whether it comes from a chart repository or a registry, and not from git."""
        return bool(text_at(self.settings, "chart")) or self.url.startswith("oci://")

    @property
    def deploys(self) -> bool:
        """A source with only a `ref` lends its files to the others."""
        return self.is_packaged or bool(self.path) or not text_at(self.settings, "ref")

    def require_complete(self) -> None:
        has_content = (
            self.path
            or text_at(self.settings, "chart")
            or (text_at(self.settings, "ref") and self.field[-2] == "sources")
        )
        if not has_content:
            help = "Give it a `path`, which is `.` for the repository's top, or a `chart`."
            raise DeclarationError("The source has neither a path nor a chart", help, self.field)
        if text_at(self.settings, "chart") and not self.revision:
            help = "Set `targetRevision` to the chart's version, or to a range such as `1.*`."
            raise DeclarationError("The source names a chart and no targetRevision", help, (*self.field, "chart"))

    def expand(self, text: str) -> str:
        """Fill in Argo CD's build environment. Any other variable becomes empty, and `$$` is a dollar sign."""
        revision = self.revision if self.is_packaged else _COMMIT
        variables = {
            "$": "$",
            "ARGOCD_APP_NAME": self.application.name,
            "ARGOCD_APP_NAMESPACE": self.application.namespace,
            "ARGOCD_APP_PROJECT_NAME": text_at(self.application.spec, "project"),
            "ARGOCD_APP_REVISION": revision,
            "ARGOCD_APP_REVISION_SHORT": revision[:7],
            "ARGOCD_APP_REVISION_SHORT_8": revision[:8],
            "ARGOCD_APP_SOURCE_PATH": self.path,
            "ARGOCD_APP_SOURCE_REPO_URL": self.url,
            "ARGOCD_APP_SOURCE_TARGET_REVISION": self.revision,
        }
        return _VARIABLE.sub(lambda found: variables.get(found[1] or found[2], ""), text)
