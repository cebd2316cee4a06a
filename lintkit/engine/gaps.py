"""What a verdict does not cover, and how loudly to say so."""

from collections.abc import Iterator
from pathlib import Path

from lintkit.config.file import Config
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, Gap, Pointer, listing
from lintkit.discovery import guesses
from lintkit.discovery.declaration import DeclarationError, SetupError, UnavailableError
from lintkit.discovery.root import Node
from lintkit.discovery.tree import Tree
from lintkit.engine.result import ReleaseResult, Subject
from lintkit.errors import LintkitError
from lintkit.manifest.places import Place
from lintkit.manifest.values import text_at
from lintkit.rule import Severity
from lintkit.sources import disk
from lintkit.sources.content import DEPENDENCY_MISSING, NOT_CHECKED, RENDER_FAILED, VALUES_INVALID, UnreadableError
from lintkit.sources.discover import Unit
from lintkit.sources.recognition import PLACEHOLDER

_GIVE_VALUES = "Check the chart itself, with `lintkit diff OLD NEW` and all its values."
_FILL_IN = "Fill it in as you would for the cluster, and check the result."
_NEVER_DEPLOYED = "Nothing is needed if it was never deployed in that form."


def unloaded(subject: Subject, node: Node, error: Exception, is_changed: bool) -> ReleaseResult:
    """The new side cannot be loaded. If it `is_changed`, it must not pass for one that was judged."""
    if isinstance(error, UnreadableError):
        return ReleaseResult(subject, [error.problem], [caused_by([error.problem])])
    if isinstance(error, DeclarationError) and (unfilled := _unfilled(node, error)):
        error = UnavailableError(f"{unfilled} looks like a placeholder that another tool fills in", _FILL_IN)
    if isinstance(error, DeclarationError):
        reason = _lower_case(error.message)
        where, message = node.declaration.pointer(error.field or None), f"{node.id} cannot be deployed: {reason}"
        return ReleaseResult(
            subject, [Diagnostic.about(where, RENDER_FAILED, "error", message, error.help)], [Gap(reason)]
        )
    is_loud = is_changed or isinstance(error, SetupError | LintkitError)
    return ReleaseResult(subject, gaps=[_gap(node, "", *_explained(error), "warning" if is_loud else "note")])


def _unfilled(node: Node, error: DeclarationError) -> str:
    """The faulty value of a declaration that no release applies, if it may go through envsubst or the like first."""
    where = node.declaration.pointer(error.field or None)
    if node.parent or not isinstance(where, Pointer) or node.declaration.generated_by:
        return ""
    value = text_at(where.resource.body, *where.path)
    return value if where.resource.manifest.source.walked and PLACEHOLDER.search(value) else ""


def in_the_past(node: Node, error: Exception, is_removed: bool = False) -> Gap:
    """An old side that is broken was never deployed in that form, and must not fail the change that mends it."""
    reason, help = _explained(error)
    level: Severity = "note" if isinstance(error, UnreadableError | DeclarationError) else "warning"
    if is_removed:
        return _gap(node, "The removal of", reason, help, level)
    return _gap(node, "The upgrade of", f"in the old version, {reason}", help, level)


def for_unseen_values(node: Node, found: list[Diagnostic], is_changed: bool) -> tuple[list[Diagnostic], list[Gap]]:
    """A chart that does not render without some values is not to blame if the cluster has them."""
    rules = (RENDER_FAILED, VALUES_INVALID)
    failures = [d for d in found if d.rule in rules and d.resource is None and d.level == "error"]
    if not failures or not (why := node.declaration.unseen_values()):
        return found, []
    gap = _gap(node, "", f"its chart does not render, and {why}", _GIVE_VALUES, "warning" if is_changed else "note")
    return [d for d in found if d not in failures], [gap]


def in_scenario(scenario: Scenario, node: Node, has_old: bool = False) -> Iterator[Gap]:
    """Why a verdict on the scenario would not be the whole truth."""
    if node.is_local and scenario.before.is_observed:
        yield from _in_snapshot(scenario, node, has_old)
    if scenario.new.partial:
        yield caused_by(scenario.problems)
    elif scenario.stored and (scenario.old is None or scenario.old.partial):
        yield Gap(f"in the old version, {caused_by(scenario.old_problems).reason}")
    elif scenario.spec.uncertainty:
        yield Gap(scenario.spec.uncertainty)


def unread(changed: list[str], tree: Tree, config: Config) -> Iterator[Gap]:
    """Changed files that look like a part of some release, and that none reads."""
    for label, file in ((label, disk.normal(Path(label))) for label in changed):
        if file.is_file() and not guesses.is_aside(file.parent, tree) and guesses.looks_deployable(file):
            help = "Have a release or a value set read it. If nothing deploys it, leave it out. "
            help += config.lines_to_add({"exclude": [config.relative(file)]})
            yield Gap("it has changed, and no release is seen to read it", help, "warning", label, Place(label))


def undeployed(units: list[Unit], config: Config) -> Gap:
    first = units[0]
    entry = {"root": config.relative(first.path), "deployer": "helm" if first.is_chart else "kubectl"}
    help = "Name a path to have it judged. Or say who deploys it. "
    help += config.lines_to_add({"clusters": {disk.normal(first.path).stem: entry}})
    reason = "no release is seen to deploy " + ("it" if len(units) == 1 else "them")
    return Gap(reason, help, "note", listing(unit.label for unit in units), Place(first.label), len(units) > 1)


def caused_by(problems: list[Diagnostic]) -> Gap:
    """These are reported as they are, so the gap needs no finding of its own."""
    for problem in problems:
        if problem.rule == DEPENDENCY_MISSING:
            return Gap("its dependencies are missing; pass --pull")
        if problem.rule == NOT_CHECKED:
            return Gap(f"{problem.message[:1].lower()}{problem.message[1:]}. {problem.help}")
    causes = ", ".join(dict.fromkeys(problem.rule.id for problem in problems))
    return Gap(f"not all of its objects could be read ({causes})")


def _in_snapshot(scenario: Scenario, node: Node, has_old: bool) -> Iterator[Gap]:
    """The upgrade that was judged is not the one that the user would run."""
    if scenario.spec.uncertainty:
        reason = "it reuses the release's values, which the snapshot does not hold"
        help = "Give them with --values, or take the snapshot with --with-values."
        yield _gap(node, "The upgrade of", reason, help, "warning")
    elif has_old and scenario.stored is None and scenario.deployers[0].helm:
        missing, help = node.side.settings.no_such_release()
        reason = f"{_lower_case(missing).removesuffix('.')}, so this was judged as an install"
        yield _gap(node, "The upgrade of", reason, help, "warning")


def _gap(node: Node, part: str, reason: str, help: str, level: Severity) -> Gap:
    version = node.declaration.version()
    subject = f"{part} {node.id}{f' ({version})' if version else ''}".lstrip()
    return Gap(reason, help, level, subject, node.declaration.pointer())


def _explained(error: Exception) -> tuple[str, str]:
    if isinstance(error, UnavailableError):
        return error.reason, error.help
    if isinstance(error, DeclarationError):
        return _lower_case(error.message), _NEVER_DEPLOYED
    if isinstance(error, UnreadableError):
        return _lower_case(error.problem.message), _NEVER_DEPLOYED
    return _lower_case(str(error)).removesuffix("."), "The other releases were judged without it."


def _lower_case(sentence: str) -> str:
    first = sentence.partition(" ")[0]
    is_plain_word = first in ("The", "A", "No", "There", "Both", "Two", "Cannot")
    return first.lower() + sentence[len(first) :] if is_plain_word else sentence
