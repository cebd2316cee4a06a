"""The kinds of problem that keep a file or a chart from being read."""

from lintkit.rule import Scope, define

CHART_REMOVED = define("chart-removed", "note", Scope.RELEASE)
DEPENDENCY_MISSING = define("dependency-missing", "error", Scope.RELEASE)
INVALID_YAML = define("invalid-yaml", "error", Scope.OBJECT)
KUBE_VERSION_UNSUPPORTED = define("kube-version-unsupported", "error", Scope.RELEASE, despite_lookup=True)
NOT_AN_OBJECT = define("not-an-object", "error", Scope.OBJECT)
NOT_CHECKED = define("not-checked", "warning", Scope.RELEASE)
RENDER_FAILED = define("render-failed", "error", Scope.RELEASE)
VALUES_INVALID = define("values-invalid", "error", Scope.RELEASE, despite_lookup=True)
