"""The values to try for each key: those that the chart shows, variations of them, and else ones that are made up."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from types import NoneType

from lintkit.explore import building
from lintkit.explore.building import AS_COLLECTION, AS_TEXT, SampleBuilder, add_new, gathered, is_guess
from lintkit.explore.documentation import Documentation
from lintkit.explore.trees import follow, replaced, settable
from lintkit.manifest.values import Json, KeyPath
from lintkit.report.yaml_text import as_yaml
from lintkit.template.conditions.terms import ITEM
from lintkit.template.conditions.uses import How, Use

_WORD = re.compile(r"[\w./:-]+")
_MOST_OPTIONAL_FIELDS = 16
_A_NUMBER = 2


class Samples:
    def __init__(self, uses: Iterable[Use], documentation: Documentation) -> None:
        self.documentation, self.schema = documentation, documentation.schema
        self._usages = gathered(uses)
        self._builder = SampleBuilder(self._usages)
        self._found: dict[KeyPath, list[Json]] = {}
        self._retyped: dict[KeyPath, list[Json]] = {}

    def of(self, path: KeyPath) -> list[Json]:
        """What the value may be set to, other than its default. The most ordinary comes first."""
        if path not in self._found:
            default, found = follow(self.documentation.defaults, path), self._found.setdefault(path, [])
            is_free = not (self._is_inside_scalar(path) or self.documentation.is_users_own(path))
            if is_free and self._is_invited(path):
                samples = [sample for sample in self._samples(path, default) if sample not in (None, default)]
                samples += self._with_optional_fields(path, default or next(iter(samples), None))
                add_new(found, (form for sample in samples for form in self._forms_taken(path, sample)[:1]))
        return self._found[path]

    def needed(self, path: KeyPath) -> Json:
        """A value for a field that the templates print without testing it first; None for any other."""
        usage = self._usages[path]
        return self._builder.build(path) if usage.hows and not usage.is_optional else None

    def optional(self, path: KeyPath) -> Json:
        """A value for a field that the templates print, tested or not."""
        return self._builder.build(path) if self._usages[path].hows - {How.TEST} else None

    def other_types(self, path: KeyPath) -> list[Json]:
        """Values for `settable(path)` that give the path each type which the schema allows besides its usual one."""
        top, kinds = settable(path), self.schema.types(path)
        if len(kinds) < 2 or not top or self._is_inside_scalar(top) or self.documentation.holds_users_own(top):
            return []
        if path not in self._retyped:
            rest, usual = path[len(top) :], [follow(self.documentation.defaults, top), *self.of(top)]
            holders = [value for value in usual if not rest or follow(value, rest) is not None]
            had = [follow(holder, rest) for holder in holders]
            built = {kind: self._of_type(path, kind, next(filter(None, had), None)) for kind in kinds}
            new = [value for kind, value in built.items() if type(value) is kind and kind not in map(type, had)]
            taken = [value for value in new if holders and self.schema.takes(path, value)]
            self._retyped[path] = [replaced(holders[0], rest, partial(_instead, value)) for value in taken]
        return self._retyped[path]

    def _of_type(self, path: KeyPath, kind: type, model: Json) -> Json:
        """Where it can be, the same as `model` in another form."""
        if kind is str and model is not None:
            return as_yaml(model) if isinstance(model, (list, dict)) else json.dumps(model)
        if kind is int:
            return int(model) if str(model).isdecimal() else _A_NUMBER
        return {bool: True, NoneType: None}[kind] if kind in (bool, NoneType) else self._builder.build(path, kind)

    def emptied(self, path: KeyPath) -> list[Json]:
        """The empty value, if the templates test for it."""
        default = follow(self.documentation.defaults, path)
        is_tested = How.TEST in self._usages[path].hows
        return [type(default)()] if default and is_tested and isinstance(default, (str, list)) else []

    def _forms_taken(self, path: KeyPath, value: Json) -> list[Json]:
        """A schema that was generated from the defaults calls a number a string, where the default is blank."""
        forms = [value, str(value)] if type(value) is int else [value]
        return [form for form in forms if self.schema.takes(path, form)]

    def _is_invited(self, path: KeyPath) -> bool:
        """By the documentation; or by a template that tests for a well-known field beside documented values."""
        if self.documentation.mentions(path):
            return True
        is_tested = How.TEST in self._usages[path].hows and self.documentation.mentions(path[:-1])
        return is_tested and bool(self._builder.known_structure(path))

    def _is_inside_scalar(self, path: KeyPath) -> bool:
        parents = (follow(self.documentation.defaults, path[:length]) for length in range(1, len(path)))
        return any(parent is not None and not isinstance(parent, dict) for parent in parents)

    def _samples(self, path: KeyPath, default: Json) -> Iterator[Json]:
        if isinstance(default, bool):
            yield not default
        elif choices := self.schema.listed(path, "enum"):
            yield from choices
        elif isinstance(default, dict) and default:
            yield from self._additions(path)
        elif isinstance(default, list) and default:
            yield from (building.doubled(default), *self._examples(path), *self._variants(path, default))
        else:
            yield from self._in_place_of(path, default)

    def _in_place_of(self, path: KeyPath, default: Json) -> Iterator[Json]:
        """For a scalar, or a value that is empty."""
        usage, examples = self._usages[path], self._examples(path)
        yield from map(building.doubled, examples)
        yield from _around(usage.constants, default)
        is_described = bool(examples and usage.children) or any(usage.constants)
        if not default and default != 0 and not is_described:
            built = self._builder.build(path, self.documentation.type_of(path, examples))
            if not examples or (type(built) is type(examples[0]) and not is_guess(built)):
                yield built
        if not usage.constants:
            yield from self._variants(path, default or next(iter(examples), None))

    def _examples(self, path: KeyPath) -> list[Json]:
        examples = (self._filled_in(path, example) for example in self.documentation.examples(path))
        return [example for example in examples if example not in (None, [], {}) and self._fits(path, example)]

    def _fits(self, path: KeyPath, example: Json) -> bool:
        """A comment may be about a neighbour of the key. This tells by the shape."""
        usage, item = self._usages[path], self._usages[(*path, ITEM)]
        if not isinstance(example, (list, dict)) or type(example) is type(follow(self.documentation.defaults, path)):
            return not (item.fields and item.hows <= {How.TEST} and isinstance(follow(example, (ITEM,)), str))
        if usage.hows & AS_TEXT and not (usage.hows & AS_COLLECTION or usage.children):
            return False
        return isinstance(self._builder.known_structure(path).get("sample", example), type(example))

    def _filled_in(self, path: KeyPath, example: Json) -> Json:
        """An example leaves blanks for its reader to fill."""
        if isinstance(example, list):
            return [self._filled_in((*path, ITEM), item) for item in example]
        if not isinstance(example, dict):
            return self.needed(path) if example in (None, "") else example
        filled = {key: self._filled_in((*path, key), value) for key, value in example.items()}
        return {key: value for key, value in filled.items() if value is not None}

    def _additions(self, path: KeyPath) -> Iterator[Json]:
        """More entries for a map that has some. Only one whose keys are free takes any."""
        usage = self._usages[path]
        if usage.hows & AS_COLLECTION:
            entry = self._builder.known_structure(path)
            if entry.get("repeats") and isinstance(entry["sample"], dict):
                yield self._builder.numbers.fill(entry)
            elif ITEM in usage.children:
                yield from self._examples(path)

    def _with_optional_fields(self, path: KeyPath, value: Json) -> Iterator[Json]:
        """A list or map whose first entry has one more of the fields that the templates test for."""
        first, item = follow(value, (ITEM,)), (*path, ITEM)
        if not isinstance(first, dict) or self.documentation.holds_users_own(path):
            return
        optional = [name for name in self._usages[item].fields if not first.get(name)]
        for name in [name for name in optional if self.documentation.mentions((*path, name))][:_MOST_OPTIONAL_FIELDS]:
            is_clear = self._usages[(*item, name)].hows - {How.TEST} or first.get(name) is False
            if is_clear and (built := self._builder.build((*item, name))) and not is_guess(built):
                entry = first | {name: built}
                yield [entry, *value[1:]] if isinstance(value, list) else {next(iter(value)): entry}

    def _variants(self, path: KeyPath, value: Json) -> Iterator[Json]:
        """The unusual strings that the field takes, such as a wildcard host."""
        if isinstance(value, list) and value:
            yield from ([variant] for variant in self._variants((*path, ITEM), value[0]))
        elif isinstance(value, dict):
            for key, inner in value.items():
                step = key if key in self._usages[path].children else ITEM
                yield from (value | {key: variant} for variant in self._variants((*path, step), inner))
        elif self._usages[path].hows & AS_TEXT and self.documentation.type_of(path, []) in (str, None):
            yield from self._builder.known_scalar(path).get("also", ())


def _instead(new: Json, _: Json) -> Json:
    return new


def _around(constants: list[Json], default: Json) -> Iterator[Json]:
    """The constants that the value is compared with, and for a number the next one up."""
    for constant in constants:
        if type(constant) is int and not isinstance(default, str):
            yield from (constant + 1, constant)
        elif (default is None or type(default) is type(constant)) and _WORD.fullmatch(str(constant)):
            yield constant
