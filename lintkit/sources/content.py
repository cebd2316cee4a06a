"""What reading a source gives: its objects, and the problems that kept parts of it from being read."""

from collections.abc import Iterable

from lintkit import limits
from lintkit.diagnostic import Diagnostic
from lintkit.errors import LimitError
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.patch import Patch
from lintkit.manifest.places import Place, line_excerpt
from lintkit.manifest.values import FieldPath, Json
from lintkit.rule import Scope, define

# The kinds of problem that keep a file or a chart from being read.

CHART_REMOVED = define("chart-removed", "note", Scope.RELEASE)
DEPENDENCY_MISSING = define("dependency-missing", "error", Scope.RELEASE)
INVALID_YAML = define("invalid-yaml", "error", Scope.OBJECT)
KUBE_VERSION_UNSUPPORTED = define("kube-version-unsupported", "error", Scope.RELEASE, despite_lookup=True)
NOT_AN_OBJECT = define("not-an-object", "error", Scope.OBJECT)
NOT_CHECKED = define("not-checked", "warning", Scope.RELEASE)
RENDER_FAILED = define("render-failed", "error", Scope.RELEASE)
VALUES_INVALID = define("values-invalid", "error", Scope.RELEASE, despite_lookup=True)


ParseCache = dict[str | bytes, Json]
# Beyond this, memory matters more than time: texts are compressed, and equal documents are kept once.
_KEPT_AS_TEXT = 32 * limits.MIB


class UnreadableError(Exception):
    """A problem that leaves nothing of its source to check."""

    def __init__(self, problem: Diagnostic) -> None:
        super().__init__(problem)
        self.problem = problem


class Content:
    def __init__(self) -> None:
        self.manifests: list[Manifest] = []
        self.problems: list[Diagnostic] = []
        self.skipped: list[str] = []  # files that are another tool's
        self.patches: list[Patch] = []  # those that kustomize has applied
        self._size = 0
        self._repeats: ParseCache = {}
        self.partial = False  # objects are missing, so nothing may be concluded from an object's absence
        self.uncertainty = ""  # why the objects may differ from those really deployed, so that nothing is an error

    @staticmethod
    def of(manifests: Iterable[Manifest] = (), problems: Iterable[Diagnostic] = (), partial: bool = False) -> "Content":
        content = Content()
        content.manifests, content.problems, content.partial = list(manifests), list(problems), partial
        return content

    @staticmethod
    def skipping(label: str) -> "Content":
        content = Content()
        content.skipped = [label]
        return content

    def holding(self, manifests: Iterable[Manifest]) -> "Content":
        """The same with other objects."""
        content = Content()
        content.extend(self)
        content.manifests = list(manifests)
        return content

    def extend(self, other: "Content") -> None:
        self.manifests += other.manifests
        self.problems += other.problems
        self.skipped += other.skipped
        self.patches += other.patches
        self.partial |= other.partial
        self.uncertainty = self.uncertainty or other.uncertainty

    def add(self, source: Source, cache: ParseCache | None = None) -> None:
        """Read one document. With a cache, equal documents share one value, so that work on it can be shared too."""
        text = source.text
        self._size += len(text)
        if self._size > _KEPT_AS_TEXT:
            source, cache = source.compressed(), self._repeats if cache is None else cache
        try:
            value = parse(text) if cache is None else parse_once(text, cache, source.stored)
        except ParseError as error:
            self.problems.append(_syntax_problem(source, error))
            self.partial = True
        except LimitError as error:
            raise LimitError(f"{source.file} {error}.") from None
        else:
            if value is not None:
                self._add_value(value, source, ())

    def _add_value(self, value: Json, source: Source, root: FieldPath) -> None:
        if not isinstance(value, dict):
            what = "a list" if isinstance(value, list) else "a bare value"
            self._refuse(source, f"{'An item of the List' if root else 'The document'} is {what}, not an object")
        elif value.get("kind") == "List" and not (_is_list(value) and value.get("apiVersion")):
            self._refuse(source, "A List needs an `apiVersion` and an `items` list, if only an empty one: `items: []`")
        elif not _is_list(value):
            self.manifests.append(Manifest(value, source, root))
        elif root:
            self._refuse(source, "A List holds another List; only one level is unpacked")
        else:
            for index, item in enumerate(value["items"]):
                self._add_value(_with_kind(item, value), source, ("items", index))

    def _refuse(self, source: Source, message: str) -> None:
        lines = source.text.split("\n")
        first = next(n for n, line in enumerate(lines, 1) if line.strip() and not line.lstrip().startswith("#"))
        help = "Give each object a document of its own, with `apiVersion`, `kind` and `metadata`, and `---` between."
        self.problems.append(
            Diagnostic.at(NOT_AN_OBJECT, message, help, place_in(source, first)._replace(excerpt=None))
        )


def place_in(source: Source, line: int, column: int | None = None) -> Place:
    """The place of a line of the document. It has no excerpt if the document may hold a Secret."""
    lines = source.text.split("\n")
    line = min(line, len(lines) - (len(lines) > 1 and not lines[-1]))
    number = source.first_line + line - 1
    excerpt = None if "Secret" in source.text else line_excerpt(lines[line - 1], number, column)
    if source.origin:
        return Place(source.file, rendered_line=number, excerpt=excerpt)
    return Place(source.file, number, column, excerpt=excerpt)


def parse_once(text: str, cache: ParseCache, compressed: str | bytes = "") -> Json:
    """The value is shared, and must not be changed."""
    if (key := compressed or text) not in cache:
        cache[key] = parse(text)
    return cache[key]


def _syntax_problem(source: Source, error: ParseError) -> Diagnostic:
    place = place_in(source, error.line, error.column)
    line = "".join(source.text.split("\n")[error.line - 1 : error.line])
    if "\t" in line[: error.column]:
        help = "Indent with spaces: YAML allows no tab there."
    elif "{{" in line and not source.origin:
        help = "This looks like a template. Only a chart's templates/ folder is rendered: name the chart instead."
    else:
        help = "Check the indentation and the quotes here and on the lines above."
    return Diagnostic.at(INVALID_YAML, f"The text is not valid YAML: {error.reason}", help, place)


def _is_list(value: dict[str, Json]) -> bool:
    """Helm and kubectl go by the `items` array, whatever the kind says."""
    return isinstance(value.get("kind"), str) and isinstance(value.get("items"), list)


def _with_kind(item: Json, holder: dict[str, Json]) -> Json:
    """Items of a typed list, such as a ServiceList, may leave out their kind."""
    if isinstance(item, dict) and not item.get("kind") and not item.get("apiVersion") and holder["kind"] != "List":
        return {**item, "apiVersion": holder.get("apiVersion"), "kind": holder["kind"].removesuffix("List")}
    return item
