"""Has the user's helmfile resolve state files, in a sandbox and with a helm that does nothing."""

import json
import os
import re
import sys
from collections.abc import Callable, Collection, Hashable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lintkit import limits
from lintkit.catalog import table
from lintkit.diagnostic import listing
from lintkit.discovery.declaration import DeclarationError, SetupError, UnavailableError
from lintkit.discovery.side import Side
from lintkit.discovery.tree import Tree
from lintkit.errors import LimitError
from lintkit.manifest import documents, placeholders
from lintkit.manifest.parse import parse
from lintkit.manifest.values import JsonObject, mapping_at, text_at
from lintkit.report.secrets import MASK, SHORTEST, is_secret_key
from lintkit.sources import disk
from lintkit.sources.helm_program import SHORT_RUN, pinned_version
from lintkit.sources.process import find_program
from lintkit.sources.programs import Workspace

PIPE_IT = "Run `helmfile template | lintkit check -` where the helmfile can be trusted and has all that it needs."
_NO_SANDBOX = "lintkit starts helmfile only in a sandbox, which needs Linux 5.9 or later, and {}"
_SECONDS = 6 * limits.RENDER_SECONDS  # it renders the templates of many releases
_SANDBOX_HELP = f"Run lintkit on Linux, in a container or in CI. Or else: {PIPE_IT}"

# It tells its version and hands back a secrets file as it is, with the shell's own commands alone.
_IDLE_HELM = """\
#!/bin/sh
case "$1" in
version) echo v{version} ;;
secrets) while IFS= read -r line || [ -n "$line" ]; do printf '%s\\n' "$line"; done < "$3" ;;
esac
"""
_TOOLS = {
    "chart/Chart.yaml": "{apiVersion: v2, name: idle, version: 1.0.0}\n",
    "plugins/secrets/plugin.yaml": "{name: secrets, version: 4.0.0}\n",
}

# The sandbox alone keeps helmfile from running things, and helmfile then fails. So that the usual helmfile can be read
# all the same, it is shown the files with what would start something masked. The masks are taken out of its output.
_MASK = "lintkit0mask"
_EDITS = (
    # Events on which `helmfile build` runs a hook.
    (r"\bevents\b", r"""(?m)(?:(?<=[-\[,] )|(?<=[\[,"']))(?=(?:prepare|cleanup)(?:["'\],]|\s*(?:#|$)))""", _MASK),
    (r"ref\+", r"ref\+", f"ref{_MASK}+"),
    (r"\{\{", r"(?<![\w.$])(?:fetchSecretValue|getHostByName)(?![\w:])", f'print "{placeholders.TEXT}:"'),
    (r"\{\{", r"(?<![\w.$])expandSecretRefs(?![\w:])", "deepCopy"),
    # `build` runs helm to make a new chart for these, unless the release also has a transformer or a patch.
    *(
        (rf"(?ms)\A(?!.*\b{added}:).*^(?:releases|templates):", rf"(?m)^( +)(?={key}:)", rf"\1{added}: [{_MASK}]\n\1")
        for key, added in (("dependencies", "transformers"), ("forceNamespace", "jsonPatches"))
    ),
)
_MASKS = re.compile(rf"(?m)^ *\w+:(?:\n *- {_MASK}| \[{_MASK}\])\n|{_MASK}")
_SOURCE = re.compile(r"^#\s+Source: (.+)$", re.M)
_STATE_VALUES = re.compile(r"^renderedvalues:(.*\n(?:(?: .*)?\n)*)", re.M)
_READS_VARIABLES = re.compile(r"\{\{[^}]*(?<![\w.$])(?:requiredEnv|env|expandenv)\b|^ +env:\s+- name:", re.M)
_VARIABLE = re.compile(r"""(?:["`$]|\$\{|value: )(\w+)""")
_REQUIRED = re.compile(rb'\brequiredEnv\s+"(\w+)"')
_STATE_PREFIX = re.compile(r"in \S+: (?:in \.helmfiles\[\d+\]: )?")


class State(NamedTuple):
    """One state file with its bases, templates and environment worked in."""

    file: Path
    body: JsonObject
    values: str  # what its templates see as .Values, in helmfile's own YAML


class HelmfileRun(NamedTuple):
    """One run of `helmfile build`. Where it fails, `states` has those that it got through."""

    states: list[State]
    read: frozenset[Path]  # of the repository
    failure: UnavailableError | DeclarationError | None

    def moved(self, top: Path, to: Path) -> "HelmfileRun":
        """What it would have given in a copy of the repository. A template may have written out a full path."""
        states = []
        for file, body, values in self.states:
            written = json.dumps(body).replace(json.dumps(f"{top}/")[1:-1], json.dumps(f"{to}/")[1:-1])
            states.append(State(disk.moved(file, top, to), json.loads(written), values.replace(f"{top}/", f"{to}/")))
        return HelmfileRun(states, frozenset(disk.moved(path, top, to) for path in self.read), self.failure)


Runs = dict[Hashable, tuple[HelmfileRun, Tree]]


