"""`helmfile apply`: Helm, and what helmfile does around it."""

from dataclasses import dataclass

from lintkit.deploy.deployers import Operation
from lintkit.deploy.helm import Helm
from lintkit.kube.refusals import IMMUTABLE_FIELD, UNKNOWN_FIELD
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.resource import Resource
from lintkit.rule import milder


@dataclass(frozen=True)
class HelmUnderHelmfile(Helm):
    reinstalls: bool = False  # updateStrategy: reinstallIfForbidden
    validates: bool = True  # it holds the manifests against the server's OpenAPI schema
    context: str = ""  # of kubectl, where the helmfile names one

    def run(self, operation: Operation) -> None:
        old = operation.old
        if self.reinstalls and old and self._is_forbidden(operation):
            for resource in (each for each in old.ordinary if not each.is_kept and operation.stored(each.key)):
                if new := operation.release.by_key.get(resource.key):
                    operation.make_way_for(new)
                else:
                    operation.delete(resource)
            operation.old = None  # what follows the uninstall is an install
        super().run(operation)
        operation.old = old

    def reads_crds(self, operation: Operation) -> bool:
        return not self.skips_crds and super().reads_crds(operation)

    def outcome_of(self, problem: Problem, resource: Resource, minor: int) -> Problem:
        """Without Helm's validation, a patch gets through, and the server drops the field."""
        is_lenient = not self.validates and self.client_for(resource) is Client.HELM3
        if problem.rule == UNKNOWN_FIELD and is_lenient:
            return problem._replace(severity=milder(problem.severity, "warning"))
        return problem

    def _is_forbidden(self, operation: Operation) -> bool:
        """helmfile looks for "Forbidden: updates", which the server says only of a StatefulSet."""
        trial = Operation(self, operation.cluster, operation.release, operation.owner, operation.server, judge=True)
        super().run(trial)
        refused = (each for each in trial.problems if each.problem.severity == "error")
        return any(each.resource.key.kind == "StatefulSet" and each.problem.rule == IMMUTABLE_FIELD for each in refused)
