"""Fields that a manifest sets although a controller keeps them."""

import re
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks import creators
from lintkit.checks.breakage.rbac import RBAC
from lintkit.checks.registry import on_outcome, on_release
from lintkit.cluster import references
from lintkit.cluster.pods import label_selector, string_map
from lintkit.cluster.release import Release
from lintkit.deploy.operation import Outcome
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.kube.selectors import matches
from lintkit.kube.verdict import Client
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import dig, list_at, mapping_at
from lintkit.rule import Certainty, Scope, define

AGGREGATED_RULES = define("aggregated-rules", "warning", Scope.RELEASE)
REPLICAS_AUTOSCALED = define("replicas-autoscaled", "warning", Scope.RELEASE)
_REPLICAS = ("spec", "replicas")


@on_release(REPLICAS_AUTOSCALED)
def check_replicas(release: Release) -> Iterator[Diagnostic]:
    for reference in references.named(release, "scales"):
        scaler, scaled = reference.source, release.by_key.get(reference.target)
        if scaled is None or type(replicas := dig(scaled.body, *_REPLICAS)) is not int:
            continue
        spec = mapping_at(scaler.body, "spec")
        bounds = table("breakage.yaml")["autoscalers"][scaler.key.kind]
        is_pinned = all(spec.get(field, default) == replicas for field, default in bounds.items())
        # A HorizontalPodAutoscaler leaves a workload alone that has no replicas.
        is_paused = replicas == 0 and scaler.key.group == "autoscaling"
        if not (is_pinned or is_paused or _keeps_live_count(scaled)):
            message = (
                f"{scaled} sets replicas while {scaler} scales it, so an upgrade puts the count back to {replicas}, "
                "or fails on a conflict under server-side apply"
            )
            help = "Leave `replicas` out while autoscaling is on. Dropping it may set the count to 1, once."
            related = (Pointer(scaler, reference.path, "scales it"),)
            yield Diagnostic(REPLICAS_AUTOSCALED, "warning", scaled, _REPLICAS, message, help, related)


def _keeps_live_count(scaled: Resource) -> bool:
    """Whether the template looks the count up, or sets it on install only."""
    if not (render := creators.render_of(scaled)):
        return False
    chart, name = render.chart.resolve(scaled.manifest.source.template)
    if re.search(r"Release\.Is(?:Install|Upgrade).*\s*replicas:", chart.text(name)):
        return True
    return (
        re.search(rf'\blookup\s[^}}]*"{re.escape(scaled.key.kind)}"'.encode(), render.chart.template_text) is not None
    )


@on_outcome(AGGREGATED_RULES)
def check_aggregation(outcome: Outcome) -> Iterator[Diagnostic]:
    deployer = outcome.deployer
    # The controllers of Flux and Argo CD force their way through a conflict.
    if deployer.client is not Client.SERVER_SIDE or deployer.forces_conflicts or deployer.advice:
        return
    for role in outcome.release.of_kind(RBAC, "ClusterRole"):
        selectors = list_at(role.body, "aggregationRule", "clusterRoleSelectors")
        if not selectors or role.body.get("rules") is None or role.hook or role.in_crds:
            continue
        upgrade = "the upgrade" if outcome.before.has(role.key) else "the next upgrade"
        message = f"{role} sets rules, which the aggregation controller takes over, so {upgrade} fails on a conflict"
        help = "Leave `rules` out of an aggregated role, even an empty list."
        found = Diagnostic(AGGREGATED_RULES, "warning", role, ("rules",), message, help)
        others = (entry.resource for entry in outcome.cluster.of_kind(RBAC, "ClusterRole"))
        parts = [string_map(part.manifest.labels) for part in others if part is not role and part.body.get("rules")]
        is_filled = any(matches(label_selector(selector), labels) for selector in selectors for labels in parts)
        is_changed = is_filled or role.body["rules"]
        yield found if is_changed else found.doubted(Certainty.POSSIBLE, "no role in sight is aggregated into it")
