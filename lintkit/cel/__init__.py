"""Kubernetes' CEL: parsed, typed and costed here, and run by cel-expr-python. Callers declare the variables."""
