"""A chart's values.schema.json, as far as the search needs it: not to waste renders, and to give what it requires."""

import re
from collections.abc import Iterator

from jsonschema import Draft7Validator, validators
from jsonschema.exceptions import SchemaError, ValidationError
from referencing import Registry
from referencing.exceptions import Unresolvable

from lintkit.explore.documentation import Documentation
from lintkit.explore.trees import merged
from lintkit.manifest.values import Json, JsonObject, mapping_at
from lintkit.template.library import KeyPath


class Schema:
    """A schema that cannot be applied here objects to nothing: helm applies it before anything is reported."""

    def __init__(self, documentation: Documentation) -> None:
        self.documentation = documentation
        kind = validators.validator_for(documentation.schema, Draft7Validator)
        # With a registry of its own, the validator downloads nothing.
        self._validator = kind(documentation.schema, registry=Registry())

    def forms_taken(self, path: KeyPath, value: Json) -> list[Json]:
        """A schema that was generated from the defaults calls a number a string, where the default is blank."""
        return [form for form in (value, *([str(value)] if type(value) is int else [])) if self._takes(path, form)]

    def _takes(self, path: KeyPath, value: Json) -> bool:
        parent = self.documentation.schema_at(path[:-1])
        node = self.documentation.schema_at(path)
        if not node:
            return parent.get("additionalProperties") is not False or "patternProperties" in parent
        return not self._errors(node, value)

    def lacking(self, tree: JsonObject) -> Iterator[KeyPath]:
        """The values that the schema wants given, or given otherwise."""
        for error in self._errors(self.documentation.schema, merged(self.documentation.defaults, tree)):
            path = tuple(map(str, error.absolute_path))
            if error.validator == "required" and isinstance(error.validator_value, list):
                yield from ((*path, name) for name in error.validator_value if name not in mapping_at(error.instance))
            elif path:
                yield path

    def _errors(self, node: JsonObject, value: Json) -> list[ValidationError]:
        try:
            return list(self._validator.evolve(schema=node).iter_errors(value))
        except (Unresolvable, SchemaError, re.error, TypeError, AttributeError, RecursionError):
            return []
