"""An upgrade that deletes something holding data, or an object that the new version still wants."""

from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks.registry import on_outcome
from lintkit.deploy import commands
from lintkit.deploy.deployers import Outcome
from lintkit.deploy.helmfile import HelmUnderHelmfile
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.manifest.resource import RESOURCE_POLICY, Resource
from lintkit.manifest.values import FieldPath, list_at, text_at
from lintkit.rule import Scope, define

DATA_LOSS = define("data-loss", "warning", Scope.UPGRADE)
_NAME = ("metadata", "name")
_ANY_PRUNER = "Plain `kubectl apply` leaves it. Flux, Argo CD with pruning and `--prune` do not: exempt it there first."
_HELD = {
    ("", "PersistentVolumeClaim"): "and with the usual reclaim policy its volume goes too",
    ("", "Namespace"): "with everything in it",
    ("apiextensions.k8s.io", "CustomResourceDefinition"): "with every resource of its kind in the cluster",
}


@on_outcome(DATA_LOSS)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    for old in outcome.deleted:
        new = outcome.release.by_key.get(old.key)
        if new and (holds(old) or is_still_wanted(new, outcome)):
            yield _still_declared(old, new, outcome)
        elif not new and holds(old) and not outcome.release.partial:
            yield _left(old, outcome)
    for old, new in outcome.recreated:
        entry = outcome.before.get(old.key)
        is_live = entry is not None and entry.is_observed and entry.resource is old
        is_own = old.hook is not None or (outcome.old is not None and old.key in outcome.old.by_key)
        if is_live and not is_own and new.hook and outcome.deployer.helm:
            yield _namesake(old, new)
        elif (outcome.old or is_live) and destroys(old) and old not in outcome.deleted:
            yield _made_again(old, new, outcome)


def holds(resource: Resource) -> str:
    """What is lost with the object, or nothing."""
    if deletes_claims(resource):
        return "and its retention policy deletes its claims"
    if _has_claims(resource):
        return "and its claims are left behind: pods of another name start with empty ones"
    return _HELD.get(resource.key[:2], "")


def destroys(resource: Resource) -> bool:
    """Whether deleting it loses data even if it is made again at once."""
    return resource.key[:2] in _HELD or deletes_claims(resource)


def deletes_claims(resource: Resource) -> bool:
    policy = text_at(resource.body, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
    return _has_claims(resource) and policy == "Delete"


def _has_claims(resource: Resource) -> bool:
    return resource.key[:2] == ("apps", "StatefulSet") and bool(list_at(resource.body, "spec", "volumeClaimTemplates"))


def is_still_wanted(new: Resource, outcome: Outcome) -> bool:
    if new.hook:
        meant_to_stay = new.runs_on("pre-install", "post-install", "pre-upgrade")
        return meant_to_stay and not new.is_deleted_on("hook-succeeded") and not new.runs_on("post-upgrade")
    return not outcome.cluster.has(new.key)


def _keep_help(old: Resource) -> str:
    return f"To keep it, run this before the upgrade:\n  {commands.keep(old.key)}"


def _still_declared(old: Resource, new: Resource, outcome: Outcome) -> Diagnostic:
    loss, help = f", {holds(old)}" if holds(old) else "", _keep_help(old)
    if new.hook or new.in_crds:
        move = "becomes a hook" if new.hook else "moves to crds/"
        message = f"{new} {move}, so Helm deletes it as a leftover of the old release{loss}"
        path: FieldPath = _NAME
    else:
        move = f"moves from {old.manifest.api_version} to {new.manifest.api_version}"
        message = f"{new} {move}: {outcome.deployer.name} patches it, then deletes it as a leftover{loss}"
        help = f"Add `{RESOURCE_POLICY}: keep` to the new manifest for one version. {help}"
        path = ("apiVersion",)
    return Diagnostic(DATA_LOSS, "warning", new, path, message, help, (Pointer(old, path, "was installed as"),))


def _left(old: Resource, outcome: Outcome) -> Diagnostic:
    deployer = outcome.deployer
    if deployer.removal:
        message = f"{deployer.removal}, so {old} is deleted, {holds(old)}"
        help = _advice(outcome, "uninstall") or f"To keep it, first deploy it with `{RESOURCE_POLICY}: keep`."
        return Diagnostic(DATA_LOSS, "warning", old, _NAME, message, help)
    same_kind = [r for r in outcome.created if r.key[:2] == old.key[:2] and not r.hook]
    renamed = same_kind[0] if len(same_kind) == 1 and not old.manifest.is_crd else None
    why = (
        f"is not in the new version, which has {_apart(renamed, old)} instead"
        if renamed
        else "is not in the new version"
    )
    related = (Pointer(renamed, _NAME, "is created new"),) if renamed else ()
    if deployer.helm:
        message, help = f"{old} {why}, so the upgrade deletes it, {holds(old)}", _keep_help(old)
        help = f"Keep the old name, or move the data over. {help}" if renamed else help
    else:
        who = deployer.name if deployer.prunes else "a deployment that prunes"
        message, help = f"{old} {why}, so {who} deletes it, {holds(old)}", _advice(outcome, "keep") or _ANY_PRUNER
    return Diagnostic(DATA_LOSS, "warning", old, _NAME, message, help, related)


def _apart(new: Resource, old: Resource) -> str:
    return f"one in namespace {new.key.namespace}" if new.key.name == old.key.name else str(new)


def _namesake(live: Resource, hook: Resource) -> Diagnostic:
    loss = f", {holds(live)}" if holds(live) else ""
    message = (
        f"{hook} is a hook, so Helm deletes the object of that name in the cluster without asking whose it is{loss}"
    )
    related = (Pointer(live, _NAME, "is there already"),)
    return Diagnostic(DATA_LOSS, "warning", hook, _NAME, message, "Give the hook another name.", related)


def _made_again(old: Resource, new: Resource, outcome: Outcome) -> Diagnostic:
    if isinstance(outcome.deployer, HelmUnderHelmfile) and not new.hook:
        message = f"A StatefulSet cannot be updated, so helmfile reinstalls the release and deletes {new}, {holds(old)}"
        help = "Remove `updateStrategy: reinstallIfForbidden`; `lintkit plan` then gives steps that keep the data."
    elif new.hook or not outcome.deployer.advice:
        message = f"{new} is deleted and made again on every upgrade, {holds(old)}"
        help = f"Make it an ordinary object, or a hook for install only. {RESOURCE_POLICY} does not hold for hooks."
    else:
        message = f"{outcome.deployer.name} is told to force the change, so it deletes {new}, {holds(old)}"
        help = _advice(outcome, "replaced")
    return Diagnostic(DATA_LOSS, "warning", new, ("metadata", "annotations"), message, help)


def _advice(outcome: Outcome, topic: str) -> str:
    return str(table("advice.yaml").get(outcome.deployer.advice, {}).get(topic, ""))
