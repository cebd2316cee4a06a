"""The facts in rules/tables/formats.yaml."""

from lintkit.catalog import table
from lintkit.manifest.values import Json


def fact(name: str) -> Json:
    return table("formats.yaml")[name]


def has(behaviour: str, minor: int) -> bool:
    return bool(minor >= fact("since")[behaviour])
