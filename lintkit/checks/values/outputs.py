"""What the two renders of an upgrade show of a given value by themselves. A value that they clear costs no trial."""

from collections import Counter, defaultdict

from lintkit.render.render import Render
from lintkit.render.value_tree import Leaf


class Outputs:
    def __init__(self, old: Render, new: Render) -> None:
        self._old, self._new = old, new
        self._before, self._after = _fields(old), _fields(new)

    def still_show(self, leaf: Leaf) -> bool:
        """Whether the value stood in fields that are named like its key, and stands in all of them still."""
        value = str(leaf.value).lower()
        names = [name for name in self._before[value] if leaf.path[-1].lower() in name[1]]
        return bool(names) and all(self._after[value][name] >= self._before[value][name] for name in names)

    def lack_its_templates(self, leaf: Leaf) -> bool:
        """Whether every template that read it prints nothing, on either side, and not because the value is off."""
        if not leaf.value or leaf.path in self._old.usage.switches:
            return False
        paths = [file.helm_path for file in self._old.usage.readers(leaf.path)]
        is_printed = any(path in render.texts for render in (self._old, self._new) for path in paths)
        return not is_printed and all(map(self._new.usage.has_template, paths))


def _fields(render: Render) -> dict[str, Counter[tuple[str, str]]]:
    """For each scalar in the output, the templates and names under which it stands."""
    found: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for helm_path, text in render.texts.items():
        for line in text.lower().split("\n"):
            name, _, value = line.partition(": ")
            found[value.strip(" \"'")][helm_path, name] += 1
    return found
