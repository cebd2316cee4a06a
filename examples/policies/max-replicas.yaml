# The limit is a param, so each cluster can have its own. The binding only warns.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: max-replicas
spec:
  paramKind:
    apiVersion: v1
    kind: ConfigMap
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [deployments, statefulsets]
  validations:
    - expression: object.spec.replicas <= int(params.data.max)
      messageExpression: "'Run at most ' + params.data.max + ' replicas.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: max-replicas
spec:
  policyName: max-replicas
  validationActions: [Warn]
  paramRef:
    name: max-replicas
    namespace: default
    parameterNotFoundAction: Allow
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: max-replicas
  namespace: default
data:
  max: "10"
