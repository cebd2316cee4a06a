"""Has the user's helmfile resolve a state file, in a copy of the repository and with a helm that does nothing."""

import hashlib
import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.discovery.declaration import DeclarationError, SetupError, UnavailableError
from lintkit.discovery.helmfile import disarming
from lintkit.manifest import documents
from lintkit.manifest.parse import parse
from lintkit.manifest.values import JsonObject, mapping_at
from lintkit.sources import disk
from lintkit.sources.helm_program import pinned_version
from lintkit.sources.programs import Result, Workspace

PIPE_IT = "Run `helmfile template | lintkit check -` where the helmfile can be trusted and has all that it needs."

# It tells its version, hands back a secrets file as it is, and gives an empty chart to whatever builds one.
_IDLE_HELM = """\
#!/bin/sh
case "$1" in
version) echo v{version} ;;
secrets) cat "$3" ;;
template)
  for word; do case "$word" in --output-dir=*) folder="${{word#*=}}/idle/templates" ;; esac; done
  mkdir -p "$folder" && echo '# nothing' > "$folder/idle.yaml" && echo "wrote $folder/idle.yaml" ;;
esac
"""
_TOOLS = {
    "chart/Chart.yaml": "{apiVersion: v2, name: idle, version: 1.0.0}\n",
    "plugins/secrets/plugin.yaml": "{name: secrets, version: 4.0.0}\n",
}
_SOURCE = re.compile(r"^#\s+Source: (.+)$", re.M)
_STATE_PREFIX = re.compile(r"in \S+: (?:in \.helmfiles\[\d+\]: )?")


class State(NamedTuple):
    """One state file with its bases, templates and environment worked in."""

    file: Path
    body: JsonObject


class Helmfile:
    """One state file and those that it nests."""

    def __init__(self, file: Path, top: Path, workspace: Workspace) -> None:
        self.file, self._top, self._workspace = file, top, workspace
        # All helmfiles of one tree share a copy.
        self._home = workspace.folder.resolve() / f"helmfile-{hashlib.sha256(os.fsencode(top)).hexdigest()[:16]}"
        self._copy = self._home / "tree" / top.name

    def build(self, environment: str, *options: str) -> list[State]:
        """Nested state files come before their parent, as helmfile deploys them."""
        result = self._run(environment, options, {})
        if not result.ok and self._may_be_older_style(result):
            result = self._run(environment, options, {"HELMFILE_RENDER_YAML": "true"})
        if not result.ok:
            raise self._failure(result.errors)
        output = disarming.unmasked(result.output.decode(errors="replace"))
        found = ((_SOURCE.search(document.text), document.text) for document in documents.split(output))
        return [State(self._original(source[1]), mapping_at(parse(text))) for source, text in found if source]

    def _may_be_older_style(self, result: Result) -> bool:
        """Before version 1, helmfile rendered every state file as a template, whatever its name."""
        named = (self._copy_of(self.file).parent / name for name in re.findall(r"\S+\.ya?ml(?=:)", result.errors))
        files = [path for path in named if disk.is_file_inside(path, self._copy)]
        return "failed to read" in result.errors and any(b"{{" in disk.read_bytes(path) for path in files)

    def _run(self, environment: str, options: tuple[str, ...], variables: dict[str, str]) -> Result:
        program = shutil.which("helmfile")
        if program is None:
            raise SetupError("there is no helmfile on PATH", "Install helmfile; conda-forge has it.")
        self._prepare()
        command = [program, f"--file={self._copy_of(self.file)}", f"--environment={environment}", "--no-color"]
        # Every release gets the idle chart, so that helmfile fetches none.
        command += [f"--helm-binary={self._home / 'helm'}", f"--chart={self._home / 'chart'}"]
        command += ["--log-level=error", "--allow-no-matching-release", "build", *options]
        task = f"Reading {self.file.name}"
        return self._workspace.start(command, task, {**self._variables(), **variables}).wait()

    def _prepare(self) -> None:
        if self._home.exists():
            return
        disarming.copy(self._top, self._copy)
        for name, text in {**_TOOLS, "helm": _IDLE_HELM.format(version=pinned_version())}.items():
            (self._home / name).parent.mkdir(parents=True, exist_ok=True)
            (self._home / name).write_text(text, encoding="utf-8")
        (self._home / "helm").chmod(0o700)

    def _variables(self) -> dict[str, str]:
        """Templates may read the user's variables."""
        return {
            **{name: disarming.masked(value) for name, value in os.environ.items()},
            "HELMFILE_DISABLE_INSECURE_FEATURES": "true",
            "HELMFILE_DISABLE_HOOKS": "false",  # where helmfile knows it, it fails on any hook
            "HELMFILE_UPGRADE_NOTICE_DISABLED": "true",
            "HELMFILE_KUSTOMIZE_BINARY": str(self._home / "helm"),
            "HELMFILE_CACHE_HOME": str(self._home / "cache"),
            "HELM_PLUGINS": str(self._home / "plugins"),
            "KUBECONFIG": os.devnull,
            "TMPDIR": str(self._home),
        }

    def _copy_of(self, path: Path) -> Path:
        return self._copy / path.relative_to(self._top)

    def _original(self, copied: str) -> Path:
        path = disk.normal(Path(copied))
        if not path.is_relative_to(self._copy):
            raise UnavailableError(f"it nests {path.name}, which lies outside the repository", PIPE_IT)
        return self._top / path.relative_to(self._copy)

    def _failure(self, errors: str) -> Exception:
        """An error only where the repository alone is at fault."""
        said = " ".join(disarming.unmasked(errors).replace(f"{self._copy}/", "").split())
        said = _STATE_PREFIX.sub("", said)
        failures = table("helmfile.yaml")["failures"]
        for known in failures["out_of_sight"]:
            if found := re.search(known["pattern"], said):
                return UnavailableError(found.expand(known["reason"]), known.get("help", PIPE_IT))
        if any(re.search(pattern, said) for pattern in failures["certain"]):
            return DeclarationError(f"helmfile fails on this: {said[:400]}", "`helmfile build` shows the same.")
        return UnavailableError(f"helmfile could not read it here: {said[:400]}", PIPE_IT)
