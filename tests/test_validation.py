"""What the findings about invalid objects say. Whether they fire is recorded in testdata/verdicts."""

from pathlib import Path

import pytest

import lintkit
from lintkit import Finding

WORKLOAD = """
apiVersion: apps/v1
kind: KIND
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop, tier: web}}
  template:
    metadata: {labels: LABELS}
    spec:
      containers: [{name: web, image: shop, volumeMounts: [{name: MOUNT, mountPath: /data}]}]
      volumes: [{name: data}]
"""


def workload(kind: str = "Deployment", labels: str = "{app: shop, tier: web}", mount: str = "data") -> str:
    return WORKLOAD.replace("KIND", kind).replace("LABELS", labels).replace("MOUNT", mount)


def only_finding(folder: Path, text: str, kube: str = "1.34") -> Finding:
    (folder / "a.yaml").write_text(text, encoding="utf-8")
    report = lintkit.check([folder / "a.yaml"], lintkit.Options(kube_version=kube, helm_version="3"))
    [finding] = [finding for finding in report.findings if finding.severity != "note"]
    return finding


def test_selector_mismatch_names_each_label(tmp_path: Path) -> None:
    finding = only_finding(tmp_path, workload(labels="{app: store}"))
    assert (finding.rule, finding.field) == ("selector-mismatch", "spec.template.metadata.labels")
    assert 'app is "store", not "shop"' in finding.message
    assert 'tier: "web" is missing' in finding.message


def test_plus_in_a_label_gets_the_usual_cure(tmp_path: Path) -> None:
    finding = only_finding(tmp_path, workload(labels="{app: shop, tier: web, chart: shop-1.0.0+5}"))
    assert (finding.rule, finding.field) == ("invalid-label", "spec.template.metadata.labels.chart")
    assert 'replace "+" "_"' in finding.help


@pytest.mark.parametrize(("kube", "severity"), [("1.33", "warning"), ("1.34", "error")])
def test_statefulset_pods_are_refused_late_by_older_servers(tmp_path: Path, kube: str, severity: str) -> None:
    finding = only_finding(tmp_path, workload("StatefulSet", mount="date"), kube)
    assert (finding.rule, finding.severity) == ("mount-without-volume", severity)
    assert "one of: data" in finding.help


def test_node_port_range_belongs_to_the_cluster(tmp_path: Path) -> None:
    service = "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: NodePort, ports: [PORT]}}"
    finding = only_finding(tmp_path, service.replace("PORT", "{port: 80, nodePort: 8080}"))
    assert (finding.rule, finding.severity) == ("invalid-port", "warning")


def test_a_malformed_secret_is_not_quoted(tmp_path: Path) -> None:
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ntype: kubernetes.io/dockerconfigjson\n"
    finding = only_finding(tmp_path, secret + "stringData: {.dockerconfigjson: hunter2}\n")
    assert "must be a JSON object" in finding.message
    assert "hunter2" not in finding.message + finding.help


def test_a_long_gone_workload_needed_no_selector(tmp_path: Path) -> None:
    text = workload().replace("apps/v1", "extensions/v1beta1").replace("selector:", "# selector:")
    assert only_finding(tmp_path, text).rule == "removed-api"
