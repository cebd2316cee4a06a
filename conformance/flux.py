"""Holds lintkit's model of a Flux Kustomization to the flux CLI, on generated input. It needs no server."""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from conformance import scenarios, tools
from lintkit.discovery.flux.substitution import BadSubstitutionError, substitute
from lintkit.manifest import documents
from lintkit.manifest.parse import parse
from lintkit.manifest.values import Json, JsonObject

_EXPRESSIONS_FOR_EACH_BUILD = 20
_VARIABLES = {"A": "feature/Log-in.tar.gz", "B": "a", "N": "2", "E": "", "U": "éÉ*[x]\\y", "S": "/"}
_NAMES = [*_VARIABLES, "UNSET"]
_OPERATORS = [
    "",
    "=",
    ":=",
    ":-",
    ":+",
    ":?",
    "^",
    "^^",
    ",",
    ",,",
    ",^",
    "#",
    "##",
    "%",
    "%%",
    ":",
    "/",
    "//",
    "/#",
    "/%",
]
_PIECES = ["*", "?", ".", "*.", ".*", "*/", "/", "\\/", "\\\\", "\\*", "-", "a", "feature", "gz", "[a-f]", "[^a]", "["]
_PIECES += ["$$", "$", " ", ":", "1", "3", "40", "-2", "{", "${B}", "${N}", "${E}", "${S}", "${UNSET:=t}"]

# Each is one thing that a repository may use: fields of the Flux object, keys of the kustomization, and files.
_PATCH = "- {op: add, path: /spec/replicas, value: 3}"
_FEATURES: dict[str, tuple[JsonObject, JsonObject, dict[str, Json]]] = {
    "targetNamespace": ({"targetNamespace": "target"}, {}, {}),
    "namespace": ({}, {"namespace": "own"}, {}),
    "namePrefix": ({"namePrefix": "flux-"}, {}, {}),
    "nameSuffix": ({"nameSuffix": "-flux"}, {"nameSuffix": "-own"}, {}),
    "patches": ({"patches": [{"target": {"kind": "Deployment"}, "patch": _PATCH}]}, {}, {}),
    "own patch": ({}, {"patches": [{"target": {"name": "web"}, "patch": _PATCH.replace("3", "5"), "typo": 1}]}, {}),
    "images": ({"images": [{"name": "web", "newName": "example.test/web", "newTag": "2"}]}, {}, {}),
    "own images": ({}, {"images": [{"name": "web", "newTag": 3}]}, {}),
    "commonMetadata": ({"commonMetadata": {"labels": {"app": "flux"}, "annotations": {"a": "b"}}}, {}, {}),
    "variables": ({"postBuild": {"substitute": {"TAG": "v2", "COUNT": "4", "ON": "true"}}}, {}, {}),
    "bad variable": ({"postBuild": {"substitute": {"bad-name": "x"}}}, {}, {}),
    "unknown key": ({}, {"name": "app", "commonAnnotations": {"number": 1}}, {}),
    "generator": ({}, {"configMapGenerator": [{"name": "made", "namespace": "shop", "literals": ["a=${TAG}"]}]}, {}),
    "component": ({"components": ["../part"]}, {}, {}),
    "missing component": ({"components": ["../absent"], "ignoreMissingComponents": True}, {}, {}),
    "file above": ({}, {"resources": ["all.yaml", "../above.yaml"]}, {}),
    "base": ({}, {"resources": ["all.yaml", "../base"]}, {}),
    "folder above": ({}, {"resources": ["all.yaml", ".."]}, {"kustomization.yaml": {"resources": ["above.yaml"]}}),
    "subfolder": ({}, {}, {"app/sub/kustomization.yaml": {"resources": ["../../base"], "namePrefix": "sub-"}}),
    "foreign file": ({}, {}, {"app/values.yaml": {"replicas": 1}}),
}
_CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s, namespace: shop%s}\ndata: {tag: '${TAG}'}\n"
_FILES = {
    "above.yaml": _CONFIG_MAP % ("above", ""),
    "base/kustomization.yaml": "resources: [base.yaml]\n",
    "base/base.yaml": _CONFIG_MAP % ("base", ", labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}"),
    "part/kustomization.yaml": "{apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, commonLabels: {a: b}}",
    "app/all.yaml": """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop, labels: {app: web}}
spec:
  paused: "${ON:=false}"
  minReadySeconds: ${COUNT:=1}
  template:
    spec:
      containers:
        - name: main
          image: web:1
          args: ["--tag=${TAG}", "$${KEPT}", "$HOME", "${UNSET}", "'${COUNT}'"]
""",
}


