"""The Applications of a kustomization that cannot be built here, such as one that downloads Argo CD beside them."""

import re
from collections.abc import Iterator

from lintkit.discovery.side import Side
from lintkit.manifest.objects import Manifest
from lintkit.sources import disk, gitops_kinds
from lintkit.sources import kustomize_fields as fields
from lintkit.sources.discover import Unit
from lintkit.sources.kustomization import Kustomization, patched_kinds

_KINDS = ("Application", "ApplicationSet", "AppProject")
_PLAIN_KIND = re.compile(r"\w+")  # a target's kind is a regular expression


def declared_in(unit: Unit, side: Side) -> Iterator[Manifest]:
    """Only those that kustomize would leave as they are written."""
    closure = side.kustomizations.closure(unit.path)
    edited = {part.file for one in closure if _may_edit(one) for part in side.kustomizations.closure_of(one)}
    files = (path for one in closure if one.file not in edited for path in one.resources)
    for file in dict.fromkeys(path for path in files if disk.is_file_inside(path, side.top)):
        yield from (m for m in side.outlines.of(file) if m.group == gitops_kinds.APPLICATION[0])


def _may_edit(one: Kustomization) -> bool:
    is_patched = any(kind in _KINDS or not _PLAIN_KIND.fullmatch(kind) for kind, _ in patched_kinds(one))
    return is_patched or fields.edits_beyond_patches(one.body)
