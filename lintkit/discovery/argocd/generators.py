"""An ApplicationSet's generators, each of which gives a list of parameter sets."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path, PurePosixPath

from lintkit import limits
from lintkit.discovery.argocd.clusters import Clusters, Registered
from lintkit.discovery.argocd.templating import Templating, templated_texts
from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.side import Side
from lintkit.errors import LimitError
from lintkit.kube import selectors
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.value_tree import overlay
from lintkit.sources import disk
from lintkit.sources.process import with_slashes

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


def fixed_folder(pattern: str) -> str:
    """The folder that holds all that a glob or a template can name."""
    return re.split(r"[*?\[{]", pattern)[0].rpartition("/")[0]


def _patterns(entries: list[Json], excluding: bool) -> list[str]:
    """An exclusion wins wherever it stands."""
    return [text_at(entry, "path") for entry in entries if (dig(entry, "exclude") is True) == excluding]


def _chosen_folders(entries: list[Json], top: Path) -> list[str]:
    wanted, excluded = (
        {name for each in _patterns(entries, flag) for name in _folders(each, top)} for flag in (False, True)
    )
    # Git has no empty folders.
    return sorted(name for name in wanted - excluded if next(disk.files_below(top / name), None))


def _folders(pattern: str, top: Path) -> list[str]:
    """As Go's path.Match, where a star stops at a slash. Argo CD passes over hidden folders."""
    found = [""]
    for part in pattern.replace("[^", "[!").split("/"):
        entries = ((folder, entry) for folder in found for entry in disk.entries(top / folder))
        found = [
            posixpath.join(folder, entry.name)
            for folder, entry in entries
            if fnmatchcase(entry.name, part) and entry.name[0] != "." and entry.is_dir(follow_symlinks=False)
        ]
    return found


def _chosen_files(entries: list[Json], checkout: Checkout, side: Side) -> list[str]:
    wanted, excluded = (list(map(posixpath.normpath, _patterns(entries, flag))) for flag in (False, True))
    below = side.files_in({checkout.path(fixed_folder(f"{each}/")) for each in wanted})
    start = len(str(checkout.top)) + 1
    names = {with_slashes(file)[start:] for file in below}
    return sorted(name for name in names if _matches_file(name, wanted) and not _matches_file(name, excluded))


def _matches_file(path: str, patterns: list[str]) -> bool:
    """As `git ls-files`, which Argo CD runs by default: a star goes past slashes, and a folder stands for its files."""
    return any(fnmatchcase(path, pattern) or path.startswith(f"{pattern}/") for pattern in patterns)


def _entries(checkout: Checkout, name: str) -> list[JsonObject]:
    file = checkout.top / name
    if not disk.is_file_inside(file, checkout.top):
        return []
    help = "Make it a map or a list of maps, or narrow the generator's path."
    text = disk.decode(disk.read_bytes(file), errors="surrogateescape")
    try:
        value = parse(text)
    except ParseError as error:
        raise DeclarationError(f"The git generator cannot read {name}: {error.reason}", help) from None
    except LimitError as error:
        raise LimitError(f"{checkout.label(file)} {error}.") from None
    entries = value if isinstance(value, list) else [{} if value is None else value]
    if not all(isinstance(entry, dict) for entry in entries):
        raise DeclarationError(f"The git generator cannot take parameters from {name}", help)
    return entries


def kind_of(generator: Json) -> str:
    return next((key for key, spec in mapping_at(generator).items() if key != "selector" and spec is not None), "")


