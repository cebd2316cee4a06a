"""What went wrong in a render, in a form that can be recognised in another."""

import re
from typing import NamedTuple

from lintkit.checks.diagnosis import Diagnosis
from lintkit.kube.refusals import MISSING_FIELD, UNKNOWN_FIELD
from lintkit.manifest.places import Place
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


def fault_of(diagnosis: Diagnosis, template: str) -> Fault:
    if diagnosis.resource is None:
        return Fault(diagnosis.rule, template, hides_others=True)
    manifest = diagnosis.resource.manifest
    field = ".".join(step for step in diagnosis.path if isinstance(step, str))
    is_empty = dig(manifest.body, *diagnosis.path) in (None, "", [], {})
    is_absence = diagnosis.rule == MISSING_FIELD or (is_empty and diagnosis.rule != UNKNOWN_FIELD)
    return Fault(diagnosis.rule, template, manifest.kind, re.sub(r"[0-9]+", "", field), False, is_absence)


def cause_of(diagnosis: Diagnosis) -> object:
    """Equal for findings that one edit would mend."""
    if diagnosis.resource:
        return fault_of(diagnosis, diagnosis.resource.manifest.source.file)
    place = diagnosis.place or Place("")
    return diagnosis.rule, place.file, place.line
