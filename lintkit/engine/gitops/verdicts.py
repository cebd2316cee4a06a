"""The cases of declared releases, above all of those that could not be judged."""

from lintkit.checks.between_releases import at, missing_namespace
from lintkit.cluster.preexisting import made_by
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.declaration import DeclarationError, SetupError, UnavailableError
from lintkit.discovery.node import Node
from lintkit.engine.cases import Case, gap_in, reason_for
from lintkit.errors import LintkitError
from lintkit.manifest.resource import Key
from lintkit.rule import Severity
from lintkit.sources.content import CHART_REMOVED, NOT_CHECKED, RENDER_FAILED, VALUES_INVALID, UnreadableError

_GIVE_VALUES = "Check the chart itself, with `lintkit diff OLD NEW` and all its values."


def unloaded(case: Case, node: Node, error: Exception, what: str = "", is_due: bool = True) -> Case:
    """If `is_due`, the release has changed, and must not pass for one that was judged."""
    declaration = node.declaration
    if isinstance(error, UnreadableError) and not what:
        return case._replace(found=[error.problem], unjudged=reason_for([error.problem]))
    if isinstance(error, DeclarationError) and not what:
        message = f"{node.id} cannot be deployed: {_lower_case(error.message)}"
        found = at(declaration.holder, error.field or declaration.field, RENDER_FAILED, "error", message, error.help)
        return case._replace(found=[found], unjudged=_lower_case(error.message))
    reason, help = _explained(error)
    is_due |= isinstance(error, SetupError | LintkitError)
    is_broken = isinstance(error, UnreadableError | DeclarationError)
    return _unchecked(
        case, node, f"{what} {node.id}".lstrip(), reason, help, "warning" if is_due and not is_broken else "note"
    )


def without_past(case: Case, node: Node, error: Exception) -> Case:
    """An old side that is broken was never deployed in that form, and must not fail the change that mends it."""
    reason, help = _explained(error)
    severity: Severity = "note" if isinstance(error, UnreadableError | DeclarationError) else "warning"
    return _unchecked(case, node, f"The upgrade of {node.id}", f"in the old version, {reason}", help, severity)


def reviewed(case: Case, node: Node, scenario: Scenario, found: list[Diagnostic], is_due: bool) -> Case:
    versions = tuple(
        own.partition("+")[0] or declared for own, declared in zip(scenario.versions, case.versions, strict=True)
    )
    case = case._replace(scenario=scenario, versions=(versions[0], versions[1]))
    failures = [
        d for d in found if d.rule in (RENDER_FAILED, VALUES_INVALID) and d.resource is None and d.level == "error"
    ]
    if failures and (why := node.declaration.unseen_values()):
        case = case._replace(found=[d for d in found if d not in failures])
        reason = f"its chart does not render, and {why}"
        return _unchecked(case, node, str(node.id), reason, _GIVE_VALUES, "warning" if is_due else "note")
    return case._replace(
        found=found + _without_namespace(node, scenario), unjudged=gap_in(scenario) or scenario.spec.uncertainty
    )


def left_running(old: Node) -> Diagnostic:
    message = f"{old.id} is gone from the repository, and its objects stay in the cluster"
    return at(
        old.declaration.holder,
        ("metadata", "name"),
        CHART_REMOVED,
        "note",
        message,
        "Delete them by hand if they are not wanted.",
    )


def _unchecked(case: Case, node: Node, subject: str, reason: str, help: str, severity: Severity) -> Case:
    version = node.declaration.version()
    message = f"{subject}{f' ({version})' if version else ''} was not checked: {reason}"
    found = at(node.declaration.holder, node.declaration.field, NOT_CHECKED, severity, message, help)
    return case._replace(found=[*case.found, found], unjudged=f"{reason}. {help}")


def _explained(error: Exception) -> tuple[str, str]:
    if isinstance(error, UnavailableError):
        return error.reason, error.help
    if isinstance(error, DeclarationError):
        return _lower_case(error.message), "Nothing is needed if it was never deployed in that form."
    if isinstance(error, UnreadableError):
        return _lower_case(error.problem.message), "Nothing is needed if it was never deployed in that form."
    return _lower_case(str(error)).removesuffix("."), "The other releases were judged without it."


def _lower_case(sentence: str) -> str:
    first = sentence.partition(" ")[0]
    return (
        first.lower() + sentence[len(first) :]
        if first in ("The", "A", "No", "There", "Both", "Two", "Cannot")
        else sentence
    )


def _without_namespace(node: Node, scenario: Scenario) -> list[Diagnostic]:
    namespace, holder = scenario.target.namespace, node.declaration.holder
    key = Key("", "Namespace", "", namespace)
    if scenario.old or node.parent is None or scenario.deployers[0].creates_namespace or namespace == node.id.namespace:
        return []
    if scenario.before.knows_all(*key[:3]):
        return []  # admission has the answer
    is_used = any(resource.key.namespace == namespace for resource in scenario.new.ordinary)
    is_there = scenario.cluster.get(key) or made_by(key, "") or node.root.find(node.cluster, "Namespace", "", namespace)
    field = ("spec", "destination" if node.id.kind == "Application" else "targetNamespace")
    return [missing_namespace(holder, field, str(node.id), namespace)] if is_used and not is_there else []
