"""A file inside a ConfigMap that the program which reads it cannot parse."""

import re
from collections.abc import Iterator

from lintkit.checks.registry import on_object, on_outcome
from lintkit.deploy.operation import Outcome
from lintkit.diagnostic import Diagnostic
from lintkit.errors import LimitError
from lintkit.manifest.parse import ParseError, parse_json, syntax_error
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import mapping_at, text_at
from lintkit.rule import Scope, define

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
