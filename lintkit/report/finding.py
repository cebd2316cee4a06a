"""The result of a run, as the Python API returns it."""

from typing import Literal, NamedTuple

from lintkit.manifest.places import Place
from lintkit.manifest.values import Json, JsonObject
from lintkit.rule import Severity


class ObjectId(NamedTuple):
    api_version: str
    kind: str
    namespace: str | None  # None for a cluster-wide kind
    name: str


class Finding(NamedTuple):
    """One cause in one object. `settings` names those that raise it, where the run had several."""

    rule: str
    severity: Severity
    message: str
    help: str
    object: ObjectId | None
    field: str | None
    place: Place
    related: tuple[Place, ...] = ()
    notes: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    values: tuple[str, ...] = ()  # dotted paths of the chart's values behind it
    trigger: JsonObject | None = None  # from `explore`: the smallest values that raise it
    release: str = ""  # the name of its entry in `Report.releases`
    policy: str = ""  # the admission policy that refuses the object

    @property
    def file(self) -> str:
        return self.place.file

    @property
    def line(self) -> int | None:
        return self.place.line

    @property
    def column(self) -> int | None:
        return self.place.column


class Reach(NamedTuple):
    """How far `explore` got in one chart."""

    branches: int  # of `if`, `with` and `range`, in the chart's own templates and helpers
    reached: int
    never_rendered: tuple[str, ...]  # the templates that gave no object under any of the values
    ending: Literal["finished", "out of budget", "interrupted"]


class Coverage(NamedTuple):
    """One release or set of manifests, and whether the verdict covers it."""

    name: str
    judged: bool
    reason: str = ""  # why not, and how to get it judged
    old_version: str = ""
    new_version: str = ""
    reach: Reach | None = None
    cluster: str = ""  # where the input has several; the name has it too
    removal: str = ""  # why it is uninstalled

    @property
    def short_name(self) -> str:
        """The same on every cluster."""
        return self.name.removeprefix(f"{self.cluster}: ")


class ListItem(NamedTuple):
    key: str | int  # its merge key, or else its position
    name: str  # for people, where it has one


PathStep = str | ListItem
ChangeKind = Literal["create", "update", "replace", "delete"]


class FieldChange(NamedTuple):
    """One leaf. `old` and `new` are masked, and None where it is absent."""

    path: tuple[PathStep, ...]
    old: Json
    new: Json
    whole: int = 0  # how many of the path's steps lead to the part that is added or removed whole
    repository: str = ""  # if it is an image's `tag` in a chart's values


class ObjectChange(NamedTuple):
    object: ObjectId
    action: ChangeKind
    fields: tuple[FieldChange, ...] = ()  # of a new object: its content, or how it differs from its predecessor
    restarts: bool = False
    is_hook: bool = False
    is_certain: bool = True  # not so for a deletion, if it is not known whether the deployer prunes
    predecessor: str = ""  # the deleted object whose name differs only in kustomize's hash
    release: str = ""  # the name of its entry in `Report.releases`
    settings: tuple[str, ...] = ()  # those under which it happens, where the run had several


class Report(NamedTuple):
    findings: list[Finding]
    objects: int  # how many were checked
    suppressed: int  # findings hidden by an ignore or the baseline
    skipped: int  # files and charts that were found in a folder and are not to be checked
    kube_versions: tuple[str, ...]
    deployers: tuple[str, ...]  # such as "Helm 3.19.0" or "kubectl"
    is_upgrade: bool
    releases: tuple[Coverage, ...] = ()
    skipped_files: tuple[str, ...] = ()
    switched_off: tuple[str, ...] = ()  # the rules that the config keeps from running
    changes: tuple[ObjectChange, ...] | None = None  # in a diff
    changed_files: frozenset[str] | None = None  # against git: named as findings name their files

    def count_of(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)
