"""What workloads take of a quota, through the pods and claims that their controllers make."""

from collections.abc import Iterator

from lintkit.cluster.admission import controllers
from lintkit.cluster.admission.chain import AdmissionChain
from lintkit.cluster.admission.controllers import Child
from lintkit.cluster.admission.quota import Charge
from lintkit.cluster.admission.request import AdmissionRequest
from lintkit.cluster.admission.view import AdmissionView
from lintkit.manifest.values import JsonObject, dig, list_at

PASSING = ("Job", "CronJob")  # their pods end, and give back what they took


def charge(child: Child, copies: int, chain: AdmissionChain, view: AdmissionView) -> Charge:
    return Charge.of(chain.mutated(child.request, view).object, view, copies)


def pods_running(workload: JsonObject) -> int:
    if workload["kind"] in PASSING:
        return 0
    counted = dig(workload, "status", "replicas") or dig(workload, "status", "currentNumberScheduled")
    return int(counted or controllers.pod_count(workload))


def pods_wanted(request: AdmissionRequest) -> int:
    """A DaemonSet has at least one, and as many as before where the cluster shows that."""
    if request.key.kind == "DaemonSet" and request.old:
        return pods_running(request.old)
    return controllers.pod_count(request.object)


def new_claims(request: AdmissionRequest, view: AdmissionView) -> Iterator[tuple[Child, int]]:
    """For each claim template, how many claims are still to be made. Those of earlier pods stay."""
    wanted, had = controllers.pod_count(request.object), controllers.pod_count(request.old) if request.old else 0
    for claim in controllers.claims_of(request.object, request.key.namespace, view.minor):
        prefix = claim.request.key.name.removesuffix("0")
        names = (each.resource.key.name for each in view.entries(*claim.request.key[:3]))
        there = sum(name.startswith(prefix) and name.removeprefix(prefix).isdecimal() for name in names)
        yield claim, max(wanted - max(had, there), 0)


def surges(request: AdmissionRequest, chain: AdmissionChain, view: AdmissionView) -> Iterator[list[Charge]]:
    """What a Deployment needs beyond its new pods if no old pod may go first: at its first step, and at its last."""
    new, old, namespace = request.object, request.old, request.key.namespace
    if request.key.kind != "Deployment" or not old or dig(old, "spec", "template") == dig(new, "spec", "template"):
        return
    wanted, rolling = controllers.pod_count(new), dig(new, "spec", "strategy", "rollingUpdate")
    if not rolling or not pods_running(old) or not _needs_surge(rolling, wanted):
        return
    fresh, stale = (charge(controllers.pod_of(each, namespace, view.minor), 1, chain, view) for each in (new, old))
    yield [fresh._replace(copies=1 - wanted), stale._replace(copies=min(wanted, pods_running(old)))]
    yield [fresh._replace(copies=0), stale]


def _needs_surge(rolling: JsonObject, replicas: int) -> bool:
    """maxUnavailable is rounded down. If maxSurge is zero too, the controller lets one pod go."""
    unavailable, surge = (str(rolling.get(field, 0)) for field in ("maxUnavailable", "maxSurge"))
    allowed = int(unavailable.rstrip("%")) * replicas // 100 if unavailable.endswith("%") else int(unavailable)
    return not allowed and bool(int(surge.rstrip("%")))


def in_sight(namespace: str, chain: AdmissionChain, view: AdmissionView) -> Iterator[Charge]:
    """What the namespace is seen to hold. What a controller has made counts through its workload."""
    for place in [place for place in view.cluster.entries if place[2] == namespace]:
        for entry in view.entries(*place):
            resource = entry.resource
            if entry.assumed or not entry.subject or list_at(resource.body, "metadata", "ownerReferences"):
                continue
            stored = view.stored(entry)
            yield Charge.of(stored, view)
            if controllers.is_workload(resource.key):
                yield charge(controllers.pod_of(stored, namespace, view.minor), pods_running(stored), chain, view)
                claims = [] if entry.is_observed else controllers.claims_of(stored, namespace, view.minor)
                yield from (charge(claim, pods_running(stored), chain, view) for claim in claims)
