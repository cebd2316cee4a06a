"""NamespaceLifecycle: nothing is made in a namespace that is absent or on its way out."""

from lintkit.cluster.admission.request import Refusal
from lintkit.cluster.admission.rules import NAMESPACE_MISSING
from lintkit.cluster.admission.view import View
from lintkit.cluster.preexisting import made_by
from lintkit.manifest.resource import Key
from lintkit.manifest.values import dig

_PATH = ("metadata", "namespace")


def refusal(name: str, view: View) -> Refusal | None:
    """Of any creation in the namespace."""
    key = Key("", "Namespace", "", name)
    entry = view.cluster.get(key)
    if entry is None and view.knows_all("", "Namespace") and not made_by(key, ""):
        help = f"Make it first, with `kubectl create namespace {name}` or a Namespace that is applied earlier."
        return Refusal(NAMESPACE_MISSING, _PATH, f"the cluster has no namespace {name}", help, absent=key)
    if entry and entry.is_observed and dig(entry.resource.body, "status", "phase") == "Terminating":
        help = "Wait until it is gone, and make it again."
        return Refusal(NAMESPACE_MISSING, _PATH, f"namespace {name} is being deleted", help)
    return None
