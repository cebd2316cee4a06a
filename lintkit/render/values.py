"""Helm's values options."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lintkit.errors import LimitError, LintkitError
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json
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


class Argument(NamedTuple):
    """One option as the user gave it. A file's content is read once, here: helm is never given a path or URL."""

    flag: str
    text: str
    data: bytes | None = None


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
    return Argument("--values", label, json.dumps(values, ensure_ascii=False).encode())


def leaves(arguments: Arguments) -> Iterator[tuple[str, str]]:
    """Every scalar that the options set, with its key."""
    for argument in arguments:
        if argument.flag == "--values":
            yield from _scalars("", _document(argument))
        elif argument.data is None:
            yield from ((pair.partition("=")[0], pair.partition("=")[2]) for pair in _pairs(argument))


def without(arguments: Arguments, unwanted: Callable[[str], bool]) -> Arguments:
    """The same options, less the scalars that are `unwanted`, so that the chart's defaults show through."""
    kept = []
    for argument in arguments:
        if argument.flag == "--values":
            kept.append(inline(argument.text, _pruned(_document(argument), unwanted)))
        elif pairs := [pair for pair in _pairs(argument) if not unwanted(pair.partition("=")[2])]:
            kept.append(argument._replace(text=",".join(pairs)))
    return tuple(kept)


def _file_data(path: str) -> bytes:
    return disk.read_standard_input() if path == "-" else disk.read_bytes(Path(path))


def _set_file_data(pair: str) -> bytes:
    key, _, path = pair.partition("=")
    if not key or not path:
        raise LintkitError("--set-file takes KEY=PATH.")
    return disk.read_bytes(Path(path))


def _pairs(argument: Argument) -> list[str]:
    return _PAIR_SEPARATOR.split(argument.text) if argument.flag in ("--set", "--set-string") else [argument.text]


def _document(argument: Argument) -> Json:
    """A file that does not parse counts as empty here; helm reports it."""
    try:
        return parse(disk.decode(argument.data or b"")) or {}
    except (ParseError, UnicodeDecodeError):
        return {}
    except LimitError as error:
        raise LimitError(f"{argument.text} {error}.") from None


def _scalars(key: str, value: Json) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _scalars(f"{key}.{name}", item)
    elif isinstance(value, list):
        for item in value:
            yield from _scalars(key, item)
    elif value is not None:
        yield key, str(value)


def _pruned(value: Json, unwanted: Callable[[str], bool]) -> Json:
    if not isinstance(value, dict):
        return value
    kept = {key: item for key, item in value.items() if isinstance(item, (dict, list)) or not unwanted(str(item))}
    return {key: _pruned(item, unwanted) for key, item in kept.items()}
