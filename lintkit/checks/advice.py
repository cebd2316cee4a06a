"""Advice for someone who deploys from git, and so runs neither helm nor kubectl apply."""

from lintkit.catalog import table
from lintkit.checks.data_loss import holds
from lintkit.checks.selectors import SELECTOR_DROPS_PODS
from lintkit.deploy.deployers import Deployer
from lintkit.diagnostic import Diagnostic
from lintkit.kube import apis
from lintkit.kube.refusals import IMMUTABLE_FIELD, MERGE_REFUSED, OBJECT_TOO_LARGE, REPLACED
from lintkit.rule import Needs, Scope, define

# Defined here and not beside their check, which is loaded only for charts.
NEXT_UPGRADE_FAILS = define("next-upgrade-fails", "warning", Scope.RELEASE, Needs.CHART | Needs.WHOLE_RELEASE)
SECRET_REGENERATED = define("secret-regenerated", "warning", Scope.RELEASE, Needs.CHART | Needs.WHOLE_RELEASE)


def for_deployer(found: Diagnostic, deployer: Deployer) -> Diagnostic:
    if not deployer.advice or found.resource is None:
        return found
    texts, resource = table("advice.yaml")[deployer.advice], found.resource
    is_others = "://" in resource.manifest.source.file
    if found.rule == SELECTOR_DROPS_PODS and is_others:
        return found._replace(help="Merge it at a time when a short outage does no harm.")
    if found.cause == REPLACED:
        return found._replace(help=texts.get("patch", found.help))
    if resource.key.kind == "Job" and found.rule in (IMMUTABLE_FIELD, NEXT_UPGRADE_FAILS) and "job" in texts:
        return found._replace(help=texts["job"])
    if found.rule in (IMMUTABLE_FIELD, MERGE_REFUSED):
        own = "" if is_others else found.help.partition("\n")[0]
        if resource.key.kind != "StatefulSet" and (holds(resource) or not apis.is_builtin_group(resource.key.group)):
            return found._replace(help=own or "Set the chart's values so that the field stays as it was.")
        return found._replace(help=f"{own} {texts['recreate']}".lstrip())
    if found.rule == OBJECT_TOO_LARGE and "kubectl" not in found.help:
        return found
    return found._replace(help=texts.get(found.rule.id, found.help))
