"""What is wrong between the releases of one cluster. The engine finds the cases, since it knows what is declared."""

from lintkit.checks.dangling_reference import DANGLING_REFERENCE
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.rule import Scope, define

BROKEN_DEPENDENCY = define("broken-dependency", "warning", Scope.CLUSTER)
SHARED_OBJECT = define("shared-object", "warning", Scope.CLUSTER)
_NAME = ("metadata", "name")


def missing_dependency(where: Pointer | Place, release: str, needed: str) -> Diagnostic:
    message = f"{release} depends on {needed}, which its cluster does not have, so it is never deployed"
    help = "Correct the name and the namespace, or take the dependency out."
    return Diagnostic.about(where, BROKEN_DEPENDENCY, "warning", message, help)


def circular_dependency(where: Pointer | Place, circle: list[str]) -> Diagnostic:
    message = f"{' waits for '.join([*circle, circle[0]])}, so none of them is ever deployed"
    return Diagnostic.about(where, BROKEN_DEPENDENCY, "warning", message, "Take one of these dependencies out.")


def shared_object(resource: Resource, release: str, rival: Resource, other: str, is_deleted: bool) -> Diagnostic:
    """If `is_deleted`, one of the two deletes the object when it drops it."""
    is_alike = resource.body == rival.body
    harms = [
        *([] if is_alike else ["each overwrites the other"]),
        *(["removing it from one deletes it for both"] if is_deleted else []),
    ]
    message = f"{resource} belongs both to {release} and to {other}" + (f": {', and '.join(harms)}" if harms else "")
    help = "Deploy it from one release only, or give each its own name."
    related = (Pointer(rival, _NAME, f"as {other} has it"),)
    return Diagnostic(SHARED_OBJECT, "warning" if harms else "note", resource, _NAME, message, help, related)


def missing_namespace(where: Pointer | Place, release: str, namespace: str) -> Diagnostic:
    message = f"{release} deploys to the namespace {namespace}, which nothing in the repository is seen to create"
    help = "Add the Namespace, or have the release create it, unless the cluster has it already."
    return Diagnostic.about(where, DANGLING_REFERENCE, "note", message, help)
