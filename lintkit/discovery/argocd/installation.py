"""What the repository says of Argo CD's own set-up: its plugins, and whether projects inherit from others."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from lintkit.discovery.declaration import UnavailableError
from lintkit.discovery.side import Side
from lintkit.errors import LimitError
from lintkit.manifest import documents, placeholders
from lintkit.manifest.objects import Manifest
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, JsonObject, list_at, mapping_at, text_at
from lintkit.sources import disk
from lintkit.sources.content import Content

VAULT_PLACEHOLDER = re.compile(r"<path:[^>]+>")
_SETTINGS_FILE = re.compile(r"(?:argo|cmp|plugin|gitops).*\.ya?ml$", re.I)
_SHELL = re.compile(r"(?:\S*/)?(?:ba)?sh")
_QUOTES = re.compile(r"""["'{}]""")
# It only fills in placeholders.
_VAULT = r"argocd-vault-plugin generate(?: -s \S+| --verbose-sensitive-output)*"
_BUILD = r"--enable-(?:helm|alpha-plugins|exec)|--load[-_]restrictor[ =]\w+|\./?"
_TEMPLATE = (
    r"\./?|--include-crds|--(?:release-name|dependency-update)|(?:--name-template[ =])?\$ARGOCD_APP_NAME"
    r"|(?:-n|--namespace)[ =]\$ARGOCD_APP_NAMESPACE|--kube-version[ =]\$KUBE_VERSION"
    r"|--api-versions[ =]\$KUBE_API_VERSIONS"
)
_COMMANDS = {
    "kustomize": rf"(?:kustomize build|kubectl kustomize)(?: (?:{_BUILD}))*(?: \| {_VAULT} -)?",
    "helm": rf"helm template(?=.*\$ARGOCD_APP_NAME\b)(?: (?:{_TEMPLATE}))*(?: \| {_VAULT} -)?",
    "directory": rf"{_VAULT} \./?",
}
_PREPARATION = re.compile(r"|helm dep(?:endency)? (?:build|up|update)(?: \./?)?")
_TEXTS: "WeakKeyDictionary[Side, tuple[bytes, ...]]" = WeakKeyDictionary()


class Plugin(NamedTuple):
    """One that does no more than one of Argo CD's own tools."""

    tool: str
    skips_crds: bool = False


def plugin(name: str, side: Side, likely_tool: str) -> Plugin:
    if tool := side.settings.config.plugins.get(name):
        return Plugin(tool)
    if name and (found := _defined(name, _settings_texts(side))):
        return found
    if not name:
        raise UnavailableError("a plugin makes its objects", "Pipe `argocd app manifests` into `lintkit check -`.")
    reason = (
        f"the plugin {name} makes its objects, and lintkit can stand in for it only if it just runs kustomize or helm"
    )
    raise UnavailableError(reason, side.settings.config.lines_to_add({"plugins": {name: likely_tool}}))


def with_vault_placeholders(content: Content) -> Content:
    """argocd-vault-plugin finds its sources by itself, so no Application need name it."""
    if not any(VAULT_PLACEHOLDER.search(manifest.source.text) for manifest in content.manifests):
        return content
    return content.holding(Manifest(_filled_in(m.body, m.kind, ()), m.source, m.root) for m in content.manifests)


def _filled_in(value: Json, kind: str, path: tuple[str, ...]) -> Json:
    if isinstance(value, dict):
        return {key: _filled_in(item, kind, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_filled_in(item, kind, path) for item in value]
    if not isinstance(value, str) or not VAULT_PLACEHOLDER.search(value):
        return value
    return (
        placeholders.ENCODED
        if (kind, path[0]) == ("Secret", "data")
        else VAULT_PLACEHOLDER.sub(placeholders.TEXT, value)
    )


def has_global_projects(side: Side) -> bool:
    return any(b"globalProjects" in text for text in _settings_texts(side))


@lru_cache(maxsize=16)  # many Applications name one plugin
def _defined(name: str, texts: tuple[bytes, ...]) -> Plugin | None:
    found = {_plain(spec) for text in texts for spec in _definitions(disk.decode(text, errors="replace"), name, "")}
    return found.pop() if len(found) == 1 else None


def _settings_texts(side: Side) -> tuple[bytes, ...]:
    if side not in _TEXTS:
        files = (file for file in side.files_in([side.top]) if _SETTINGS_FILE.search(str(file), len(str(side.top))))
        _TEXTS[side] = tuple(
            text for text in map(side.read, files) if b"generate:" in text or b"globalProjects" in text
        )
    return _TEXTS[side]


def _definitions(value: Json, name: str, key: str) -> Iterator[JsonObject]:
    """A ConfigManagementPlugin, an entry of argocd-cm or of the argo-cd chart's values, also within a text."""
    if isinstance(value, str) and "generate:" in value:
        for document in documents.split(value):
            with suppress(ParseError, LimitError):
                inner = parse(document.text)
                yield from () if isinstance(inner, str) else _definitions(inner, name, "")
    elif isinstance(value, dict):
        spec = mapping_at(value, "spec") or value
        own = text_at(value, "metadata", "name") or text_at(value, "name") or key
        if mapping_at(spec, "generate") and name in (own, f"{own}-{spec.get('version')}"):
            yield spec
        for inner_key, item in value.items():
            yield from _definitions(item, name, inner_key)
    elif isinstance(value, list):
        for item in value:
            yield from _definitions(item, name, "")


def _plain(spec: JsonObject) -> Plugin | None:
    """lintkit never runs the command. It only sees whether its own way of building gives the same."""
    command = _command(mapping_at(spec, "generate"))
    tool = next((tool for tool, pattern in _COMMANDS.items() if re.fullmatch(pattern, command)), None)
    if tool is None or not _PREPARATION.fullmatch(_command(mapping_at(spec, "init"))):
        return None
    return Plugin(tool, skips_crds=tool == "helm" and "--include-crds" not in command)


def _command(step: JsonObject) -> str:
    words = [str(word) for word in (*list_at(step, "command"), *list_at(step, "args"))]
    is_script = len(words) == 3 and _SHELL.fullmatch(words[0]) and words[1] == "-c"
    return " ".join(_QUOTES.sub("", words[2] if is_script else shlex.join(words)).replace("\\\n", " ").split())
