"""What changes, in the order in which a reviewer wants it. What is the same in many places stands once."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from lintkit.cluster.pods import split_image
from lintkit.report.finding import ChangeKind, Coverage, ObjectChange
from lintkit.report.formats.common import counted, first_few, in_words
from lintkit.report.formats.edits import FieldEdit, edits, images

Said = TypeVar("Said", bound=Hashable)
Member = TypeVar("Member")

# A list that is cut short names these first: what holds data, and then what runs.
_FIRST_KINDS = (
    *("Namespace", "PersistentVolumeClaim", "PersistentVolume", "HelmRelease", "Application", "Kustomization"),
    *("StatefulSet", "Deployment", "DaemonSet", "CronJob", "Job", "ConfigMap", "Secret", "Service", "Ingress"),
)
_PAST: dict[ChangeKind, str] = {"delete": "deleted", "replace": "replaced", "create": "created", "update": "updated"}
_DIGEST = re.compile(r"(sha256:[0-9a-f]{12})[0-9a-f]{52}")
_PLACES_SHOWN, _OF_ONE_KIND = 6, 2


class ObjectRow(NamedTuple):
    """Objects of which one thing is true, in the same releases."""

    objects: list[str]
    place: str  # empty where the report has one release
    remark: str = ""


class Bump(NamedTuple):
    """Of a chart or an image. One side is empty for an image that comes or goes."""

    name: str
    old: str
    new: str
    users: ObjectRow


class Review:
    def __init__(self, changes: Sequence[ObjectChange], releases: Sequence[Coverage] = ()) -> None:
        self._releases = {release.name: release for release in releases}
        self._changes = by_importance(changes)
        self._edited = [(c, edits(c)) for c in self._changes if c.action in ("update", "replace") or c.predecessor]
        self.total = total(changes)
        # Changes that show under only some of a release's settings name them.
        self._settings: dict[str, set[str]] = defaultdict(set)
        for change in changes:
            self._settings[change.release].update(change.settings)

    @cached_property
    def uninstalled(self) -> list[ObjectRow]:
        """Here the place is the release itself, and the remark says why it goes."""
        gone = _grouped((c.release, label(c)) for c in self._changes if c.action == "delete" and self._removal(c))
        releases = [self._releases[name] for name in gone]
        same = _grouped(((each.short_name, each.removal, tuple(gone[each.name])), each.name) for each in releases)
        return [
            ObjectRow(list(objects), self.place(names), why.replace(name, "it"))
            for (name, why, objects), names in same.items()
        ]

    @cached_property
    def deleted(self) -> list[ObjectRow]:
        succeeded = {(c.release, c.object._replace(name=c.predecessor)) for c in self._changes if c.predecessor}
        gone = (c for c in self._changes if c.action == "delete" and (c.release, c.object) not in succeeded)
        return self._rows((c, "" if c.is_certain else "if you prune") for c in gone if not self._removal(c))

    @cached_property
    def replaced(self) -> list[ObjectRow]:
        made_anew = (change for change in self._changes if change.action == "replace" and not change.is_hook)
        return self._rows((change, "deleted, and created again") for change in made_anew)

    @cached_property
    def created(self) -> list[ObjectRow]:
        return self._rows((c, "") for c in self._changes if c.action == "create" and not c.predecessor)

    @cached_property
    def charts(self) -> list[Bump]:
        same = defaultdict(list)
        for release in self._releases.values():
            if release.old_version and release.new_version and release.old_version != release.new_version:
                same[release.short_name, release.old_version, release.new_version].append(release.name)
        return [Bump(self.place(names), old, new, ObjectRow([], "")) for (_, old, new), names in same.items()]

    @cached_property
    def images(self) -> list[Bump]:
        users = _grouped((_image_bump(*pair), change) for change in self._changes for pair in images(change))
        bumps = [Bump(*bump, self._row(changes)) for bump, changes in users.items()]
        return sorted(bumps, key=lambda bump: not (bump.old and bump.new))

    @cached_property
    def restarts(self) -> list[ObjectRow]:
        return self._rows((change, _only_cause(found)) for change, found in self._edited if change.restarts)

    @cached_property
    def updates(self) -> list[tuple[ObjectRow, list[FieldEdit]]]:
        """Without images and routine edits. Each kind has its turn, so that a list that is cut short is varied."""
        told = ((e, change) for change, found in self._edited for e in found if not (e.routine or e.is_image))
        changes_with = _grouped(told)
        together = _grouped((tuple(map(id, changes)), edit) for edit, changes in changes_with.items()).values()
        by_kind = _grouped((changes_with[same[0]][0].object.kind, same) for same in together)
        turns = [(number // _OF_ONE_KIND, same) for own in by_kind.values() for number, same in enumerate(own)]
        return [(self._row(changes_with[same[0]]), same) for _, same in sorted(turns, key=lambda turn: turn[0])]

    @property
    def routine(self) -> str:
        """Such as "12 version labels and 1 checksum"."""
        fields = {(c.release, c.object, e.path): e.routine for c, found in self._edited for e in found if e.routine}
        return in_words([counted(count, noun) for noun, count in Counter(fields.values()).most_common()])

    def place(self, names: Iterable[str]) -> str:
        """One release on several clusters is named once."""
        releases = (self._releases.get(name) or Coverage(name, True) for name in dict.fromkeys(names))
        places = [
            f"{name} on {first_few([each.cluster for each in same], _PLACES_SHOWN)}" if len(same) > 1 else same[0].name
            for name, same in _grouped((release.short_name, release) for release in releases).items()
        ]
        return first_few(places, _PLACES_SHOWN, "; ")

    def _removal(self, change: ObjectChange) -> str:
        return self._releases[change.release].removal if change.release in self._releases else ""

    def _rows(self, remarks: Iterable[tuple[ObjectChange, str]]) -> list[ObjectRow]:
        by_object = _grouped(((label(change), remark), change) for change, remark in remarks)
        by_place = _grouped(((self._row(same).place, remark), name) for (name, remark), same in by_object.items())
        return [ObjectRow(names, place, remark) for (place, remark), names in by_place.items()]

    def _row(self, changes: list[ObjectChange]) -> ObjectRow:
        place = self.place(change.release for change in changes) if len(self._releases) > 1 else ""
        settings = dict.fromkeys(setting for change in changes for setting in change.settings)
        if any(self._settings[change.release] - settings.keys() for change in changes):
            place = f"{place or changes[0].release} with {first_few(list(settings), 3)}"
        return ObjectRow(list(dict.fromkeys(map(label, changes))), place)


def total(changes: Iterable[ObjectChange]) -> str:
    """Such as "1 deleted, 5 updated". An object counts once, under however many settings it changes."""
    words = {(c.release, c.object): "hook" if c.is_hook else _PAST[c.action] for c in changes}
    counts = Counter(words.values())
    parts = [f"{counts[word]} {word}" for word in _PAST.values() if counts[word]]
    return ", ".join(parts + [counted(counts["hook"], "hook")] * bool(counts["hook"]))


def label(change: ObjectChange) -> str:
    return f"{change.object.kind}/{change.object.name}" + (" (hook)" if change.is_hook else "")


def _grouped(pairs: Iterable[tuple[Said, Member]]) -> dict[Said, list[Member]]:
    groups = defaultdict(list)
    for said, member in pairs:
        groups[said].append(member)
    return groups


def by_importance(changes: Iterable[ObjectChange]) -> list[ObjectChange]:
    ranks = {kind: rank for rank, kind in enumerate(_FIRST_KINDS)}
    return sorted(changes, key=lambda c: (ranks.get(c.object.kind, len(ranks)), c.object.kind, c.object.name))


def _only_cause(found: list[FieldEdit]) -> str:
    """Routine edits are not listed, so a restart that has no other cause names them."""
    causes = [edit for edit in found if edit.path.startswith("spec.template.")]
    if not causes or not all(edit.routine for edit in causes):
        return ""
    keys = [re.sub(r"^.*?\.(labels|annotations)[.\[]|\]$", "", edit.path) for edit in causes]
    return f"only because of {first_few(keys, 3)}"


def _image_bump(old: str, new: str) -> tuple[str, str, str]:
    """The repository, and the two tags. If the repository changes too, each side is the whole image."""
    old, new = (_DIGEST.sub(r"\1", image) for image in (old, new))
    repositories = {split_image(image)[0] for image in (old, new) if image}
    if len(repositories) != 1:
        return "", old, new
    (name,) = repositories
    old, new = (image and (image.removeprefix(name).lstrip(":") or "latest") for image in (old, new))
    return name, old, new
