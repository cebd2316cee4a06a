"""Objects that Helm finds in the cluster and does not take for its own."""

from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.cluster.preexisting import made_by
from lintkit.deploy import commands
from lintkit.deploy.kubectl import KUBECTL
from lintkit.deploy.operation import Outcome
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.kube.verdict import Client
from lintkit.manifest.resource import Resource
from lintkit.rule import Scope, Severity, define

NEEDS_ADOPTION = define("needs-adoption", "error", Scope.UPGRADE)
_NAME = ("metadata", "name")


@on_outcome(NEEDS_ADOPTION)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    if outcome.deployer.takes_ownership:
        return
    for old, new in outcome.unowned:
        yield _stranger(old, new, outcome)
    known = {(r.key, r.manifest.api_version) for r in outcome.old.ordinary} if outcome.old else set()
    for old, new in outcome.updated:
        moved = (new.key, new.manifest.api_version) not in known and not (old.hook or old.in_crds or new.hook)
        # The marks of a live object can be seen.
        entry = outcome.before.get(new.key)
        is_unseen = entry is not None and not entry.assumed and not entry.is_observed
        if moved and is_unseen and (outcome.deployer.helm or outcome.deployer is KUBECTL):
            yield from _new_api_version(old, new, outcome)
    if outcome.deployer.helm:
        for resource in outcome.created:
            if not resource.hook and not resource.in_crds:
                yield from _always_there(resource, outcome)


def _commands(resource: Resource, outcome: Outcome) -> str:
    return "".join(f"\n  {command}" for command in commands.adopt(resource.key, outcome.release.target))


def _stranger(old: Resource, new: Resource, outcome: Outcome) -> Diagnostic:
    entry = outcome.before.get(old.key)
    if entry and entry.owner and entry.owner != outcome.owner:
        other = f"the release {entry.owner.namespace}/{entry.owner.name}"
        message = f'{new} belongs to {other}, and Helm refuses what it does not own ("cannot be imported")'
        help = f"Give it another name. Or, if {other} is to give it up, hand it over first:{_commands(new, outcome)}"
        return Diagnostic(
            NEEDS_ADOPTION, "error", new, _NAME, message, help, (Pointer(old, _NAME, "is there already"),)
        )
    if entry and entry.is_observed:
        message = f'{new} is in the cluster already, and Helm refuses what it does not own ("cannot be imported")'
        help = (
            f"Give it another name. Or pass --take-ownership to Helm, or hand it over first:{_commands(new, outcome)}"
        )
        return Diagnostic(
            NEEDS_ADOPTION, "error", new, _NAME, message, help, (Pointer(old, _NAME, "is there already"),)
        )
    origin = "was made from crds/" if old.in_crds else "was made as a hook"
    message = f'{new} {origin}, so Helm does not own it and refuses it as a template ("cannot be imported")'
    if outcome.old:
        help = (
            "Every release that has the old version needs this before the upgrade, under any Helm from 3.2 on "
            f"(from 3.17, `--take-ownership` does the same):{_commands(new, outcome)}"
        )
    else:
        help = "Keep it in one place only: crds/ or templates/."
    return Diagnostic(NEEDS_ADOPTION, "error", new, _NAME, message, help, (Pointer(old, _NAME, origin),))


def _new_api_version(old: Resource, new: Resource, outcome: Outcome) -> Iterator[Diagnostic]:
    target, deployer = outcome.release.target, outcome.deployer
    change = f"{new} moves from {old.manifest.api_version} to {new.manifest.api_version}"
    severity: Severity = "warning" if deployer.helm else "note"
    if deployer.predates("adoption"):
        severity, message = "error", f'{change}, which {deployer.name} refuses as "a new resource that already exists"'
    elif old.claims_owner(target.name, target.namespace):
        return
    else:
        message = f"{change}, so Helm meets it as a new object and refuses it unless it carries the release's name"
    help = (
        "Nothing is needed if Helm 3.2 or later has installed or upgraded the release since the object appeared. "
        "If Helm 2, 3.0 or 3.1 was the last to deploy it, run these first, and upgrade with Helm 3.2 or later:"
        f"{_commands(new, outcome)}"
    )
    notes = () if deployer.helm else ("this holds only if Helm deploys these files; kubectl needs nothing",)
    path = ("apiVersion",)
    yield Diagnostic(
        NEEDS_ADOPTION, severity, new, path, message, help, (Pointer(old, path, "was installed as"),), notes
    )


def _always_there(resource: Resource, outcome: Outcome) -> Iterator[Diagnostic]:
    target = outcome.release.target
    maker = made_by(resource.key, target.namespace)
    # Helm 4 applies the chart's Namespace over the one that it has just made.
    makes_it = outcome.deployer.creates_namespace and outcome.deployer.client is Client.SERVER_SIDE and not outcome.old
    if maker is None or (maker == "user" and (makes_it or outcome.before.knows_all(*resource.key[:3]))):
        return
    reason = "holds the release and so must exist before it" if maker == "user" else "is in every cluster already"
    message = f'{resource} {reason}, and Helm refuses what it does not own ("cannot be imported")'
    help = (
        "Leave it out of the chart or give it another name. Or hand it to Helm first, which then deletes it with the "
        f"release:{_commands(resource, outcome)}"
    )
    yield Diagnostic(NEEDS_ADOPTION, "warning" if maker == "controller" else "error", resource, _NAME, message, help)
