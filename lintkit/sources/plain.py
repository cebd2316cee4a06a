"""Plain YAML and JSON files."""

import re

from lintkit.kube import apis
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.sources.content import Content, FileProblem, place_in
from lintkit.sources.file import File
from lintkit.sources.problems import INVALID_YAML

PLACEHOLDER = re.compile(r"\{\{|\{%|<%|\$\{|\$\(|\(\(|^\$[A-Z_]+$")
_TEMPLATE_SYNTAX = re.compile(r"\{\{|\{%|<%|\$\{|%\{")
_YAML_KEY = re.compile(r"""^["']?(apiVersion|kind|metadata)["']?[ \t]*:[ \t]*["']?(\w*)""", re.M)
_JSON_KEY = re.compile(r"""(?:[{,]\s*)["']?(apiVersion|kind|metadata)["']?\s*:\s*["']?(\w*)""")
_FLOW_START = re.compile(r"(?:---\s*)?\s*\{")


def looks_like_manifests(text: str) -> bool:
    """Told from the text, so that a manifest with broken YAML is reported and not skipped."""
    keys: set[str] = set()
    builtin = False
    for match in (_JSON_KEY if _FLOW_START.match(text) else _YAML_KEY).finditer(text):
        keys.add(match[1])
        builtin = builtin or (match[1] == "kind" and apis.is_builtin_kind(match[2]))
        if {"apiVersion", "kind"} <= keys or (builtin and "metadata" in keys):
            return True
    return False


def read(file: File, by_kubectl: bool) -> Content:
    blocks = file.blocks()
    first = documents.without_helm_chatter(next(blocks))
    # `#@` starts a line of a ytt template.
    if file.walked and (not looks_like_manifests(first) or first.startswith("#@") or "\n#@" in first):
        return _skipped()
    content = Content()
    for document in documents.split(first, blocks):
        source = Source(file.label, document.text, document.first_line, document.template, walked=file.walked)
        if document.glued and by_kubectl and not document.template:
            message = "kubectl refuses text after `---` on the same line"
            content.problems.append(
                FileProblem(INVALID_YAML, message, "Put `---` on its own line.", place_in(source, 1))
            )
        content.add(source)
    return _skipped() if file.walked and _is_for_another_tool(first, content) else content


def _skipped() -> Content:
    content = Content()
    content.skipped = 1
    return content


def _is_for_another_tool(text: str, content: Content) -> bool:
    broken = [problem.place.line or 1 for problem in content.problems if problem.rule == INVALID_YAML]
    if not broken:
        return all(map(_is_foreign, content.manifests))
    lines = text.split("\n")
    # The scanner may stop on the line after the one that holds the template syntax.
    return any(_TEMPLATE_SYNTAX.search(line) for line in lines[max(broken[0] - 2, 0) : broken[0]])


def _is_foreign(manifest: Manifest) -> bool:
    """Some tool's configuration, a patch, or a template whose very identity is still to be filled in."""
    if not manifest.kind or "$patch" in manifest.body or manifest.group.endswith("config.k8s.io"):
        return True
    if not apis.is_builtin_kind(manifest.kind) and not (manifest.api_version and "metadata" in manifest.body):
        return True
    return any(PLACEHOLDER.search(part) for part in (manifest.api_version, manifest.kind, manifest.name))
