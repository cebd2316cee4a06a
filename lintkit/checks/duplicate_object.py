"""An object that is sent while another manifest's copy of it is there."""

from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.deploy.operation import Outcome
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.kube.verdict import Client
from lintkit.manifest.resource import Resource
from lintkit.rule import Scope, define

DUPLICATE_OBJECT = define("duplicate-object", "error", Scope.RELEASE)
_NAME = ("metadata", "name")
_ONE_COPY = "Keep one copy, or give the other its own name."
_RACE = 'Helm 4 can send both copies at the same moment, and then fails with "already exists"'


@on_outcome(DUPLICATE_OBJECT)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    refuses = outcome.deployer.helm and outcome.deployer.client is Client.HELM3
    reported = set()
    for first, second in outcome.collisions:
        reported.add(second)
        if refuses:
            yield _refused(first, second)
        elif not first.hook and not second.hook:
            found = _overwritten(first, second)
            yield found._replace(notes=(_RACE,)) if outcome.deployer.helm and not outcome.old else found
    seen: dict[object, Resource] = {}
    for resource in outcome.release.ordinary:
        first = seen.setdefault(resource.key, resource)
        if first is not resource and resource.key.name and resource not in reported:
            yield _overwritten(first, resource)


def _refused(first: Resource, second: Resource) -> Diagnostic:
    if second.hook and second.manifest.is_crd:
        message = f'{second} is a hook, but Helm never deletes a CRD, so making it again fails with "already exists"'
        help = "Move the CRD to crds/ or templates/, or run the hook on install only."
    elif second.hook:
        message = f'{second} is a hook whose object is still there, so making it again fails with "already exists"'
        help = "Add `before-hook-creation` to helm.sh/hook-delete-policy: naming any policy switches that default off."
    elif first.hook:
        message = f'{second} is made by a hook first, so making it again fails with "already exists"'
        help = "Give the hook `helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded`, or another name."
    else:
        message, help = f"{second} is declared twice, and Helm cannot create it a second time", _ONE_COPY
    related = () if first is second else (Pointer(first, _NAME, "made here first"),)
    return Diagnostic(DUPLICATE_OBJECT, "error", second, _NAME, message, help, related)


def _overwritten(first: Resource, second: Resource) -> Diagnostic:
    related = (Pointer(first, _NAME, "declared here first"),)
    if first.body == second.body:
        return Diagnostic(
            DUPLICATE_OBJECT, "note", second, _NAME, f"{second} is declared twice, alike", _ONE_COPY, related
        )
    message = f"{second} is declared twice, and the copy that is sent last overwrites the other"
    return Diagnostic(DUPLICATE_OBJECT, "warning", second, _NAME, message, _ONE_COPY, related)
