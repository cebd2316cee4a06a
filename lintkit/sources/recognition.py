"""Telling a manifest from the other YAML in a folder: tools' settings, and templates that another tool fills in."""

import re

from lintkit.catalog import table
from lintkit.errors import LimitError
from lintkit.kube import apis
from lintkit.manifest.objects import Manifest
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import text_at

PLACEHOLDER = re.compile(r"\{\{|\{%|<%|\$\{|\$\(|\(\(|^\$[A-Z_]+$")
_KEY = r"""["']?(apiVersion|kind|metadata)["']?[ \t]*:[ \t]*["']?([\w./-]*)"""
_YAML_KEY, _JSON_KEY = re.compile(f"^{_KEY}", re.M | re.I), re.compile(rf"[{{,]\s*{_KEY}", re.I)
_FLOW_START = re.compile(r"(?:[ \t]*(?:---|#.*)?\n)*(?:---)?[ \t]*\{(?![{%])")
_INDENTED_START = re.compile(r"(?:\A|^---.*\n)(?:[ \t]*(?:#.*)?\n)*( +)[^\s#]", re.M)
_API_VERSION = re.compile(r"(?:[a-z0-9.-]+/)?v\d+(?:(?:alpha|beta)\d+)?")
_YTT_MARK = re.compile("#@")  # `re` finds two characters twice as fast as `in` does
_YTT = re.compile(r"^[ \t]*#@(?: +(?:load\(|(?:def|if|for|end)\b|\w+ *=)|\w+/\w)|[:-] +#@ ", re.M)
_STATEMENT = re.compile(
    r"^[ \t]*(?:\{%[-+]? *\w+|<%|%\{~? *(?:if|for)\b|\{\{-? *(?:if|range|with|define|include|template|/\*)\W)", re.M
)
_EXPRESSION = re.compile(r"\$?\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|<%.*?%>|[$%]\{[^{}\n]*\}|^[ \t]*\$[A-Z_]+$", re.M)
_GROUP = re.compile(r"^apiVersion: *[\"']?([\w.-]+)/", re.M)


def looks_like_manifests(text: str) -> bool:
    """Told from the text, so that a manifest with broken YAML is reported and not skipped."""
    if _has_identity(text, _JSON_KEY if _FLOW_START.match(text) else _YAML_KEY):
        return True
    indents = set(_INDENTED_START.findall(text))
    return any(_has_identity(text, re.compile(f"^{indent}{_KEY}", re.M | re.I)) for indent in indents)


def is_ytt(text: str) -> bool:
    return _YTT_MARK.search(text) is not None and _YTT.search(text) is not None


def is_template(broken: str) -> bool:
    """Whether a document that does not parse is a template: it has statements, or parses once it is filled in."""
    if _STATEMENT.search(_without_block_scalars(broken)):
        return True
    if has_runtime_placeholders(broken):
        return False
    lines = (_EXPRESSION.sub("x", line) for line in broken.split("\n") if not _EXPRESSION.fullmatch(line.strip()))
    try:
        parse("\n".join(lines))
    except (ParseError, LimitError):
        return False
    return True


def has_runtime_placeholders(document: str) -> bool:
    """Some programs in the cluster read `{{ }}` themselves. There it is more likely a missing quote than a template."""
    facts, group = table("placeholders.yaml"), _GROUP.search(document)
    if "{{" not in document or ".Values" in document:
        return False
    return bool(group and group[1] in facts["groups"]) or any(word in document for word in facts["words"])


def is_foreign(manifest: Manifest) -> bool:
    """Some tool's configuration, a patch, or a template whose very kind is still to be filled in."""
    if "$patch" in manifest.body or manifest.group.endswith("config.k8s.io") or _is_for_a_tool(manifest):
        return True
    if not manifest.kind:
        return not (_API_VERSION.fullmatch(manifest.api_version) and text_at(manifest.body, "metadata", "name"))
    spelt_any_way = {key.lower() for key, value in manifest.body.items() if value}
    if not apis.is_builtin_kind(manifest.kind) and not {"apiversion", "metadata"} <= spelt_any_way:
        return True
    return any(PLACEHOLDER.search(part) for part in (manifest.api_version, manifest.kind))


def _is_for_a_tool(manifest: Manifest) -> bool:
    if not manifest.api_version or not manifest.kind or apis.is_builtin_kind(manifest.kind):
        return False
    facts = table("found.yaml")
    may_be_served = "." in manifest.group or manifest.group in facts["short_groups"] or manifest.api_version == "v1"
    return manifest.group in facts["tool_groups"] or not may_be_served


def _has_identity(text: str, key: re.Pattern[str]) -> bool:
    """Any two of apiVersion, kind and metadata, where one of them could only be Kubernetes'."""
    keys: set[str] = set()
    is_kubernetes = False
    for match in key.finditer(text):
        name, value = match[1].lower(), match[2]
        keys.add(name)
        if (name == "kind" and apis.is_builtin_kind(value)) or (name == "apiversion" and _API_VERSION.fullmatch(value)):
            is_kubernetes = True
        if {"apiversion", "kind"} <= keys or (is_kubernetes and "metadata" in keys):
            return True
    return False


def _without_block_scalars(text: str) -> str:
    """What a `|` block holds is a file for some other program, whatever its syntax."""
    kept, indent = [], None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip())
        if indent is None or (line.strip() and depth <= indent):
            kept.append(line)
            indent = depth if re.search(r"[:-] +[|>][-+\d]* *$", line) else None
    return "\n".join(kept)
