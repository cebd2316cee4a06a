"""Answering the template function `lookup` from a list of objects, with no socket."""

import json
import os
from collections.abc import Iterator, Sequence

from lintkit.errors import LimitError
from lintkit.manifest import documents
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, JsonObject, text_at
from lintkit.render.values import Argument
from lintkit.sources import disk
from lintkit.template import lexer

MISS = "lintkit-lookup-miss"


def rewrite(text: str) -> str:
    # Backticks, since a value that is never run may be printed between quotes.
    return lexer.rewrite_calls(text, "lookup", "list", " | include `lintkit.lookup` | fromJson")


def rewrite_file(data: bytes) -> bytes:
    return rewrite(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")


def rewrite_values(data: bytes) -> bytes:
    """The calls in a values file's strings, which `tpl` may run. A broken file is left for helm to report."""
    if b"lookup" not in data or b"{{" not in data:
        return data
    try:
        before = [parse(document.text) for document in documents.split(disk.decode(data))]
    except (ParseError, LimitError, UnicodeDecodeError):
        return data
    after = _in_strings(before)
    return data if after == before else "\n---\n".join(_quote(part) for part in after if part is not None).encode()


def rewrite_argument(argument: Argument) -> Argument:
    if argument.data is not None:
        return argument._replace(data=(rewrite_values if argument.flag == "--values" else rewrite_file)(argument.data))
    if argument.flag != "--set-json":
        return argument._replace(text=rewrite(argument.text))
    key, equals, value = ("", "", argument.text) if argument.text.startswith("{") else argument.text.partition("=")
    return argument._replace(text=key + equals + os.fsdecode(rewrite_values(os.fsencode(value))))


def _in_strings(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _in_strings(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_in_strings, value))
    return rewrite(value) if isinstance(value, str) else value


def definitions(code: bytes, cluster: Sequence[JsonObject], own_names: Sequence[str] | None) -> Iterator[str]:
    """The template that rewritten calls include, which prints the object as JSON or `{}`; then one for each object.

    They are separate since Helm limits the size of a file.
    """
    kinds = {kind for kind in {body["kind"] for body in cluster} if kind.encode() in code}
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


def _answers(cluster: list[JsonObject]) -> Iterator[tuple[str, str]]:
    lists: dict[str, list[str]] = {}
    for number, body in enumerate(cluster):
        scope = f"{body['kind']}/{text_at(body, 'metadata', 'namespace') or '*'}/"
        answer = f'{{{{ template "lintkit.object.{number}" }}}}'
        yield scope + text_at(body, "metadata", "name"), answer
        for key in (scope, f"{body['kind']}//"):
            lists.setdefault(key, []).append(answer)
    yield from ((key, f'{{"items": [{",".join(items)}]}}') for key, items in lists.items())


def _quote(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)
