"""Helm's values options, each with the place where the user wrote it."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lintkit.errors import LimitError, LintkitError
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, mapping_at
from lintkit.render import set_syntax
from lintkit.render.set_syntax import Assignment
from lintkit.sources import disk

_PAIR_SEPARATOR = re.compile(r"(?<!\\),(?![^{]*\})")


class Values(NamedTuple):
    """The values options of `helm install`, each as Helm takes it. `files` is `--values`."""

    files: Sequence[str | Path] = ()
    set: Sequence[str] = ()
    set_string: Sequence[str] = ()
    set_json: Sequence[str] = ()
    set_file: Sequence[str] = ()
    set_literal: Sequence[str] = ()


class Holder(NamedTuple):
    """The field of a manifest in which values are written."""

    manifest: Manifest
    path: FieldPath


class Argument(NamedTuple):
    """One option as the user gave it. A file's content is read once, here: helm is never given a path or URL."""

    flag: str
    text: str
    data: bytes | None = None
    holder: Holder | Place | None = None  # where it is written, if not in the file or option that `text` names
    is_shared: bool = False  # other charts are given it too, so a key that this one does not read may be theirs
    is_example: bool = False  # one of the chart's own ci/ files


Arguments = tuple[Argument, ...]


def load(values: Values) -> Arguments:
    paths = [part for path in map(str, values.files) for part in ([path] if Path(path).exists() else path.split(","))]
    pairs = [pair for text in values.set_file for pair in _PAIR_SEPARATOR.split(text)]
    return (
        *(Argument("--values", path, _file_data(path)) for path in paths),
        *(Argument("--set-json", text) for text in values.set_json),
        *(Argument("--set", text) for text in values.set),
        *(Argument("--set-string", text) for text in values.set_string),
        *(Argument("--set-file", pair, _set_file_data(pair)) for pair in pairs),
        *(Argument("--set-literal", text) for text in values.set_literal),
    )


def inline(label: str, values: Json) -> Argument:
    """Values that come from no file of their own."""
    return Argument("--values", label, _encoded(values), Place(label))


def in_manifest(label: str, manifest: Manifest, path: FieldPath) -> Argument:
    """The values in a field of a manifest: a map, or a string of YAML.

    A chart that writes such manifests tends to hand the same block of values to each.
    """
    value = dig(manifest.body, *path)
    is_templated = bool(manifest.source.origin and manifest.source.template)
    data = value.encode() if isinstance(value, str) else _encoded(value or {})
    return Argument("--values", label, data, Holder(manifest, path), is_shared=is_templated)


def assignment(key: str, value: str, as_string: bool = False) -> Argument:
    """One value for --set. Its commas are text, unless it is a list in braces."""
    is_list = value.startswith("{") and value.endswith("}")
    escaped = value if is_list else re.sub(r"(?<!\\),", r"\\,", value)
    return Argument("--set-string" if as_string else "--set", f"{key}={escaped}")


def assignments(argument: Argument) -> list[Assignment]:
    """What an option sets; a whole document is one assignment to the empty path. Helm reports what is malformed."""
    if _is_document(argument):
        parsed = _documents(argument)
        return [Assignment((), mapping_at(parsed[0]), "")] if parsed else []
    try:
        found = set_syntax.assignments(argument.flag, argument.text)
    except (ValueError, RecursionError):
        return []
    if argument.data is None:
        return found
    return [assignment._replace(value=argument.data.decode(errors="replace")) for assignment in found]


def leaves(arguments: Arguments) -> Iterator[tuple[str, str]]:
    """Every scalar that the options set, with its dotted key."""
    for argument in arguments:
        for path, value, _ in assignments(argument):
            for below, scalar in scalars(value):
                if scalar is not None:
                    yield dotted(path) + "".join(f".{step}" for step in below if isinstance(step, str)), str(scalar)


def scalars(value: Json, above: FieldPath = ()) -> Iterator[tuple[FieldPath, Json]]:
    """All that is neither a map nor a list, with its path."""
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from scalars(item, (*above, step))
    else:
        yield above, value


def dotted(path: FieldPath) -> str:
    """A path as reports name a value: `ingress.hosts[0].name`."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")


def without(arguments: Arguments, unwanted: Callable[[str], bool]) -> Arguments:
    """The same options, less the scalars that are `unwanted`, so that the chart's defaults show through."""
    return pruned(arguments, lambda _, value: not isinstance(value, (dict, list)) and unwanted(str(value)))


def pruned(arguments: Arguments, unwanted: Callable[[FieldPath, Json], bool]) -> Arguments:
    """The same options, less the keys that are `unwanted`. A map that loses all its keys goes too."""
    kept = []
    for argument in arguments:
        if _is_document(argument):
            parts = [_encoded(pruned_tree(mapping_at(part), unwanted)) for part in _documents(argument)]
            data = b"\n---\n".join(parts)
            is_file = argument.flag == "--values"
            kept.append(argument._replace(data=data) if is_file else argument._replace(text=data.decode()))
        elif texts := [text for one in assignments(argument) if (text := _pruned_text(one, unwanted))]:
            kept.append(argument._replace(text=",".join(texts)))
    return tuple(kept)


def _pruned_text(assignment: Assignment, unwanted: Callable[[FieldPath, Json], bool]) -> str:
    path, value, text = assignment
    if any(unwanted(path[:end], []) for end in range(1, len(path))) or unwanted(path, value):
        return ""
    if not isinstance(value, dict) or not value:
        return text
    rest = pruned_tree(value, unwanted, path)  # only --set-json gives a map
    return f"{text.partition('=')[0]}={json.dumps(rest)}" if rest else ""


def pruned_tree(values: JsonObject, unwanted: Callable[[FieldPath, Json], bool], above: FieldPath = ()) -> JsonObject:
    kept = {}
    for key, value in values.items():
        if unwanted((*above, key), value):
            continue
        if not isinstance(value, dict) or not value:
            kept[key] = value
        elif rest := pruned_tree(value, unwanted, (*above, key)):
            kept[key] = rest
    return kept


def _file_data(path: str) -> bytes:
    return disk.read_standard_input() if path == "-" else disk.read_bytes(Path(path))


def _set_file_data(pair: str) -> bytes:
    key, _, path = pair.partition("=")
    if not key or not path:
        raise LintkitError("--set-file takes KEY=PATH.")
    return disk.read_bytes(Path(path))


def _is_document(argument: Argument) -> bool:
    """Helm 4's --set-json also takes a whole JSON object."""
    return argument.flag == "--values" or (argument.flag == "--set-json" and argument.text.lstrip().startswith("{"))


@lru_cache(16)  # many checks go through the values of the release at hand
def _documents(argument: Argument) -> list[Json]:
    """A file that does not parse counts as empty here; helm reports it."""
    try:
        text = argument.text if argument.data is None else disk.decode(argument.data)
        parsed = (parse(document.text) for document in documents.split(text))
        return [value for value in parsed if value is not None]
    except (ParseError, UnicodeDecodeError):
        return []
    except LimitError as error:
        raise LimitError(f"{argument.text} {error}.") from None


def _encoded(values: Json) -> bytes:
    return json.dumps(values, ensure_ascii=False).encode()


def file_of(argument: Argument) -> Path | None:
    """The file that an option names."""
    if argument.data is None or argument.holder or argument.text == "-":
        return None
    return Path(argument.text if argument.flag == "--values" else argument.text.partition("=")[2])
