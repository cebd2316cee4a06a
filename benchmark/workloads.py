"""The inputs: a folder of charts, rendered, paired and multiplied."""

import json
import re
import subprocess
from collections.abc import Iterator
from itertools import cycle, groupby, pairwise
from pathlib import Path

from lintkit.formats.semver import precedence
from lintkit.sources.helm_program import find_helm, offline_environment

_WORKLOAD = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-NUMBER
spec:
  selector:
    matchLabels: {team: shop, app: app-NUMBER}
  template:
    metadata:
      labels: {team: shop, app: app-NUMBER}
    spec:
      containers:
        - name: main
          image: example.test/app:1
          ports: [{name: http, containerPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: app-NUMBER
spec:
  selector: {team: shop, app: app-NUMBER}
  ports: [{port: 80, targetPort: http}]
"""

Pair = tuple[Path, Path, list[str]]  # with the options that helm and lintkit both get


def bare_render(chart: Path, options: list[str], release: str = "rel") -> list[str]:
    return [find_helm(), "template", release, str(chart), *options]


def rendered(folder: Path) -> list[str]:
    """The output of each archive that renders with its defaults."""
    commands = (
        bare_render(chart, ["--kube-version=1.34.0"], "release-name") for chart in sorted(folder.rglob("*.tgz"))
    )
    results = (
        subprocess.run(c, capture_output=True, text=True, env=offline_environment(), check=False) for c in commands
    )
    return [result.stdout for result in results if result.returncode == 0 and "\nkind:" in result.stdout]


def without_crds(outputs: list[str]) -> list[str]:
    """CRDs are most of the bytes, and kubeconform has no schema for them."""
    crd = re.compile(r"^kind: *[\"']?CustomResourceDefinition\b", re.M)
    documents = (re.split(r"^(?=---)", text, flags=re.M) for text in outputs)
    kept = ("".join(each for each in parts if not crd.search(each)) for parts in documents)
    return [text for text in kept if "\nkind:" in text]


def releases(outputs: list[str], objects: int) -> Iterator[str]:
    """The outputs in turn, each time under another release name, until they hold so many objects."""
    for number, text in enumerate(cycle(outputs)):
        yield text.replace("release-name", f"r{number}")
        objects -= len(re.findall(r"^kind:", text, re.M))
        if objects <= 0:
            return


def write_files(outputs: list[str], objects: int, folder: Path) -> Path:
    folder.mkdir()
    for number, text in enumerate(releases(outputs, objects)):
        (folder / f"{number}.yaml").write_text(text, encoding="utf-8")
    return folder


def write_stream(outputs: list[str], objects: int, file: Path) -> Path:
    with file.open("w", encoding="utf-8") as stream:
        stream.writelines(releases(outputs, objects))
    return file


def workload(suffix: str) -> str:
    """A Deployment and its Service."""
    return _WORKLOAD.replace("NUMBER", suffix)


def write_services(count: int, file: Path) -> Path:
    file.write_text("---\n".join(workload(str(number)) for number in range(count)), encoding="utf-8")
    return file


def pairs(folder: Path) -> list[Pair]:
    """The upgrades that a cases.jsonl lists, or else each archive with the next version of its chart."""
    if (listing := folder / "cases.jsonl").exists():
        cases = [json.loads(line) for line in listing.read_text(encoding="utf-8").splitlines()]
        options = [[*case.get("args", []), f"--kube-version={case['kube_version']}.0"] for case in cases]
        return [(folder / c["old"], folder / c["new"], o) for c, o in zip(cases, options, strict=True)]
    named = sorted(
        (found[1], precedence(found[2]), path)
        for path in folder.rglob("*.tgz")
        if (found := re.fullmatch(r"(.+?)-(v?\d+\..*)", path.stem))
    )
    charts = (list(versions) for _, versions in groupby(named, key=lambda entry: entry[0]))
    return [(old[2], new[2], []) for versions in charts for old, new in pairwise(versions)]
