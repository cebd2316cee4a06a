# A rule about Pods covers every kind of workload, since lintkit works out the pods that each will make.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: memory-limits
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [pods]
  variables:
    - name: unlimited
      expression: object.spec.containers.filter(c, !c.?resources.?limits.?memory.hasValue())
  validations:
    - expression: size(variables.unlimited) == 0
      messageExpression: "'Set a memory limit for ' + variables.unlimited.map(c, c.name).join(', ') + '.'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: memory-limits
spec:
  policyName: memory-limits
  validationActions: [Deny]
