"""Small manifests, and ways to run the real programs."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from conformance.scenarios import run_in_process

ROOT = Path(__file__).resolve().parent.parent
OLD_SHOP, NEW_SHOP = ROOT / "examples" / "shop-1.4.0", ROOT / "examples" / "shop-1.5.0"


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def findings(self):
        return self.json["findings"]

    @property
    def found(self):
        return sorted((finding["severity"], finding["rule"]) for finding in self.findings)

    def one(self, rule):
        (finding,) = (finding for finding in self.findings if finding["rule"] == rule)
        return finding


def run(*command, stdin=b"", env=None, cwd=None):
    environment = {**os.environ, **(env or {})}
    done = subprocess.run(
        list(map(str, command)), input=stdin, capture_output=True, env=environment, cwd=cwd, timeout=600
    )
    return Done(done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace"))


def must(*command, **options):
    done = run(*command, **options)
    assert done.status == 0, done.out + done.err
    return done.out


def lintkit(*arguments, **options):
    done = run("lintkit", *arguments, **options)
    assert "Traceback" not in done.err
    assert "Internal error" not in done.err
    return done


def report(*arguments, **options):
    """In this process, which saves most of a small run's time, unless it needs input or an environment of its own."""
    arguments = [str(each) for each in (*arguments[:1], "--format=json", *arguments[1:])]
    done = lintkit(*arguments, **options) if options else Done(*run_in_process(arguments, Path.cwd(), {}))
    assert done.status in (0, 1), done.err
    return done


def against(*options, **more):
    return report("diff", "--against", "main", *options, **more)


def names(done):
    return [release["name"] for release in done.json["releases"]]


def refusal(*arguments, **options):
    """The one sentence of a run that ends with exit status 2."""
    done = lintkit(*arguments, **options)
    assert (done.status, done.out) == (2, "")
    assert done.err.count("\n") == 1
    return done.err


def write(path, *documents):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("---\n".join(documents), encoding="utf-8")
    return Path(path)


def chart(folder, *templates, version="1.0.0", name="demo", metadata="", files=None):
    write(f"{folder}/Chart.yaml", f"apiVersion: v2\nname: {name}\nversion: {version}\n{metadata}")
    if templates:
        write(f"{folder}/templates/all.yaml", *templates)
    for file, text in (files or {}).items():
        write(f"{folder}/{file}", text)
    return Path(folder)


def package(folder, destination="."):
    said = must(os.environ["HELM3"], "package", folder, "--destination", destination)
    return Path(destination, Path(said.strip()).name)


def commit(folder="."):
    if not Path(folder, ".git").exists():
        must("git", "init", "--quiet", "--initial-branch=main", folder)
    must("git", "add", "--all", cwd=folder)
    must("git", "commit", "--quiet", "--allow-empty", "--message=Change", cwd=folder)
    return must("git", "rev-parse", "HEAD", cwd=folder).strip()


def source_repository(folder):
    """lintkit as it stands in the work tree, as a repository that others can install from."""
    for name in ("lintkit", "rules", "scripts"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml", "plugin.yaml", "action.yml"):
        shutil.copy(ROOT / name, folder)
    return commit(folder)


def deployment(name="web", app="web", pods=None, image="web:1"):
    return f"""\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
spec:
  selector:
    matchLabels:
      app: {app}
  template:
    metadata:
      labels:
        app: {pods or app}
    spec:
      containers:
        - name: main
          image: {image}
"""


def service(name="web", app="web", port=80):
    return f"""\
apiVersion: v1
kind: Service
metadata:
  name: {name}
spec:
  selector:
    app: {app}
  ports:
    - port: {port}
"""


def config_map(name="settings", value="fast"):
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\ndata:\n  mode: {value}\n"


def claim(name="data", size="1Gi"):
    spec = f"{{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}}}"
    return f"apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: {name}\nspec: {spec}\n"


def widget(size="1"):
    return f"apiVersion: example.test/v1\nkind: Widget\nmetadata:\n  name: first\nsize: {size}\n"


def widget_crd(size="{type: integer}"):
    return f"""\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.test
spec:
  group: example.test
  scope: Namespaced
  names: {{kind: Widget, plural: widgets}}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            size: {size}
"""
