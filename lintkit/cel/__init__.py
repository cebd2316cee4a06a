"""The CEL rules of x-kubernetes-validations: parsed, typed and costed here, and run by cel-expr-python."""
