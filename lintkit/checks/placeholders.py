"""A placeholder is lintkit's own making, so what is wrong with it says nothing about the input."""

from collections.abc import Iterable, Iterator

from lintkit.checks.data_loss import DATA_LOSS
from lintkit.diagnostic import Diagnostic
from lintkit.kube.refusals import IMMUTABLE_FIELD, UNKNOWN_FIELD
from lintkit.manifest import placeholders
from lintkit.manifest.values import Json, dig
from lintkit.rule import Certainty


def without_placeholders(found: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    for diagnostic in found:
        value = _value_at(diagnostic)
        is_whole_field, is_change = isinstance(value, str), diagnostic.rule == IMMUTABLE_FIELD
        # A placeholder is the same on both sides, so a change in a map that holds one lies in something else.
        if not placeholders.is_in(value) or (is_change and not is_whole_field):
            yield diagnostic
        elif is_change or not is_whole_field:
            yield diagnostic.doubted(Certainty.POSSIBLE, "the field holds a value that only the cluster knows")


def _value_at(diagnostic: Diagnostic) -> Json:
    resource, path = diagnostic.resource, diagnostic.path
    if resource is None or not path or diagnostic.rule in (UNKNOWN_FIELD, DATA_LOSS):
        return None
    value = dig(resource.body, *path)
    if value is None and resource.key.kind == "Secret" and path[0] == "data":
        return dig(resource.body, "stringData", *path[1:])  # the server checks the two as one
    return value
