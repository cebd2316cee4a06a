"""Fills the Go templates of an ApplicationSet or a ResourceSet. Helm has the same engine and Sprig, so it runs them."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lintkit.discovery.declaration import UnavailableError
from lintkit.manifest.parse import parse
from lintkit.manifest.values import Json, JsonObject, dig
from lintkit.render.renderer import Renderer
from lintkit.sources import archive
from lintkit.sources.helm_program import find_helm, offline_environment
from lintkit.template import lexer

NO_VALUE = "<no value>"
_KEYS = re.compile(r"(\$\w*)?((?:\.[^\W\d]\w*)+)")
_PLAIN = re.compile(r"\{\{\s*\$?\.([^\W\d]\w*(?:\.[^\W\d]\w*)*)\s*\}\}")
_LOCATION = re.compile(r".*(?:\.tpl:\d+(?::\d+)?\)?:)\s*(?:executing \S+ at )?", re.S)

# `lacks` takes a map in which to note a missing key, a value, and the keys to follow from it.
_FUNCTIONS = r"""
{{- define "lacks" }}
  {{- $notes := first . }}{{ $value := index . 1 }}{{ $path := index . 2 }}
  {{- range splitList "." (trimPrefix "." $path) }}
    {{- if not (kindIs "map" $value) }}
    {{- else if hasKey $value . }}{{ $value = index $value . }}
    {{- else }}{{ $value = "" }}{{ $_ := set $notes "missing" (default $path $notes.missing) }}true
    {{- end }}
  {{- end }}
{{- end }}
{{- define "normalize" }}
  {{- regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}
{{- end }}
{{- define "slugify" }}
  {{- $size := ternary (first .) 50 (gt (len .) 1) | int }}
  {{- $atWord := ternary (first (rest .)) true (gt (len .) 2) }}
  {{- $slug := regexReplaceAll "[-.]+" (include "normalize" (last .)) "-" }}
  {{- if and $atWord (gt (len $slug) $size) }}
    {{- $slug = regexReplaceAll "-[^-]*$" (trunc (int (add1 $size)) $slug) "" }}
  {{- end }}
  {{- trunc $size $slug }}
{{- end }}
"""
_LOOP = """\
{{- $work := .Files.Get "work.json" | fromJson }}
{{- $rows := list }}
{{- range $parameters := $work.parameterSets }}
  {{- $row := list }}
  {{- range $work.templates }}
    {{- $notes := dict "missing" "" }}
    {{- $text := include . (list $notes $parameters) }}
    {{- $row = append $row (list $text $notes.missing) }}
  {{- end }}
  {{- $rows = append $rows $row }}
{{- end }}
rows: {{ toJson $rows }}
"""
# Both sides of a diff mostly ask for the same.
_ANSWERS: "WeakKeyDictionary[Renderer, dict[str, list[list[Filled]]]]" = WeakKeyDictionary()


class Filled(NamedTuple):
    text: str
    missing: str = ""  # the first key that `missingkey=error` stops at, such as `.values.tag`; `text` is then of no use


class TemplateError(Exception):
    """Go's own words for a template that cannot be parsed or run."""


def fill(
    texts: Sequence[str], parameter_sets: Sequence[JsonObject], renderer: Renderer, is_strict: bool
) -> list[list[Filled]]:
    """Each text for each set. `is_strict` is Go's `missingkey=error`. Beside Sprig, `normalize` and `slugify` work."""
    columns = {text: [_plain(text, parameters) for parameters in parameter_sets] for text in texts}
    if hard := [text for text, column in columns.items() if None in column]:
        rows = _by_helm(hard, parameter_sets, renderer, is_strict)
        columns |= {text: [row[index] for row in rows] for index, text in enumerate(hard)}
    return [[columns[text][index] or Filled("") for text in texts] for index in range(len(parameter_sets))]


def _plain(text: str, parameters: JsonObject) -> Filled | None:
    """Most templates only print text parameters, for which no program need be started."""
    parts: list[Json] = lexer.split(text)
    if "{{" in parts[-1]:  # an action that is never closed
        return None
    keys = map(_PLAIN.fullmatch, parts[1::2])
    parts[1::2] = [dig(parameters, *found[1].split(".")) if found else None for found in keys]
    return Filled("".join(parts)) if all(isinstance(part, str) for part in parts) else None


def _by_helm(
    texts: list[str], parameter_sets: Sequence[JsonObject], renderer: Renderer, is_strict: bool
) -> list[list[Filled]]:
    names = [f"text{index}" for index in range(len(texts))]
    files = {
        "Chart.yaml": "{apiVersion: v2, name: set, version: 1.0.0}",
        "work.json": json.dumps({"templates": names, "parameterSets": parameter_sets}),
        "templates/_functions.tpl": _FUNCTIONS,
        "templates/rows.yaml": _LOOP,
        **{f"templates/_{name}.tpl": _defined(name, text, is_strict) for name, text in zip(names, texts, strict=True)},
    }
    answers, key = _ANSWERS.setdefault(renderer, {}), repr(files)
    if key not in answers:
        chart = renderer.workspace.write(archive.pack({name: text.encode() for name, text in files.items()}), ".tgz")
        result = renderer.start(
            [find_helm(), "template", str(chart)], "Filling a template", offline_environment()
        ).wait()
        if not result.ok:
            reason = " ".join(_LOCATION.sub("", result.errors.partition("Use --debug")[0]).split())
            if "<define>" in reason:  # each text is made a named template here, within which Go allows no other
                raise UnavailableError("its template uses `define`", "Write the defined text in place.")
            raise TemplateError(reason[:300])
        rows = parse(result.output.decode(errors="replace"))["rows"]
        answers[key] = [[Filled(*each) for each in row] for row in rows]
    return answers[key]


def _defined(name: str, text: str, is_strict: bool) -> str:
    """Helm treats a missing key in a third way of its own, so each use of a key is rewritten."""
    text = lexer.rewrite_calls(text, "normalize", 'include "normalize"')
    text = lexer.rewrite_calls(text, "slugify", "list", ' | include "slugify"')
    text = "".join(_with_keys(piece, is_strict) if is_action else piece for piece, is_action in lexer.pieces(text))
    start = "{{$lintkitNotes := first .}}{{$ := last .}}{{range list $}}"
    return f'{{{{define "{name}"}}}}{start}{text}{{{{end}}}}{{{{end}}}}'


def _with_keys(action: str, is_strict: bool) -> str:
    if lexer.first_word(action) == "/*":
        return action
    code = " ".join(_looked_up(token, is_strict) for token in lexer.tokens(action))
    return ("{{- " if lexer.trims_before(action) else "{{ ") + code + (" -}}" if lexer.trims_after(action) else " }}")


def _looked_up(token: str, is_strict: bool) -> str:
    found = _KEYS.fullmatch(token)
    if found is None or (found[1] and found[1] != "$" and token.rpartition(".")[2][0].isupper()):
        return token  # `$version.Major` is a method, and no key
    base, keys = found[1] or "", found[2].split(".")[1:]
    # In parentheses, the key of a missing value is missing too, and no error.
    value = "(" * len(keys) + base + "".join(f".{key})" for key in keys)
    if not is_strict:
        return value
    return f'(ternary "" {value} (ne "" (include "lacks" (list $lintkitNotes {base or "."} "{found[2]}"))))'
