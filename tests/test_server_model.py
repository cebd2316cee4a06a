"""What findings about built-in kinds say and where they point. The verdicts themselves are in testdata/verdicts."""

import json
from pathlib import Path
from typing import Any

import pytest

import lintkit
from tests.clusters import cluster_file, live
from tests.support import chart, config_map, report, write

Manifest = dict[str, Any]


def manifest(api_version: str, kind: str, **body: Any) -> Manifest:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "x"}, **body}


def workload(kind: str, pod: Manifest | None = None, **spec: Any) -> Manifest:
    pod = {"containers": [{"name": "c", "image": "i:1"}], **(pod or {})}
    template = {"metadata": {"labels": {"a": "b", "c": "d"}}, "spec": pod}
    return manifest("apps/v1", kind, spec={"selector": {"matchLabels": {"a": "b"}}, "template": template, **spec})


def claim(size: str, **spec: Any) -> Manifest:
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}, **spec}
    return manifest("v1", "PersistentVolumeClaim", spec=spec)


def job(image: str, **spec: Any) -> Manifest:
    pod = {"restartPolicy": "Never", "containers": [{"name": "c", "image": image}]}
    return manifest("batch/v1", "Job", spec={"template": {"spec": pod}, **spec})


def service(**spec: Any) -> Manifest:
    return manifest("v1", "Service", spec={"ports": [{"port": 80}], **spec})


def findings(
    folder: Path, rule: str, new: Manifest, old: Manifest | None = None, helm: str | None = "3", kube: str = "1.34"
) -> list[lintkit.Finding]:
    options = lintkit.Options(helm_version=helm, kube_version=kube)
    (folder / "new.yaml").write_text(json.dumps(new, indent=1))
    (folder / "old.yaml").write_text(json.dumps(old, indent=1))
    report = (
        lintkit.diff(folder / "old.yaml", folder / "new.yaml", options)
        if old
        else lintkit.check(folder / "new.yaml", options)
    )
    return [finding for finding in report.findings if finding.rule == rule]


def test_each_frozen_field_of_a_statefulset_is_named_with_both_values(tmp_path: Path) -> None:
    old = workload("StatefulSet", serviceName="a", volumeClaimTemplates=[claim("1Gi")])
    new = workload("StatefulSet", serviceName="b", volumeClaimTemplates=[claim("2Gi")])
    found = {finding.field: finding.message for finding in findings(tmp_path, "immutable-field", new, old)}
    size = "spec.volumeClaimTemplates[0].spec.resources.requests.storage"
    assert found.keys() == {"spec.serviceName", size}
    assert 'was "1Gi", and becomes "2Gi"' in found[size]


def test_a_path_is_that_of_the_manifest_after_a_merge_moved_the_entry(tmp_path: Path) -> None:
    def with_env(*env: Manifest) -> Manifest:
        return workload("Deployment", {"containers": [{"name": "c", "image": "i:1", "env": list(env)}]})

    twice, broken = {"name": "A", "value": "a"}, {"name": "B", "valueFrom": {}}
    new = with_env(twice, twice, broken)  # the patch folds the first two into one
    (finding,) = findings(tmp_path, "missing-field", new, with_env(twice))
    assert finding.field == "spec.template.spec.containers[0].env[2].valueFrom"


@pytest.mark.parametrize(
    ("old", "new", "severity"),
    [
        (service(), service(clusterIP="10.96.0.9"), "warning"),
        (claim("1Gi"), claim("1Gi", volumeName="pv"), "warning"),
        (claim("1Gi", storageClassName=None), claim("1024Mi", storageClassName=None), "warning"),
        (claim("1Gi", storageClassName="elsewhere"), claim("2Gi", storageClassName="elsewhere"), "note"),
        (job("i:1", ttlSecondsAfterFinished=60), job("i:2", ttlSecondsAfterFinished=60), "warning"),
    ],
)
def test_what_hangs_on_the_cluster_is_no_error(tmp_path: Path, old: Manifest, new: Manifest, severity: str) -> None:
    assert [finding.severity for finding in findings(tmp_path, "immutable-field", new, old)] == [severity]


@pytest.mark.parametrize(
    ("pod", "kube", "hint"),
    [
        ({"nodeselector": {"a": "b"}}, "1.34", "you mean nodeSelector?"),
        ({"fsGroup": 1}, "1.34", "inside securityContext"),
        ({"hostUsers": False}, "1.24", "arrives in Kubernetes 1.25"),
    ],
)
def test_an_unknown_field_says_what_was_meant(tmp_path: Path, pod: Manifest, kube: str, hint: str) -> None:
    (finding,) = findings(tmp_path, "unknown-field", workload("Deployment", pod), kube=kube)
    assert hint in finding.help


