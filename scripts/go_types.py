"""Reads the structs of kubernetes/api and kubernetes/apimachinery at one git tag.

OpenAPI cannot say which fields are pointers, and so whether `false` or `{}` differs from leaving a field out.
"""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

Markers = dict[str, list[str]]

# Types that have a JSON form of their own, by Go name.
SPECIAL = {"RawExtension": "raw", "FieldsV1": "raw", "UID": "string", "NodeName": "string", "int": "int64"}
SPECIAL |= {name: name for name in ("Quantity", "IntOrString", "Time", "MicroTime", "Duration")}
SPECIAL |= {name: name for name in ("string", "bool", "int32", "int64", "float64")}

_TYPE = re.compile(r"type (\w+) (?:= )?(struct ?\{(\})?|\S+)")
_FIELD = re.compile(r'\t(?:\w+\s+)?(\S+)\s+`(.*json:"([^"]*)".*)`')
_MARKER = re.compile(r"\s*//\s*\+([\w:.-]+)(?:=(.*))?")
_IMPORT = re.compile(r'^\t(?:(\w+) )?"k8s\.io/(?:api|apimachinery/pkg/apis)/(\w+/\w+)"', re.M)
_LIFECYCLE = re.compile(r"func \(in \*(\w+)\) APILifecycle(\w+)\(\).*\n\treturn (.*)")


class GoField(NamedTuple):
    name: str  # in JSON; empty for an embedded struct
    type: str  # `*core/v1.Probe`, `[]string`, `map[Quantity]`
    omitted_when_empty: bool
    tags: dict[str, str]
    markers: Markers


class GoType(NamedTuple):
    fields: list[GoField]
    alias: str  # the underlying type of anything but a struct
    markers: Markers


class Source:
    """Every type at one Kubernetes version, by `package.Name`."""

    def __init__(self, api: Path, apimachinery: Path, minor: int) -> None:
        self.types: dict[str, GoType] = {}
        self.groups: dict[str, str] = {}  # package -> API group
        self.lifecycle: dict[str, dict[str, str]] = {}
        meta = f"{_revision(apimachinery, minor)}:pkg/apis/meta/v1"
        for file in ("types.go", "group_version.go"):
            self._read_types("meta/v1", _git(apimachinery, "show", f"{meta}/{file}"))
        revision = _revision(api, minor)
        for path in _git(api, "ls-tree", "-r", "--name-only", revision).split():
            package, _, file = path.rpartition("/")
            if re.fullmatch(
                r"(types(_[a-z]+)?|namedresources)\.go|register\.go|zz_generated\.prerelease-lifecycle\.go", file
            ):
                self._read(package, file, _git(api, "show", f"{revision}:{path}"))

    def _read(self, package: str, file: str, text: str) -> None:
        if file.startswith(("types", "named")):
            self._read_types(package, text)
        elif group := re.search(r'GroupName = "(.*)"', text):
            self.groups[package] = group[1]
        for name, event, value in _LIFECYCLE.findall(text):
            self.lifecycle.setdefault(f"{package}.{name}", {})[event] = value

    def _read_types(self, package: str, text: str) -> None:
        imports = {alias or path.split("/")[1]: path for alias, path in _IMPORT.findall(text)} | {"": package}
        markers: Markers = {}
        fields: list[GoField] = []
        for line in text.splitlines():
            if marker := _MARKER.fullmatch(line):
                markers.setdefault(marker[1], []).append((marker[2] or "").strip())
            elif declared := _TYPE.match(line):
                fields = []
                alias = "" if declared[2].startswith("struct") else _qualify(declared[2], imports)
                self.types[f"{package}.{declared[1]}"] = GoType(fields, alias, markers)
                markers = {}
            elif field := _FIELD.match(line):
                name, *options = field[3].split(",")
                tags = dict(re.findall(r'(\w+):"([^"]*)"', field[2]))
                fields.append(GoField(name, _qualify(field[1], imports), "omitempty" in options, tags, markers))
                markers = {}
            elif line.strip() and not line.lstrip().startswith("//"):
                markers = {}

    def resolve(self, name: str) -> str:
        """A type with aliases replaced by what they stand for."""
        return re.sub(r"\w+/\w+\.\w+", lambda m: self.resolve(a) if (a := self.types[m[0]].alias) else m[0], name)

    def fields(self, name: str) -> list[GoField]:
        """A struct's fields, with those of embedded structs in their place."""
        found = []
        for field in self.types[name].fields:
            if not field.name:
                found += self.fields(self.resolve(field.type).lstrip("*"))
            elif field.name != "-":
                found.append(field._replace(type=self.resolve(field.type)))
        return found


def _qualify(text: str, imports: dict[str, str]) -> str:
    if text == "[]byte":
        return "bytes"
    if wrapped := re.fullmatch(r"(\*|\[\])(.*)", text):
        return wrapped[1] + _qualify(wrapped[2], imports)
    if mapped := re.fullmatch(r"map\[[\w.]+\](.*)", text):
        return f"map[{_qualify(mapped[1], imports)}]"
    alias, _, name = text.rpartition(".")
    return SPECIAL.get(name) or f"{imports.get(alias, alias)}.{name}"


def _revision(repository: Path, minor: int) -> str:
    """The last patch release of a version; the newest commit for a version that has no release tag yet."""
    tags = _git(repository, "tag", "--list", f"v0.{minor}.*", "--sort=version:refname").split()
    return next((tag for tag in reversed(tags) if "-" not in tag), "HEAD")


def _git(repository: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", repository, *arguments], check=True, capture_output=True, text=True).stdout
