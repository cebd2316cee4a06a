"""What an admission plugin is asked, and what it answers."""

from typing import Literal, NamedTuple

from lintkit.cluster.state import Entry
from lintkit.manifest.resource import Key
from lintkit.manifest.values import FieldPath, JsonObject
from lintkit.rule import Certainty, Rule, Scope, Severity, define, milder

# The rules of admission.

NAMESPACE_MISSING = define("namespace-missing", "error", Scope.CLUSTER)
POD_CLASS = define("pod-class", "error", Scope.CLUSTER)
ACCOUNT_MISSING = define("service-account-missing", "error", Scope.CLUSTER)
LIMIT_RANGE = define("limit-range", "error", Scope.CLUSTER)
POD_SECURITY = define("pod-security", "error", Scope.CLUSTER)
POLICY_VIOLATED = define("policy-violated", "error", Scope.CLUSTER)
QUOTA_EXCEEDED = define("quota-exceeded", "error", Scope.CLUSTER)
PODS_REFUSED = define("pods-refused", "warning", Scope.CLUSTER)
POLICY_INVALID = define("policy-invalid", "error", Scope.OBJECT)
POLICY_NOT_APPLIED = define("policy-not-applied", "warning", Scope.CLUSTER)

REGISTRATION = "admissionregistration.k8s.io"
POLICY = REGISTRATION, "ValidatingAdmissionPolicy"
BINDING = REGISTRATION, "ValidatingAdmissionPolicyBinding"
POD_SECURITY_LABEL = "pod-security.kubernetes.io/"


Verb = Literal["CREATE", "UPDATE", "DELETE"]


class AdmissionRequest(NamedTuple):
    operation: Verb
    api_version: str
    key: Key
    object: JsonObject  # as the server would store it; empty for a DELETE
    old: JsonObject | None = None
    written: JsonObject | None = None  # as it was sent, before defaults
    controller: str = ""  # the service account in kube-system that sends it. Any other sender is not known

    def is_for(self, group: str, kind: str) -> bool:
        return self.key.kind == kind and self.key.group == group

    def creates(self, group: str, kind: str) -> bool:
        return self.operation == "CREATE" and self.is_for(group, kind)


class Refusal(NamedTuple):
    """One plugin's objection. Below the level of an error, the server lets the object through."""

    rule: Rule
    path: FieldPath
    reason: str  # reads on after "is refused: "
    help: str
    level: Severity = "error"
    policy: str = ""
    source: tuple[Entry, FieldPath] | None = None  # where the cluster's demand is written
    absent: Key | None = None  # the object for want of which it is refused
    certainty: Certainty = Certainty.PROVED
    notes: tuple[str, ...] = ()

    def doubted(self, why: str, certainty: Certainty = Certainty.LIKELY) -> "Refusal":
        least = Certainty(milder(self.certainty.value, certainty.value))
        return self._replace(certainty=least, notes=(*self.notes, why))

    @property
    def is_final(self) -> bool:
        return self.level == "error" and self.certainty is Certainty.PROVED
