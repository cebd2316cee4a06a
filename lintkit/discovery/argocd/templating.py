"""Fills an ApplicationSet's templates. Go templates run in the real helm, which has the same engine and Sprig."""

import json
import re
from collections.abc import Callable, Sequence

from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.manifest.parse import parse
from lintkit.manifest.values import Json, JsonObject, dig, list_at
from lintkit.render.renderer import Renderer
from lintkit.sources import archive
from lintkit.sources.helm_program import find_helm, offline_environment
from lintkit.template.lexer import rewrite_calls

NO_VALUE = "<no value>"
_TAG = re.compile(r"\{\{(.*?)\}\}", re.S)
_LOOKS_UP_KEY = re.compile(r"\b(?:index|get|dig)\b")
_TEXT_MAP = re.compile(r"\bindex\s+\$?\.metadata\.")
_LOCATION = re.compile(r".*(?:\.tpl:\d+(?::\d+)?\)?:)\s*(?:executing \S+ at )?", re.S)

# Argo CD's own two functions, and the loop that runs each template with its parameters.
_FUNCTIONS = r"""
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
{{- $results := list }}
{{- range $work.jobs }}
  {{- $filled := list }}
  {{- $parameters := .parameters }}
  {{- range .templates }}{{ $filled = append $filled (include . $parameters) }}{{ end }}
  {{- $results = append $results $filled }}
{{- end }}
results: {{ toJson $results }}
"""


class Templating:
    """The template language of one ApplicationSet."""

    def __init__(self, spec: JsonObject, renderer: Renderer) -> None:
        self.is_go = dig(spec, "goTemplate") is True
        self._is_strict = "missingkey=error" in list_at(spec, "goTemplateOptions")
        self._renderer = renderer

    def fill(self, template: Json, parameter_sets: Sequence[JsonObject], lenient: bool = False) -> list[Json]:
        """`template` once for each set. If `lenient`, a text that names a missing parameter is left as it is."""
        texts = list(dict.fromkeys(_templated_texts(template)))
        if not texts or not parameter_sets:
            return [template] * len(parameter_sets)
        if self.is_go:
            rows = self._run_go(texts, parameter_sets)
            rows = [[self._settled(*pair, lenient) for pair in zip(texts, row, strict=True)] for row in rows]
        else:
            rows = [[_substituted(text, parameters) for text in texts] for parameters in parameter_sets]
        return [_replaced(template, dict(zip(texts, row, strict=True))) for row in rows]

    def _run_go(self, texts: list[str], parameter_sets: Sequence[JsonObject]) -> list[list[str]]:
        names = [f"text{index}" for index in range(len(texts))]
        jobs = [{"templates": names, "parameters": parameters} for parameters in parameter_sets]
        files = {
            "Chart.yaml": "{apiVersion: v2, name: set, version: 1.0.0}",
            "work.json": json.dumps({"jobs": jobs}),
            "templates/_functions.tpl": _FUNCTIONS,
            "templates/results.yaml": _LOOP,
        }
        for name, text in zip(names, texts, strict=True):
            files[f"templates/_{name}.tpl"] = f'{{{{define "{name}"}}}}{_for_helm(text)}{{{{end}}}}'
        chart = self._renderer.workspace.write(
            archive.pack({name: text.encode() for name, text in files.items()}), ".tgz"
        )
        command = [find_helm(), "template", str(chart)]
        result = self._renderer.start(command, "Filling an ApplicationSet's template", offline_environment()).wait()
        if not result.ok:
            raise self._failure(result.errors)
        rows: list[list[str]] = parse(result.output.decode(errors="replace"))["results"]
        return rows

    def _settled(self, text: str, filled: str, lenient: bool) -> str:
        """Helm lets a missing key pass, so what Argo CD makes of one is told from the output."""
        if NO_VALUE not in filled:
            return filled
        if lenient:
            return text
        if _TEXT_MAP.search(text):
            return filled.replace(NO_VALUE, "")  # Argo CD holds labels and annotations in maps of strings
        if self._is_strict and not _LOOKS_UP_KEY.search(text):
            shown = text if "\n" not in text else "A template"
            raise DeclarationError(f"{shown} names a parameter that the generator does not give", _MEND)
        return filled

    def _failure(self, errors: str) -> Exception:
        reason = " ".join(_LOCATION.sub("", errors.partition("Use --debug")[0]).split())[:300]
        if "parse error" in errors or self._is_strict:
            return DeclarationError(f"A template cannot be filled: {reason}", _MEND)
        # Without missingkey=error, Argo CD goes on past a missing key where Helm stops.
        return UnavailableError(f"helm could not fill its template: {reason}", _MEND)


_MEND = "Correct the template, or give the parameter in every parameter set."


def _for_helm(text: str) -> str:
    text = rewrite_calls(text, "normalize", 'include "normalize"')
    return rewrite_calls(text, "slugify", "list", ' | include "slugify"')


def _substituted(text: str, parameters: JsonObject) -> str:
    """Without Go templates, a tag that names no text parameter stays as it is."""
    return _TAG.sub(lambda tag: found if isinstance(found := parameters.get(tag[1].strip()), str) else tag[0], text)


def _templated_texts(template: Json) -> list[str]:
    found: list[str] = []

    def collect(text: str) -> str:
        if "{{" in text:
            found.append(text)
        return text

    _each_text(template, collect)
    return found


def _replaced(template: Json, filled: dict[str, str]) -> Json:
    return _each_text(template, lambda text: filled.get(text, text))


def _each_text(value: Json, change: Callable[[str], str]) -> Json:
    """Keys are templates too."""
    if isinstance(value, dict):
        return {change(key): _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
