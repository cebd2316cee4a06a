"""Ignoring a rule for one object, by an annotation on it: `ignore.lintkit/RULE: reason`."""

from collections.abc import Iterator

from lintkit.catalog import rule_ids
from lintkit.checks import registry
from lintkit.checks.stale_ignore import STALE_IGNORE
from lintkit.cluster.state import Release
from lintkit.diagnostic import Diagnostic
from lintkit.rule import Scope

PREFIX = "ignore.lintkit/"


def is_ignored(diagnostic: Diagnostic) -> bool:
    return diagnostic.resource is not None and PREFIX + diagnostic.rule.id in diagnostic.resource.manifest.annotations


def unused(release: Release, raised: list[Diagnostic], is_upgrade: bool, off: frozenset[str]) -> Iterator[Diagnostic]:
    used = {(diagnostic.subject, diagnostic.rule.id) for diagnostic in raised}
    for resource in release.all:
        for key in (key for key in resource.manifest.annotations if key.startswith(PREFIX)):
            rule = key.removeprefix(PREFIX)
            if rule not in rule_ids():
                message = f"{resource} ignores {rule!r}, which is not a rule"
            elif (resource.key, rule) not in used and rule not in off and can_be_stale(rule, is_upgrade):
                message = f"{resource} ignores {rule}, which no longer reports it"
            else:
                continue
            path = ("metadata", "annotations", key)
            yield Diagnostic(STALE_IGNORE, "note", resource, path, message, "Remove the annotation.")


def can_be_stale(rule: str, is_upgrade: bool) -> bool:
    """A run that compares no versions cannot tell whether an ignore for an upgrade rule is still needed."""
    return is_upgrade or registry.rule(rule).scope is not Scope.UPGRADE
