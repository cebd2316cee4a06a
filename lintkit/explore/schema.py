"""A chart's values.schema.json, as far as the search needs it: which values it invites, takes and requires."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from types import NoneType
from typing import Any
from urllib.parse import unquote

from jsonschema import Draft7Validator, ValidationError, validators
from referencing import Registry

from lintkit.formats import patterns
from lintkit.manifest.values import Json, JsonObject, KeyPath, dig, list_at, mapping_at, text_at
from lintkit.template.conditions.terms import ITEM

_TYPES = {
    "object": dict,
    "array": list,
    "string": str,
    "boolean": bool,
    "integer": int,
    "number": int,
    "null": NoneType,
}
# References can multiply a short schema beyond measure.
_MOST_ALTERNATIVES, _MOST_REFERENCES = 50, 20_000


class Schema:
    """A schema that cannot be applied here objects to nothing: helm applies it before anything is reported."""

    def __init__(self, text: str) -> None:
        self._dialect = ""
        self._root: JsonObject = {}
        with suppress(ValueError, RecursionError):  # there is none, or `check` reports it
            self._dialect = text_at(json.loads(text), "$schema")
            self._root = mapping_at(json.loads(text, object_hook=_in_one_dialect))
        self._nodes: dict[KeyPath, list[JsonObject]] = {(): self._alternatives([self._root])}
        self._references = 0
        self._validator: Any = None

    def describes(self, path: KeyPath) -> bool:
        return any(self._at(path))

    def listed(self, path: KeyPath, keyword: str) -> list[Json]:
        """Its `enum` or `examples`."""
        return [item for node in self._at(path) for item in list_at(node, keyword) if item is not None]

    def types(self, path: KeyPath) -> list[type]:
        named = [name for node in self._at(path) for name in list_at(node, "type") or [node.get("type")]]
        return list(dict.fromkeys(kind for name, kind in _TYPES.items() if name in named))

    def takes(self, path: KeyPath, value: Json) -> bool:
        if not (own := self._below(path[:-1], path[-1])):
            return not any(
                parent.get("additionalProperties") is False and "patternProperties" not in parent
                for parent in self._at(path[:-1])[:1]
            )
        return any(not self._errors(node, value) for node in own)

    def lacking(self, values: JsonObject) -> Iterator[KeyPath]:
        """The values that it wants given, or given otherwise."""
        for error in self._errors(self._root, values):
            path = tuple(map(str, error.absolute_path))
            if error.validator == "required" and isinstance(error.validator_value, list):
                names = map(str, error.validator_value)
                yield from ((*path, name) for name in names if name not in mapping_at(error.instance))
            elif path:
                yield path

    def _at(self, path: KeyPath) -> list[JsonObject]:
        if path not in self._nodes:
            self._nodes[path] = self._alternatives(self._below(path[:-1], path[-1]))
        return self._nodes[path]

    def _below(self, path: KeyPath, step: str) -> list[JsonObject]:
        places = [("items",), ("additionalProperties",)] if step == ITEM else [("properties", step)]
        return [node for parent in self._at(path) for place in places if (node := mapping_at(parent, *place))]

    def _alternatives(self, nodes: list[JsonObject]) -> list[JsonObject]:
        """The nodes, with all that their `$ref`, `anyOf`, `oneOf` and `allOf` lead to."""
        found = list(nodes)
        for node in islice(found, _MOST_ALTERNATIVES):
            branches = (branch for keyword in ("anyOf", "oneOf", "allOf") for branch in list_at(node, keyword))
            found += filter(None, map(mapping_at, (self._referred(text_at(node, "$ref")), *branches)))
        return found

    def _referred(self, reference: str) -> Json:
        node: Json = self._root if reference.startswith("#/") else None
        for step in unquote(reference).split("/")[1:]:
            is_index = isinstance(node, list) and step.isdecimal()
            node = dig(node, int(step) if is_index else step.replace("~1", "/").replace("~0", "~"))
        return node

    def _errors(self, node: JsonObject, value: Json) -> list[ValidationError]:
        self._references = 0
        try:
            self._validator = self._validator or self._new_validator()
            return list(self._validator.evolve(schema=node).iter_errors(value))
        except Exception:  # jsonschema may raise anything for a schema that is itself invalid
            return []

    def _new_validator(self) -> Any:
        kind = validators.validator_for({"$schema": self._dialect}, Draft7Validator)

        def counted(keyword: str) -> Any:
            def follow(*arguments: Any) -> Any:
                self._references += 1
                if self._references > _MOST_REFERENCES:
                    raise RecursionError
                return kind.VALIDATORS[keyword](*arguments)

            return follow

        references = {keyword: counted(keyword) for keyword in kind.VALIDATORS if keyword.lower().endswith("ref")}
        # With a registry of its own, the validator downloads nothing.
        return validators.extend(kind, _WITH_RE2 | references)(self._root, registry=Registry())  # type: ignore[no-untyped-call]


def _in_one_dialect(node: JsonObject) -> JsonObject:
    """At a `$schema`, jsonschema would change to a validator that lacks the keywords below."""
    return {key: value for key, value in node.items() if key != "$schema"}


def _pattern(validator: Any, pattern: str, value: Json, schema: JsonObject) -> Iterator[ValidationError]:
    if isinstance(value, str) and not patterns.matches(pattern, value):
        yield ValidationError("does not match")


def _by_pattern(validator: Any, inner: JsonObject, value: Json, schema: JsonObject) -> Iterator[ValidationError]:
    for key, entry in mapping_at(value).items():
        for pattern in inner:
            if patterns.matches(pattern, key):
                yield from validator.descend(entry, inner[pattern], path=key)


def _additional(validator: Any, inner: Json, value: Json, schema: JsonObject) -> Iterator[ValidationError]:
    for key, entry in mapping_at(value).items():
        is_matched = any(patterns.matches(pattern, key) for pattern in mapping_at(schema, "patternProperties"))
        if not is_matched and key not in mapping_at(schema, "properties"):
            yield from validator.descend(entry, inner, path=key)


# In place of all the keywords that match with Python's `re`, which may take for ever where Helm's does not.
_WITH_RE2 = {
    "pattern": _pattern,
    "patternProperties": _by_pattern,
    "additionalProperties": _additional,
    "unevaluatedProperties": lambda *_: None,
}
