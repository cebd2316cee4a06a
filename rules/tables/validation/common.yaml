Selector:
  fields:
    matchLabels: {code: metadata.labels}
    matchExpressions: [Expression]
Expression:
  rule: invalid-label
  required: [key, operator]
  fields:
    key: label-key
    operator: {enum: [In, NotIn, Exists, DoesNotExist]}
    values:
      required_if: &lists {operator: [In, NotIn]}
      only_if: *lists
      all: [{each: label-value, since: 27, excuse: selector-value}]
# One that the server compiles on the spot, so that every version checks its values.
CompiledSelector:
  like: Selector
  fields: {matchExpressions: [CompiledExpression]}
CompiledExpression:
  like: Expression
  fields:
    values: {each: label-value, required_if: *lists, only_if: *lists}
Metadata:
  fields:
    labels: {code: metadata.labels}
    annotations: {code: metadata.annotations}
Named:
  required: [name]
