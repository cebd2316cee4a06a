"""The functions, macros and features of each server's CEL, from rules/tables/cel.yaml."""

import re
from functools import cache
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cel.types import Type
from lintkit.manifest.values import Json


class Signature(NamedTuple):
    since: int
    method: bool
    params: tuple[Type, ...]
    result: Type


def facts(section: str) -> Json:
    return table("cel.yaml")[section]


@cache
def _written() -> dict[str, list[tuple[int, str]]]:
    found: dict[str, list[tuple[int, str]]] = {}
    for library in facts("libraries"):
        for names, texts in library["functions"].items():
            for name in names.split():
                found.setdefault(name, []).extend((library["since"], text) for text in texts)
    return found


def function_names() -> list[str]:
    return list(_written())


@cache
def signatures(name: str) -> list[Signature]:
    return [_signature(since, each) for since, text in _written().get(name, ()) for each in _expand(text)]


def _expand(text: str) -> list[str]:
    for name, types in facts("each").items():
        if name in text:
            return [text.replace(name, each) for each in types]
    return [text]


def _signature(since: int, text: str) -> Signature:
    params, result = text.removeprefix(".").split(" -> ")
    return Signature(since, text.startswith("."), tuple(map(_type, params.split())), _type(result))


def _type(text: str) -> Type:
    if not (nested := re.fullmatch(r"(\w+)\((.*)\)", text)):
        return Type(f"${text}" if len(text) == 1 else text)
    return Type(nested[1], *map(_type, nested[2].split(",", 1) if nested[1] == "map" else [nested[2]]))