class ParameterGenerators:
    """Those of one ApplicationSet. `title` names it, with its file."""

    def __init__(self, title: str, templating: Templating, clusters: Clusters, side: Side) -> None:
        self._title, self._templating, self._clusters, self._side = title, templating, clusters, side
        self._nested = templating.is_go
        self.files: set[Path] = set()  # those from which parameters were read
        self.has_merged_guesses = False  # the real clusters may get other parameters

    def run(self, generator: Json, may_guess: bool = True, names: Sequence[str] = ()) -> list[JsonObject]:
        """`may_guess` and `names` are for a clusters generator that selects no known cluster."""
        kind = kind_of(generator)
        found: Iterable[JsonObject]
        if kind == "clusters":
            found = self._of_clusters(mapping_at(generator, kind), may_guess, names)
        elif run := {"list": self._list, "git": self._git, "matrix": self._matrix, "merge": self._merge}.get(kind):
            found = run(mapping_at(generator, kind))
        else:
            help = "Print its Applications with `argocd appset generate -o yaml`, and check those."
            raise UnavailableError(f"its {kind or 'empty'} generator cannot be run from the repository alone", help)
        if len(found := list(islice(found, limits.PARAMETER_SETS + 1))) > limits.PARAMETER_SETS:
            raise LimitError(
                f"{self._title} has a {kind} generator that gives more than {limits.PARAMETER_SETS:,} parameter sets."
            )
        selector = mapping_at(generator, "selector")
        return [each for each in found if not selector or selectors.matches(selector, flattened(each))]

    def _list(self, spec: JsonObject) -> list[JsonObject]:
        elements = [mapping_at(element) for element in list_at(spec, "elements")]
        try:
            more = [mapping_at(element) for element in list_at(parse(text_at(spec, "elementsYaml")))]
        except ParseError as error:
            raise DeclarationError(f"elementsYaml is not valid YAML: {error.reason}", "Make it a YAML list.") from None
        return [*(elements if self._nested else map(_flat_element, elements)), *more]

    def _git(self, spec: JsonObject) -> list[JsonObject]:
        folders, files, prefix = list_at(spec, "directories"), list_at(spec, "files"), text_at(spec, "pathParamPrefix")
        if not folders and not files:
            raise DeclarationError("A git generator names neither directories nor files", "Add one of the two.")
        start = fixed_folder(text_at(folders or files, 0, "path"))
        checkout = self._side.checkout(text_at(spec, "repoURL"), text_at(spec, "revision"), start)
        found = [
            of_path(PurePosixPath(name), "", prefix, self._nested) for name in _chosen_folders(folders, checkout.top)
        ]
        for name in () if folders else _chosen_files(files, checkout, self._side):
            self.files.add(checkout.top / name)
            place = of_path(PurePosixPath(name).parent, PurePosixPath(name).name, prefix, self._nested)
            found += ({**(entry if self._nested else flattened(entry)), **place} for entry in _entries(checkout, name))
        return self._with_values(spec, found)

    def _of_clusters(self, spec: JsonObject, may_guess: bool, names: Sequence[str]) -> list[JsonObject]:
        is_flat = dig(spec, "flatList") is True
        chosen = self._clusters.select(mapping_at(spec, "selector"), may_guess and not is_flat, names)
        found = self._with_values(spec, [self._of_cluster(cluster) for cluster in chosen])
        return [{"clusters": found}] if is_flat and found else found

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
        return [each | (extra if self._nested else flattened(extra)) for each, extra in zip(found, extras, strict=True)]

    def _matrix(self, spec: JsonObject) -> Iterator[JsonObject]:
        children = list_at(spec, "generators")
        if len(children) != 2:
            raise DeclarationError(f"A matrix takes two generators, not {len(children)}", "Nest one matrix in another.")
        firsts = self.run(children[0])
        # The second generator's `values` may name its own parameters, which are not known yet.
        seconds = self._templating.fill(children[1], firsts, later=templated_texts(list(_own_values(children[1]))))
        last, others = None, []
        for first, second in zip(firsts, seconds, strict=True):
            if second != last:
                last, others = second, self.run(second)
            yield from (self._combined(first, other) for other in others)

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
        # A list that overrides the parameters of some clusters tells their names.
        elements = (each for child in children[1:] for each in list_at(child, "list", "elements"))
        names = [text_at(each, keys[0]) for each in elements] if keys in (["name"], ["nameNormalized"]) else []
        merged = _by_merge_key(self.run(children[0], names=list(dict.fromkeys(filter(None, names)))), keys)
        for child in children[1:]:
            for key, override in _by_merge_key(self.run(child, may_guess=False), keys).items():
                if key in merged:
                    merged[key] = overlay(merged[key], override)
        self.has_merged_guesses |= self._clusters.are_unknown
        return list(merged.values())


def _own_values(generator: Json) -> Iterator[Json]:
    spec = mapping_at(generator, kind_of(generator))
    yield spec.get("values")
    for child in list_at(spec, "generators"):
        yield from _own_values(child)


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
