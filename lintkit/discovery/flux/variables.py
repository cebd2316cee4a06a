"""A Kustomization's `postBuild` variables: where they come from, and what they make of each object."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lintkit.checks.dangling_reference import DANGLING_REFERENCE
from lintkit.deploy.flux import has_mark
from lintkit.diagnostic import Diagnostic, listing
from lintkit.discovery.flux.common import are, lines_for, placeholder_of, references
from lintkit.discovery.flux.substitution import BadSubstitutionError, substitute
from lintkit.discovery.side import Context
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest
from lintkit.manifest.parse import ParseError
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import mapping_at, text_at
from lintkit.rule import Severity
from lintkit.sources.content import RENDER_FAILED, parse_once

_POST_BUILD = ("spec", "postBuild")
_NAME = ("metadata", "name")
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_ESCAPE = (
    "If the text is meant for another program, write `$${...}`, or annotate the object "
    "`kustomize.toolkit.fluxcd.io/substitute: disabled`."
)


class Substituted(NamedTuple):
    manifest: Manifest
    unset: Sequence[str] = ()  # Flux has no value for them
    unknown: Sequence[str] = ()  # only the cluster has their values, so each got a placeholder
    failure: str = ""


class Variables:
    def __init__(self, holder: Resource, context: Context) -> None:
        self._holder, self._context = holder, context
        self.references = references(holder, (*_POST_BUILD, "substituteFrom"), context)
        given = {key: str(value) for key, value in mapping_at(holder.body, *_POST_BUILD, "substitute").items()}
        self._in_git = {key: value for each in self.references for key, value in each.data.items()} | given
        self._is_complete = all(each.found for each in self.references)
        from_config = {
            name: value
            for name, value in context.side.cluster.variables.items()
            if self._in_git.get(name) == placeholders.TEXT or not (self._is_complete or name in self._in_git)
        }
        self._values = {name: value.replace("\n", "") for name, value in (self._in_git | from_config).items()}
        is_always = text_at(holder.body, *_POST_BUILD, "substituteStrategy") == "Always"
        self.are_substituted = bool(self._values) or is_always or not self._is_complete

    def secrets(self) -> list[str]:
        secrets = (each for each in self.references if each.kind == "Secret")
        return [value for each in secrets for value in each.data.values()]

    def applied_to(self, manifest: Manifest) -> Substituted:
        text = manifest.source.text
        if not self.are_substituted or "$" not in text or has_mark(manifest, "substitute", "disabled"):
            return Substituted(manifest)
        unset, unknown = [], []

        def lookup(name: str, has_default: bool) -> str:
            if name not in self._values and (has_default or self._is_complete or _is_assigned(name, text)):
                unset.extend([] if has_default else [name])
                return ""
            value = self._values.get(name, placeholders.TEXT)
            unknown.extend([name] if value == placeholders.TEXT else [])
            return placeholder_of(name) if value == placeholders.TEXT else value

        try:
            body = mapping_at(parse_once(substitute(text, lookup), self._context.side.renderer.cache))
        except BadSubstitutionError as error:
            return Substituted(manifest, failure=f"{error} is not a variable")
        except ParseError as error:
            return Substituted(manifest, failure=f"the result is not valid YAML ({error.reason})")
        # No placeholder is left for another tool.
        return Substituted(Manifest(body, manifest.source._replace(walked=False)), unset, unknown)

    def not_in_git(self, objects: list[Substituted]) -> Iterator[Diagnostic]:
        """A placeholder in one field costs little. In an object's name, it hides which object that is."""
        unnamed = (each for each in objects if placeholders.is_in([each.manifest.name, each.manifest.namespace]))
        unknown = {name for each in unnamed for name in each.unknown}
        missing = next((each for each in self.references if each.found is None), None)
        if missing and (names := unknown - self._in_git.keys()):
            message = f"{missing} is not in the repository, so {are(names)} unknown and got a placeholder"
            help = f"To have those fields checked, give any value of the right form. {lines_for(names, self._context)}"
            yield Diagnostic(DANGLING_REFERENCE, "note", self._holder, missing.field, message, help)

    def invalid_names(self) -> Iterator[Diagnostic]:
        """Flux checks them all, used or not."""
        for name in (name for name in self._in_git if not _IDENTIFIER.fullmatch(name)):
            held = next((each for each in self.references if name in each.data), None)
            field = held.field if held else (*_POST_BUILD, "substitute", name)
            message = f"Flux refuses the variable {name}{f' of {held}' if held else ''}, and so applies nothing"
            help = "Rename it: a name has only letters, digits and underscores, and does not start with a digit."
            yield Diagnostic(RENDER_FAILED, "error", self._holder, field, message, help)


def not_substituted(resource: Resource, failure: str) -> Diagnostic:
    message = f"Flux cannot fill in the variables of {resource}: {failure}"
    return Diagnostic(RENDER_FAILED, "error", resource, _NAME, message, _ESCAPE)


def not_set(resources: Sequence[Resource], names: Sequence[str], severity: Severity) -> Diagnostic:
    """One value would mend all the objects, so they share a finding."""
    resource, *others = resources
    message = f"In {resource}, {are(names)} not set: Flux 2.9 refuses that, and earlier versions put nothing there"
    help = f"Set it under `postBuild`, or give a default: `${{{names[0]}:=value}}`. {_ESCAPE}"
    notes = (f"also in {listing(others)}",) if others else ()
    return Diagnostic(RENDER_FAILED, severity, resource, _NAME, message, help, notes=notes)


def _is_assigned(name: str, text: str) -> bool:
    """Whether a script in the object sets the variable itself, so that it is not meant for Flux."""
    if f"{name}=" not in text and not re.search(rf"(?:for|read|-r) +{name}", text):
        return False  # this is many times quicker to see
    start = r"(?:^[ \t]*|\\n *|: ['\"]?|[;&] +|\b(?:export|local|readonly) +)"
    assignment = re.compile(rf"{start}{name}=(?![^\n;&]*?\$\{{{name}\b)|\b(?:for|read(?: -r)?) +{name}\b", re.M)
    return assignment.search(text) is not None
