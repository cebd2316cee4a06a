"""Objects that two releases of one cluster both deploy."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from lintkit.checks.between_releases import shared_object
from lintkit.cluster.release import Release
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.discovery import outline
from lintkit.discovery.node import Node
from lintkit.discovery.root import Root
from lintkit.manifest.resource import Key, Resource


class Ownership:
    """`judged` are the releases that come by here anyway. Another is opened only if it may have a new object too."""

    def __init__(self, root: Root, cluster: str, judged: set[Node]) -> None:
        self._root, self._cluster, self._known = root, cluster, set(judged)
        self._owners: dict[Key, tuple[Node, Resource, bool]] = {}

    def rivals(self, node: Node, scenario: Scenario) -> list[Node]:
        """The unchanged releases that have an object which is new in this one."""
        new = [r for r in _owned(scenario.new) if not (scenario.old and r.key in scenario.old.by_key)]
        keys, found = {resource.key for resource in new}, []
        if new and len(self._known) < len(self._root.nodes):
            for other in self._suspects(node, new):
                if other not in self._known and other.release and not keys.isdisjoint(other.release.by_key):
                    self._known.add(other)
                    self._owners |= {resource.key: (other, resource, True) for resource in _owned(other.release)}
                    found.append(other)
        return found

    def claim(self, node: Node, scenario: Scenario) -> Iterator[Diagnostic]:
        for resource in _owned(scenario.new):
            had_it = scenario.old is not None and resource.key in scenario.old.by_key
            other, rival, other_had_it = self._owners.setdefault(resource.key, (node, resource, had_it))
            if other is not node and not (had_it and other_had_it):
                is_deleted = node.declaration.deletes(resource) or other.declaration.deletes(rival)
                yield shared_object(resource, str(node.id), rival, str(other.id), is_deleted)

    def _suspects(self, node: Node, new: list[Resource]) -> Iterator[Node]:
        words = {resource.key.name for resource in new}
        # Another release of the chart has the same objects only where their names do not come from the release's.
        if node.chart and node.spec and any(node.spec.target.name not in name for name in words):
            words.add(node.chart.name)
        for other in dict.fromkeys(other for word in sorted(words) for other in self._by_word[os.fsencode(word)]):
            if other.manifest_files:
                self._root.expand(other)
            yield from (each for each in (other, *other.children) if each.cluster == self._cluster)

    @cached_property
    def _by_word(self) -> dict[bytes, list[Node]]:
        found = defaultdict(list)
        for node in list(self._root.nodes.values()):
            if node not in self._known and node.declaration.installed and not node.children:
                charts = b"\n".join(map(node.side.read, node.side.files_in(node.chart_files)))
                for word in outline.words(node.text + charts):
                    found[word].append(node)
            elif node not in self._known:
                for name in {resource.key.name for resource in node.objects}:
                    found[os.fsencode(name)].append(node)
        return found


def _owned(release: Release) -> list[Resource]:
    return [resource for resource in release.ordinary if resource.key.name]
