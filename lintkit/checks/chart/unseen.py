"""What a chart asks of the world outside, which an offline render cannot answer."""

from collections.abc import Iterable, Iterator

from lintkit.checks.registry import on_scenario
from lintkit.cluster.state import Cluster
from lintkit.deploy.renders import Renders
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.kube import apis
from lintkit.manifest import placeholders
from lintkit.render import schemas
from lintkit.render.render import Render
from lintkit.rule import Certainty
from lintkit.sources.content import NOT_CHECKED, RENDER_FAILED


@on_scenario(NOT_CHECKED)
def check_schema_references(scenario: Scenario) -> Iterator[Diagnostic]:
    if not scenario.renders:
        return
    for chart in scenario.renders.chart.family():
        if outside := schemas.outside_references(chart.files.get(schemas.FILE, b"")):
            message = f"The parts of values.schema.json that refer to {min(outside)} were not checked"
            help = "lintkit opens no connection while it renders. Copy those definitions into the schema."
            yield Diagnostic(NOT_CHECKED, "note", None, (), message, help, place=chart.place(schemas.FILE))


def with_lookup_doubts(found: list[Diagnostic], scenario: Scenario, renders: Renders) -> Iterable[Diagnostic]:
    """An error from a template that looks up something outside the release may not be one on the real cluster.

    The render that tells is started now, and is waited for when the result is read.
    """
    render = renders.current
    suspects = [d for d in found if d.severity == "error" and not d.rule.despite_lookup]
    if not suspects or not scenario.deployers[0].helm or not render.chart.looks_up(render.requested.values):
        return found
    return _doubted(found, suspects, scenario, render, render.outside_lookups())


def _doubted(
    found: list[Diagnostic],
    suspects: list[Diagnostic],
    scenario: Scenario,
    render: Render,
    misses: Iterable[tuple[str, str]],
) -> Iterator[Diagnostic]:
    found, missed = _with_placeholder_doubts(found, render), dict(misses)
    outside = {file: key for file, key in missed.items() if not _is_answered(key, scenario.before)}
    if without := _without_placeholders(render):
        outside |= dict(without.outside_lookups()).items() - missed.items()
    failed_in = {problem.place: template for problem, template in render.failed_in.items()}

    def judged(diagnostic: Diagnostic) -> Diagnostic:
        resource, place = diagnostic.resource, diagnostic.place
        template = resource.manifest.source.file if resource else failed_in.get(place, place.file)
        if template not in outside or diagnostic not in suspects:
            return diagnostic
        why = f"the template looks up {outside[template]}, which only the real cluster can answer"
        return diagnostic.doubted(Certainty.POSSIBLE if scenario.new.all else Certainty.LIKELY, why)

    yield from map(judged, found)


def _is_answered(key: str, cluster: Cluster) -> bool:
    """Whether `--cluster` shows that there is no such object. `key` is Kind/namespace/name, or Kind/name."""
    kind, *namespace = key.split("/")[:-1]
    groups = {*apis.groups_of(kind), *(group for group, defined in cluster.definitions if defined == kind)}
    places = [(group, kind, "".join(namespace[:1])) for group in groups]
    return all(
        cluster.knows_all(*place) for place in places or [("apiextensions.k8s.io", "CustomResourceDefinition", "")]
    )


def _without_placeholders(render: Render) -> Render | None:
    """The same render, in which `lookup` finds no object whose data a snapshot has left out."""
    seen = render.requested.cluster
    real = tuple(body for body in seen if not placeholders.is_in(body.get("data")))
    return render.again(render.requested._replace(cluster=real)) if len(real) < len(seen) else None


def _with_placeholder_doubts(found: list[Diagnostic], render: Render) -> list[Diagnostic]:
    """A template may fail over the placeholder for a Secret's or a ConfigMap's value, such as a certificate."""
    has_failed = any(diagnostic.rule == RENDER_FAILED for diagnostic in found)
    if not has_failed or (without := _without_placeholders(render)) is None:
        return found
    anyway = {problem.message for problem in without.content.problems}
    why = "the template has looked up an object whose values the snapshot does not hold"
    return [
        d.doubted(Certainty.LIKELY, why) if d.rule == RENDER_FAILED and d.message not in anyway else d for d in found
    ]
