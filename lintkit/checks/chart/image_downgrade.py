"""A newer chart that runs an older program on the data which the newer program has written."""

import re
from collections.abc import Iterator

from lintkit.checks.registry import on_scenario
from lintkit.cluster.pods import Workload, split_image, workload_of
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.formats.semver import precedence
from lintkit.manifest.values import dig, list_at, text_at
from lintkit.rule import Needs, Scope, define

IMAGE_DOWNGRADE = define("image-downgrade", "warning", Scope.UPGRADE, Needs.CHART)
# A tag that starts with more digits is a date, a build number or a commit.
_RELEASE = re.compile(r"v?(\d{1,3})(?:\.(\d+)(?:\.\d+)*)?(?:[-_+].*)?")


@on_scenario(IMAGE_DOWNGRADE)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    old_chart, new_chart = scenario.versions
    if not (scenario.old and old_chart and precedence(new_chart) > precedence(old_chart)):
        return
    for resource in scenario.new.of_kind("apps", "StatefulSet"):
        previous = scenario.old.by_key.get(resource.key)
        if previous and (was := workload_of(previous)) and (now := workload_of(resource)):
            yield from _downgrades(was, now)


def _downgrades(was: Workload, now: Workload) -> Iterator[Diagnostic]:
    before = {text_at(container, "name"): (path, container) for path, container in was.containers()}
    claims = {text_at(each, "metadata", "name") for each in list_at(now.resource.body, "spec", "volumeClaimTemplates")}
    claims |= {text_at(each, "name") for each in list_at(now.spec, "volumes") if dig(each, "persistentVolumeClaim")}
    for path, container in now.containers():
        mounted = {text_at(mount, "name") for mount in list_at(container, "volumeMounts")}
        keeps_data = claims and path[-2] == "containers" and (path[-1] == 0 or claims & mounted)
        if not keeps_data or text_at(container, "name") not in before:
            continue
        old_path, old = before[text_at(container, "name")]
        (old_name, old_tag), (name, tag) = (split_image(text_at(each, "image")) for each in (old, container))
        if old_name == name and _is_older(tag, old_tag):
            message = (
                f"{now}: the chart goes forward, but the image {name} goes back from {old_tag} to {tag}, "
                "which may not read the data that is already stored"
            )
            help = f"Keep the image at {old_tag} or later, unless its release notes say that a downgrade is safe."
            related = (Pointer(was.resource, (*old_path, "image"), "was installed as"),)
            yield Diagnostic(IMAGE_DOWNGRADE, "warning", now.resource, (*path, "image"), message, help, related)


def _is_older(tag: str, other: str) -> bool:
    """By major and minor version, since a patch release keeps the format of the data."""
    one, two = _RELEASE.fullmatch(tag), _RELEASE.fullmatch(other)
    if not (one and two):
        return False
    parts = (1, 2) if one[2] and two[2] else (1,)
    return [int(one[part]) for part in parts] < [int(two[part]) for part in parts]
