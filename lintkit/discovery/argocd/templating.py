"""Fills an ApplicationSet's templates, in either of its two languages."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from lintkit.discovery import go_templates
from lintkit.discovery.declaration import DeclarationError
from lintkit.manifest.values import Json, JsonObject, dig, list_at
from lintkit.render.renderer import Renderer

_TAG = re.compile(r"\{\{(.*?)\}\}", re.S)
# Argo CD holds these in maps of strings, where `index` gives an empty one for a missing key, as `get` always does.
_TEXT_MAP = re.compile(r"\bindex(?=\s+\$?\.metadata\.(?:labels|annotations)\s)")
_TEMPLATE = ("spec", "template")
_MEND = "Correct the template, or give the parameter in every parameter set."


class FillingError(DeclarationError):
    """A template fails with the parameters that it was given."""


class Templating:
    """The template language of one ApplicationSet."""

    def __init__(self, spec: JsonObject, renderer: Renderer) -> None:
        self.is_go = dig(spec, "goTemplate") is True
        self._is_strict = "missingkey=error" in list_at(spec, "goTemplateOptions")
        self._renderer = renderer

    def fill(self, template: Json, parameter_sets: Sequence[JsonObject], later: Collection[str] = ()) -> Iterator[Json]:
        """`template` once for each set. A text in `later` is left as it is if it names a missing parameter."""
        texts = templated_texts(template)
        rows: Iterable[dict[str, str]]
        if self.is_go:
            now = self._go_rows([text for text in texts if text not in later], parameter_sets, may_lack=False)
            rest = self._go_rows([text for text in texts if text in later], parameter_sets, may_lack=True)
            rows = map(dict.__or__, now, rest)
        else:
            rows = ({text: _substituted(text, parameters) for text in texts} for parameters in parameter_sets)
        return (_replaced(template, row) if texts else template for row in rows)

    def _go_rows(self, texts: list[str], sets: Sequence[JsonObject], may_lack: bool) -> Iterator[dict[str, str]]:
        try:
            as_run = [_TEXT_MAP.sub("get", text) for text in texts]
            rows = go_templates.fill(as_run, sets, self._renderer, is_strict=self._is_strict or may_lack)
        except go_templates.TemplateError as error:
            raise FillingError(f"A template cannot be filled: {error}", _MEND, _TEMPLATE) from None
        for row in rows:
            if not may_lack and (missing := next((each.missing for each in row if each.missing), "")):
                message = (
                    f"A template names {missing}, which the generator does not give, and `missingkey=error` is set"
                )
                help = (
                    "Give the parameter in every parameter set. To have a default, use `dig`: `default` comes too late."
                )
                raise FillingError(message, help, _TEMPLATE)
            yield {text: each.text for text, each in zip(texts, row, strict=True) if not each.missing}


def templated_texts(template: Json) -> list[str]:
    found: dict[str, str] = {}
    _each_text(template, lambda text: found.setdefault(text, text) if "{{" in text else text)
    return list(found)


def _substituted(text: str, parameters: JsonObject) -> str:
    """Without Go templates, a tag that names no text parameter stays as it is."""
    return _TAG.sub(lambda tag: found if isinstance(found := parameters.get(tag[1].strip()), str) else tag[0], text)


def _replaced(template: Json, filled: dict[str, str]) -> Json:
    return _each_text(template, lambda text: filled.get(text, text))


def _each_text(value: Json, change: Callable[[str], str]) -> Json:
    """Keys are templates too."""
    if isinstance(value, dict):
        return {change(key): _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
