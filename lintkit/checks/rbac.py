"""Roles and bindings that grant nothing to those whom they were written for."""

from collections.abc import Iterator
from functools import cache

from lintkit.catalog import table
from lintkit.checks import creators, heuristics
from lintkit.checks.dangling_reference import DANGLING_REFERENCE
from lintkit.checks.registry import on_release
from lintkit.cluster import references
from lintkit.cluster.references import Reference
from lintkit.cluster.state import Release
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.kube import apis
from lintkit.manifest.objects import defined_kind
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import Json, list_at, text_at
from lintkit.rule import Scope, define

RBAC_WRONG_GROUP = define("rbac-wrong-group", "warning", Scope.RELEASE)
RBAC = "rbac.authorization.k8s.io"
_ROLES = ("Role", "ClusterRole")


@on_release(RBAC_WRONG_GROUP)
def check_groups(release: Release) -> Iterator[Diagnostic]:
    roles = [role for kind in _ROLES for role in release.of_kind(RBAC, kind)]
    if not roles:
        return
    homes = _homes(release)
    granted = {
        (group, name.partition("/")[0])
        for role in roles
        for rule in list_at(role.body, "rules")
        for group in _words(rule, "apiGroups")
        for name in _words(rule, "resources")
    }
    for role in roles:
        for index, rule in enumerate(list_at(role.body, "rules")):
            if astray := _astray(rule, homes, granted):
                yield _wrong_group(role, index, rule, astray)


def _words(rule: Json, field: str) -> list[str]:
    """The server reads a null as the empty string, which is the core group."""
    return [str(word or "") for word in list_at(rule, field)]


def _homes(release: Release) -> dict[str, list[str]]:
    """The groups that serve each resource."""
    homes = dict(_builtin_homes(release.target.minor))
    for crd in release.definitions.values():
        plural = text_at(crd.body, "spec", "names", "plural")
        homes[plural] = [*homes.get(plural, ()), defined_kind(crd.manifest)[0]]
    return homes


@cache
def _builtin_homes(minor: int) -> dict[str, list[str]]:
    homes: dict[str, set[str]] = {}
    for key, facts in table("api-kinds.json")["kinds"].items():
        if apis.within(facts.get("served", ""), apis.clamp(minor)):
            homes.setdefault(facts["plural"], set()).add(apis.group_of(key.rpartition("/")[0]))
    skipped = table("breakage.yaml")["checked_in_other_groups"]
    return {plural: sorted(groups) for plural, groups in homes.items() if plural not in skipped}


def _astray(rule: Json, homes: dict[str, list[str]], granted: set[tuple[str, str]]) -> dict[str, str]:
    """The rule's resources that no role of the release grants in their own group, each with that group."""
    groups = _words(rule, "apiGroups")
    # Any other group may have a resource of the same name.
    if not groups or not all("/" in group or apis.is_builtin_group(group) for group in groups):
        return {}
    astray = {}
    for name in (written.partition("/")[0] for written in _words(rule, "resources")):
        if name in homes and granted.isdisjoint((g, r) for g in (*homes[name], "*") for r in (name, "*")):
            astray[name] = min(homes[name], key=lambda group: group == "extensions")
    return astray


def _wrong_group(role: Resource, index: int, rule: Json, astray: dict[str, str]) -> Diagnostic:
    groups = " and ".join(f'"{group}"' for group in _words(rule, "apiGroups"))
    message = f"{role} grants {', '.join(astray)} in the API group {groups}, which has none, so that grants nothing"
    moves = ", ".join(f'{name} under "{group}"' for name, group in astray.items())
    help = f"List {moves}, or leave out what is not needed."
    return Diagnostic(RBAC_WRONG_GROUP, "warning", role, ("rules", index, "apiGroups"), message, help)


@on_release(DANGLING_REFERENCE)
def check_bindings(release: Release) -> Iterator[Diagnostic]:
    bindings = list(references.named(release, "binds"))
    bound = {reference.target for reference in bindings}
    namesakes: dict[str, list[Resource]] = {}
    for group, kind in ((RBAC, "Role"), (RBAC, "ClusterRole"), ("", "ServiceAccount")) if bindings else ():
        for resource in release.of_kind(group, kind):
            namesakes.setdefault(resource.key.name, []).append(resource)
    unbound = [resource for same in namesakes.values() for resource in same if resource.key not in bound]
    for reference in bindings:
        target = reference.target
        if target.kind not in (*_ROLES, "ServiceAccount") or creators.exists(release, target):
            continue
        same = [r for r in namesakes.get(target.name, ()) if r.key.group == target.group]
        meant = next((r for r in same if r.key not in bound or _is_left_out(reference, r)), None)
        if meant := meant or _misspelt(release, reference, unbound):
            yield _binds_nothing(reference, meant)


def _is_left_out(reference: Reference, account: Resource) -> bool:
    """A namespace that is `default` or not given is seldom a choice, unless the binding has the right one too."""
    if account.key.kind != "ServiceAccount" or text_at(reference.holder, "namespace") not in ("", "default"):
        return False
    subjects = list_at(reference.source.body, "subjects")
    return account.key[2:] not in ((text_at(each, "namespace"), text_at(each, "name")) for each in subjects)


def _misspelt(release: Release, reference: Reference, unbound: list[Resource]) -> Resource | None:
    target = reference.target
    if len(unbound) > references.CANDIDATES:
        return None
    near = (r for r in unbound if r.key[1:3] == target[1:3] and heuristics.is_near_miss(target.name, r.key.name))
    meant = next(near, None)
    is_theirs = meant and (
        creators.has_operator(release, target) or creators.is_users_choice(reference.source, target.name)
    )
    return None if is_theirs else meant


def _binds_nothing(reference: Reference, meant: Resource) -> Diagnostic:
    source, target, path = reference.source, reference.target, reference.path
    named, held = f"{target.kind}/{target.name}", str(meant)
    help = f"Did you mean {meant}?"
    if named == held:
        named, held = f"{named} in namespace {target.namespace}", f"it in {meant.key.namespace}"
        help = "Put the two in one namespace: a binding cannot use a Role of another."
        if target.kind == "ServiceAccount":
            path = (*path[:-1], "namespace")
            help = "Name the account's namespace. In a template: `namespace: {{ .Release.Namespace }}`."
    loss = "that account does not get the role" if target.kind == "ServiceAccount" else "it grants nothing"
    message = f"{source} binds {named}, while the release makes {held}, so {loss}"
    related = (Pointer(meant, ("metadata", "name"), "the release has this"),)
    return Diagnostic(DANGLING_REFERENCE, "warning", source, path, message, help, related)
