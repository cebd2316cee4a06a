"""What 50 house rules add to the processor time of a check."""

import json
import subprocess
from itertools import product
from pathlib import Path

import click

from benchmark.measure import LINTKIT, Command, side_by_side

_WORKLOADS = ["deployments", "statefulsets", "daemonsets", "replicasets", "jobs"]
_CONTAINERS = "object.spec.template.spec.containers"
# Each comes in five variants, with NAME replaced. Public charts pass them, so the time is not that of reporting.
_RULES = [
    (["*"], "!has(object.metadata.labels) || !('banned-NAME' in object.metadata.labels)"),
    (["services"], "!has(object.spec.ports) || object.spec.ports.all(p, p.?name.orValue('') != 'banned-NAME')"),
    (["configmaps", "secrets"], "!has(object.data) || object.data.all(key, !key.startsWith('banned-NAME'))"),
    (["roles", "clusterroles"], "object.rules == null || object.rules.all(r, !('banned-NAME' in r.verbs))"),
    (_WORKLOADS, f"{_CONTAINERS}.all(c, !c.image.startsWith('NAME.example.test/'))"),
    (_WORKLOADS, f"{_CONTAINERS}.all(c, !c.image.matches(':banned-NAME[0-9]*$'))"),
    (_WORKLOADS, f"{_CONTAINERS}.all(c, !has(c.env) || c.env.all(e, e.name != 'BANNED_NAME'))"),
    (["pods"], "object.spec.containers.all(c, !('BANNED_NAME' in c.?securityContext.?capabilities.?add.orValue([])))"),
    (["pods"], "!has(object.spec.volumes) || object.spec.volumes.all(v, v.?hostPath.?path.orValue('') != '/NAME')"),
    (
        ["pods"],
        "object.spec.containers.all(c, quantity(c.resources.?limits.?memory.orValue('0')).isLessThan(quantity('1Ti')))",
    ),
]


def _write_policies(file: Path) -> Path:
    documents = []
    for number, ((resources, expression), name) in enumerate(product(_RULES, "abcde")):
        common = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": f"rule-{number}"}}
        rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"], "resources": resources}
        validation = {"expression": expression.replace("NAME", name)}
        spec = {"matchConstraints": {"resourceRules": [rule]}, "validations": [validation]}
        binding = {"policyName": f"rule-{number}", "validationActions": ["Deny"]}
        documents.append({**common, "kind": "ValidatingAdmissionPolicy", "spec": spec})
        documents.append({**common, "kind": "ValidatingAdmissionPolicyBinding", "spec": binding})
    file.write_text("\n---\n".join(map(json.dumps, documents)), encoding="utf-8")
    return file


def measure(files: Path, scratch: Path, rounds: int) -> None:
    bare: Command = [LINTKIT, "check", "--no-config", "--jobs=1", files]
    ruled: Command = [*bare, "--policies", _write_policies(scratch / "policies.yaml")]
    # A run that left a policy out must not count as a fast one.
    printed = subprocess.run(ruled, capture_output=True, text=True, check=False).stdout
    if "[policy-not-applied]" in printed or "[policy-invalid]" in printed:
        raise click.ClickException("Not every policy was run.")
    ours, without = (cost.cpu_seconds for cost in side_by_side([ruled, bare], rounds))
    ratio = f"{ours / without:.2f} times the same with none ({without:.2f} s)"
    click.echo(f"check, objects in files and 50 policies: {ours:.2f} s of CPU time; {ratio}")
