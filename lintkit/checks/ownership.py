"""Objects that are another's, that are sent twice, or that claim to be a stored one."""

from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.cluster.references import made_by
from lintkit.deploy import commands
from lintkit.deploy.deployers import Outcome
from lintkit.deploy.kubectl import KUBECTL
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.kube import apis
from lintkit.kube.verdict import PLACEHOLDER_UID, Client
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import text_at
from lintkit.rule import Needs, Scope, Severity, define

# Objects that Helm finds in the cluster and does not take for its own.

NEEDS_ADOPTION = define("needs-adoption", "error", Scope.UPGRADE)
_NAME = ("metadata", "name")


@on_outcome(NEEDS_ADOPTION)
def check_adoption(outcome: Outcome) -> Iterator[Diagnostic]:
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


# An object that is sent while another manifest's copy of it is there.

DUPLICATE_OBJECT = define("duplicate-object", "error", Scope.RELEASE)
_ONE_COPY = "Keep one copy, or give the other its own name."
_RACE = 'Helm 4 can send both copies at the same moment, and then fails with "already exists"'


@on_outcome(DUPLICATE_OBJECT)
def check_duplicates(outcome: Outcome) -> Iterator[Diagnostic]:
    refuses = outcome.deployer.helm and outcome.deployer.client is Client.HELM3
    reported = set()
    for first, second in outcome.collisions:
        reported.add(second)
        if refuses:
            yield _refused(first, second)
        elif not first.hook and not second.hook:
            found = _overwritten(first, second)
            yield found._replace(notes=(_RACE,)) if outcome.deployer.helm and not outcome.old else found
    seen: dict[object, Resource] = {}
    for resource in outcome.release.ordinary:
        first = seen.setdefault(resource.key, resource)
        if first is not resource and resource.key.name and resource not in reported:
            yield _overwritten(first, resource)


def _refused(first: Resource, second: Resource) -> Diagnostic:
    if second.hook and second.manifest.is_crd:
        message = f'{second} is a hook, but Helm never deletes a CRD, so making it again fails with "already exists"'
        help = "Move the CRD to crds/ or templates/, or run the hook on install only."
    elif second.hook:
        message = f'{second} is a hook whose object is still there, so making it again fails with "already exists"'
        help = "Add `before-hook-creation` to helm.sh/hook-delete-policy: naming any policy switches that default off."
    elif first.hook:
        message = f'{second} is made by a hook first, so making it again fails with "already exists"'
        help = "Give the hook `helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded`, or another name."
    else:
        message, help = f"{second} is declared twice, and Helm cannot create it a second time", _ONE_COPY
    related = () if first is second else (Pointer(first, _NAME, "made here first"),)
    return Diagnostic(DUPLICATE_OBJECT, "error", second, _NAME, message, help, related)


def _overwritten(first: Resource, second: Resource) -> Diagnostic:
    related = (Pointer(first, _NAME, "declared here first"),)
    if first.body == second.body:
        return Diagnostic(
            DUPLICATE_OBJECT, "note", second, _NAME, f"{second} is declared twice, alike", _ONE_COPY, related
        )
    message = f"{second} is declared twice, and the copy that is sent last overwrites the other"
    return Diagnostic(DUPLICATE_OBJECT, "warning", second, _NAME, message, _ONE_COPY, related)


# A uid or resourceVersion that was copied from a cluster into a chart.

COPIED_IDENTITY = define("copied-identity", "warning", Scope.OBJECT, Needs.HELM)
_HARMLESS = ("", "0", PLACEHOLDER_UID)


@on_outcome(COPIED_IDENTITY)
def check_identity(outcome: Outcome) -> Iterator[Diagnostic]:
    # A plain file with these is what `kubectl get` printed, and they may well be its object's own.
    templated = (r for r in outcome.release.deployed if r.manifest.source.template)
    for resource in templated:
        for field in _compared(resource, outcome.deployer.client):
            if text_at(resource.body, "metadata", field) not in _HARMLESS:
                message = (
                    f"{resource}: metadata.{field} is the server's to set: "
                    "an upgrade, or even the install, is refused unless the cluster's object has this very value"
                )
                help = "Remove `uid` and `resourceVersion` from the metadata."
                yield Diagnostic(
                    COPIED_IDENTITY, "warning", resource, ("metadata", field), message, help, cause="copied"
                )


def _compared(resource: Resource, client: Client) -> tuple[str, ...]:
    """Creating an object ignores both fields, but for the uid of an applied one."""
    if resource.hook or resource.in_crds:
        return ("uid",) if client is Client.SERVER_SIDE else ()
    # Helm 3 patches a custom resource with only what differs between the two manifests.
    sends_all = client is Client.SERVER_SIDE or apis.is_builtin_group(resource.manifest.group)
    return ("uid", "resourceVersion") if sends_all else ()
