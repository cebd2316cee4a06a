"""What the upgrade after this one will do, found by rendering the chart again as its own next version."""

import base64
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from lintkit.checks.advice import NEXT_UPGRADE_FAILS, SECRET_REGENERATED
from lintkit.checks.registry import on_scenario
from lintkit.cluster.state import Release
from lintkit.deploy.deployers import ObjectProblem
from lintkit.deploy.renders import Renders
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.kube.immutable import frozen_paths
from lintkit.kube.refusals import IMMUTABLE_FIELD
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, dig, format_path, mapping_at
from lintkit.render import values
from lintkit.render.chart import Chart
from lintkit.render.failures import GUARD_STOPS
from lintkit.render.render import Render
from lintkit.rule import Severity

_PASSWORD = re.compile(r"pass|secret|token|cookie|(?:encryption|master|signing|api)[-_.]?key", re.I)
_BCRYPT = re.compile(r"\$2[abxy]?\$\d\d\$[./A-Za-z0-9]{53}")
# Distinct from each other and from any real version, so that a changed value shows its cause.
_VERSION_MARK, _APP_MARK = "7919", "7927"


def next_app_version(chart: Chart) -> str:
    return _bumped(chart.app_version, _APP_MARK)


@on_scenario(NEXT_UPGRADE_FAILS, SECRET_REGENERATED)
def check(scenario: Scenario) -> Iterable[Diagnostic]:
    renders = scenario.renders
    if not renders or scenario.problems or not _could_matter(scenario, renders):
        return ()
    chart, exposed = renders.chart, _exposed(scenario, renders)
    harmless = renders.renderer.facts.setdefault((NEXT_UPGRADE_FAILS, chart.fingerprint), set())
    # Most of a chart's ci/ files leave these fields as another has had them.
    if harmless and exposed <= harmless and all(argument.is_example for argument in renders.spec.values):
        return ()
    metadata = [("version", _bumped(chart.version, _VERSION_MARK))]
    metadata += [("appVersion", next_app_version(chart))] if chart.app_version else []
    following = renders.following(tuple(metadata), scenario.cluster)
    return _unless_refused_now(scenario, following, partial(harmless.update, exposed))


def _could_matter(scenario: Scenario, renders: Renders) -> bool:
    chart = renders.chart
    frozen = repr([dig(r.body, *path) for r in scenario.new.ordinary for path in _frozen(r, scenario)])
    versioned = any(v and (v in frozen or v.replace("+", "_") in frozen) for v in (chart.version, chart.app_version))
    return versioned or (renders.is_volatile and any(_may_vary(r, scenario) for r in scenario.new.ordinary))


def _exposed(scenario: Scenario, renders: Renders) -> set[int]:
    """A digest for each field that must not change, with its value. A password's may be random, and yet be kept."""
    given = {text for _, text in values.leaves(renders.spec.values)}
    found: set[object] = set()
    for resource in scenario.new.ordinary:
        found |= {(resource.key, path, repr(dig(resource.body, *path))) for path in _frozen(resource, scenario)}
        found |= {
            (resource.key, path) for path, value in _passwords(resource).items() if _plain(path, value) not in given
        }
    return {hash((renders.spec.deployers[0].helm, each)) for each in found}


def _unless_refused_now(scenario: Scenario, following: Render, if_harmless: Callable[[], None]) -> Iterator[Diagnostic]:
    problems = (found for outcome in scenario.outcomes for found in outcome.problems)
    refused = {found.resource.key for found in problems if found.problem.rule == IMMUTABLE_FIELD}
    found = list(_compare(scenario, following))
    if not found and not following.content.problems:
        if_harmless()
    yield from (each for each in found if each.subject not in refused)


