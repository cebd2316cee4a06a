"""Policies that cannot do their job: they do not compile, or nothing would ever be held against them."""

from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.cel.syntax import syntax_fault
from lintkit.checks.server_answers import diagnostic_of
from lintkit.cluster.admission.policies.compiling import compiled
from lintkit.cluster.admission.request import BINDING, POLICY, POLICY_INVALID, POLICY_NOT_APPLIED
from lintkit.cluster.state import Cluster
from lintkit.deploy.deployers import ObjectProblem
from lintkit.diagnostic import Diagnostic
from lintkit.formats.spelling import did_you_mean
from lintkit.kube import apis
from lintkit.kube.request import BuiltinRequest
from lintkit.kube.verdict import Client, RequestContext
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import FieldPath, format_path, list_at, text_at


def compile_faults(policy: Resource, minor: int) -> Iterator[Diagnostic]:
    """Bad syntax is found with the other invalid values."""
    for clause in compiled(policy, minor).invalid:
        if not syntax_fault(text_at(policy.body, *clause.path)):
            message = f"{policy}: {format_path(clause.path)} does not compile: {clause.fault}"
            help = "Correct the expression. The server does not store the policy, so it refuses nothing."
            yield Diagnostic(POLICY_INVALID, "error", policy, clause.path, message, help, policy=policy.key.name)


def review(house_rules: list[Resource], cluster: Cluster, minor: int) -> Iterator[Diagnostic]:
    """Of the objects in --policies, which no release sends."""
    bound = {_policy_name(entry.resource) for entry in cluster.of_kind(*BINDING)}
    for resource in house_rules:
        name = _policy_name(resource)
        if resource.key[:2] in (POLICY, BINDING):
            yield from (found._replace(policy=name) for found in _invalid_fields(resource, minor))
        if resource.key[:2] == POLICY:
            yield from compile_faults(resource, minor)
            yield from _unknown_resources(resource)
            if name not in bound:
                help = f"Add a {BINDING[1]} with `policyName: {name}` and `validationActions: [Deny]`."
                yield _idle(resource, ("metadata", "name"), "has no binding, so it checks nothing", help)
        elif resource.key[:2] == BINDING and not cluster.get(Key(*POLICY, "", name)):
            names = [entry.resource.key.name for entry in cluster.of_kind(*POLICY)]
            fault = f"names the policy {name}, which is not there{did_you_mean(name, names)}"
            yield _idle(resource, ("spec", "policyName"), fault, "Correct the name, or add the policy.")
        elif is_foreign_policy(resource):
            help = f"Write it as a {POLICY[1]}, or keep it out of --policies."
            yield _idle(resource, ("kind",), "is a kind of policy that lintkit does not run", help)


def is_foreign_policy(resource: Resource) -> bool:
    group, kind = resource.key[:2]
    facts = table("admission/facts.yaml")["other_policies"]
    return kind in facts["kinds"] or f".{group}".endswith(tuple(facts["groups"]))


def _policy_name(resource: Resource) -> str:
    return text_at(resource.body, "spec", "policyName") if resource.key[:2] == BINDING else resource.key.name


def _invalid_fields(resource: Resource, minor: int) -> Iterator[Diagnostic]:
    manifest = resource.manifest
    request = BuiltinRequest(manifest.body, RequestContext(minor, "", lambda _: None))
    problems = request.create(Client.SERVER_SIDE).problems
    if request.root is None:
        problems = list(filter(None, [apis.availability(manifest.api_version, manifest.kind, minor)]))
    return (diagnostic_of(ObjectProblem(resource, problem), Client.SERVER_SIDE) for problem in problems)


def _unknown_resources(policy: Resource) -> Iterator[Diagnostic]:
    """A rule may list several groups and resources, so each resource need be in only one of them."""
    kinds = table("api-kinds.json")["kinds"]
    groups_of: dict[str, set[str]] = {}
    for name, facts in kinds.items():
        groups_of.setdefault(facts.get("plural", ""), set()).add(apis.group_of(name.rpartition("/")[0]))
    path = "spec", "matchConstraints", "resourceRules"
    for index, rule in enumerate(list_at(policy.body, *path)):
        groups = list(map(str, list_at(rule, "apiGroups")))
        if not groups or "*" in groups or not all(map(apis.is_builtin_group, groups)):
            continue
        for position, written in enumerate(map(str, list_at(rule, "resources"))):
            plural = written.partition("/")[0]
            if plural != "*" and groups_of.get(plural, set()).isdisjoint(groups):
                homes = sorted(groups_of.get(plural, set()) - {"extensions"})
                help = (
                    f'Add "{homes[0]}" to apiGroups.' if homes else "Write the resource in the plural, in lower case."
                )
                fault = f"asks for {written}, which its apiGroups do not have, so that matches nothing"
                yield _idle(policy, (*path, index, "resources", position), fault, help)


def _idle(resource: Resource, path: FieldPath, fault: str, help: str) -> Diagnostic:
    message = f"{resource} {fault}"
    return Diagnostic(POLICY_NOT_APPLIED, "warning", resource, path, message, help, policy=_policy_name(resource))
