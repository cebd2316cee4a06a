"""The facts in rules/tables/crd/facts.yaml."""

from lintkit.catalog import table
from lintkit.manifest.values import Json


def fact(name: str) -> Json:
    return table("crd/facts.yaml")[name]


def has(behaviour: str, minor: int) -> bool:
    return bool(minor >= fact("since")[behaviour])
