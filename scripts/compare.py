"""Runs two builds of lintkit on the same inputs, and shows how their reports differ.

    python scripts/compare.py main . --scenarios --only '^gitops/'
    python scripts/compare.py main . --corpus FOLDER --sample 20
    python scripts/compare.py main . --repositories cases.jsonl --mirrors FOLDER [--configs FOLDER]

A build is a git ref, a checkout or an executable. Refs and checkouts run on this Python and its packages.
Reports are compared by exit status, by findings (level, rule, object and field) and by the releases that are judged.
The status is 1 if any differ.

A corpus is a folder with a cases.jsonl. Each line has an `id`, a `kube_version`, and `new` (a path) or `new_yaml`
(manifests). It may have `old` or `old_yaml`, `cluster_yaml`, `values`, `args`, `no_hooks` and `helm`.

Each line of a list of repositories has `repo` (OWNER/NAME), `commit`, `kube_version` and `bumps`, which are objects
with a `commit`. The commit is checked, and each bump is compared with its parent. The mirrors hold a bare clone of each
repository as OWNER+NAME/repo. The configs may hold OWNER+NAME.yaml, which becomes its .lintkit.yaml, and
OWNER+NAME.true.json. That file and a line's `true_errors` list the errors that are known to be true, each with a `rule`
and a pattern for its `file`. These are marked as true.
"""

import argparse
import contextlib
import hashlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from conformance import scenarios

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ("lintkit", "rules")
# The checkout takes the place of the working folder, from which nothing may be imported.
START = "import sys; sys.path[0] = sys.argv.pop(1); from lintkit.cli import main; sys.exit(main())"

Json = dict[str, Any]
Answers = dict[str, scenarios.Answer]  # by a name for the run


