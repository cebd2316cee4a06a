"""A commit fails only for what it causes, and a guess that does not work out is lintkit's own gap."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import PurePath, PurePosixPath

from lintkit.checks.ownership import DUPLICATE_OBJECT
from lintkit.deploy.kubectl import KUBECTL
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, Gap, listing
from lintkit.discovery.inputs import Comparison
from lintkit.discovery.root import Node
from lintkit.engine.pairing import ReleaseChange
from lintkit.engine.result import ReleaseResult
from lintkit.kube.refusals import OBJECT_TOO_LARGE
from lintkit.manifest.resource import Key
from lintkit.rule import Certainty, Scope
from lintkit.sources.content import NOT_CHECKED, RENDER_FAILED

_DEMANDS_SHOWN = 3
_ALTERNATIVES = 3  # objects that two files share, or files that share one object
_NOT_NEW = "not new: the old version has this too"
_UNDEPLOYED = "no release is seen to deploy it"
# Versions, line numbers and the hashes in generated names differ between two sides that have the same fault.
_INCIDENTAL = re.compile(r"\d+|-[2456789bcdfghkmt]{10}\b")


def without_inherited(
    found: list[Diagnostic],
    scenario: Scenario,
    change: ReleaseChange,
    comparison: Comparison,
    of_old_side: Callable[[], list[Diagnostic]],
) -> list[Diagnostic]:
    """What the old side raises too is a note, unless it is an error that stops what the commit has changed."""
    changed = comparison.new.changed
    # Under other settings or another CRD, the old side would be judged by what the commit has brought.
    if not (comparison.old and comparison.old.history and changed) or comparison.unchanged == "all":
        return found
    edited = _edited(scenario)
    is_stopped = bool(edited) or (scenario.new.partial and change.has_changed)

    def may_be_old(diagnostic: Diagnostic) -> bool:
        key = diagnostic.resource.key if diagnostic.resource else None
        if (
            diagnostic.severity == "note"
            or diagnostic.rule == NOT_CHECKED
            or (key and key.kind in changed.defined_kinds)
        ):
            return False
        # kubectl goes on to the next object. The other deployers give up on the whole release.
        stops = key in edited if key and change.unit and not scenario.deployers[0].helm else is_stopped
        is_refusal = diagnostic.severity == "error" or (
            diagnostic.level == "error" and diagnostic.rule.scope is Scope.UPGRADE
        )
        return not is_refusal or guess_in(change) is not None or not stops

    if not any(map(may_be_old, found)):
        return found
    old = Counter(_gist(diagnostic, comparison) for diagnostic in of_old_side())
    blamed = []
    for diagnostic in found:
        is_old = may_be_old(diagnostic) and old[gist := _gist(diagnostic, comparison)] > 0
        old.subtract([gist] if is_old else [])
        blamed.append(diagnostic.lowered("note", _NOT_NEW) if is_old else diagnostic)
    return blamed


def with_changed_values(found: list[Diagnostic], node: Node) -> list[Diagnostic]:
    """A finding lands in a template, far from the values file that the commit has edited."""
    changed = node.side.tree.changed
    files = [node.side.label(path) for path in node.chart_files if changed and path in changed.files]
    if not files or node.is_local:
        return found
    why = f"this change edits its values in {listing(files)}"
    return [d if d.severity == "note" else d._replace(notes=(*d.notes, why)) for d in found]


def for_variant(result: ReleaseResult, change: ReleaseChange) -> ReleaseResult:
    """Values that the chart does not promise to work with are held to less."""
    subject, found, scenario = result.subject, result.diagnostics, result.scenario
    if change.variant.is_outdated:
        why = "this is for users whose values are like the old version's ci/ file"
        return ReleaseResult(subject, [d.lowered("warning", why) for d in found if d.severity != "note"], (), scenario)
    if scenario and change.variant.is_optional and any(problem.is_demand for problem in scenario.problems):
        return ReleaseResult(subject, (), (), scenario)
    if scenario and change.variant.is_optional and any(problem.is_demand for problem in scenario.old_problems):
        return ReleaseResult(subject, [d for d in found if d.rule != NOT_CHECKED], (), scenario)
    return _without_values(result, scenario, change) if scenario else result


def _without_values(result: ReleaseResult, scenario: Scenario, change: ReleaseChange) -> ReleaseResult:
    """A chart that was only found, and that stops with `required` or `fail`, is not broken. Its values are unknown."""
    chart, has_rendered = change.unit, scenario.old is not None and not scenario.old.partial
    demands = [each for each in scenario.problems if each.is_demand and each.rule == RENDER_FAILED]
    if not (demands and chart and chart.walked) or change.variant.new or has_rendered:
        return result
    said = "; ".join(dict.fromkeys(demand.message.partition(": ")[2] for demand in demands[:_DEMANDS_SHOWN]))
    file = PurePosixPath(chart.label, "ci/test-values.yaml") if chart.path.is_dir() else "a value set of the config"
    help = f"Put them in {file}, or pass them with --values."
    gap = Gap(f"it demands values: {said}", help, "warning", chart.label, demands[0].place)
    kept = [d for d in result.diagnostics if not (d.is_demand and d.rule in (RENDER_FAILED, NOT_CHECKED))]
    return result._replace(diagnostics=kept, gaps=[gap])


def for_guess(result: ReleaseResult, change: ReleaseChange, is_diff: bool) -> ReleaseResult:
    """An error needs a known deployer. Without one, only what a change has broken is so much as a warning."""
    found = [_for_unknown_client(diagnostic, result, change) for diagnostic in result.diagnostics]
    found = _for_alternatives(found) if change.unit and change.unit.walked and change.unit.kind == "files" else found
    guess = guess_in(change)
    if guess is None:
        return result._replace(diagnostics=found)
    is_whole = result.scenario is not None and not result.scenario.new.partial
    is_compared = is_whole and result.scenario is not None and result.scenario.old is not None
    is_meant = not change.node.root.is_undeployed
    has_failed = any(d.severity == "error" for d in found) or (not is_whole and not any(g.level for g in result.gaps))
    certainty = Certainty.LIKELY if is_compared or (is_meant and not has_failed) else Certainty.POSSIBLE
    found = [d if d.severity == "note" or d.rule == NOT_CHECKED else d.doubted(certainty, guess.reason) for d in found]
    if is_compared or not has_failed:
        return result._replace(diagnostics=found)
    is_loud = is_meant or (is_diff and change.old is not None)
    gap = guess._replace(reason=f"it seems to fail, but {guess.reason}", level="warning" if is_loud else "note")
    return result._replace(diagnostics=found, gaps=[gap, *result.gaps])


def guess_in(change: ReleaseChange) -> Gap | None:
    """What lintkit had to guess to judge the release at all, with the lines of config that would settle it."""
    node, variant = change.node, change.variant
    side, where = node.side, node.declaration.pointer()
    if node.root.is_undeployed:
        deployer = "helm" if change.unit and change.unit.is_chart else "kubectl"
        help = f"Name its path to have it judged. Or say who deploys it. {side.cluster_entry(deployer=deployer)}"
        return Gap(_UNDEPLOYED, help, None, str(node.id), where)
    if variant.is_guess and (chart := change.unit):
        config = side.settings.config
        entry = {"values": [config.relative(chart.path / variant.name)], "charts": [config.relative(chart.path)]}
        help = config.lines_to_add({"value-sets": {PurePath(variant.name).stem: entry}})
        return Gap(f"no release is seen to use {variant.name}", help, None, str(node.id), where)
    if node.root.lacks_values or variant.lacks_values:
        reason = f"the chart {node.root.place}, which declares the releases, was rendered with its bare defaults"
        return Gap(reason, side.cluster_entry(values=["PATH/TO/VALUES.yaml"]), None, str(node.id), where)
    return None


def _for_unknown_client(found: Diagnostic, result: ReleaseResult, change: ReleaseChange) -> Diagnostic:
    """Whoever keeps a very large CRD in git has found out by now that it needs `--server-side`."""
    is_about_copy = found.rule == OBJECT_TOO_LARGE and found.path == ("metadata", "annotations")
    if not (is_about_copy and found.resource and found.resource.manifest.is_crd and (unit := change.unit)):
        return found
    is_found = unit.is_found if unit.kind == "kustomization" else unit.walked
    if not (is_found and result.scenario and result.scenario.deployers == (KUBECTL,)):
        return found
    return found.doubted(Certainty.POSSIBLE, "nothing says that it is applied client-side")


def _for_alternatives(found: list[Diagnostic]) -> list[Diagnostic]:
    """Nobody applies both install.yaml and install-ha.yaml, or all the samples of one object."""
    pairs = {d: files for d in found if d.rule == DUPLICATE_OBJECT and len(files := _files_of(d)) > 1}
    shared, copies = Counter(pairs.values()), Counter(d.subject for d in pairs)
    bundles = {file for files, count in shared.items() if count >= _ALTERNATIVES for file in files}
    alternatives = {d for d, files in pairs.items() if files <= bundles or 1 + copies[d.subject] >= _ALTERNATIVES}
    why = "the files look like alternatives, of which only one is applied"
    return [d.doubted(Certainty.POSSIBLE, why) if d in alternatives else d for d in found] if alternatives else found


def _files_of(found: Diagnostic) -> frozenset[str]:
    resources = (found.resource, *(pointer.resource for pointer in found.related))
    return frozenset(each.manifest.source.file for each in resources if each)


def _edited(scenario: Scenario) -> set[Key]:
    old, new = scenario.old.by_key if scenario.old else {}, scenario.new.by_key
    return {
        key for key in old.keys() | new.keys() if key not in old or key not in new or old[key].body != new[key].body
    }


def _gist(diagnostic: Diagnostic, comparison: Comparison) -> object:
    prefix = comparison.old.prefix if comparison.old else ""
    subject = diagnostic.resource.key[:3] if diagnostic.resource else diagnostic.place.file.removeprefix(prefix)
    name = diagnostic.resource.key.name if diagnostic.resource else ""
    is_generated = _INCIDENTAL.fullmatch(name[-11:]) is not None
    message = _INCIDENTAL.sub("", diagnostic.message.replace(prefix, ""))
    return diagnostic.rule, diagnostic.severity, subject, name[:-11] if is_generated else name, message
