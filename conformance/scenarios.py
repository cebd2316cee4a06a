"""Scenarios: small repositories, each with the answer that lintkit must give. They lie in testdata/scenarios/TOPIC.

A scenario is one text file. It starts with a JSON header, and then holds files, each after a line `-- PATH --`:

    base/...      is committed on main, in a new repository
    tree/...      is written over that, and not committed
    remote/X/...  is a chart, served on loopback. That server's address replaces http://charts.invalid everywhere
    setup.sh      runs last, in the repository

The header gives the rule (`why`), how the right answer is known (`truth`: server, source or reporter), perhaps a `url`,
and the `runs`. Each run has these keys:

    args        lintkit's arguments. With `want` or `quiet`, the report is asked for as JSON
    status      the exit status, or a list of them. The default is 0 or 1
    want        findings that must be there. Each has a least `severity`, and may have patterns for its `rule`, for its
                object's `kind` and `name`, and for `text` anywhere in it
    quiet       the severity from which on every finding must be a wanted one
    says        a pattern that the output must match
    never_says  a pattern that it must not match
"""

import contextlib
import io
import json
import os
import re
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

FOLDER = Path(__file__).resolve().parent.parent / "testdata" / "scenarios"
REMOTE = "http://charts.invalid"
_SEVERITIES = ["note", "warning", "error"]

Json = dict[str, Any]


class Answer(NamedTuple):
    status: int
    out: str
    err: str


class Run(NamedTuple):
    args: list[str]
    status: int | Sequence[int] = (0, 1)
    want: list[Json] | None = None
    quiet: str | None = None
    says: str | None = None
    never_says: str | None = None

    @property
    def arguments(self) -> list[str]:
        return [*self.args, "--format", "json"] if self._is_about_findings else self.args

    @property
    def _is_about_findings(self) -> bool:
        return self.want is not None or self.quiet is not None

    def faults(self, answer: Answer) -> Iterator[str]:
        """The ways in which `answer`, which is that to `arguments`, is wrong."""
        output = answer.out + answer.err
        if answer.status not in ([self.status] if isinstance(self.status, int) else self.status):
            yield f"ends with status {answer.status}: {output.strip()[-400:]}"
            return
        if self.says and not re.search(self.says, output):
            yield f"does not say {self.says!r}"
        if self.never_says and re.search(self.never_says, output):
            yield f"says {self.never_says!r}"
        if self._is_about_findings and answer.status != 2:
            yield from self._wrong_findings(json.loads(answer.out)["findings"])

    def _wrong_findings(self, findings: list[Json]) -> Iterator[str]:
        wanted = self.want or []
        for want in wanted:
            if not any(_is_as_wanted(finding, want) for finding in findings):
                yield f"lacks the finding {want}"
        for finding in findings:
            is_loud = self.quiet and _is_at_least(finding, self.quiet)
            if is_loud and not any(_is_as_wanted(finding, want) for want in wanted):
                yield f"has a false {finding['severity']}, {finding['rule']}: {finding['message']}"


def _is_at_least(finding: Json, severity: str) -> bool:
    return _SEVERITIES.index(finding["severity"]) >= _SEVERITIES.index(severity)


def _is_as_wanted(finding: Json, want: Json) -> bool:
    facts = {**(finding.get("object") or {}), "rule": finding["rule"]}
    return (
        _is_at_least(finding, want["severity"])
        and all(re.fullmatch(want[key], facts.get(key) or "") for key in want.keys() & {"rule", "kind", "name"})
        and re.search(want.get("text", ""), json.dumps(finding)) is not None
    )


class Repository(NamedTuple):
    """A scenario on disk. lintkit is to run in `folder`, with `environment` added to its own."""

    folder: Path
    environment: dict[str, str]
    address: str  # what stands for REMOTE
    runs: list[Run]

    def ask(self, arguments: Sequence[str]) -> Answer:
        return run_in_process(arguments, self.folder, self.environment)

    def faults(self) -> list[str]:
        return [f"{' '.join(run.args)}: {fault}" for run in self.runs for fault in run.faults(self.ask(run.arguments))]


def find(folder: Path = FOLDER) -> dict[str, Path]:
    """The scenarios' files, by TOPIC/NAME."""
    return {f"{path.parent.name}/{path.stem}": path for path in sorted(folder.rglob("*.txt"))}


def read(path: Path, address: str = REMOTE) -> tuple[list[Run], dict[str, str]]:
    """A scenario's runs and its files."""
    header, *rest = re.split(r"(?m)^-- (.+) --\n", path.read_text(encoding="utf-8").replace(REMOTE, address))
    return [Run(**run) for run in json.loads(header)["runs"]], dict(zip(rest[::2], rest[1::2], strict=True))


@contextlib.contextmanager
def built(path: Path, scratch: Path) -> Iterator[Repository]:
    """Builds the scenario in the folder `scratch`. Its charts are served until the block ends."""
    folder, remote = scratch / "repo", scratch / "remote"
    environment = {"LINTKIT_CACHE": str(scratch / "cache"), "NO_PROXY": "127.0.0.1"}
    for role in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{role}_NAME": "t", f"GIT_{role}_EMAIL": "t@example.test"}
        environment[f"GIT_{role}_DATE"] = "2026-01-01T00:00:00Z"  # so that a commit has the same id every time
    is_served = REMOTE in path.read_text(encoding="utf-8")
    with _served(remote) if is_served else contextlib.nullcontext(REMOTE) as address:
        runs, files = read(path, address)
        if _write(files, "remote/", remote):
            _shell(f"helm package */ && helm repo index . --url {address}", remote, environment)
        _write(files, "base/", folder)
        _shell("git init -qb main && git add -A && git commit -qm base --allow-empty", folder, environment)
        _write(files, "tree/", folder)
        if "setup.sh" in files:
            _shell(files["setup.sh"], folder, environment)
        yield Repository(folder, environment, address, runs)


def _write(files: Mapping[str, str], prefix: str, folder: Path) -> bool:
    folder.mkdir(parents=True, exist_ok=True)
    chosen = {folder / name.removeprefix(prefix): text for name, text in files.items() if name.startswith(prefix)}
    for path, text in chosen.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return bool(chosen)


def _shell(script: str, folder: Path, environment: Mapping[str, str]) -> None:
    env = {**os.environ, **environment}
    done = subprocess.run(["bash", "-ec", script], cwd=folder, env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"The scenario cannot be built: {done.stderr}")


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        """What it logs would count as lintkit's output."""


@contextlib.contextmanager
def _served(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def run_in_process(arguments: Sequence[str], folder: Path, environment: Mapping[str, str]) -> Answer:
    """Runs the command line without a new interpreter, which would take longer than most scenarios do."""
    from lintkit.cli.process import run

    out, err = io.BytesIO(), io.BytesIO()
    stdin, stdout, stderr = (io.TextIOWrapper(each, "utf-8", write_through=True) for each in (io.BytesIO(), out, err))
    before = Path.cwd()
    os.chdir(folder)
    try:
        with (
            mock.patch.dict(os.environ, environment),
            mock.patch.multiple("sys", stdin=stdin, stdout=stdout, stderr=stderr),
        ):
            status = run(arguments)
    finally:
        os.chdir(before)
    return Answer(status, out.getvalue().decode(), err.getvalue().decode())
