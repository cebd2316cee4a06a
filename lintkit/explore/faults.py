"""What went wrong in a render, in a form that can be recognised in another."""

import re
from typing import NamedTuple

from lintkit.diagnostic import Diagnostic
from lintkit.kube.refusals import MISSING_FIELD, UNKNOWN_FIELD
from lintkit.manifest.values import dig
from lintkit.rule import Rule


class Fault(NamedTuple):
    rule: Rule
    template: str
    kind: str = ""
    field: str = ""  # or the place of the action that fails
    hides_others: bool = False  # the template gives no object to judge
    is_absence: bool = False  # a field is missing or empty

    @property
    def is_action(self) -> bool:
        return self.hides_others and bool(self.field)


def fault_of(diagnostic: Diagnostic, template: str) -> Fault:
    if diagnostic.resource is None:
        return Fault(diagnostic.rule, template, hides_others=True)
    manifest = diagnostic.resource.manifest
    field = ".".join(step for step in diagnostic.path if isinstance(step, str))
    is_empty = dig(manifest.body, *diagnostic.path) in (None, "", [], {})
    is_absence = diagnostic.rule == MISSING_FIELD or (is_empty and diagnostic.rule != UNKNOWN_FIELD)
    return Fault(diagnostic.rule, template, manifest.kind, re.sub(r"[0-9]+", "", field), False, is_absence)


def cause_of(diagnostic: Diagnostic) -> object:
    """Equal for findings that one edit would mend."""
    if diagnostic.resource:
        return fault_of(diagnostic, diagnostic.resource.manifest.source.file)
    place = diagnostic.place
    return diagnostic.rule, place.file, place.line