@click.command("flux")
@click.option("--sample", type=click.IntRange(1), default=200, show_default=True, metavar="N", help="Builds to run.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same input.")
def command(sample: int, seed: int) -> None:
    """Compare with `flux build kustomization --dry-run`, and twenty times as often with `flux envsubst`."""
    flux, draw = tools.flux(), random.Random(seed)
    os.environ["PATH"] = tools.search_path()
    lines = sorted({_expression(draw) for _ in range(sample * _EXPRESSIONS_FOR_EACH_BUILD)})
    malformed = [line for line in lines if _substituted(line) is None]
    # flux stops at a malformed line, so each of those costs a run.
    batches = [
        [line for line in lines if line not in malformed],
        *([line] for line in malformed[:: len(malformed) // sample + 1]),
    ]
    faults = [fault for batch in batches for fault in _substitution_faults(flux, batch)]
    click.echo(f"flux envsubst: {sum(map(len, batches))} expressions, {len(batches) - 1} of them malformed.")
    builds = [draw.sample(list(_FEATURES), draw.randint(1, 5)) for _ in range(sample)]
    compared = [_built(flux, names) for names in builds]
    faults += (
        f"{names}: flux gives {a}, and lintkit {b}" for names, (a, b) in zip(builds, compared, strict=True) if a != b
    )
    click.echo(f"flux build: {sample} Kustomizations, of which flux refused {sum(a is None for a, _ in compared)}.")
    click.echo("\n".join([*(f"FAIL {fault}" for fault in faults), f"{len(faults)} failed."]))
    sys.exit(1 if faults else 0)


def _expression(draw: random.Random) -> str:
    def argument() -> str:
        return "".join(draw.choices(_PIECES, k=draw.choice([0, 1, 1, 1, 1, 2, 2, 3])))

    operator = draw.choice(_OPERATORS)
    arguments = "" if operator[:1] in ("", "^", ",") and draw.random() < 0.9 else argument()
    if operator == ":":  # a slice through a character is no text
        offset, size = draw.choice([arguments, "2", "-3"]), draw.choice(["", ":4", f":{argument()}"])
        return f"${{{draw.choice('ABE')}:{offset}{size}}}"
    arguments += f"/{argument()}" if operator.startswith("/") and draw.random() < 0.9 else ""
    length, before = draw.choice(["#", *[""] * 15]), draw.choice(["", "", "", "", "$", "$$", "a/", "\\"])
    return f"{before}${{{length}{draw.choice(_NAMES)}{operator}{arguments}}}{draw.choice(['', '', '}', '/b}', '$'])}"


def _substituted(line: str) -> str | None:
    try:
        return substitute(line, lambda name, _: _VARIABLES.get(name, ""))
    except BadSubstitutionError:
        return None


def _substitution_faults(flux: Path, lines: list[str]) -> Iterator[str]:
    done = subprocess.run([flux, "envsubst"], input="\n".join(lines).encode(), capture_output=True, env=_VARIABLES)
    if done.returncode and len(lines) > 1:
        for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :]):
            yield from _substitution_faults(flux, half)
        return
    answers = [None] if done.returncode else done.stdout.decode(errors="replace").splitlines()
    for line, answer in zip(lines, answers, strict=True):
        if answer != _substituted(line) and "\ufffd" not in (answer or ""):  # flux may cut a character in two
            yield f"{line}: flux gives {answer!r}, and lintkit {_substituted(line)!r}"


def _built(flux: Path, features: list[str]) -> tuple[Json, Json]:
    """The objects as flux and as lintkit build them; None for a refusal."""
    with tempfile.TemporaryDirectory() as folder:
        top = _repository(Path(folder), features)
        ours = scenarios.run_in_process(["render", ".", "--release=app"], top, {})
        errors = json.loads(scenarios.run_in_process(["check", ".", "--format=json"], top, {}).out)["findings"]
        is_refused = any(each["rule"] == "render-failed" and each["severity"] == "error" for each in errors)
        options = ["--path=app", "--kustomization-file=cluster/app.yaml", "--dry-run"]
        env = {"HOME": folder, "KUBECONFIG": os.devnull}
        real = subprocess.run([flux, "build", "kustomization", "app", *options], cwd=top, capture_output=True, env=env)
    return None if real.returncode else _objects(real.stdout.decode()), None if is_refused else _objects(ours.out)


def _repository(top: Path, features: list[str]) -> Path:
    spec = {
        "interval": "1m",
        "prune": True,
        "path": "./app",
        "sourceRef": {"kind": "GitRepository", "name": "flux-system"},
    }
    kustomization: JsonObject = {}
    files: dict[str, Json] = dict(_FILES)
    for fields, keys, more in map(_FEATURES.__getitem__, features):
        spec, kustomization, files = spec | fields, kustomization | keys, files | more
    if kustomization:
        files["app/kustomization.yaml"] = {"resources": ["all.yaml"], **kustomization}
    head = {"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization"}
    files["cluster/app.yaml"] = {**head, "metadata": {"name": "app", "namespace": "flux-system"}, "spec": spec}
    for name, content in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return top


def _objects(text: str) -> list[Json]:
    """Without the labels by which Flux knows its own."""
    objects = list(filter(None, (parse(document.text) for document in documents.split(text))))
    for metadata in (each["metadata"] for each in objects):
        own = [f"kustomize.toolkit.fluxcd.io/{part}" for part in ("name", "namespace")]
        metadata["labels"] = {key: value for key, value in metadata.get("labels", {}).items() if key not in own}
    return sorted(objects, key=lambda each: (each["kind"], each["metadata"]["name"]))
