"""Objects that share a document, of which only the last is deployed."""

import re
from collections.abc import Iterator

from lintkit.checks.registry import on_object
from lintkit.diagnostic import Diagnostic, listing
from lintkit.manifest.resource import Resource
from lintkit.rule import Scope, define

MISSING_SEPARATOR = define("missing-separator", "warning", Scope.OBJECT)
_FIRST_INDENT = re.compile(r"^( *)[^\s#]", re.M)


@on_object(MISSING_SEPARATOR)
def check(resource: Resource) -> Iterator[Diagnostic]:
    manifest = resource.manifest
    if manifest.root or not _may_repeat_metadata(manifest.source.text):
        return
    from lintkit.manifest.documents import objects_in

    written = objects_in(manifest.source.text)
    if lost := [each for each in written if each != written[-1]]:
        names = [f"{each.kind}/{each.name}" for each in lost]
        verb = "is" if len(set(names)) == 1 else "are"
        message = (
            f"{listing(names)} {verb} never deployed: with no `---` in between, {resource} overwrites the same keys"
        )
        help = "Start each object with `---`, on a line of its own. In a template, put that inside the `range`."
        yield Diagnostic(MISSING_SEPARATOR, "warning", resource, ("kind",), message, help)


def _may_repeat_metadata(text: str) -> bool:
    first = _FIRST_INDENT.search(text)
    return first is not None and f"\n{text}".count(f"\n{first[1]}metadata:") > 1
