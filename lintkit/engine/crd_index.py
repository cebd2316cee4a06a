"""The CRDs that one part of the input brings and another needs. A part is opened only if it names the wanted kind."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from lintkit.cluster.release import GroupKind, defined_kind
from lintkit.engine import inputs
from lintkit.engine.loading import Loader
from lintkit.engine.settings import RunConfig
from lintkit.engine.variants import Variants
from lintkit.errors import LintkitError
from lintkit.manifest.objects import Manifest, Source
from lintkit.render.renderer import Renderer
from lintkit.sources import disk
from lintkit.sources.content import UnreadableError
from lintkit.sources.discover import ARCHIVE_SUFFIXES, Unit
from lintkit.sources.kustomization import Kustomizations


class CrdIndex:
    """`units` gives all that is in sight. It is called only once some kind is missing."""

    def __init__(self, units: Callable[[], list[Unit]], variants: Variants, run_config: RunConfig) -> None:
        self._units, self._variants, self._run_config = units, variants, run_config
        self._found: dict[GroupKind, Manifest | None] = {}
        self._defined: dict[Unit, dict[GroupKind, Manifest]] = {}

    def find(self, kind: GroupKind) -> Manifest | None:
        """None where the parts disagree, since it is not known which of them the cluster has."""
        if kind not in self._found:
            words = [os.fsencode(word) for word in kind]
            suspects = (unit for unit, text in self._texts if all(word in text for word in words))
            offered = (crd for unit in suspects if (crd := self._definitions(unit).get(kind)))
            first = next(offered, None)
            agree = first is not None and all(crd.body.get("spec") == first.body.get("spec") for crd in offered)
            self._found[kind] = first if agree else None
        return self._found[kind]

    @cached_property
    def _texts(self) -> list[tuple[Unit, bytes]]:
        kustomizations, found = Kustomizations(), []
        for unit in self._units():
            texts = {path: _crd_text(path) for path in sorted(inputs.files_of(unit, kustomizations))}
            if text := b"\n".join(filter(None, texts.values())):
                files = tuple(file for file in unit.files if texts[disk.normal(file.path)])
                found.append((unit._replace(files=files), text))
        return found

    def _definitions(self, unit: Unit) -> dict[GroupKind, Manifest]:
        """Of a chart's sets of values, the first that brings a CRD decides."""
        if unit not in self._defined:
            defined = self._defined[unit] = {}
            with Renderer() as renderer:
                for variant in self._variants.of(None, unit):
                    for crd in (
                        m for m in Loader(self._run_config, renderer).installed(unit, variant).manifests if m.is_crd
                    ):
                        defined.setdefault(defined_kind(crd), Manifest(crd.body, Source(crd.source.file, "")))
        return self._defined[unit]


def _crd_text(path: Path) -> bytes:
    if not path.name.lower().endswith(ARCHIVE_SUFFIXES):
        text = disk.peek(path)
        return text if inputs.CRD.search(text) else b""
    from lintkit.render import chart as charts

    try:
        family = list(charts.load(path, str(path), path.parent).family())
    except (UnreadableError, LintkitError):
        return b""
    return b"\n".join(text for chart in family for text in chart.files.values() if inputs.CRD.search(text))