def _compare(scenario: Scenario, following: Render) -> Iterator[Diagnostic]:
    content = following.content
    for problem in content.problems:
        # Any other failure may come from the made-up version.
        if problem.message.startswith(GUARD_STOPS):
            message = "The chart's password guard will stop the next upgrade, unless it is given the passwords"
            yield problem._replace(rule=NEXT_UPGRADE_FAILS, level="note", message=message)
    release = scenario.release(content)
    changed = [r for r in release.ordinary if (old := scenario.new.by_key.get(r.key)) and old.body != r.body]
    if not content.problems:
        yield from _regenerated(changed, scenario.new)
    at_risk = [resource.manifest for resource in changed if _frozen(resource, scenario)]
    for answer in scenario.upgrade_again(Release(at_risk, scenario.target, scenario.before)).problems:
        if answer.problem.rule == IMMUTABLE_FIELD and answer.problem.severity == "error":
            yield from _doomed(answer)


def _bumped(version: str, mark: str) -> str:
    """The last number of the version's core is replaced, so that comparisons in templates mostly hold."""
    found = re.match(r"v?\d+(?:\.\d+){0,2}", version)
    if not found or "." not in found[0]:
        return version + mark
    return found[0].rpartition(".")[0] + f".{mark}" + version[found.end() :]


def _frozen(resource: Resource, scenario: Scenario) -> list[FieldPath]:
    if resource.key.kind in ("Secret", "ConfigMap"):
        return [("data",), ("stringData",)] if resource.body.get("immutable") is True else []
    return frozen_paths(resource.key.group, resource.key.kind, scenario.target.minor)


def _passwords(resource: Resource) -> dict[FieldPath, Json]:
    """A salted hash is none: it differs in every render, and its password still verifies."""
    fields = ("data", "stringData") if resource.key[:2] == ("", "Secret") else ()
    entries = (((field, key), value) for field in fields for key, value in mapping_at(resource.body, field).items())
    return {
        path: value for path, value in entries if _PASSWORD.search(path[1]) and not _BCRYPT.search(_plain(path, value))
    }


def _plain(path: FieldPath, value: Json) -> str:
    text = str(value)
    if path[0] == "data":
        with suppress(ValueError):
            text = base64.b64decode(text).decode()
    return text


def _may_vary(resource: Resource, scenario: Scenario) -> bool:
    """What came through this upgrade unchanged is not random."""
    old = scenario.old.by_key.get(resource.key) if scenario.old else None
    if old is None:
        return bool(_passwords(resource) or _frozen(resource, scenario))
    return _passwords(resource) != _passwords(old)


def _regenerated(changed: list[Resource], current: Release) -> Iterator[Diagnostic]:
    for following in changed:
        secret, later = current.by_key[following.key], _passwords(following)
        for path, value in _passwords(secret).items():
            if later.get(path, value) != value:
                message = (
                    f"{secret}: {format_path(path)} is generated anew on every upgrade, so whatever has stored the "
                    "old value stops matching"
                )
                help = "Set it in the values, or have the template reuse the installed Secret through `lookup`."
                yield Diagnostic(SECRET_REGENERATED, "warning", secret, path, message, help, cause="regenerated")


def _doomed(answer: ObjectProblem) -> Iterator[Diagnostic]:
    following, problem, current = answer
    if current is None:
        return
    value = repr(dig(following.body, *problem.path))
    if _VERSION_MARK in value:
        cause, when = "the chart's version", "the next chart version"
    elif _APP_MARK in value:
        cause, when = "appVersion", "the next change of appVersion"
    else:
        cause, when = "a value that differs in every render", "every upgrade"
    message = f"{current}: {format_path(problem.path)} cannot change but holds {cause}, so {when} will be refused"
    severity: Severity = "warning"
    help = "Leave that value out of it. Do so before the first release: taking it out later is refused too."
    if current.key.kind == "Job":
        help = "Make the Job a pre-upgrade or post-upgrade hook, or put `{{ .Release.Revision }}` in its name."
        if dig(current.body, "spec", "ttlSecondsAfterFinished") is not None:
            severity, message = "note", f"{message} for as long as the finished Job is kept"
    yield Diagnostic(NEXT_UPGRADE_FAILS, severity, current, problem.path, message, help)
