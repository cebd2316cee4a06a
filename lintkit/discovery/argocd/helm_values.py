"""The values that Argo CD gives to `helm template`, in rising precedence."""

import glob
import posixpath
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from lintkit.discovery.argocd.application import ApplicationSource
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.side import Side
from lintkit.manifest.places import Place
from lintkit.manifest.values import dig, list_at, mapping_at, text_at
from lintkit.render import values
from lintkit.render.chart import Chart
from lintkit.render.values import Argument, Arguments
from lintkit.sources import disk
from lintkit.sources.remote import without_credentials


class _Location(NamedTuple):
    """A path from the root of a source's repository, or within a packaged chart if there is no `source`."""

    source: ApplicationSource | None
    path: str


class HelmValues:
    def __init__(self, source: ApplicationSource, side: Side) -> None:
        self._source, self._side = source, side
        self._helm = mapping_at(source.settings, "helm")
        self._names = [_expanded(text_at(name), source) for name in list_at(self._helm, "valueFiles")]

    def files(self) -> set[Path]:
        """Those in the work tree."""
        found: set[Path] = set()
        for name in (*self._names, *(text_at(each, "path") for each in list_at(self._helm, "fileParameters"))):
            with suppress(DeclarationError, UnavailableError):
                source, path = self._locate(name)
                if source and self._side.is_work_tree(source.url, source.revision, _fixed_part(path)):
                    found.update(_matching(self._side.work_tree.path(path), self._side.top))
        return found

    def arguments(self, chart: Chart) -> Arguments:
        given = [argument for name in self._names for argument in self._values_files(name, chart)]
        for field in ("valuesObject", "values"):
            if self._helm.get(field):
                given.append(self._inline(field))
                break
        for entry in list_at(self._helm, "parameters"):
            value = self._source.expand(text_at(entry, "value"))
            given.append(values.assignment(text_at(entry, "name"), value, dig(entry, "forceString") is True))
        for entry in list_at(self._helm, "fileParameters"):
            name = text_at(entry, "path")
            for label, data in self._read(name, chart) or self._missing(name, "fileParameters"):
                given.append(Argument("--set-file", f"{text_at(entry, 'name')}={label}", data))
        holder = Place(self._source.application.holder.manifest.source.file)
        return tuple(each if each.holder or each.flag == "--values" else each._replace(holder=holder) for each in given)

    def _inline(self, field: str) -> Argument:
        holder = self._source.application.holder
        label, path = f"{holder} values", (*self._source.field, "helm", field)
        written = values.in_manifest(label, holder.manifest, path)
        # An ApplicationSet's template, or a file of overrides, holds other values than those that are used.
        value = self._helm[field]
        return written._replace(data=value.encode() if isinstance(value, str) else values.inline(label, value).data)

    def _values_files(self, name: str, chart: Chart) -> list[Argument]:
        found = self._read(name, chart)
        if not found and self._helm.get("ignoreMissingValueFiles") is not True:
            self._missing(name, "valueFiles")
        return [Argument("--values", label, data) for label, data in found]

    def _missing(self, name: str, field: str) -> list[tuple[str, bytes]]:
        help = "A path starts at the chart, `/` at the repository, and `$NAME/` at the source with that `ref`."
        raise DeclarationError(
            f"{field} names {name}, which does not exist", help, (*self._source.field, "helm", field)
        )

    def _read(self, name: str, chart: Chart) -> list[tuple[str, bytes]]:
        source, path = self._locate(name)
        if source is None:
            return [(chart.path(each), chart.files[each]) for each in sorted(chart.files) if fnmatchcase(each, path)]
        checkout = self._side.checkout(source.url, source.revision, _fixed_part(path))
        files = (
            file for file in _matching(checkout.path(path), checkout.top) if disk.is_file_inside(file, checkout.top)
        )
        return [(checkout.label(file), disk.read_bytes(file)) for file in files]

    def _locate(self, name: str) -> _Location:
        if "://" in name:
            reason = f"its values file {without_credentials(name)} is not in a repository"
            raise UnavailableError(reason, "Check the chart itself, with `lintkit diff OLD NEW` and these values.")
        if name.startswith("$"):
            ref, _, path = name[1:].partition("/")
            lenders = [each for each in self._source.application.sources if text_at(each.settings, "ref") == ref]
            if not lenders:
                raise DeclarationError(f"No source has the ref {ref}, which {name} names", f"Add `ref: {ref}` to one.")
            return _Location(lenders[0], path)
        if self._source.is_packaged:
            return _Location(None, posixpath.normpath(name.lstrip("/")))
        return _Location(self._source, posixpath.join(self._source.path, name))


def _expanded(name: str, source: ApplicationSource) -> str:
    """A `$NAME/` at the start names a source, and is no variable."""
    ref, slash, path = name.partition("/")
    is_ref = ref.startswith("$") and not ref.lstrip("${").startswith("ARGOCD_")
    return ref + slash + source.expand(path) if is_ref else source.expand(name)


def _fixed_part(path: str) -> str:
    """The first folder, by which a repository that has no remote is known. The file itself may well be missing."""
    first, slash, _ = posixpath.normpath(path.lstrip("/")).partition("/")
    return first if slash and not glob.has_magic(first) else ""


def _matching(pattern: Path, top: Path) -> list[Path]:
    relative = pattern.relative_to(top).as_posix()
    if not glob.has_magic(relative):
        return [pattern]
    return [top / name for name in sorted(glob.glob(relative, root_dir=top, recursive=True))]  # noqa: PTH207
