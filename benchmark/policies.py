"""Prints what 50 house rules add to the processor time of a check of 6,000 objects."""

import json
import resource
import statistics
import subprocess
import tempfile
from itertools import product
from pathlib import Path

import click

from benchmark import workloads
from benchmark.measure import LINTKIT, Command

OBJECTS = 6000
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


def write_policies(file: Path) -> Path:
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


def _processor_seconds(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    # A run that gave up, or that left a policy out, must not count as a fast one.
    if done.returncode not in (0, 1) or "[policy-not-applied]" in done.stdout or "[policy-invalid]" in done.stdout:
        raise click.ClickException(f"This did not run every policy: {' '.join(map(str, command))}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@click.command()
@click.argument("charts", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True, help="Runs behind each median.")
def main(charts: Path, rounds: int) -> None:
    """Measure house rules on what the chart archives in the folder CHARTS render to."""
    if not (outputs := workloads.rendered(charts)):
        raise click.UsageError(f"No archive in {charts} renders.")
    with tempfile.TemporaryDirectory() as scratch:
        files = workloads.write_files(outputs, OBJECTS, Path(scratch, "files"))
        bare: Command = [LINTKIT, "check", "--no-config", "--jobs=1", files]
        ruled: Command = [*bare, "--policies", write_policies(Path(scratch, "policies.yaml"))]
        turns = [(_processor_seconds(ruled), _processor_seconds(bare)) for _ in range(rounds)]
    ours, without = map(statistics.median, zip(*turns, strict=True))
    ratio = f"{ours / without:.2f} times the same with none ({without:.3f} s)"
    click.echo(f"check, {OBJECTS:,} objects and 50 policies: {ours:.3f} s of processor time; {ratio}")


if __name__ == "__main__":
    main()
