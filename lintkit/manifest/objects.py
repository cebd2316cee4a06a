"""One Kubernetes object as it was written, and where."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from lintkit.manifest.places import Place
from lintkit.manifest.scalars import key_text
from lintkit.manifest.values import FieldPath, JsonObject, dig, mapping_at, text_at

GroupKind = tuple[str, str]
NAME_LABEL = "kubernetes.io/metadata.name"  # the server puts it on every Namespace


class Origin(Protocol):
    """The program that rendered a document. It can say which line of the user's own files wrote a field."""

    def trace(self, wanted: "Sequence[tuple[Manifest, FieldPath]]") -> list[Place | None]: ...


class Source(NamedTuple):
    """One document. With an `origin`, `text` is that program's output and not what `file` holds."""

    file: str
    stored: str | bytes  # the text; compressed where there is very much of it
    first_line: int = 1
    template: str = ""  # Helm's name for the file: shop/templates/web.yaml
    origin: Origin | None = None
    walked: bool = False  # found in a folder, where it may as well be some other tool's input

    @property
    def text(self) -> str:
        return (
            self.stored if isinstance(self.stored, str) else zlib.decompress(self.stored).decode(errors="surrogatepass")
        )

    def compressed(self) -> "Source":
        return self._replace(stored=zlib.compress(self.text.encode(errors="surrogatepass"), 1))


class Manifest:
    """`root` leads from the top of the document to the object: it is not empty for an item of a List."""

    __slots__ = ("api_version", "body", "group", "kind", "name", "root", "source")

    def __init__(self, body: JsonObject, source: Source, root: FieldPath = ()) -> None:
        self.body, self.source, self.root = body, source, root
        self.api_version = text_at(body, "apiVersion")
        self.group = self.api_version.rpartition("/")[0]
        self.kind = text_at(body, "kind")
        name = dig(body, "metadata", "name")
        self.name = key_text(name) if isinstance(name, (int, float)) else text_at(name)

    def __str__(self) -> str:
        return f"{self.kind or 'object'}/{self.name or text_at(self.body, 'metadata', 'generateName') or '(unnamed)'}"

    @property
    def namespace(self) -> str:
        return text_at(self.body, "metadata", "namespace")

    @property
    def labels(self) -> JsonObject:
        return mapping_at(self.body, "metadata", "labels")

    @property
    def annotations(self) -> JsonObject:
        return mapping_at(self.body, "metadata", "annotations")

    @property
    def is_crd(self) -> bool:
        return self.kind == "CustomResourceDefinition" and self.group == "apiextensions.k8s.io"


def defined_kind(crd: Manifest) -> GroupKind:
    return text_at(crd.body, "spec", "group"), text_at(crd.body, "spec", "names", "kind")
