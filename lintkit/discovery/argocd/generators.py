"""An ApplicationSet's generators, each of which gives a list of parameter sets."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from lintkit.discovery.argocd.clusters import LOCAL, Registered
from lintkit.discovery.argocd.templating import Templating
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.kube import selectors
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.value_tree import overlay
from lintkit.sources import disk

# Parameter sets: nested under Go templates, and otherwise flat, with dotted keys and texts for values.

_NAME_LENGTH = 253


def flattened(parameters: JsonObject) -> dict[str, str]:
    return dict(pair for key, value in parameters.items() for pair in _leaves(key, value))


def normalized(name: str) -> str:
    return re.sub(r"[^-a-z0-9.]", "-", name.lower())[:_NAME_LENGTH].strip("-.")


def of_path(folder: PurePosixPath, filename: str, prefix: str, nested: bool) -> JsonObject:
    """What the git generator says of a folder, or of a file in it."""
    segments = str(folder).split("/")
    facts: JsonObject = {"basename": segments[-1], "basenameNormalized": normalized(segments[-1])}
    if filename:
        facts |= {"filename": filename, "filenameNormalized": normalized(filename)}
    if nested:
        path = {"path": {**facts, "path": str(folder), "segments": segments}}
        return {prefix: path} if prefix else path
    name = f"{prefix}.path" if prefix else "path"
    indexed = {f"{name}[{index}]": segment for index, segment in enumerate(segments)}
    return {**flattened({name: facts}), **indexed, name: str(folder)}


def _leaves(key: str, value: Json) -> Iterator[tuple[str, str]]:
    if isinstance(value, (dict, list)):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{key}.{name}", item)
    elif value is None:
        yield key, "<nil>"
    else:
        yield key, value if isinstance(value, str) else json.dumps(value)


# The git generator: a parameter set for each matching folder, or for each entry of each matching file.


def parameter_sets(spec: JsonObject, top: Path, nested: bool) -> list[JsonObject]:
    prefix = text_at(spec, "pathParamPrefix")
    if directories := list_at(spec, "directories"):
        folders = (path for path in _folders(top) if _is_chosen(path, directories, _matches_folder))
        return [of_path(PurePosixPath(folder), "", prefix, nested) for folder in sorted(folders)]
    if not list_at(spec, "files"):
        raise DeclarationError("A git generator names neither directories nor files", "Add one of the two.")
    found = []
    for name in sorted(path for path in _files(top) if _is_chosen(path, spec["files"], _matches_file)):
        file = PurePosixPath(name)
        place = of_path(file.parent, file.name, prefix, nested)
        found += [{**(entry if nested else flattened(entry)), **place} for entry in _entries(top, name)]
    return found


def _is_chosen(path: str, patterns: list[Json], matches: Callable[[str, str], bool]) -> bool:
    """An exclusion wins wherever it stands."""
    excludes = [dig(pattern, "exclude") is True for pattern in patterns if matches(path, text_at(pattern, "path"))]
    return bool(excludes) and not any(excludes)


def _matches_folder(path: str, pattern: str) -> bool:
    """As Go's path.Match: a star stops at a slash."""
    names, parts = path.split("/"), pattern.replace("[^", "[!").split("/")
    return len(names) == len(parts) and all(map(fnmatchcase, names, parts))


def _matches_file(path: str, pattern: str) -> bool:
    """As `git ls-files`, which Argo CD runs by default: a star goes past slashes, and a folder stands for its files."""
    pattern = os.path.normpath(pattern)
    return fnmatchcase(path, pattern) or path.startswith(f"{pattern}/")


def _walk(top: Path) -> Iterator[tuple[Path, list[str]]]:
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name != ".git"]
        yield Path(folder).relative_to(top), files


def _folders(top: Path) -> set[str]:
    """Git has no empty folders, and Argo CD passes over hidden ones."""
    filled = {each for folder, files in _walk(top) if files for each in (folder, *folder.parents)}
    return {each.as_posix() for each in filled if each.parts and not any(p.startswith(".") for p in each.parts)}


def _files(top: Path) -> Iterator[str]:
    return ((folder / name).as_posix() for folder, files in _walk(top) for name in files)


def _entries(top: Path, name: str) -> list[JsonObject]:
    if not disk.is_file_inside(top / name, top):
        return []
    help = "Make it a map or a list of maps, or narrow the generator's path."
    try:
        value = parse(disk.decode(disk.read_bytes(top / name), errors="surrogateescape"))
    except ParseError as error:
        raise DeclarationError(f"The git generator cannot read {name}: {error.reason}", help) from None
    entries = value if isinstance(value, list) else [{} if value is None else value]
    if not all(isinstance(entry, dict) for entry in entries):
        raise DeclarationError(f"The git generator cannot take parameters from {name}", help)
    return entries


# The files of a git repository at a revision, given a folder in it; raises UnavailableError if they are not at hand.
Checkout = Callable[[str, str, str], Path]


class NoClusterError(UnavailableError):
    def __init__(self) -> None:
        help = (
            "Keep Argo CD's cluster Secrets in the repository; only their labels, annotations, name and server matter."
        )
        super().__init__("no cluster Secret that its generator selects is in sight", help)


def kind_of(generator: Json) -> str:
    return next((key for key, spec in mapping_at(generator).items() if key != "selector" and spec is not None), "")


