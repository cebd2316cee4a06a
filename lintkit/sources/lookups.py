"""Answering the template function `lookup` from a list of objects, with no socket."""

import json
from collections.abc import Iterator, Sequence

from lintkit.manifest.values import Mapping, text_at
from lintkit.sources import gotemplate
from lintkit.sources.chart import Chart

MISS = "lintkit-lookup-miss"


def rewrite(text: str) -> str:
    return gotemplate.rewrite_calls(text, "lookup", "list", ' | include "lintkit.lookup" | fromJson')


def definitions(chart: Chart, cluster: Sequence[Mapping], own_names: Sequence[str] | None) -> Iterator[str]:
    """The template that rewritten calls include, which prints the object as JSON or `{}`; then one for each object.

    They are separate since Helm limits the size of a file.
    """
    kinds = {kind for kind in {body["kind"] for body in cluster} if kind.encode() in chart.template_text}
    visible = [body for body in cluster if body["kind"] in kinds]
    # An object answers under any of its API versions, and a cluster-wide one in any namespace.
    lines = [
        '{{- define "lintkit.lookup" }}',
        '{{- $name := index . 3 | default "" }}',
        '{{- $exact := printf "%v/%v/%v" (index . 1) (index . 2 | default "") $name }}',
        '{{- $anywhere := printf "%v/*/%v" (index . 1) $name }}',
        "{{- if false }}",
        *(f"{{{{- else if has {_quote(key)} (list $exact $anywhere) }}}}{answer}" for key, answer in _answers(visible)),
    ]
    if own_names is not None:
        own = " ".join(f"(contains {_quote(name)} (toString $name))" for name in own_names)
        lines.append(f'{{{{- else if not (or false {own}) }}}}{{{{ fail (print "{MISS} " $exact) }}}}')
    yield "\n".join([*lines, "{{- else }}{}{{ end }}", "{{- end }}"])
    for number, body in enumerate(visible):
        yield f'{{{{ define "lintkit.object.{number}" }}}}{{{{ {_quote(json.dumps(body))} }}}}{{{{ end }}}}'


def _answers(cluster: list[Mapping]) -> Iterator[tuple[str, str]]:
    lists: dict[str, list[str]] = {}
    for number, body in enumerate(cluster):
        scope = f"{body['kind']}/{text_at(body, 'metadata', 'namespace') or '*'}/"
        answer = f'{{{{ template "lintkit.object.{number}" }}}}'
        yield scope + text_at(body, "metadata", "name"), answer
        for key in (scope, f"{body['kind']}//"):
            lists.setdefault(key, []).append(answer)
    yield from ((key, f'{{"items": [{",".join(items)}]}}') for key, items in lists.items())


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
