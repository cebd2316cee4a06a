"""The configuration that a container gets: keys, variables, and the files in its ConfigMaps."""

import posixpath
import re
from collections.abc import Iterator

from lintkit.checks import creators
from lintkit.checks.pod_needs import is_unused_volume, needs, workloads
from lintkit.checks.registry import on_object, on_outcome, on_release
from lintkit.cluster.pods import Workload
from lintkit.cluster.references import Reference
from lintkit.cluster.state import Release
from lintkit.deploy.deployers import Outcome
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.errors import LimitError
from lintkit.manifest.parse import ParseError, parse_json, syntax_error
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.rule import Certainty, Needs, Scope, define

# Keys, files and variables that a container asks for and does not get.

KEY_NOT_FOUND = define("key-not-found", "warning", Scope.RELEASE, Needs.WHOLE_RELEASE)
VARIABLE_NOT_EXPANDED = define("variable-not-expanded", "warning", Scope.OBJECT)

_DATA = ("data", "stringData", "binaryData")
_KINDS = {"configMap": "ConfigMap", "secret": "Secret"}
_EXPANSION = r"\$\$|\$\(([^)]*)\)"
# The kubelet defines these for each Service, before any of a container's own.
_SERVICE_VARIABLE = r"_SERVICE_(?:HOST|PORT)|_PORT_\d+_(?:TCP|UDP|SCTP)|^KUBERNETES_PORT$"


@on_release(KEY_NOT_FOUND)
def check_keys(release: Release) -> Iterator[Diagnostic]:
    for workload, reference in needs(release):
        if (held := release.by_key.get(reference.target)) is None:
            continue
        for path, key in _wanted_keys(reference):
            # A variable cannot be set from binaryData.
            keys = _keys(release, reference.target, _DATA if "items" in path else _DATA[:2])
            if key not in keys and not _may_gain(release, held, key) and not is_unused_volume(workload, reference):
                message = f"{workload} needs the key {key!r} of {held}, which lacks it, so its pods cannot start"
                help = f"Add the key, or mark the reference `optional: true`. It has: {listing(keys) or 'no key'}."
                related = (Pointer(held, ("metadata", "name"), "lacks the key"),)
                yield Diagnostic(KEY_NOT_FOUND, "warning", workload.resource, path, message, help, related)


def _wanted_keys(reference: Reference) -> Iterator[tuple[FieldPath, str]]:
    above = reference.path[:-1]
    if key := text_at(reference.holder, "key"):
        yield (*above, "key"), key
    for index, item in enumerate(list_at(reference.holder, "items")):
        if key := text_at(item, "key"):
            yield (*above, "items", index, "key"), key


def _keys(release: Release, key: Key, fields: tuple[str, ...] = _DATA) -> set[str]:
    return {name for copy in release.copies.get(key, ()) for field in fields for name in mapping_at(copy.body, field)}


def _may_gain(release: Release, held: Resource, key: str) -> bool:
    """A key that somebody else has added to the stored object outlives an upgrade."""
    if held.key not in release.copies or creators.may_be_filled(release, held):
        return True
    entry = release.cluster.get(held.key)
    if entry is None or not any(key in mapping_at(entry.resource.body, field) for field in _DATA):
        return False
    stored = release.cluster.releases.get(entry.owner) if entry.owner else None
    return not (stored and stored.release and key in _keys(stored.release, held.key))


@on_release(KEY_NOT_FOUND)
def check_sub_paths(release: Release) -> Iterator[Diagnostic]:
    for workload in workloads(release):
        volumes = {text_at(volume, "name"): volume for volume in list_at(workload.spec, "volumes")}
        for path, container in workload.containers() if volumes else ():
            for index, mount in enumerate(list_at(container, "volumeMounts")):
                if text_at(mount, "subPath"):
                    place = (*path, "volumeMounts", index, "subPath")
                    yield from _sub_path(release, workload, place, mount, volumes.get(text_at(mount, "name")))


def _sub_path(release: Release, workload: Workload, path: FieldPath, mount: Json, volume: Json) -> Iterator[Diagnostic]:
    wanted = posixpath.normpath(mount["subPath"])
    files: set[str] = set()
    holders = []
    for field, source in _sources(volume):
        name = text_at(source, "name") or text_at(source, "secretName")
        held = release.by_key.get(Key("", _KINDS.get(field, ""), workload.resource.key.namespace, name))
        holders += [held] if held else []
        if listed := list_at(source, "items") or ([source] if "path" in source else []):
            files |= {posixpath.normpath(text_at(item, "path")) for item in listed}
        elif held and not _may_gain(release, held, wanted):
            files |= _keys(release, held.key)
        else:
            return
    # The kubelet keeps the files in a folder `..data` too.
    is_there = wanted == "." or wanted.startswith("..") or any(f"{file}/".startswith(f"{wanted}/") for file in files)
    if holders and not is_there:
        message = (
            f"{workload} mounts {wanted!r} from {listing(holders)}, whose volume has no such file, "
            f"so {text_at(mount, 'mountPath')} becomes an empty folder"
        )
        help = f"Add it, or mount one of the volume's files: {listing(files) or 'it has none'}."
        related = (Pointer(holders[0], ("metadata", "name"), "the volume's source"),)
        yield Diagnostic(KEY_NOT_FOUND, "warning", workload.resource, path, message, help, related)


