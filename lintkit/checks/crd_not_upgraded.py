"""A new or changed CRD in crds/, which an upgrade skips."""

from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.cluster.server import Submission
from lintkit.deploy.deployers import Outcome
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.kube.refusals import CRD_BREAKING_CHANGE
from lintkit.kube.verdict import Client
from lintkit.manifest.objects import defined_kind
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import JsonObject, mapping_at
from lintkit.rule import Needs, Scope, define

CRD_NOT_UPGRADED = define("crd-not-upgraded", "warning", Scope.UPGRADE, Needs.HELM)


@on_outcome(CRD_NOT_UPGRADED)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    for crd in skipped(outcome):
        entry = outcome.before.get(crd.key)
        if entry and entry.is_observed:
            message = f"{crd} in crds/ is not the one in the cluster, and an upgrade skips crds/"
        elif defined_kind(crd.manifest) in outcome.before.definitions:
            message = f"{crd} has changed in crds/, which an upgrade skips: the cluster keeps the old definition"
        else:
            message = f"{crd} is new in crds/, which an upgrade skips: the cluster will not have it"
        help = "Apply it before the upgrade with `kubectl apply --server-side`; `lintkit plan` prints the commands."
        related = (Pointer(entry.resource, ("spec",), "stays as"),) if entry else ()
        yield Diagnostic(CRD_NOT_UPGRADED, "warning", crd, ("spec",), message, help, related)


def skipped(outcome: Outcome) -> Iterator[Resource]:
    """The CRDs of crds/ that the cluster lacks in that form."""
    deployer = outcome.deployer
    if not outcome.old or not deployer.helm or deployer.upgrades_crds or outcome.old.partial:
        return
    sent = {resource.key for resource in (*outcome.created, *(change.new for change in outcome.updated))}
    for crd in outcome.release.crds:
        if crd.manifest.is_crd and crd.key not in sent:
            sent.add(crd.key)
            installed = outcome.before.definitions.get(defined_kind(crd.manifest))
            is_unlisted = outcome.before.is_observed and not outcome.before.knows_all(*crd.key[:3])
            if not _same(installed.crd.body, crd.body) if installed else not is_unlisted:
                yield crd


def _same(old: JsonObject, new: JsonObject) -> bool:
    if old.get("spec") == new.get("spec"):
        return True
    from lintkit.crd.request import same_definition

    return same_definition(_without_ca(old), _without_ca(new))


def _without_ca(crd: JsonObject) -> JsonObject:
    """A controller puts the conversion webhook's certificate into the stored CRD."""
    config = mapping_at(crd, "spec", "conversion", "webhook", "clientConfig")
    if "caBundle" not in config:
        return crd
    conversion = crd["spec"]["conversion"]
    webhook = conversion["webhook"] | {"clientConfig": {key: config[key] for key in config if key != "caBundle"}}
    return crd | {"spec": crd["spec"] | {"conversion": conversion | {"webhook": webhook}}}


def only_adds(crd: Resource, outcome: Outcome) -> bool:
    """Whether the server would take the CRD by hand, and every resource that the old one allows stays valid."""
    entry = outcome.before.get(crd.key)
    if entry is None:
        return True
    live = entry.live or outcome.server.create(Submission(entry.resource, None), outcome.deployer.client).live
    problems = outcome.server.update(Submission(crd, None), live, Client.SERVER_SIDE).problems
    return not any(p.severity == "error" or (p.rule == CRD_BREAKING_CHANGE and p.severity != "note") for p in problems)
