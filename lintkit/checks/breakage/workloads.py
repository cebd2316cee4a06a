"""The pod templates that reach the kubelet as they are written, and what they need."""

from lintkit.catalog import table
from lintkit.cluster import references
from lintkit.cluster.pods import Workload
from lintkit.cluster.references import Reference
from lintkit.cluster.release import Release, per_release
from lintkit.kube import apis
from lintkit.manifest.values import dig, list_at, text_at


@per_release
def workloads(release: Release) -> list[Workload]:
    found = [workload for workload in release.pods.workloads if apis.is_builtin_group(workload.resource.key.group)]
    for custom in table("breakage.yaml")["whole_templates"]:
        resources = release.of_kind(custom["group"], custom["kind"])
        found += (Workload(resource, tuple(custom["template"]), [], False) for resource in resources)
    return found


@per_release
def needs(release: Release) -> list[tuple[Workload, Reference]]:
    return [(workload, reference) for workload in workloads(release) for reference in references.needs(workload)]


def is_unused_volume(workload: Workload, reference: Reference) -> bool:
    """The kubelet sets up only the volumes that a container mounts. The scheduler waits for any claim."""
    start = len(workload.path) + 1
    if reference.path[start] != "volumes" or reference.target.kind == "PersistentVolumeClaim":
        return False
    name = dig(workload.spec, *reference.path[start : start + 2], "name")
    mounts = (mount for _, container in workload.containers() for mount in list_at(container, "volumeMounts"))
    return all(text_at(mount, "name") != name for mount in mounts)