def test_a_removed_api_names_a_replacement_that_the_server_has(tmp_path: Path) -> None:
    schema = manifest("flowcontrol.apiserver.k8s.io/v1beta1", "FlowSchema")
    for kube, version in (("1.27", "v1beta3"), ("1.34", "v1")):
        (finding,) = findings(tmp_path, "removed-api", schema, kube=kube)
        assert finding.help.rstrip(".").endswith(f"flowcontrol.apiserver.k8s.io/{version}")


def test_an_api_that_is_off_by_default_is_a_warning(tmp_path: Path) -> None:
    device_class = manifest("resource.k8s.io/v1beta1", "DeviceClass", spec={})
    (finding,) = findings(tmp_path, "unavailable-api", device_class, kube="1.33")
    assert finding.severity == "warning"


@pytest.mark.parametrize("helm", ["3", "4", None])
@pytest.mark.parametrize(
    ("old", "new", "severities"),
    [
        ({"clusterIP": "None"}, {"clusterIP": "None"}, ["warning"]),
        ({"clusterIP": "None"}, {"clusterIP": "None", "ipFamilyPolicy": "SingleStack"}, []),
        ({"clusterIP": "None", "selector": {"a": "c"}}, {"clusterIP": "None"}, []),
        ({}, {}, []),
    ],
)
def test_a_headless_service_that_gains_a_selector(tmp_path, helm, old, new, severities):
    found = findings(tmp_path, "merge-refused", service(**new, selector={"a": "b"}), service(**old), helm)
    assert [finding.severity for finding in found] == severities


def test_secret_values_stay_out_of_messages(tmp_path: Path) -> None:
    old = manifest("v1", "Secret", immutable=True, stringData={"a": "hunter2"})
    found = findings(tmp_path, "immutable-field", old | {"stringData": {"a": "hunter3"}}, old)
    found += findings(tmp_path, "wrong-type", manifest("v1", "Secret", data={"a": "hunter2"}, stringData={"b": 271828}))
    assert len(found) == 3
    assert not [f for f in found for value in ("hunter", "aHVudGVy", "271828") if value in f.message + f.help]


@pytest.mark.parametrize(("length", "refused"), [(261_937, False), (261_938, True)])
def test_the_byte_at_which_kubectl_is_refused(tmp_path: Path, length: int, refused: bool) -> None:
    """As kubectl 1.34 answers. Other annotations count twice, and Go escapes three of these characters."""
    metadata = {"name": "a", "annotations": {"k": "größe"}}
    large = manifest("v1", "ConfigMap", metadata=metadata, data={"a": "<&>\n" + "x" * length})
    assert bool(findings(tmp_path, "object-too-large", large, helm=None)) == refused


def test_only_kubectl_is_held_to_the_size_of_an_annotation(tmp_path: Path) -> None:
    large = manifest("v1", "ConfigMap", data={"a": "x" * 300_000})
    assert [finding.severity for finding in findings(tmp_path, "object-too-large", large, helm=None)] == ["error"]
    assert not findings(tmp_path, "object-too-large", large)


POD = manifest("v1", "Pod", spec={"containers": [{"name": "c", "image": "i:1"}]})


@pytest.mark.parametrize(
    ("old", "new", "faults"),
    [
        (claim("1Gi"), claim("1Gi"), [("error", "spec.volumeName")]),
        (claim("1Gi", volumeName="pv"), claim("1Gi", volumeName="pv"), []),
        (job("i:1"), job("i:1"), [("error", "spec.selector")]),
        (
            job("i:1", ttlSecondsAfterFinished=60),
            job("i:1", ttlSecondsAfterFinished=60),
            [("warning", "spec.selector")],
        ),
        (POD, POD, [("error", "spec.nodeName")]),
        (service(type="NodePort"), service(), []),
        (workload("Deployment"), workload("Deployment", strategy={"type": "Recreate"}), []),
    ],
    ids=["claim", "claim that names its volume", "job", "job that expires", "pod", "service", "merge trap"],
)
def test_a_forced_upgrade_replaces_each_object(old: Manifest, new: Manifest, faults: list[tuple[str, str]]) -> None:
    sides = chart("old", json.dumps(old)), chart("new", json.dumps(new))
    assert [(f.severity, f.field) for f in lintkit.diff(*sides, lintkit.Options(force=True)).findings] == faults


@pytest.mark.parametrize(("manager", "conflicts"), [("kubectl-client-side-apply", False), ("kubectl-edit", True)])
def test_server_side_kubectl_takes_over_from_its_client_side_past(manager: str, conflicts: bool) -> None:
    cluster = cluster_file(live(config_map(), managers={manager: {"f:data": {"f:mode": {}}}}))
    done = report("check", write("app.yaml", config_map(value="safe")), "--server-side", cluster)
    assert done.found == [("error", "field-conflict")] * conflicts
