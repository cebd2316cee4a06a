"""A patch with a `target`, or an entry of `images`: what kustomize applies to whatever it finds, even to nothing."""

from collections.abc import Callable
from typing import NamedTuple

from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject


class Patch(NamedTuple):
    target: JsonObject  # for an image, the whole entry
    is_image: bool
    marks: frozenset[tuple[str, str, str]]  # one on the other side that shares any of them is the same patch
    place: Callable[[], tuple[Resource | Place, FieldPath]]
    matches: Callable[[], bool]