class Helmfile:
    """A state file in one environment. The config's `variables` go over lintkit's own. Both sides share `runs`."""

    def __init__(self, file: Path, environment: str, side: Side, runs: Runs) -> None:
        self._runs = runs
        self.file, self.environment, self.side, self.top = file, environment, side, side.top
        self.variables = {**os.environ, **side.cluster.variables}

    @property
    def _workspace(self) -> Workspace:
        """Asked for each time, since a forked worker has one of its own."""
        return self.side.renderer.workspace

    @property
    def _home(self) -> Path:
        return self._workspace.folder / "helmfile"

    def build(self) -> HelmfileRun:
        """Nested state files come before their parent, as helmfile deploys them. Values files are not read."""
        return self._once((), self._build)

    def embed(self, states: Sequence[str]) -> HelmfileRun:
        """Builds state files of lintkit's own side by side, with their values files rendered. Each is named N.yaml."""
        return self._once(tuple(text.replace(str(self.top), "") for text in states), partial(self._embed, states))

    def _once(self, states: tuple[str, ...], run: Callable[[], HelmfileRun]) -> HelmfileRun:
        """The other side's run serves if none of the files that it read has changed, and no file has come or gone."""
        tree = self.side.tree
        key = tree.place_of(self.file), self.environment, self.side.cluster.name, states
        if key in self._runs and tree.changed and tree.changed.all_exist and not tree.links:
            done, other = self._runs[key]
            if done.read and other.changed and other.changed.all_exist and not other.changed.touches(done.read):
                return done.moved(other.top, tree.top)
        self._runs[key] = run(), tree
        return self._runs[key][0]

    def _build(self) -> HelmfileRun:
        # Every release gets the idle chart, so that helmfile fetches none.
        options = [f"--chart={self._home / 'chart'}", "--sequential-helmfiles", "build"]
        build, errors = self._run(self.file, options)
        if "unknown flag: --sequential" in errors:  # then it knows no other order
            options.remove("--sequential-helmfiles")
            build, errors = self._run(self.file, options)
        is_template = any(b"{{" in disk.peek(path) for path in build.read if f"{path.name}: reading document" in errors)
        # Before version 1, helmfile rendered every state file as a template, whatever its name.
        return self._run(self.file, options, HELMFILE_RENDER_YAML="true")[0] if is_template else build

    def _embed(self, states: Sequence[str]) -> HelmfileRun:
        folder = self._home / self._workspace.new_path().name
        self._idle_helm()
        folder.mkdir()
        for number, text in enumerate(states):
            (folder / f"{number}.yaml").write_text(text, encoding="utf-8", errors="replace")
        return self._run(folder, ["build", "--embed-values"])[0]

    def secrets(self, files: Collection[Path], output: str) -> list[str]:
        """The values of the variables that templates in `files` may have read, since CI hands secrets over in those."""
        text = b"\n".join(map(self.side.read, files)).decode(errors="replace")
        if not _READS_VARIABLES.search(text):
            return []
        named = set(_VARIABLE.findall(text))
        return [
            value
            for name, value in self.variables.items()
            # The config is in git like the helmfile. A name may be computed, and then only its value shows.
            if (name not in self.side.cluster.variables or is_secret_key(name))
            and (name in named or (value in output and value not in text))
            and len(value) >= SHORTEST
        ]

    def unset_in(self, files: Collection[Path]) -> set[str]:
        """The variables that `files` ask for by name with `requiredEnv`, and that have no value."""
        names = {name.decode() for file in files for name in _REQUIRED.findall(self.side.read(file))}
        return {name for name in names if not self.variables.get(name)}

    def needing(self, variables: set[str], files: Collection[Path]) -> UnavailableError:
        """The lines to add have what all `files` ask for, so that one edit of the config is enough."""
        wanted = dict.fromkeys(sorted(variables | self.unset_in(files)), "VALUE")
        reason = f"it needs the environment variable{'s' * (len(variables) > 1)} {listing(variables)}"
        help = "Set each where lintkit runs, or give it a value of the right shape."
        return UnavailableError(reason, f"{help} {self.side.cluster_entry(variables=wanted)}")

    def _run(self, file: Path, options: list[str], **variables: str) -> tuple[HelmfileRun, str]:
        if sys.platform != "linux":
            raise SetupError(_NO_SANDBOX.format(f"this is {sys.platform}"), _SANDBOX_HELP)
        from lintkit.discovery.helmfile import sandbox

        if (program := find_program("helmfile")) is None:
            raise SetupError("there is no helmfile on PATH", "Install helmfile; conda-forge has it.")
        helm, log, top = self._idle_helm(), self._workspace.new_path(), self.top.resolve()
        command = [program, f"--file={file}", f"--environment={self.environment}", f"--helm-binary={helm}"]
        command += ["--no-color", "--log-level=error", "--allow-no-matching-release", *options]
        readable = [str(top), str(self._home)]
        confinement = sandbox.Confinement(
            command,
            str(file.resolve()),
            readable,
            str(helm),
            [*_EDITS, *self._renamings()],
            limits.FILE_BYTES,
            str(log),
        )
        supervisor = [sys.executable, "-I", "-S", sandbox.__file__]
        process = self._workspace.start(supervisor, "helmfile", {**self._variables(), **variables}, _SECONDS)
        try:
            result = process.wait(json.dumps(confinement).encode())
        except LimitError as error:
            return HelmfileRun([], frozenset(), SetupError(str(error).removesuffix("."), PIPE_IT)), ""
        if not log.exists():
            raise SetupError(_NO_SANDBOX.format(result.errors.strip().rpartition("\n")[2]), _SANDBOX_HELP)
        opened, refused = json.loads(log.read_bytes())
        read = frozenset(self.top / path.relative_to(top) for path in map(Path, opened) if path.is_relative_to(top))
        failure = None if result.ok else self._failure(result.errors, read, refused)
        return HelmfileRun(self._states(result.output.decode(errors="replace")), read, failure), result.errors

    def _idle_helm(self) -> Path:
        if not self._home.exists():
            for name, text in {**_TOOLS, "bin/helm": _IDLE_HELM.format(version=pinned_version())}.items():
                (self._home / name).parent.mkdir(parents=True, exist_ok=True)
                (self._home / name).write_text(text, encoding="utf-8")
            (self._home / "bin/helm").chmod(0o700)
        return self._home / "bin/helm"

    def _renamings(self) -> list[tuple[str, str, str]]:
        """The edits by which templates find the config's variables under their masked names."""
        names = "|".join(map(re.escape, self.side.cluster.variables))
        calls = rf'(?<![\w.$])((?:requiredEnv|env)\s+["`])(?=(?:{names})["`])'
        piped = rf'(["`])(?=(?:{names})["`]\s*\|\s*(?:requiredEnv|env)\b)'
        edits = ((r"\{\{", calls), (r"\{\{", piped), ("expandenv", rf"(\$\{{?)(?=(?:{names})\b)"))
        return [(wanted, pattern, rf"\1{_MASK}") for wanted, pattern in edits if names]

    def _variables(self) -> dict[str, str]:
        """The config is the repository's too. Under its own name, a variable such as LD_PRELOAD would run its code."""
        given = {**os.environ, **{_MASK + name: value for name, value in self.side.cluster.variables.items()}}
        return {
            **{name: value.replace("ref+", f"ref{_MASK}+") for name, value in given.items()},
            # An environment's secrets are read with the helm on PATH, before --helm-binary takes effect.
            "PATH": os.pathsep.join([str(self._home / "bin"), os.environ.get("PATH", "")]),
            # These would turn off `readFile`, and fail on any hook, whatever its events.
            "HELMFILE_DISABLE_INSECURE_FEATURES": "false",
            "HELMFILE_DISABLE_INSECURE_TEMPLATE_FUNCTIONS": "false",
            "HELMFILE_DISABLE_HOOKS": "false",
            "HELMFILE_UPGRADE_NOTICE_DISABLED": "true",
            "HELMFILE_CACHE_HOME": str(self._home / "cache"),
            "HELM_PLUGINS": str(self._home / "plugins"),
            "KUBECONFIG": os.devnull,
            **SHORT_RUN,
        }

    def _states(self, output: str) -> list[State]:
        states = []
        for document in documents.split(_MASKS.sub("", output)):
            if source := _SOURCE.search(document.text):
                body, values = mapping_at(parse(document.text)), _STATE_VALUES.search(f"{document.text}\n")
                # For one of several files in a folder, the comment has the working folder in front of the full path.
                file = Path(own if Path(own := text_at(body, "filepath")).is_absolute() else source[1])
                top = self.top.resolve()
                file = self.top / file.relative_to(top) if file.is_relative_to(top) else file
                states.append(State(disk.normal(file), body, values[1] if values else " {}\n"))
        return states

    def _failure(self, errors: str, read: frozenset[Path], refused: list[str]) -> UnavailableError | DeclarationError:
        """An error only where the repository alone is at fault."""
        said = " ".join(errors.replace(_MASK, "").replace(f"{self.top}/", "").split())
        # helmfile goes on to quote the file, with the variables that it has filled in.
        said = _STATE_PREFIX.sub("", said).partition(" Offending YAML:")[0]
        failures = table("helmfile.yaml")["failures"]
        for secret in self.secrets(read, said):
            said = said.replace(secret, MASK)
        if missing := re.search(r"required env var `(\w+)` is not set", said):
            return self.needing({missing[1]}, read)
        for known in failures["unavailable"]:
            if found := re.search(known["pattern"], said):
                return UnavailableError(found.expand(known["reason"]), known.get("help", PIPE_IT))
        if refused:
            return UnavailableError(f"it runs {Path(refused[0]).name}, which lintkit does not allow", PIPE_IT)
        if any(re.search(pattern, said) for pattern in failures["certain"]):
            return DeclarationError(f"helmfile fails on this: {said[:400]}", "`helmfile build` shows the same.")
        return UnavailableError(f"helmfile could not read it here: {said[:400]}", PIPE_IT)