class Generators:
    def __init__(self, templating: Templating, checkout: Checkout, clusters: Sequence[Registered]) -> None:
        self._templating, self._checkout, self._registered = templating, checkout, clusters
        self._nested = templating.is_go
        self._kinds: dict[str, Callable[[JsonObject], list[JsonObject]]] = {
            "list": self._list,
            "git": self._git,
            "clusters": self._clusters,
            "matrix": self._matrix,
            "merge": self._merge,
        }

    def run(self, generator: Json) -> list[JsonObject]:
        kind = kind_of(generator)
        if kind not in self._kinds:
            help = "Print its Applications with `argocd appset generate -o yaml`, and check those."
            raise UnavailableError(f"its {kind or 'empty'} generator cannot be run from the repository alone", help)
        selector = mapping_at(generator, "selector")
        found = self._kinds[kind](mapping_at(generator, kind))
        return [each for each in found if not selector or selectors.matches(selector, flattened(each))]

    def _list(self, spec: JsonObject) -> list[JsonObject]:
        elements = [mapping_at(element) for element in list_at(spec, "elements")]
        try:
            more = [mapping_at(element) for element in list_at(parse(text_at(spec, "elementsYaml")))]
        except ParseError as error:
            raise DeclarationError(f"elementsYaml is not valid YAML: {error.reason}", "Make it a YAML list.") from None
        return [*(elements if self._nested else map(_flat_element, elements)), *more]

    def _git(self, spec: JsonObject) -> list[JsonObject]:
        pattern = text_at(spec, "directories", 0, "path") or text_at(spec, "files", 0, "path")
        folder = re.split(r"[*?\[{]", pattern)[0].rpartition("/")[0]
        top = self._checkout(text_at(spec, "repoURL"), text_at(spec, "revision"), folder)
        return self._with_values(spec, parameter_sets(spec, top, self._nested))

    def _clusters(self, spec: JsonObject) -> list[JsonObject]:
        selector = mapping_at(spec, "selector")
        chosen = [cluster for cluster in self._registered if selectors.matches(selector, cluster.labels)]
        if not any(selector.values()) and all(cluster.server != LOCAL.server for cluster in chosen):
            chosen.append(LOCAL)
        if not chosen:
            raise NoClusterError
        found = self._with_values(spec, [self._of_cluster(cluster) for cluster in chosen])
        return [{"clusters": found}] if dig(spec, "flatList") is True else found

    def _of_cluster(self, cluster: Registered) -> JsonObject:
        facts = {
            "name": cluster.name,
            "nameNormalized": normalized(cluster.name),
            "server": cluster.server,
            "project": cluster.project,
            "metadata": {"labels": cluster.labels, "annotations": cluster.annotations},
        }
        return facts if self._nested else flattened(facts)

    def _with_values(self, spec: JsonObject, found: list[JsonObject]) -> list[JsonObject]:
        if not mapping_at(spec, "values"):
            return found
        extras = self._templating.fill({"values": spec["values"]}, found)
        extras = extras if self._nested else [flattened(extra) for extra in extras]
        return [{**each, **extra} for each, extra in zip(found, extras, strict=True)]

    def _matrix(self, spec: JsonObject) -> list[JsonObject]:
        children = list_at(spec, "generators")
        if len(children) != 2:
            raise DeclarationError(f"A matrix takes two generators, not {len(children)}", "Nest one matrix in another.")
        firsts = self.run(children[0])
        # The second generator's `values` may name its own parameters, which are not known yet.
        seconds = self._templating.fill(children[1], firsts, lenient=True)
        distinct = {json.dumps(second): second for second in seconds}
        results = {text: self._run_for_some(second) for text, second in distinct.items()}
        if firsts and all(result is None for result in results.values()):
            raise NoClusterError
        return [
            self._combined(first, other)
            for first, second in zip(firsts, seconds, strict=True)
            for other in results[json.dumps(second)] or ()
        ]

    def _run_for_some(self, generator: Json) -> list[JsonObject] | None:
        """For a generator that may well select no cluster."""
        try:
            return self.run(generator)
        except NoClusterError:
            return None

    def _combined(self, first: JsonObject, second: JsonObject) -> JsonObject:
        if self._nested:
            return overlay(second, first)
        if clash := next((key for key in first if second.get(key, first[key]) != first[key]), None):
            help = "Rename one of them, or set pathParamPrefix on a git generator."
            raise DeclarationError(
                f"Both generators of a matrix give the parameter {clash}, with different values", help
            )
        return {**first, **second}

    def _merge(self, spec: JsonObject) -> list[JsonObject]:
        children, keys = list_at(spec, "generators"), [text_at(key) for key in list_at(spec, "mergeKeys")]
        if len(children) < 2 or not keys:
            raise DeclarationError("A merge takes mergeKeys and at least two generators", "Add what is missing.")
        merged = _by_merge_key(self.run(children[0]), keys)
        for child in children[1:]:
            for key, override in _by_merge_key(self._run_for_some(child) or [], keys).items():
                if key in merged:
                    merged[key] = overlay(merged[key], override)
        return list(merged.values())


def _flat_element(element: JsonObject) -> JsonObject:
    flat = {key: value for key, value in element.items() if key != "values"}
    flat |= {f"values.{key}": value for key, value in mapping_at(element, "values").items()}
    if wrong := next((key for key, value in flat.items() if not isinstance(value, str)), None):
        raise DeclarationError(f"The list element's {wrong} is not a string", "Quote it, or set goTemplate: true.")
    return flat


def _by_merge_key(found: list[JsonObject], keys: list[str]) -> dict[str, JsonObject]:
    indexed = {json.dumps([each.get(key) for key in keys], sort_keys=True): each for each in found}
    if len(indexed) < len(found):
        message = f"Two parameter sets of one generator have the same {' and '.join(keys)}"
        raise DeclarationError(message, "Choose mergeKeys that tell them apart.")
    return indexed
