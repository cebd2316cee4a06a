"""A HelmRelease's values: those from ConfigMaps and Secrets, and then its own."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lintkit.discovery.declaration import DeclarationError
from lintkit.discovery.flux.common import DataReference, references
from lintkit.discovery.side import Context
from lintkit.manifest import placeholders
from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import dig, text_at
from lintkit.render import set_syntax, values
from lintkit.render.values import Argument, Arguments


class _ValuesFrom(NamedTuple):
    """One of valuesFrom."""

    reference: DataReference

    @property
    def key(self) -> str:
        return text_at(self.reference.entry, "valuesKey") or "values.yaml"

    @property
    def text(self) -> str | None:
        return self.reference.data.get(self.key)

    @property
    def is_left_out(self) -> bool:
        """An optional one that is not in the repository is most likely not in the cluster either."""
        return self.reference.is_optional and self.text is None

    def argument(self) -> Argument | None:
        """None where it cannot be read. A single value that cannot be read gets a placeholder."""
        label, holder, text = str(self.reference), self.reference.found, self.text
        if (target := text_at(self.reference.entry, "targetPath")) and not self.is_left_out:
            is_literal = dig(self.reference.entry, "literal") is True
            flag, value = _as_option(placeholders.TEXT if text is None else text, is_literal)
            return Argument(flag, f"{target}={value}", holder=Place(label))
        if holder is None or text is None or text == placeholders.TEXT:
            return None
        if holder.key.kind == "Secret":
            return Argument("--values", label, text.encode(errors="replace"), Place(label))
        return values.in_manifest(label, holder.manifest, ("data", self.key))

    def check(self) -> None:
        reference, argument = self.reference, self.argument()
        # An empty one is there for another controller to fill.
        if reference.data and self.text is None and not reference.is_optional:
            help = f"Set `valuesKey` to one of its keys ({', '.join(sorted(reference.data))}), or add the key."
            raise DeclarationError(f"{reference} has no key {self.key}", help, reference.field)
        if argument and argument.data is None:
            try:
                set_syntax.assignments(argument.flag, argument.text)
            except ValueError:
                message = f"The key {self.key} of {reference} is not a valid value for `--set`, as which Flux reads it"
                help = "Set `literal: true` (from Flux 2.9), or write a comma in the value as `\\,`."
                raise DeclarationError(message, help, (*reference.field, "targetPath")) from None


class FluxValues:
    def __init__(self, holder: Resource, context: Context) -> None:
        self.references = references(holder, ("spec", "valuesFrom"), context)
        self._entries = [_ValuesFrom(reference) for reference in self.references]
        own = values.in_manifest(f"{holder} values", holder.manifest, ("spec", "values"))
        given = tuple(filter(None, (entry.argument() for entry in self._entries)))
        self.arguments: Arguments = (*given, own) if dig(holder.body, "spec", "values") else given

    def check(self) -> None:
        """Raises DeclarationError for what helm-controller would fail on."""
        for entry in self._entries:
            entry.check()

    def texts(self) -> Iterator[str]:
        return (value for _, value in values.leaves(self.arguments))

    def secrets(self) -> Iterator[str]:
        held = (entry.argument() for entry in self._entries if entry.reference.kind == "Secret")
        return (value for _, value in values.leaves(tuple(filter(None, held))))

    def unreadable(self, optional_too: bool) -> str:
        """Says which of them cannot be read here, if any."""
        for entry in self._entries:
            if entry.argument() is None and (optional_too or not entry.is_left_out):
                return f"{entry.reference}, which holds some of its values, is not readable here"
        return ""


def _as_option(text: str, is_literal: bool) -> tuple[str, str]:
    if is_literal:
        return "--set-string", re.sub(r"[][{},\\]", r"\\\g<0>", text)
    is_quoted = text.startswith(("'", '"')) and text[0] == text[-1]
    return ("--set-string", text.strip("'\"")) if is_quoted else ("--set", text)
