"""What a release's files hold as they are written. It costs no kustomize run, and so says which releases to build."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from lintkit.discovery.tree import Tree
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.values import list_at, text_at
from lintkit.sources import disk, gitops_kinds, sops
from lintkit.sources.content import Content, ParseCache
from lintkit.sources.discover import MANIFEST_SUFFIXES
from lintkit.sources.kustomization import KUSTOMIZATION_FILES

_DECLARING = "|".join(kind for _, kind in gitops_kinds.DECLARING)
_SOURCE_KINDS = ("GitRepository", "HelmRepository", "OCIRepository", "HelmChart")
_SOURCE_GROUP = re.compile(rb"source\.(?:toolkit|extensions)\.fluxcd\.io/")
_NAMED = "ConfigMap|Secret|Namespace|GitRepository|HelmRepository|OCIRepository|HelmChart|Bucket|ArtifactGenerator"
_NAMED += "|AppProject|ResourceSetInputProvider"
_WANTED = re.compile(rf"""kind["']?: *["']?(?:{_DECLARING}|{_NAMED})\b""")
_CRD = re.compile(r"^kind:\W*CustomResourceDefinition", re.M)
_VALUES = re.compile(r"\n  values:\n(?:(?:   .*| *(?:#.*)?)\n)*")
_GENERATORS = {"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}
_GROUP = re.compile(rb"""group(?<!\wgroup)["']?: *["']?([a-z][\w.-]+)""")
_WORD = re.compile(rb"[\w.-]+")


class Outlines:
    def __init__(self, tree: Tree, read: Callable[[Path], bytes], cache: ParseCache) -> None:
        self._tree, self._text_of, self._cache = tree, read, cache
        self._read: dict[Path, list[Manifest]] = {}
        self._words: dict[Path, set[bytes]] = {}
        self._sources: dict[tuple[str, str], list[Manifest]] = {}

    def of(self, file: Path) -> list[Manifest]:
        """The objects that declare a release, or that a declaration can name."""
        if file not in self._read:
            self._read[file] = list(self._manifests(file)) if file.name.lower().endswith(MANIFEST_SUFFIXES) else []
        return self._read[file]

    def words_in(self, file: Path) -> set[bytes]:
        """The releases of many clusters read the same files."""
        if file not in self._words:
            self._words[file] = words(self._text_of(file))
        return self._words[file]

    def generated(self, file: Path) -> Iterator[tuple[str, str]]:
        """The kinds and names of what a kustomization generates."""
        kustomization = self._tree.kustomizations.at(file.parent) if file.name in KUSTOMIZATION_FILES else None
        if kustomization:
            for field, kind in _GENERATORS.items():
                yield from ((kind, text_at(entry, "name")) for entry in list_at(kustomization.body, field))

    def anywhere(self, kind: str, name: str) -> list[Manifest]:
        """Flux's sources often lie in a folder that the root does not lead to."""
        return [each for each in self.sources_with(kind, name) if each.name == name] if kind in _SOURCE_KINDS else []

    def sources_with(self, kind: str, word: str) -> list[Manifest]:
        """Flux's sources of a kind, from all the files that have the word."""
        if (kind, word) not in self._sources:
            files = (file for file in self._source_files if word.encode() in self._text_of(file))
            self._sources[kind, word] = [each for file in files for each in self.of(file) if each.kind == kind]
        return self._sources[kind, word]

    @cached_property
    def _source_files(self) -> list[Path]:
        names = disk.names_below(self._tree.top, MANIFEST_SUFFIXES)
        return [Path(name) for name in names if _SOURCE_GROUP.search(self._tree.texts[name])]

    def _manifests(self, file: Path) -> list[Manifest]:
        if file.name in KUSTOMIZATION_FILES and self._tree.kustomizations.at(file.parent):
            return []
        if not _WANTED.search(text := disk.decode(self._text_of(file), errors="replace")):
            return []
        content, label = Content(), self._tree.label(file)
        for document in documents.split(text):
            if _WANTED.search(document.text) and not _CRD.search(document.text):
                content.add(Source(label, _without_values(document.text), document.first_line), self._cache)
        return sops.with_placeholders(content).manifests


def _without_values(document: str) -> str:
    """They are most of a HelmRelease, and nothing asks an outline for them. An alias may need an anchor in them."""
    values = _VALUES.search(document) if "\nkind: HelmRelease\n" in document else None
    if values is None or "*" in (rest := document[values.end() :]):
        return document
    return f"{document[: values.start()]}\n{rest}"


def defined_groups(text: bytes) -> set[str]:
    """The API groups that a file or a template may have CRDs for."""
    return {group.decode() for group in _GROUP.findall(text)} if b"CustomResourceDefinition" in text else set()


def has_word(text: bytes, word: bytes) -> bool:
    pattern = rb"%b(?<![\w.-]%b)(?![\w.-])" % (re.escape(word), re.escape(word))
    return bool(word) and re.search(pattern, text) is not None


def words(text: bytes) -> set[bytes]:
    return set(_WORD.findall(text))
