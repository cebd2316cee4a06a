"""What a release's files hold as they are written. It costs no kustomize run, and so says which releases to build."""

import re
from collections.abc import Iterator
from pathlib import Path

from lintkit.discovery.side import Side
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.values import list_at, text_at
from lintkit.sources import disk, sops
from lintkit.sources.content import Content
from lintkit.sources.discover import MANIFEST_SUFFIXES
from lintkit.sources.kustomization import KUSTOMIZATION_FILES

_DECLARING = "HelmRelease|Kustomization|Application|ApplicationSet"
_NAMED = "ConfigMap|Secret|Namespace|GitRepository|HelmRepository|OCIRepository|HelmChart|Bucket|ArtifactGenerator"
_WANTED = re.compile(rf"""kind["']?: *["']?(?:{_DECLARING}|{_NAMED})\b""")
_CRD = re.compile(r"^kind:\W*CustomResourceDefinition", re.M)
_GENERATORS = {"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}
_GROUP = re.compile(rb"""\bgroup["']?: *["']?([a-z][\w.-]+)""")
_WORD = re.compile(rb"[\w.-]+")


class Outlines:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._read: dict[Path, list[Manifest]] = {}

    def of(self, file: Path) -> list[Manifest]:
        """The objects that declare a release, or that a declaration can name."""
        if file not in self._read:
            self._read[file] = list(self._manifests(file)) if file.name.lower().endswith(MANIFEST_SUFFIXES) else []
        return self._read[file]

    def generated(self, file: Path) -> Iterator[tuple[str, str]]:
        """The kinds and names of what a kustomization generates."""
        kustomization = self._side.kustomizations.at(file.parent) if file.name in KUSTOMIZATION_FILES else None
        if kustomization:
            for field, kind in _GENERATORS.items():
                yield from ((kind, text_at(entry, "name")) for entry in list_at(kustomization.body, field))

    def _manifests(self, file: Path) -> list[Manifest]:
        if file.name in KUSTOMIZATION_FILES and self._side.kustomizations.at(file.parent):
            return []
        content, label = Content(), self._side.label(file)
        for document in documents.split(disk.decode(self._side.read(file), errors="replace")):
            if _WANTED.search(document.text) and not _CRD.search(document.text):
                content.add(Source(label, document.text, document.first_line), self._side.renderer.cache)
        return sops.with_placeholders(content).manifests


def defined_groups(text: bytes) -> set[str]:
    """The API groups that a file or a template may have CRDs for."""
    return {group.decode() for group in _GROUP.findall(text)} if b"CustomResourceDefinition" in text else set()


def words(text: bytes) -> set[bytes]:
    return set(_WORD.findall(text))
