"""`.lintkit.yaml`. Its paths are relative to its own folder."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from lintkit.catalog import rule_ids, rules_folder
from lintkit.errors import LimitError, LintkitError
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.places import Place, line_excerpt
from lintkit.manifest.scalars import key_text
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, format_path, list_at, mapping_at
from lintkit.render.values import Values
from lintkit.report.ignores import Ignore, path_matches
from lintkit.sources import disk, process

NAME = ".lintkit.yaml"
VERSION = 1


class ValueSet(NamedTuple):
    name: str
    values: Values
    charts: tuple[str, ...]  # globs; none means every chart


class ClusterConfig(NamedTuple):
    """What the config says of one cluster. The empty one stands for a cluster that it does not name."""

    name: str = ""
    root: Path | None = None  # in the work tree, and absolute
    deployer: str = ""
    values: Values = Values()
    kube_version: str = ""
    labels: Mapping[str, str] = {}
    variables: Mapping[str, str] = {}
    snapshot: Path | None = None


class Config:
    """`root` is where its paths start, if that is not its own folder. `cluster` overrides that key."""

    def __init__(self, path: Path | None = None, root: Path | None = None, cluster: Path | None = None) -> None:
        self.path, self.root = path, root or (path.parent if path else Path())
        self.text, self.body = _read(path) if path else ("", {})
        if path:
            self._validate()
        self.cluster = cluster or next(iter(self.paths("cluster")), None)
        self.clusters = [self._cluster(*each) for each in mapping_at(self.body, "clusters").items()]
        self.plugins: dict[str, str] = mapping_at(self.body, "plugins")
        self._snapshots = [disk.normal(p) for p in (self.cluster, *(each.snapshot for each in self.clusters)) if p]
        self.excluded_paths: list[str] = list_at(self.body, "exclude")
        # YAML reads a bare `off` as false.
        self.levels: dict[str, str] = {rule: level or "off" for rule, level in mapping_at(self.body, "rules").items()}
        self.select: list[str] = list_at(self.body, "select")

    def get(self, key: str) -> str | None:
        return None if self.body.get(key) is None else str(self.body[key])

    def paths(self, key: str, holder: JsonObject | None = None) -> list[Path]:
        listed = (self.body if holder is None else holder).get(key) or []
        return [self.root / name for name in ([listed] if isinstance(listed, str) else listed)]

    def values(self, holder: JsonObject | None = None) -> Values:
        holder = self.body if holder is None else holder
        return Values(self.paths("values", holder), list_at(holder, "set"), list_at(holder, "set-string"))

    def value_sets(self) -> list[ValueSet]:
        sets = mapping_at(self.body, "value-sets").items()
        return [ValueSet(name, self.values(entry), tuple(list_at(entry, "charts"))) for name, entry in sets]

    def cluster_at(self, path: Path) -> ClusterConfig:
        """The first cluster whose root holds the path."""
        return next((each for each in self.clusters if each.root and path.is_relative_to(each.root)), ClusterConfig())

    def clusters_for(self, root: Path, environment: str = "") -> list[ClusterConfig]:
        """Those that start from a root, found by its path or else by its name. One with no name stands in for none."""
        by_path = [each for each in self.clusters if each.root and root.is_relative_to(each.root)]
        nearest = [each for each in by_path if each.root == max(other.root or root for other in by_path)]
        rootless = [each for each in self.clusters if each.root is None]
        by_name = [each for each in rootless if each.name in (environment, root.stem, root.parent.name)]
        # A lone entry with no labels, which would make it an Argo CD destination, can mean no other cluster.
        lone = rootless if len(self.clusters) == len(rootless) == 1 and not rootless[0].labels else []
        named = [each for each in nearest if each.name == environment]
        return named or (nearest[:1] if environment else nearest) or by_name[:1] or lone or [ClusterConfig(root=root)]

    def shares_root(self, cluster: ClusterConfig) -> bool:
        return sum(each.root == cluster.root for each in self.clusters) > 1

    def relative(self, path: Path) -> str:
        """As the file would name it."""
        return process.relative(path, self.root)

    def lines_to_add(self, keys: JsonObject) -> str:
        lines = _as_yaml(keys if self.path else {"version": VERSION, **keys})
        return f"Add this to {self.path or NAME}:" + "".join(f"\n  {line}" for line in lines)

    @property
    def has_exclusions(self) -> bool:
        return bool(self._snapshots or self.excluded_paths)

    def excludes(self, path: Path) -> bool:
        if not self.has_exclusions:
            return False
        if any(path.name == snapshot.name and disk.normal(path) == snapshot for snapshot in self._snapshots):
            return True
        return any(path_matches(pattern, path, self.root) for pattern in self.excluded_paths)

    def switched_off(self) -> frozenset[str]:
        unselected = set(rule_ids()) - set(self.select) if self.select else set()
        return frozenset(unselected | {rule for rule, level in self.levels.items() if level == "off"})

    def ignores(self) -> list[Ignore]:
        return [
            Ignore(number, *(entry.get(part, "") for part in ("rule", "object", "path", "policy")))
            for number, entry in enumerate(list_at(self.body, "ignore"))
        ]

    def places(self, paths: list[FieldPath]) -> list[Place]:
        if not paths:
            return []
        from lintkit.manifest.positions import positions

        found, lines = positions(self.text, paths), self.text.split("\n")
        return [
            Place(str(self.path), line, column, excerpt=line_excerpt(lines[line - 1], line, column))
            for line, column, _ in map(found.__getitem__, paths)
        ]

    def _cluster(self, name: str, entry: JsonObject | None) -> ClusterConfig:
        entry = entry or {}
        root, snapshot = (next(map(disk.normal, self.paths(key, entry)), None) for key in ("root", "snapshot"))
        labels, variables = (
            {key: text if isinstance(text, str) else key_text(text) for key, text in mapping_at(entry, part).items()}
            for part in ("labels", "variables")
        )
        if root and not disk.exists(root):
            raise self._refuse(("clusters", name, "root"), f"{entry['root']} does not exist")
        deployer, version = entry.get("deployer", ""), entry.get("kube-version", "")
        return ClusterConfig(name, root, deployer, self.values(entry), version, labels, variables, snapshot)

    def _refuse(self, path: FieldPath, reason: str) -> LintkitError:
        return LintkitError(f"{self.path}:{self.places([path])[0].line}: {format_path(path) or 'the file'}: {reason}.")

    def _validate(self) -> None:
        from jsonschema import Draft202012Validator, exceptions

        if isinstance(version := dig(self.body, "version"), int) and version > VERSION:
            raise self._refuse(("version",), f"this lintkit reads version {VERSION}; upgrade it")
        schema = json.loads((rules_folder() / "config.schema.json").read_text(encoding="utf-8"))
        if error := exceptions.best_match(Draft202012Validator(schema).iter_errors(self.body)):
            is_unquoted = error.validator == "type" and isinstance(error.instance, (int, float))
            raise self._refuse(tuple(error.absolute_path), error.message + ("; put it in quotes" * is_unquoted))
        named: list[tuple[FieldPath, str]] = [(("rules", rule), rule) for rule in mapping_at(self.body, "rules")]
        named += [(("select", index), rule) for index, rule in enumerate(list_at(self.body, "select"))]
        named += [(("ignore", i, "rule"), e["rule"]) for i, e in enumerate(list_at(self.body, "ignore")) if "rule" in e]
        for path, rule in named:
            if rule not in rule_ids():
                raise self._refuse(path, unknown_rule(rule))


def unknown_rule(rule: str) -> str:
    from difflib import get_close_matches

    close = get_close_matches(rule, rule_ids(), 1)
    return f"there is no rule {rule!r}; " + (f"did you mean {close[0]}" if close else "`lintkit rules` lists them")


def find() -> Path | None:
    """In the current folder or above it, up to the top of the repository."""
    for depth, folder in enumerate((Path.cwd(), *Path.cwd().parents)):
        if (folder / NAME).is_file():
            return Path(*[".."] * depth, NAME)
        if (folder / ".git").exists():
            break
    return None


def _as_yaml(keys: JsonObject) -> Iterator[str]:
    def text(value: Json) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(text, value))}]"
        is_plain = isinstance(value, str) and re.fullmatch(r"[A-Za-z][\w./-]*", value) and parse(value) == value
        return value if is_plain else json.dumps(value)

    for key, value in keys.items():
        if isinstance(value, dict) and value:
            yield from (f"{text(key)}:", *(f"  {line}" for line in _as_yaml(value)))
        else:
            yield f"{text(key)}: {text(value)}"


def _read(path: Path) -> tuple[str, JsonObject]:
    try:
        lines = disk.decode(disk.read_bytes(path)).splitlines()
        text = "\n".join(lines)
        return text, parse(text) or {}
    except ParseError as error:
        line = error.line and min(error.line, len(lines))
        raise LintkitError(f"{path}:{line}: this is not valid YAML: {error.reason}.") from None
    except (UnicodeDecodeError, LimitError) as error:
        raise LintkitError(f"Cannot read {path}: {error}.") from None
