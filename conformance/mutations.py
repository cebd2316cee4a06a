"""What a mutation is, and the registry of the generators that make them.

Every module of this package that is named `*_mutations.py` offers `GENERATORS: dict[str, Generator]`.
"""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from random import Random
from typing import NamedTuple

from lintkit.manifest.values import JsonObject


class Mutation(NamedTuple):
    """One object to send. It shares a Helm run with others, unless its name or annotations rule that out."""

    title: str  # what was changed: "Deployment: spec.replicas set to -1"
    new: JsonObject
    old: JsonObject | None = None  # with it, an upgrade; the mutation is dropped if the server refuses `old`
    crds: tuple[JsonObject, ...] = ()  # go into the chart's crds/ folder
    alone: bool = False  # it would disturb others in the same Helm run, or stop the run before anything is sent


# Takes the source of randomness, a DNS label that no other mutation gets, and the server's minor version.
# The label belongs in every name that could clash: the object's own, and the group of its CRD.
Generator = Callable[[Random, str, int], Mutation]


def generators() -> dict[str, Generator]:
    found: dict[str, Generator] = {}
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.endswith("_mutations"):
            found.update(import_module(f"conformance.{module.name}").GENERATORS)
    return found