def _sources(volume: Json) -> Iterator[tuple[str, JsonObject]]:
    for part in list_at(volume, "projected", "sources") or [volume]:
        yield from ((field, source) for field, source in mapping_at(part).items() if isinstance(source, dict))


@on_release(VARIABLE_NOT_EXPANDED)
def check_variables(release: Release) -> Iterator[Diagnostic]:
    for workload in workloads(release):
        for path, container in workload.containers():
            variables = list_at(container, "env")
            if any("$(" in text_at(variable, "value") for variable in variables):
                yield from _used_early(release, workload, path, container)


def _used_early(release: Release, workload: Workload, path: FieldPath, container: JsonObject) -> Iterator[Diagnostic]:
    resource, variables = workload.resource, container["env"]
    names = [text_at(variable, "name") for variable in variables]
    first = {name: index for index, name in reversed(list(enumerate(names)))}
    last = {name: index for index, name in enumerate(names)}
    imported, unseen = _imported(release, resource, container)
    for index, variable in enumerate(variables):
        for used in re.findall(_EXPANSION, text_at(variable, "value")) if last[names[index]] == index else ():
            if not used or first.get(used, -1) < index or used in imported or re.search(_SERVICE_VARIABLE, used):
                continue
            message = f"{resource}: {names[index]} uses $({used}) before it is defined, so it keeps that text as it is"
            help = f"Move {used} above {names[index]} in `env`."
            related: tuple[Pointer, ...] = (Pointer(resource, (*path, "env", first[used], "name"), "is defined here"),)
            if used == names[index]:
                help, related = "Spell the value out: the kubelet does not see the image's own variables.", ()
            place = (*path, "env", index, "value")
            found = Diagnostic(VARIABLE_NOT_EXPANDED, "warning", resource, place, message, help, related)
            is_open = any(map(used.startswith, unseen))
            yield (
                found.doubted(Certainty.POSSIBLE, "an envFrom that is not in the input may define it")
                if is_open
                else found
            )


def _imported(release: Release, resource: Resource, container: JsonObject) -> tuple[set[str], list[str]]:
    """The variables that `envFrom` defines, and the prefixes of its sources that are not in the release."""
    names: set[str] = set()
    unseen = []
    for source in list_at(container, "envFrom"):
        field = "configMap" if dig(source, "configMapRef") else "secret"
        key = Key("", _KINDS[field], resource.key.namespace, text_at(source, f"{field}Ref", "name"))
        names |= {text_at(source, "prefix") + name for name in _keys(release, key)}
        if key not in release.copies:
            unseen.append(text_at(source, "prefix"))
    return names, unseen


# A file inside a ConfigMap that the program which reads it cannot parse.

CONFIG_FILE_INVALID = define("config-file-invalid", "warning", Scope.OBJECT)
# The marks of what some program fills in before the file is read.
_TO_FILL_IN = re.compile(
    r"\{\{|\{%|<%|\[\[ *[.\w-]+ *\]\]|[$%#]\{|\$\(|@@|[:-] +[%@][\w.-]+[%@]|^\s*\$\w+\s*$|#@", re.M
)


@on_object(CONFIG_FILE_INVALID)
def check_yaml(resource: Resource) -> Iterator[Diagnostic]:
    for name, text in _files(resource, ".yaml", ".yml"):
        if (error := syntax_error(text)) and not _TO_FILL_IN.search(text):
            yield _broken(resource, name, "is not YAML", error)


@on_outcome(CONFIG_FILE_INVALID)
def check_json(outcome: Outcome) -> Iterator[Diagnostic]:
    """Many programs read more than JSON from such a file, so only the old version can show that this one is strict."""
    for old, new in outcome.updated:
        for name, text in _files(new, ".json"):
            was = text_at(old.body, "data", name)
            if was != text and (error := _json_error(text)) and not (_json_error(was) or _TO_FILL_IN.search(text)):
                yield _broken(new, name, "was JSON, and no longer is", error)


def _files(resource: Resource, *suffixes: str) -> Iterator[tuple[str, str]]:
    if resource.key[:2] == ("", "ConfigMap"):
        for name, text in mapping_at(resource.body, "data").items():
            if name.endswith(suffixes) and isinstance(text, str) and text.strip():
                yield name, text


def _json_error(text: str) -> ParseError | None:
    try:
        parse_json(text)
    except ParseError as error:
        return error
    except LimitError:
        pass
    return None


def _broken(resource: Resource, name: str, verdict: str, error: ParseError) -> Diagnostic:
    message = f"{resource}: the file {name} {verdict}: at its line {error.line}, {error.reason}"
    help = "Correct the file. In a template, look for a `-}}` that joins two lines, and at the number after `indent`."
    return Diagnostic(CONFIG_FILE_INVALID, "warning", resource, ("data", name), message, help)
