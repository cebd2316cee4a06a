"""A plugin's refusal as a diagnostic."""

from lintkit.cluster.admission.request import Refusal
from lintkit.cluster.admission.rules import POLICY_NOT_APPLIED
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.manifest.resource import Resource

_FATES = {"error": "is refused", "warning": "gets a warning", "note": "is let through"}


def diagnostic_of(refusal: Refusal, resource: Resource | None, subject: object) -> Diagnostic:
    """`subject` is what the message starts with."""
    message = f"{subject} {_FATES[refusal.level]}: {refusal.reason}"
    related: tuple[Pointer, ...] = ()
    if refusal.source and not refusal.source[0].is_observed:  # nobody edits a snapshot
        related = (Pointer(refusal.source[0].resource, refusal.source[1], "asked for here"),)
    found = Diagnostic(refusal.rule, refusal.level, resource, refusal.path, message, refusal.help, related)
    if refusal.rule == POLICY_NOT_APPLIED:
        message = f"Policy {refusal.policy} was not applied to {subject}: {refusal.reason}"
        return found._replace(message=message, policy=refusal.policy, cause=f"{refusal.policy}: {refusal.reason}")
    return found._replace(notes=refusal.notes, certainty=refusal.certainty, policy=refusal.policy, cause=refusal.reason)
