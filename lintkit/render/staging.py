"""The temporary copy of a chart that helm renders, changed so that an offline render is the real one."""

from collections.abc import Sequence
from typing import NamedTuple

from lintkit.catalog import rules_folder, table
from lintkit.manifest.values import JsonObject
from lintkit.render import lookups, schemas, trace
from lintkit.render.chart import Chart
from lintkit.render.values import Arguments
from lintkit.template import lexer

ENABLED_PREFIX = "# lintkit-enabled: "

# `--api-versions` can only add to Helm's built-in list, so the prelude keeps just the entries that were added.
_PRELUDE = """\
{{- define "lintkit.visit" }}
PREFIX{{ .path }}/
  {{- if .capabilities }}{{ $_ := set .scope "Capabilities" .capabilities }}{{ end }}
  {{- range $name, $scope := .scope.Subcharts }}
    {{- $path := printf "%s/charts/%s" $.path $name }}
    {{- include "lintkit.visit" (dict "scope" $scope "path" $path "capabilities" $.capabilities) }}
  {{- end }}
{{- end }}
{{- $_ := set .Release "Revision" REVISION }}
{{- $real := dict }}
{{- if COUNT }}
  {{- $all := .Capabilities.APIVersions }}{{ $kube := .Capabilities.KubeVersion }}
  {{- $_ := set $real "APIVersions" (slice $all (sub (len $all) COUNT)) }}
  {{- $_ := set $real "HelmVersion" .Capabilities.HelmVersion }}
  {{- $_ := set $real "KubeVersion" (dict "Major" $kube.Major "Minor" $kube.Minor) }}
  {{- range list "Version" "GitVersion" "String" }}{{ $_ := set $real.KubeVersion . $kube.Version }}{{ end }}
{{- end }}
{{- include "lintkit.visit" (dict "scope" . "path" .Chart.Name "capabilities" $real) }}
"""


class RenderSpec(NamedTuple):
    """One render. Files are named as reports name them."""

    values: Arguments
    release: str
    namespace: str
    kube_version: str
    apis: Sequence[str] = ()  # all of .Capabilities.APIVersions; empty for a chart that never asks
    revision: int = 1  # above 1, an upgrade
    cluster: Sequence[JsonObject] = ()  # what `lookup` finds
    clock: str = ""  # a Go duration to add to `now`
    metadata: tuple[tuple[str, str], ...] = ()  # fields of Chart.yaml to override
    without_schemas: bool = False
    schema_faults: frozenset[tuple[str, str]] = frozenset()  # the file and the pointer of each keyword to leave out
    ignore_fail: bool = False  # `fail` does nothing
    blanked: frozenset[str] = frozenset()
    traced: frozenset[str] = frozenset()
    own_names: Sequence[str] | None = None  # if set, a lookup of any other missing object stops the render
    goes_on: bool = True  # past a failure, to find what lies behind it
    is_constant: bool = False  # nothing is random, the clock stands still, and no key is generated


def stage(chart: Chart, spec: RenderSpec) -> dict[str, bytes]:
    files = _chart_files(chart, spec)
    files["Chart.yaml"] = chart.metadata_with(spec.metadata)
    prelude = _PRELUDE.replace("PREFIX", ENABLED_PREFIX).replace("REVISION", str(spec.revision))
    prelude = prelude.replace("COUNT", str(len(spec.apis)))
    if chart.looks_up(spec.values):
        answers = lookups.definitions(chart.code_with(spec.values), spec.cluster, spec.own_names)
        files.update({f"templates/_lintkit_lookup_{number}": text.encode() for number, text in enumerate(answers)})
    if spec.is_constant:
        files["templates/_lintkit_constants.tpl"] = (rules_folder() / "tables" / "constants.tpl").read_bytes()
    # Helm runs the deepest template first.
    depth = max(name.count("/") for name in files)
    files["templates/" + "z/" * depth + "lintkit.yaml"] = prelude.encode()
    return files


def _chart_files(chart: Chart, spec: RenderSpec) -> dict[str, bytes]:
    files = chart.files | chart.data_with_lookups
    for number, (name, data) in enumerate(chart.files.items()):
        if name.startswith("templates/"):
            files.update(_template_files(name, data, chart.path(name), number, spec))
    left_out = sorted(pointer for path, pointer in spec.schema_faults if path == chart.path(schemas.FILE))
    if (schema := files.pop(schemas.FILE, None)) is not None and not spec.without_schemas:
        files[schemas.FILE] = schemas.staged(schema, left_out)
    for number, subchart in enumerate(chart.subcharts):
        files.update({f"charts/{number}/{name}": data for name, data in _chart_files(subchart, spec).items()})
    return files


def _template_files(name: str, data: bytes, path: str, number: int, spec: RenderSpec) -> dict[str, bytes]:
    if path in spec.blanked:
        return {name: b""}
    text = lookups.rewrite(data.decode(errors="surrogateescape"))
    if spec.is_constant:
        text = _with_constants(text)
    if spec.ignore_fail:
        text = lexer.rewrite_calls(text, "fail", "trunc 0")
    if spec.clock:
        text = lexer.rewrite_calls(text, "now", f'(dateModify "{spec.clock}" now)')
    texts = trace.instrument(name, text, number) if path in spec.traced else {name: text}
    return {name: text.encode(errors="surrogateescape") for name, text in texts.items()}


def _with_constants(text: str) -> str:
    for function, (start, end) in table("helm.yaml")["constant_functions"].items():
        text = lexer.rewrite_calls(text, function, start, end)
    return text
