"""A key that a map holds twice, of which only the last counts. Objects that share a document are lost that way."""

import re
from collections.abc import Iterator

from lintkit.checks.registry import on_object, on_scenario
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, listing
from lintkit.kube.refusals import DUPLICATE_KEY
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import format_path
from lintkit.rule import Scope, define

MISSING_SEPARATOR = define("missing-separator", "warning", Scope.OBJECT)
_FIRST_INDENT = re.compile(r"^( *)[^\s#]", re.M)
_KEY = re.compile(r"\n( *)(- )?([^\s:#]+):")


@on_object(MISSING_SEPARATOR)
def check(resource: Resource) -> Iterator[Diagnostic]:
    manifest = resource.manifest
    if manifest.root or not _may_repeat_metadata(manifest.source.text):
        return
    from lintkit.manifest.repeated_keys import objects_in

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
    return first is not None and text.count(key := f"\n{first[1]}metadata:") + text.startswith(key[1:]) > 1


@on_scenario(DUPLICATE_KEY)
def check_chart(scenario: Scenario) -> Iterator[Diagnostic]:
    """For the chart's maintainer. Where Flux is known to deploy the chart, the refusal itself is reported."""
    deployer = scenario.deployers[0]
    for resource in scenario.new.ordinary if deployer.helm and not deployer.advice else ():
        manifest = resource.manifest
        if manifest.source.origin and not manifest.is_crd and _may_repeat_a_key(manifest.source.text):
            from lintkit.manifest.repeated_keys import repeated_key

            if (repeated := repeated_key(manifest.source.text)) and len(repeated.path) > len(manifest.root) + 1:
                message = (
                    f"{resource}: {format_path(repeated.path)} is written twice. Helm takes the last, "
                    "but Flux and kustomize refuse the object"
                )
                path = repeated.path[len(manifest.root) :]
                yield Diagnostic(DUPLICATE_KEY, "note", resource, path, message, "Write the key once.", cause="twice")


def _may_repeat_a_key(text: str) -> bool:
    """Told from the indentation, which is much quicker than reading. Text in a block can look like that too."""
    open_maps: list[tuple[int, set[str]]] = []
    for spaces, dash, key in _KEY.findall(text):
        indent = len(spaces) + len(dash)
        while open_maps and open_maps[-1][0] > len(spaces):
            open_maps.pop()
        if not open_maps or open_maps[-1][0] < indent:
            open_maps.append((indent, set()))
        if key in open_maps[-1][1]:
            return True
        open_maps[-1][1].add(key)
    return False