class Build(NamedTuple):
    command: list[str]
    digest: str | None  # of the source, which an executable does not show

    def ask(self, arguments: Sequence[str], folder: Path, env: Mapping[str, str] | None = None) -> scenarios.Answer:
        done = subprocess.run(
            [*self.command, *arguments],
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        return scenarios.Answer(done.returncode, done.stdout, done.stderr)


class Input(NamedTuple):
    name: str
    content: str  # all that the answers depend on, apart from the build
    play: Callable[[Build, Path], Answers]  # is given an empty folder
    true_errors: Sequence[Json] = ()


def find_build(name: str, scratch: Path) -> Build:
    checkout = Path(name).absolute()
    if checkout.is_file():
        return Build([str(checkout)], None)
    if not (checkout / "lintkit" / "cli").is_dir():
        git(ROOT, "archive", f"--output={scratch}.tar", name, *SOURCE)
        shutil.unpack_archive(f"{scratch}.tar", checkout := scratch)
    digest = hashlib.sha256()
    for path in sorted(path for part in SOURCE for path in (checkout / part).rglob("*.*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(path.relative_to(checkout).as_posix().encode() + path.read_bytes())
    return Build([sys.executable, "-c", START, str(checkout)], digest.hexdigest()[:12])


def git(folder: Path, *arguments: object) -> None:
    subprocess.run(["git", *map(str, arguments)], cwd=folder, check=True)


def play_scenario(path: Path, build: Build, scratch: Path) -> Answers:
    answers = {}
    with scenarios.built(path, scratch) as repository:
        for number, run in enumerate(repository.runs, 1):
            takes_json = run.args[0] in ("check", "diff") and not any(each.startswith("--format") for each in run.args)
            arguments = [*run.args, "--format", "json"] if takes_json else run.args
            status, *texts = build.ask(arguments, repository.folder, repository.environment)
            name, out, err = (
                text.replace(repository.address, scenarios.REMOTE) for text in (" ".join(run.args), *texts)
            )
            answers[f"{number}. {name}"] = scenarios.Answer(status, out, err)
    return answers


def play_case(case: Json, corpus: Path, build: Build, scratch: Path) -> Answers:
    def written(name: str, text: str) -> str:
        (scratch / name).write_text(text, encoding="utf-8")
        return name

    sides = [
        str(corpus / case[side]) if side in case else written(f"{side}.yaml", case[f"{side}_yaml"])
        for side in ("old", "new")
        if case.keys() & {side, f"{side}_yaml"}
    ]
    command = "diff" if len(sides) == 2 else "check"
    options = ["--format=json", "--jobs=1", f"--kube-version={case['kube_version']}", *case.get("args", ())]
    if case.get("helm") in ("3", "4"):
        options.append(f"--helm-version={case['helm']}")
    if case.get("no_hooks"):
        options.append("--no-hooks")
    if "cluster_yaml" in case:
        options += ["--cluster", written("cluster.yaml", case["cluster_yaml"])]
    if "values" in case:
        options += ["--values", written("values.yaml", json.dumps(case["values"]))]
    return {command: build.ask([command, *sides, *options], scratch)}


def play_repository(case: Json, mirror: Path, config: str, build: Build, scratch: Path) -> Answers:
    clone = scratch / case["repo"].split("/")[1]
    git(scratch, "clone", "--quiet", "--shared", "--no-checkout", mirror, clone)
    git(clone, "remote", "set-url", "origin", f"https://github.com/{case['repo']}.git")
    (clone / ".git" / "info").mkdir(exist_ok=True)
    (clone / ".git" / "info" / "exclude").write_text(".lintkit.yaml\n", encoding="utf-8")
    runs = [(case["commit"], ["check", "."])]
    runs += [(bump["commit"], ["diff", "--against", bump["commit"] + "^"]) for bump in case["bumps"]]
    answers = {}
    for commit, arguments in runs:
        git(clone, "checkout", "--quiet", "--force", commit)
        if config:
            (clone / ".lintkit.yaml").write_text(config, encoding="utf-8")
        options = ["--format=json", "--jobs=1", f"--kube-version={case['kube_version']}"]
        answers[f"{arguments[0]} {commit[:10]}"] = build.ask([*arguments, *options], clone)
    return answers


def inputs(options: argparse.Namespace) -> Iterator[Input]:
    def lines(path: Path) -> list[Json]:
        return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]

    def configured(name: str) -> str:
        is_there = options.configs and (options.configs / name).exists()
        return str((options.configs / name).read_text(encoding="utf-8")) if is_there else ""

    for name, path in scenarios.find(options.scenarios).items() if options.scenarios else ():
        yield Input(name, path.read_text(encoding="utf-8"), partial(play_scenario, path))
    for corpus in options.corpus:
        for case in lines(corpus / "cases.jsonl"):
            yield Input(f"{corpus.name}/{case['id']}", json.dumps(case), partial(play_case, case, corpus))
    for case in lines(options.repositories) if options.repositories else ():
        name = case["repo"].replace("/", "+")
        config = configured(f"{name}.yaml")
        play = partial(play_repository, case, options.mirrors / name / "repo", config)
        known = case.get("true_errors", []) + json.loads(configured(f"{name}.true.json") or "[]")
        yield Input(case["repo"], json.dumps(case) + config, play, known)


def answers_of(build: Build, given: Input, keep: Path | None) -> Answers:
    kept = None
    if keep and build.digest:
        digest = hashlib.sha256(given.content.encode()).hexdigest()[:8]
        kept = keep / build.digest / f"{given.name.replace('/', '+')}.{digest}.json"
        if kept.exists():
            return {run: scenarios.Answer(*each) for run, each in json.loads(kept.read_bytes()).items()}
    with tempfile.TemporaryDirectory() as scratch:
        answers = given.play(build, Path(scratch))
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(answers), encoding="utf-8")
    return answers


def facts(answer: scenarios.Answer, true_errors: Sequence[Json]) -> Iterator[tuple[str, str]]:
    """Each thing that is compared, with words that help to understand it."""
    yield f"exit status {answer.status}", answer.err.strip()[-300:]
    report: Json = {}
    with contextlib.suppress(json.JSONDecodeError):
        report = json.loads(answer.out)
    if "findings" not in report:
        return
    for finding in report["findings"]:
        is_true = any(
            known["rule"] == finding["rule"] and re.search(known["file"], finding["file"] or "")
            for known in true_errors
        )
        target = "/".join(filter(None, map((finding["object"] or {}).get, ("kind", "namespace", "name"))))
        words = (finding["severity"], finding["rule"], target, finding["field"], "(true)" * is_true)
        yield " ".join(filter(None, words)), f"{finding['file']}: {finding['message']}"
    for release in report["releases"]:
        yield f"{'judged' if release['judged'] else 'not judged'} {release['name']}", release.get("reason") or ""


def differences(builds: Sequence[Build], keep: Path | None, given: Input) -> list[str]:
    old, new = (answers_of(build, given, keep) for build in builds)
    lines = []
    for run in old:
        before, after = (list(facts(side[run], given.true_errors)) for side in (old, new))
        if found := [*_only_in(before, after, "-"), *_only_in(after, before, "+")]:
            lines += [f"{given.name}: {run}", *found]
    return lines


def _only_in(these: list[tuple[str, str]], others: list[tuple[str, str]], sign: str) -> Iterator[str]:
    words = dict(these)
    for fact, count in (Counter(fact for fact, _ in these) - Counter(fact for fact, _ in others)).items():
        yield f"  {sign} {fact}{f' ({count} times)' * (count > 1)}  {' '.join(words[fact].split())[:200]}".rstrip()


def parse_options() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve(strict=True)

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("builds", nargs=2, metavar="BUILD", help="the old one, and the new one")
    parser.add_argument("--scenarios", nargs="?", const=scenarios.FOLDER, type=path, metavar="FOLDER")
    parser.add_argument("--corpus", action="append", default=[], type=path, metavar="FOLDER")
    parser.add_argument("--repositories", type=path, metavar="FILE")
    parser.add_argument("--mirrors", type=path, default=".", metavar="FOLDER")
    parser.add_argument("--configs", type=path, metavar="FOLDER")
    parser.add_argument("--only", default="", metavar="PATTERN", help="take the inputs whose names match")
    parser.add_argument("--sample", type=int, metavar="COUNT", help="take this many of them, the same ones every time")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep and reuse the reports of refs and checkouts")
    parser.add_argument("--jobs", type=int, default=1)
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    chosen = [each for each in inputs(options) if re.search(options.only, each.name)]
    if not chosen:
        sys.exit("There is no input to compare the builds on.")
    if options.sample:
        chosen = random.Random(0).sample(chosen, min(options.sample, len(chosen)))
    differing = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        builds = [find_build(name, Path(scratch, str(side))) for side, name in enumerate(options.builds)]
        for lines in filter(None, pool.map(partial(differences, builds, options.keep), chosen)):
            differing += 1
            print(*lines, sep="\n", flush=True)
    print(f"The reports differ for {differing} of {len(chosen)} inputs.")
    return int(differing > 0)


if __name__ == "__main__":
    sys.exit(main())
