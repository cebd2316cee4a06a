"""The rules of admission."""

from lintkit.rule import Scope, define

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
