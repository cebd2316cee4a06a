"""The values and the named templates behind a field of a rendered object, found by reading the templates."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lintkit.manifest.values import FieldPath, Json, KeyPath, dig
from lintkit.render.defines import TemplateFile
from lintkit.render.usage import Usage
from lintkit.render.values import scalars
from lintkit.template.library import ANY
from lintkit.template.reads.interpreter import Site

_INCLUDE = re.compile(r"""\b(?:include|template)\s+["`]([^"`]+)["`]""")
_KEY = re.compile(r"""^[\s-]*["']?([\w./-]+)["']?\s*:(?:\s|$)""")
_ACTION = re.compile(r"\{\{.*?\}\}")
_STARTS_ANEW = re.compile(r"^---|\{\{-?\s*define\s")
_DEEPEST = 5
_MOST_VALUES = 4


class Line(NamedTuple):
    file: TemplateFile
    number: int
    define: str = ""  # the named template that it is in

    @property
    def text(self) -> str:
        return self.file.lines[self.number - 1]


Chain = tuple[Line, ...]  # from the template, through each `include`, to the line that writes the field


class _OpenKey(NamedTuple):
    name: str
    indent: int
    has_block: bool  # further keys may stand below it


class Provenance(NamedTuple):
    chain: Chain
    values: tuple[FieldPath, ...]


def of_field(usage: Usage, helm_path: str, line: int | None, path: FieldPath, value: Json) -> Provenance:
    """`line` is the template's line that brought the field in, where that is known."""
    template = usage.file(helm_path)
    keys = [step for step in path if isinstance(step, str)]
    numbers = [line] if line else _lines_with(template, ["include", "template", *keys])
    chains = list(_chains(usage, [Line(template, number) for number in numbers], (), set()))
    writers = _writers(chains, keys) or ([chains[0]] if line else [])
    explained = [Provenance(chain, _values(usage, helm_path, chain, path, value)) for chain in writers]
    if len(explained) > 1:
        # Of several lines with that key, it is the one whose value, or whose own text, the field holds.
        explained = [each for each in explained if each.values or (value and str(value) in each.chain[-1].text)]
    if not explained:
        return Provenance((), ())
    # In `port: {{ include "port" . }}`, the key is written here and its value in a helper.
    best = explained[0]
    below = [chain for chain in chains if chain[: len(best.chain)] == best.chain != chain]
    holding = (c for c in below if _spells_out(c[-1], value) or _values(usage, helm_path, c, path, value))
    return best._replace(chain=max(holding, key=len, default=best.chain))


def _lines_with(template: TemplateFile, words: list[str]) -> list[int]:
    """A template that holds a CRD has tens of thousands."""
    has_word = re.compile("|".join(map(re.escape, words))).search
    return [number for number, text in enumerate(template.lines, 1) if has_word(text)]


def _spells_out(line: Line, value: Json) -> bool:
    return _ACTION.sub("", line.text).strip(" \"'") == str(value) != ""


def _chains(usage: Usage, lines: Sequence[Line], above: Chain, seen: set[str]) -> Iterator[Chain]:
    for line in lines:
        yield (*above, line)
        for name in _INCLUDE.findall(line.text):
            # A helper is followed once from each line of the template, and once from all helpers together.
            place = f"{name} {0 if line.define else line.number}"
            if len(above) < _DEEPEST and place not in seen and (found := usage.definition(name)):
                seen.add(place)
                file, numbers = found
                yield from _chains(usage, [Line(file, number, name) for number in numbers], (*above, line), seen)


def _writers(chains: list[Chain], keys: list[str]) -> list[Chain]:
    """The lines with the deepest of the field's keys that is written out, the best fit first."""
    written = [(chain, found[1]) for chain in chains if (found := _KEY.match(chain[-1].text))]
    for depth in reversed(range(len(keys))):
        named = [chain for chain, key in written if key == keys[depth]]
        scores = {chain: _fit(chain, keys, depth) for chain in named}
        if (best := max(scores.values(), default=-1)) >= 0:
            return [chain for chain in named if scores[chain] == best]
    return []


def _fit(chain: Chain, keys: list[str], depth: int) -> int:
    """A parent that the field has too counts for the line, and one that it lacks counts twice against it."""
    return sum((key in keys[:depth]) - 2 * (key not in keys) for key in _parents(chain))


def _parents(chain: Chain) -> Iterator[str]:
    """The keys under which the last line stands, as far as the indentation shows."""
    *callers, last = chain
    keys = [key for line in callers for key in _open_keys(line.file.data)[line.number]]
    keys += (key for key in _open_keys(last.file.data)[last.number - 1] if key.indent < _indent(last.text))
    return (key.name for key in keys if key.has_block)


@lru_cache(maxsize=64)
def _open_keys(template: bytes) -> list[tuple[_OpenKey, ...]]:
    """At each line number, the keys that have been opened up to there and not closed again."""
    found: list[tuple[_OpenKey, ...]] = [()]
    for text in template.decode(errors="replace").split("\n"):
        keys = found[-1]
        if _STARTS_ANEW.search(text):
            keys = ()
        elif written := _KEY.match(text):
            own = _OpenKey(written[1], _indent(text), not text[written.end() :].strip() or "{{" in text)
            keys = (*(key for key in keys if key.indent < own.indent), own)
        found.append(keys)
    return found


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip(" -"))


def _values(usage: Usage, helm_path: str, chain: Chain, path: FieldPath, value: Json) -> tuple[FieldPath, ...]:
    last = chain[-1]
    is_inline = "{{" in last.text
    numbers = {last.number} if is_inline else _block(last)
    sites: Sequence[Site] = usage.run(helm_path).sites
    for line in chain[:-1]:
        sites = [inner for site in _at(sites, line.file, {line.number}) for inner in site.included]
    keys = sorted({read.path for site in _at(sites, last.file, numbers) for read in site.reads if read.whole})
    keys = [key[: key.index(ANY)] if ANY in key else key for key in keys]
    held = [found for key in keys if key and (found := _holding(usage, key, path, value))]
    is_own_key = (written := _KEY.match(last.text)) is not None and written[1] == next(reversed(path), None)
    if not held and is_inline and is_own_key and len(keys) <= _MOST_VALUES:
        held = [key for key in keys if key and (not value or dig(usage.values, *key))]
    return tuple(dict.fromkeys(held))[:_MOST_VALUES]


def _block(line: Line) -> set[int]:
    """The lines that only hold actions, below a key with no value of its own."""
    numbers = set()
    for number, text in enumerate(line.file.lines[line.number :], line.number + 1):
        if not text.lstrip(" -").startswith("{{") or line.text.partition(":")[2].strip():
            break
        numbers.add(number)
    return numbers


def _at(sites: Sequence[Site], file: TemplateFile, numbers: set[int]) -> Iterator[Site]:
    for site in sites:
        if site.file == file.path and site.line in numbers:
            yield site
        for branch in site.branches:
            yield from _at(branch.sites, file, numbers)


def _holding(usage: Usage, key: KeyPath, path: FieldPath, value: Json) -> FieldPath | None:
    """The key, or the part below it, from which the field has its value."""
    given = dig(usage.values, *key)
    if given in (None, "", [], {}):
        return None
    if not isinstance(given, dict | list):
        return key if str(given).lower() in str(value).lower() else None
    for start in range(len(path)):
        if value is not None and dig(given, *path[start:]) == value:
            return (*key, *path[start:])
    items = (str(item) for _, item in scalars(given) if item not in (None, ""))
    return key if value is None or any(item in str(value) for item in items) else None
