"""Answering the template function `lookup` from a list of objects, with no socket."""

import json
import re
from collections.abc import Iterator, Sequence

from lintkit.manifest.values import Json, Mapping, text_at
from lintkit.sources import gotemplate
from lintkit.sources.chart import Chart

MISS = "lintkit-lookup-miss"
_CALL = re.compile(rb"\blookup[\s)]")


def uses_lookup(chart: Chart) -> bool:
    return b"lookup" in chart.template_text and _CALL.search(chart.template_text) is not None


def rewrite(text: str) -> str:
    return gotemplate.rewrite_calls(text, "lookup", "list", ' | include "lintkit.lookup" | fromJson')


def definition(chart: Chart, cluster: Sequence[Mapping], own_names: Sequence[str] | None) -> str:
    """The template that rewritten calls include. It prints the object as JSON, or `{}`."""
    kinds = {kind for kind in {body["kind"] for body in cluster} if kind.encode() in chart.template_text}
    # An object answers under any of its API versions, and a cluster-wide one in any namespace.
    lines = [
        '{{- define "lintkit.lookup" }}',
        '{{- $name := index . 3 | default "" }}',
        '{{- $exact := printf "%v/%v/%v" (index . 1) (index . 2 | default "") $name }}',
        '{{- $anywhere := printf "%v/*/%v" (index . 1) $name }}',
        "{{- if false }}",
    ]
    for key, answer in _answers([body for body in cluster if body["kind"] in kinds]):
        lines.append(f"{{{{- else if has {_quote(key)} (list $exact $anywhere) }}}}{{{{ {_quote(answer)} }}}}")
    if own_names is not None:
        own = " ".join(f"(contains {_quote(name)} (toString $name))" for name in own_names)
        lines.append(f'{{{{- else if not (or false {own}) }}}}{{{{ fail (print "{MISS} " $exact) }}}}')
    return "\n".join([*lines, "{{- else }}{}{{ end }}", "{{- end }}"])


def _answers(cluster: list[Mapping]) -> Iterator[tuple[str, str]]:
    lists: dict[str, list[Json]] = {}
    for body in cluster:
        namespace = text_at(body, "metadata", "namespace")
        scope = f"{body['kind']}/{namespace or '*'}/"
        yield scope + text_at(body, "metadata", "name"), json.dumps(body)
        for key in {scope, f"{body['kind']}//"}:
            lists.setdefault(key, []).append(body)
    yield from ((key, json.dumps({"items": items})) for key, items in sorted(lists.items()))


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
