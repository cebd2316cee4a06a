"""A release whose appVersion is not what its pods run."""

import re
from collections.abc import Iterable, Iterator

from lintkit.checks.chart.next_upgrade import next_app_version
from lintkit.checks.registry import on_scenario
from lintkit.cluster.pods import Workload, split_image
from lintkit.cluster.state import Release
from lintkit.deploy.renders import Renders
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.values import FieldPath, text_at
from lintkit.render import values
from lintkit.render.render import Render
from lintkit.rule import Needs, Scope, define

APP_VERSION_MISMATCH = define("app-version-mismatch", "warning", Scope.RELEASE, Needs.CHART | Needs.WHOLE_RELEASE)


@on_scenario(APP_VERSION_MISMATCH)
def check(scenario: Scenario) -> Iterable[Diagnostic]:
    if scenario.renders and not scenario.problems and (variant := _start(scenario, scenario.renders)):
        return _compare(scenario, scenario.renders, variant)
    return ()


def _start(scenario: Scenario, renders: Renders) -> Render | None:
    """Render with another appVersion and without the values that set a tag, to see which images follow it."""
    chart, given = renders.chart, renders.spec.values
    # Under Argo CD and Flux, the tag in git is what people go by, and pinning it there is the usual way.
    if not chart.app_version or not given or scenario.deployers[0].advice:
        return None
    tags = {split_image(image)[1] for _, _, image in _images(scenario.new) if not _runs(image, chart.app_version)}

    def sets_tag(value: str) -> bool:
        return bool(value) and (value.partition("@")[0] in tags or split_image(value)[1] in tags - {""})

    if not any(sets_tag(value) for _, value in values.leaves(given)):
        return None
    return renders.variant(values.without(given, sets_tag), (("appVersion", next_app_version(chart)),))


def _compare(scenario: Scenario, renders: Renders, variant: Render) -> Iterator[Diagnostic]:
    chart = renders.chart
    defaults = {(w.resource.key, path): image for w, path, image in _images(scenario.release(variant.content))}
    for workload, path, image in _images(scenario.new):
        default = defaults.get((workload.resource.key, path), "")
        follows = _runs(default, next_app_version(chart))
        if not _runs(image, chart.app_version) and (follows or _runs(default, chart.app_version)):
            message = f"{workload} runs {image}, while `helm list` will report app version {chart.app_version}"
            help = (
                "Drop the tag from the values, or use the chart version that ships this app version; "
                "`lintkit versions` shows which does."
            )
            yield Diagnostic(
                APP_VERSION_MISMATCH, "warning" if follows else "note", workload.resource, path, message, help
            )


def _images(release: Release) -> Iterator[tuple[Workload, FieldPath, str]]:
    for workload in release.pods.workloads:
        for path, container in workload.containers():
            yield workload, (*path, "image"), text_at(container, "image")


def _runs(image: str, version: str) -> bool:
    """`v1.2.3` and `1.2.3-alpine` both run 1.2.3; `1.2.30` does not."""
    return re.search(rf"(?<![\d.]){re.escape(version.removeprefix('v'))}(?!\.?\d)", split_image(image)[1]) is not None
