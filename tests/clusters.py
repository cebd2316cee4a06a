"""Files for `--cluster`, and a kubectl that answers from a list of objects."""

import base64
import gzip
import json
import os
import sys
from pathlib import Path

from lintkit.manifest.parse import parse
from tests.support import write

KUBECTL = """\
import json, sys
state = json.load(open(sys.argv[0] + ".json"))
print(json.dumps(sys.argv[1:]), file=open(sys.argv[0] + ".log", "a"))
context, verb, *rest = sys.argv[1:]
kinds = {"secrets": "Secret", "configmaps": "ConfigMap", "namespaces": "Namespace", "helmreleases": "HelmRelease",
         "customresourcedefinitions": "CustomResourceDefinition", "tokens": "Token", "jobs": "Job",
         "widgets": "Widget", "validatingadmissionpolicies": "ValidatingAdmissionPolicy",
         "validatingadmissionpolicybindings": "ValidatingAdmissionPolicyBinding"}
if context != "--context=prod":
    sys.exit("error: the context does not exist")
if verb == "version":
    print(json.dumps({"serverVersion": {"gitVersion": "v1.31.2-eks-1"}}))
elif verb == "api-versions":
    print("v1 apiextensions.k8s.io/v1 helm.toolkit.fluxcd.io/v2 auth.example.test/v1 batch/v1")
elif verb == "api-resources":
    print("secrets  v1  true  Secret\\nconfigmaps  cm  v1  true  ConfigMap\\nnamespaces  ns  v1  false  Namespace")
    print("customresourcedefinitions  crd,crds  apiextensions.k8s.io/v1  false  CustomResourceDefinition")
    print("helmreleases  hr  helm.toolkit.fluxcd.io/v2  true  HelmRelease\\ntokens  auth.example.test/v1  true  Token")
    print("jobs  batch/v1  true  Job")
    for plural, kind in list(kinds.items())[-3:]:
        for each in [each for each in state["objects"] if each["kind"] == kind][:1]:
            print(plural, each["apiVersion"], str("namespace" in each["metadata"]).lower(), kind)
elif "/" in rest[0]:
    sys.exit("Error from server (Forbidden)")
else:
    asked = [each.split(".", 2) for each in rest[0].split(",")]
    for plural, _, group in asked:
        if plural in state["forbidden"]:
            sys.exit(f'Error from server (Forbidden): cannot list resource "{plural}" in API group "{group}"')
        if plural in state["broken"]:
            sys.exit("Error from server: the conversion webhook failed")
    items = [each for each in state["objects"] if each["kind"] in [kinds[plural] for plural, *_ in asked]]
    there = [e for e in items if rest[1] in ("--all-namespaces", f"--namespace={e['metadata'].get('namespace')}")]
    print(json.dumps({"items": there}))
"""


def namespace(name):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


def live(text, where="default", release=None, managers=None, **metadata):
    """A manifest as the cluster holds it. `managers` has the fields of each; `helm` is the one that applies."""
    body = parse(text)
    body["metadata"] |= ({"namespace": where} if where else {}) | metadata
    if release:
        body["metadata"]["labels"] = {"app.kubernetes.io/managed-by": "Helm"}
        owner = {"meta.helm.sh/release-name": release, "meta.helm.sh/release-namespace": where}
        body["metadata"]["annotations"] = body["metadata"].get("annotations", {}) | owner
    if managers:
        body["metadata"]["managedFields"] = [
            {"manager": name, "operation": "Apply" if name == "helm" else "Update", "fieldsV1": fields}
            for name, fields in managers.items()
        ]
    return body


def record(*manifests, name="rel", where="default", revision=1, status="deployed", **more):
    """The Secret in which Helm keeps a revision."""
    chart = {"metadata": {"name": "demo", "version": "0.9.0"}, "values": more.pop("defaults", None)}
    release = {"name": name, "namespace": where, "version": revision, "info": {"status": status}, "chart": chart}
    release |= {"manifest": "---\n".join(manifests), **more}
    data = base64.b64encode(base64.b64encode(gzip.compress(json.dumps(release).encode()))).decode()
    labels = {"owner": "helm", "name": name, "version": str(revision), "status": status}
    metadata = {"name": f"sh.helm.release.v1.{name}.v{revision}", "namespace": where, "labels": labels}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "data": {"release": data}}


def cluster_file(*objects, name="cluster.json"):
    """As `kubectl get -o json` prints it. Returns the option."""
    write(name, json.dumps({"apiVersion": "v1", "items": [namespace("default"), *objects], "kind": "List"}))
    return f"--cluster={name}"


def mock_kubectl(*objects, forbidden=(), broken=()):
    """Returns the environment in which it is the only kubectl. It logs its arguments in ../bin/kubectl.log."""
    program = write(Path("../bin/kubectl").resolve(), f"#!{sys.executable}\n{KUBECTL}")
    program.chmod(0o755)
    write(f"{program}.json", json.dumps({"objects": objects, "forbidden": forbidden, "broken": broken}))
    return {"PATH": os.pathsep.join([str(program.parent), str(Path(sys.executable).parent)])}
