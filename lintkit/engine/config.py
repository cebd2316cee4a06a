"""`.lintkit.yaml`. Its paths are relative to its own folder."""

import re
from pathlib import Path
from typing import NamedTuple

from lintkit.catalog import rule_ids
from lintkit.errors import LimitError, LintkitError
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.places import Place, line_excerpt
from lintkit.manifest.values import FieldPath, JsonObject, dig, format_path, list_at, mapping_at
from lintkit.render.values import Values
from lintkit.report.ignores import Ignore, path_matches
from lintkit.sources import disk

NAME = ".lintkit.yaml"
VERSION = 1
_BLOCK_OF_TEXT = re.compile(r"\s[|>]")


class ValueSet(NamedTuple):
    name: str
    values: Values
    charts: tuple[str, ...]  # globs; none means every chart


class Config:
    """`root` is where its paths start, if that is not its own folder. `cluster` overrides that key."""

    def __init__(self, path: Path | None = None, root: Path | None = None, cluster: Path | None = None) -> None:
        self.path, self.root = path, root or (path.parent if path else Path())
        self.text, self.body = _read(path) if path else ("", {})
        if path:
            self._validate()
        self.cluster = cluster or next(iter(self.paths("cluster")), None)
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

    def excludes(self, path: Path) -> bool:
        if self.cluster and path.name == self.cluster.name and disk.normal(path) == disk.normal(self.cluster):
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

    def _refuse(self, path: FieldPath, reason: str) -> LintkitError:
        return LintkitError(f"{self.path}:{self.places([path])[0].line}: {format_path(path) or 'the file'}: {reason}.")

    def _validate(self) -> None:
        from lintkit.engine.config_schema import fault_in

        if isinstance(version := dig(self.body, "version"), int) and version > VERSION:
            raise self._refuse(("version",), f"this lintkit reads version {VERSION}; upgrade it")
        if fault := fault_in(self.body):
            raise self._refuse(*fault)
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


def _read(path: Path) -> tuple[str, JsonObject]:
    try:
        lines = disk.decode(disk.read_bytes(path)).splitlines()
        text = "\n".join(lines)
        # The fast reader needs a last line break, which would become part of a block of text at the end.
        return text, parse(text if _BLOCK_OF_TEXT.search(text) else f"{text}\n") or {}
    except ParseError as error:
        line = error.line and min(error.line, len(lines))
        raise LintkitError(f"{path}:{line}: this is not valid YAML: {error.reason}.") from None
    except (UnicodeDecodeError, LimitError) as error:
        raise LintkitError(f"Cannot read {path}: {error}.") from None
