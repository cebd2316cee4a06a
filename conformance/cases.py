"""The recorded cases: verdict fixtures and the examples on rule pages. Nothing here needs a cluster."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lintkit.checks import registry
from lintkit.manifest.parse import parse
from lintkit.manifest.values import Json, JsonObject

ROOT = Path(__file__).resolve().parent.parent
DEFAULT_KUBE = "1.34"
TEMPLATE = "templates/example.yaml"
CHART_YAML = "apiVersion: v2\nname: demo\nversion: 1.0.0\n"
KUBECTL = "kubectl"

Side = dict[str, str]  # a chart: the text of each file, by its name

_BLOCK = re.compile(r"^```\w+ (old|new|fixed|cluster)(?: (\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_FIXTURE_KEYS = {"id", "kube", "old_kube", "helm", "args", "old", "cluster", "new", "verdict", "findings"}


class Expected(NamedTuple):
    """A finding, as a fixture writes it: `error immutable-field spec.selector`."""

    severity: str
    rule: str
    field: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, self))


class Case(NamedTuple):
    id: str  # "topic/id" for a fixture; "rule/example" and "rule/fixed" for a page
    new: Side
    rejected: bool  # what the real client and server do
    old: Side | None = None  # with it, the case is an upgrade
    kube: str = DEFAULT_KUBE
    old_kube: str | None = None  # the earlier server that `old` was installed on
    clients: tuple[str, ...] = ("3", "4")  # each is a Helm version or KUBECTL
    args: tuple[str, ...] = ()  # Helm options
    cluster: str | None = None  # what the cluster holds when `new` is sent
    findings: tuple[Expected, ...] | None = None  # of a fixture: all errors and warnings, and the notes that matter
    fires: str | None = None  # the rule of a page's example
    silent: str | None = None  # the rule of a page's fix
    real: bool = True  # false on a page marked `confirmed: tests`, where no server is involved


def fixtures() -> list[Case]:
    files = sorted((ROOT / "testdata" / "verdicts").glob("*.yaml"))
    return [case for file in files for case in read_fixtures(file)]


def read_fixtures(file: Path) -> list[Case]:
    return [_fixture(file.stem, entry) for entry in parse(file.read_text(encoding="utf-8")) or ()]


def examples() -> list[Case]:
    return [case for rule, facts, text in pages() for case in _page_cases(rule, facts, text)]


def pages() -> Iterator[tuple[str, JsonObject, str]]:
    """Each rule's id, front matter and text."""
    for file in sorted((ROOT / "rules").glob("*.md")):
        _, front, text = file.read_text(encoding="utf-8").split("---\n", 2)
        yield file.stem, parse(front), text


def levels() -> dict[str, str]:
    """The highest severity of each rule."""
    return {rule.id: rule.level for rule in registry.rules().values()}


def sample(cases: list[Case], count: int | None, seed: int) -> list[Case]:
    """At most `count` cases, in their order. The same seed draws the same ones."""
    if count is None or count >= len(cases):
        return cases
    return [cases[index] for index in sorted(random.Random(seed).sample(range(len(cases)), count))]


def write_chart(side: Side, folder: Path) -> Path:
    """Write a side as a chart in `folder`, and return that folder."""
    for name, text in {"Chart.yaml": CHART_YAML, **side}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def write_side(side: Side, folder: Path, client: str) -> Path:
    """Write a side in `folder`, as a plain file for kubectl and else as a chart. Returns the path to hand over."""
    if client != KUBECTL:
        return write_chart(side, folder)
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "manifests.yaml"
    file.write_text("\n---\n".join(side.values()), encoding="utf-8")
    return file


def _fixture(topic: str, entry: JsonObject) -> Case:
    name = f"{topic}/{entry.get('id')}"
    if unknown := entry.keys() - _FIXTURE_KEYS:
        raise ValueError(f"{name}: unknown keys {sorted(unknown)}")
    if entry.get("verdict") not in ("accepted", "rejected"):
        raise ValueError(f"{name}: the verdict must be accepted or rejected")
    case = Case(name, _side(entry["new"]), entry["verdict"] == "rejected")
    old = _side(entry["old"]) if "old" in entry else None
    findings = tuple(Expected(*text.split(" ", 2)) for text in entry.get("findings", ()))
    return _set_up(case, entry)._replace(old=old, cluster=entry.get("cluster"), findings=findings)


def _side(written: Json) -> Side:
    return {TEMPLATE: written} if isinstance(written, str) else dict(written)


def _set_up(case: Case, facts: JsonObject) -> Case:
    return case._replace(
        kube=facts.get("kube", DEFAULT_KUBE),
        old_kube=facts.get("old_kube"),
        clients=(str(facts["helm"]),) if "helm" in facts else case.clients,
        args=tuple(map(str, facts.get("args", ()))),
    )


def _page_cases(rule: str, facts: JsonObject, text: str) -> Iterator[Case]:
    sides: dict[str, Side] = {}
    for side, file, body in _BLOCK.findall(text):
        files, name = sides.setdefault(side, {}), file or TEMPLATE
        files[name] = f"{files[name]}---\n{body}" if name in files else body
    base = _set_up(Case(rule, {}, False, sides.get("old"), real=facts.get("confirmed") != "tests"), facts)
    base = base._replace(cluster=sides.get("cluster", {}).get(TEMPLATE))
    if "new" in sides:
        yield base._replace(id=f"{rule}/example", new=sides["new"], rejected=levels()[rule] == "error", fires=rule)
    if "fixed" in sides:
        yield base._replace(id=f"{rule}/fixed", new=sides["fixed"], silent=rule)
