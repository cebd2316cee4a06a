"""A custom resource on its way to the server."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from lintkit.crd import contents, merging, validator
from lintkit.crd.contents import Pruner, undeclared
from lintkit.crd.decoding import judge
from lintkit.crd.definition import Definition
from lintkit.crd.validator import Dialect, Excused, missing, validate
from lintkit.formats.schemas import (
    EMBEDDED,
    IDENTITY,
    INT_OR_STRING,
    LIST_TYPE,
    MAP_KEYS,
    PRESERVE,
    child,
    equal,
    field_schema,
    has,
    item_key,
    items_by_key,
    json_type,
    missing_keys,
)
from lintkit.kube.refusals import WRONG_TYPE
from lintkit.kube.storing import drop_server_metadata, last_applied_problems, request_problems
from lintkit.kube.validation.metadata import validate_metadata
from lintkit.kube.verdict import Client, Live, Problem, RequestContext, Response
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, mapping_at

# An update may keep an invalid value, so long as it leaves that value alone.


class Pair(NamedTuple):
    """A value and its counterpart in the old object."""

    new: Json
    old: Json
    schema: JsonObject
    path: FieldPath


class Ratchet:
    def __init__(self, new: JsonObject, old: JsonObject, schema: JsonObject) -> None:
        self.root = Pair(new, old, schema, ())
        self.known: dict[FieldPath, bool] = {}
        self.keyed: dict[FieldPath, dict[str, Json]] = {}

    def excuses(self, path: FieldPath) -> bool:
        """Whether the deepest value on `path` that has a counterpart in the old object is unchanged."""
        pair, depth = self.root, 0
        while depth < len(path) and (inner := self._step(pair, path[depth])):
            pair, depth = inner, depth + 1
        # The root and its metadata hold what the server has added, which no schema declares, so they never match.
        if path[:depth] in ((), ("apiVersion",), ("kind",), ("metadata",)):
            return False
        if path[:depth] not in self.known:
            self.known[path[:depth]] = self._unchanged(pair)
        return self.known[path[:depth]]

    def _step(self, pair: Pair, step: str | int) -> Pair | None:
        new, old, schema, path = pair
        if isinstance(new, dict) and isinstance(old, dict) and step in new and step in old:
            field = field_schema(schema, str(step))
            return None if field is None else Pair(new[step], old[step], field, (*path, step))
        if isinstance(new, list) and isinstance(old, list) and isinstance(step, int):
            if path not in self.keyed:
                self.keyed[path] = items_by_key(schema, old)
            before = self.keyed[path].get(item_key(schema, new[step]))
            return None if before is None else Pair(new[step], before, child(schema, "items") or {}, (*path, step))
        return None

    def _unchanged(self, pair: Pair) -> bool:
        new, old, schema, _ = pair
        by_parts = isinstance(new, dict) or (isinstance(new, list) and schema.get(LIST_TYPE) == "map")
        if not by_parts or type(old) is not type(new) or len(old) != len(new):
            return equal(new, old)
        steps = (self._step(pair, step) for step in (new if isinstance(new, dict) else range(len(new))))
        return all(inner is not None and self._unchanged(inner) for inner in steps)


# Checks against the forms of a schema that the server derives from it, which are stricter than the schema itself.
# Server-side apply types the manifest before anything is pruned. Clients of servers before 1.25 do much the same by
# themselves, with the OpenAPI v2 document.


def _mistyped(value: Json, schema: JsonObject, path: FieldPath) -> Problem:
    return Problem(WRONG_TYPE, path, *validator.wrong_type(value, schema.get("type", "object")))


def _fits(value: Json, schema: JsonObject) -> bool:
    """Neither form tells an integer from a number, or a string with a format from any other scalar."""
    wanted, found = schema.get("type"), json_type(value)
    if wanted == "string" and schema.get("format", "byte") != "byte":
        return not isinstance(value, dict | list)
    return wanted in (None, found) or INT_OR_STRING in schema or {wanted, found} == {"integer", "number"}


def _fields(
    value: JsonObject, schema: JsonObject, path: FieldPath
) -> Iterator[tuple[FieldPath, Json, JsonObject | None]]:
    for name, inner in value.items():
        if name not in IDENTITY or (path and EMBEDDED not in schema):
            yield (*path, name), inner, field_schema(schema, name)


def apply_problems(value: Json, schema: JsonObject, path: FieldPath = (), keep: bool = False) -> Iterator[Problem]:
    keep = keep or PRESERVE in schema
    if value is None:
        return
    if not _fits(value, schema):
        yield _mistyped(value, schema, path)
    elif isinstance(value, dict):
        is_closed = not keep and ("properties" in schema or not path or EMBEDDED in schema)
        for at, inner, field in _fields(value, schema, path):
            if field is not None:
                yield from apply_problems(inner, field, at, keep)
            elif not schema.get("additionalProperties", not is_closed):
                yield undeclared(at, schema)
    elif isinstance(value, list) and (item := child(schema, "items")):
        for index, inner in enumerate(value):
            yield from _unkeyed(inner, schema, (*path, index))
            yield from apply_problems(inner, item, (*path, index), keep)


def _unkeyed(item: Json, schema: JsonObject, path: FieldPath) -> Iterator[Problem]:
    if item is None and schema.get(LIST_TYPE) in ("set", "map"):
        yield _mistyped(item, schema["items"], path)
    elif isinstance(item, dict) and MAP_KEYS in schema and missing_keys(schema, item) == schema[MAP_KEYS]:
        yield missing(schema[MAP_KEYS][0], path)


def client_problems(value: Json, schema: JsonObject, path: FieldPath = ()) -> Iterator[Problem]:
    if "nullable" in schema or PRESERVE in schema or "type" not in schema:
        return  # OpenAPI v2 cannot say these, so nothing is published about them
    if not _fits(value, schema):
        if schema["type"] != "string" or isinstance(value, dict | list):  # any scalar passes for a string
            yield _mistyped(value, schema, path)
    elif isinstance(value, dict):
        yield from _client_object(value, schema, path)
    elif isinstance(value, list) and (item := child(schema, "items")):
        for index, inner in enumerate(value):
            if inner is None:
                yield _mistyped(inner, item, (*path, index))
            else:
                yield from client_problems(inner, item, (*path, index))


def _client_object(value: JsonObject, schema: JsonObject, path: FieldPath) -> Iterator[Problem]:
    is_struct = "properties" in schema or not path
    for at, inner, field in _fields(value, schema, path):
        if inner is None:
            if not is_struct:
                yield _mistyped(inner, field or {}, at)
        elif field is not None:
            yield from client_problems(inner, field, at)
        elif is_struct:
            yield undeclared(at, schema)
    if is_struct:
        for name in schema.get("required", ()):
            if value.get(name) is None and "nullable" not in schema.get("properties", {}).get(name, {}):
                yield missing(name, path)._replace(help="Set it. Before Kubernetes 1.25 a default is not enough.")


class ResourceRequest:
    def __init__(self, manifest: JsonObject, definition: Definition, context: RequestContext) -> None:
        self.manifest = manifest
        self.context = context
        self.minor = context.minor
        self.version = definition.version(manifest["apiVersion"].rpartition("/")[2], context.minor)
        self.schema = self.version.schema
        self._judged: list[tuple[JsonObject, JsonObject | None, list[Problem]]] = []

    def create(self, client: Client) -> Response:
        return self._outcome(self.manifest, None, client)

    def replace(self, live: Live, client: Client) -> Response:
        return self._outcome(self.manifest, self._stored(live), client)

    def update(self, live: Live, client: Client) -> Response:
        if (old := self._stored(live)) is None:
            return self.create(client)
        if client is Client.SERVER_SIDE:
            merged = merging.applied(old, live.manifest, self.manifest, self.schema)
        else:
            merge = merging.two_way if client is Client.HELM3 else merging.three_way
            merged = merging.rounded(merge(old, live.manifest, self.manifest), old)
        if client is Client.KUBECTL and equal(live.manifest, self.manifest) and equal(merged, old):
            return Response(Live(old, self.manifest), self._on_the_way(client, []))  # kubectl has nothing to send
        outcome = self._outcome(merged, old, client)
        if client is Client.SERVER_SIDE and self.version.prunes:
            problems = [*map(self._explained, outcome.problems), *self._stored_problems(old)]
            return outcome._replace(problems=_distinct(problems))
        return outcome

    def _stored(self, live: Live) -> JsonObject | None:
        """The stored object as it is read with the new schema: pruned by it, and given its defaults."""
        if self.version.converts and live.stored.get("apiVersion") != self.manifest["apiVersion"]:
            return None  # only the webhook knows what it looks like in this version
        old: JsonObject = self._pruner().prune(live.stored, self.schema, (), root=True)
        old = old | {"apiVersion": self.manifest["apiVersion"]}
        if live.is_observed:
            old["metadata"] = dict(mapping_at(old, "metadata"))
            drop_server_metadata(old, self.context.namespace)
        return old

    def _pruner(self) -> Pruner:
        return Pruner(self.minor, keep_unknown=not self.version.prunes)

    def _outcome(self, sent: JsonObject, old: JsonObject | None, client: Client) -> Response:
        stored = judged = self._prepared(sent, pruner := self._pruner())
        if client is Client.SERVER_SIDE:  # an applied object is validated first, and pruned only as it is stored
            judged = self._prepared(sent, Pruner(self.minor, keep_unknown=True))
        problems = self._on_the_way(client, pruner.dropped) + self._judge(judged, old)
        return Response(Live(stored, self.manifest), _distinct(problems))

    def _prepared(self, sent: JsonObject, pruner: Pruner) -> JsonObject:
        prepared = {"metadata": {}, **pruner.prune(sent, self.schema, (), root=True)}
        if self.version.has_status:
            prepared.pop("status", None)
        return prepared

    @cached_property
    def _as_written(self) -> Pruner:
        pruner = self._pruner()
        pruner.prune(self.manifest, self.schema, (), root=True)
        return pruner

    @cached_property
    def _too_large(self) -> list[Problem]:
        return request_problems(self.manifest)

    def _on_the_way(self, client: Client, dropped: list[Problem]) -> list[Problem]:
        """What is refused or lost before the server validates. `dropped` is what it prunes from this request."""
        on_server = has("server_validation", self.minor)
        errors = self._as_written.errors
        if not on_server and not self.version.prunes:  # nothing is published for the client to check against
            errors = [misfit for misfit in errors if misfit.kind == "type"]
        found = judge(errors, client, self.minor) + self._too_large
        if client is Client.KUBECTL and not self._too_large:
            found += last_applied_problems(self.manifest, self.context.namespace)
        if self.version.prunes and not on_server:
            found += client_problems(self.manifest, self.schema)
        if self.version.prunes and client is Client.SERVER_SIDE:
            found += apply_problems(self.manifest, self.schema)
            found += contents.repeats(self.manifest, self.schema)
        if client is Client.KUBECTL and on_server:
            found += dropped
        lost = (problem for problem in self._as_written.dropped if dig(self.manifest, *problem.path) is not None)
        return found + [problem._replace(severity="warning") for problem in lost]

    def _explained(self, problem: Problem) -> Problem:
        if not problem.message.startswith("is null") or dig(self.manifest, *problem.path) != {}:
            return problem
        message = "is emptied, which server-side apply turns into a null that the schema refuses"
        return problem._replace(message=message, help="Leave the key out instead of writing {}.")

    def _stored_problems(self, old: JsonObject) -> list[Problem]:
        """Server-side apply must type the stored object too, even to replace the value that does not fit."""
        help = "Correct the stored object first with `kubectl patch`, or upgrade once with `--server-side=false`."
        errors = (p for p in apply_problems(old, self.schema) if p.rule == WRONG_TYPE)
        changed = (p for p in errors if not equal(dig(old, *p.path), dig(self.manifest, *p.path)))
        return [p._replace(message=f"in the stored object {p.message}", help=help, old_path=p.path) for p in changed]

    def _judge(self, stored: JsonObject, old: JsonObject | None) -> list[Problem]:
        """The clients nearly always bring the server the same object."""
        for other, other_old, problems in self._judged:
            if equal(other, stored) and equal(other_old, old):
                return problems
        self._judged.append((stored, old, problems := self._validate(stored, old)))
        return problems

    def _validate(self, stored: JsonObject, old: JsonObject | None) -> list[Problem]:
        ratchets = old is not None and has("ratcheting", self.minor)
        excused: Excused = Ratchet(stored, old or {}, self.schema).excuses if ratchets else _never
        found = validate_metadata({**stored["metadata"], "namespace": self.context.namespace}, self.minor)
        found += validate(stored, self.schema, Dialect(self.minor), excused)
        found += contents.scale_problems(stored, self.version.scale)
        found += contents.embedded_problems(stored, self.schema, self.minor)
        if (repeated := contents.repeats(stored, self.schema)) and not contents.repeats(old, self.schema):
            found += repeated
        if self.version.rules and not any(map(_stops_rules, found)):
            found += self.version.rules.problems(stored, old, excused)
        return found


def _never(path: FieldPath) -> bool:
    return False


def _stops_rules(problem: Problem) -> bool:
    """A rule would only stumble over the same thing again."""
    return problem.rule == WRONG_TYPE or problem.message == "is required"


def _distinct(problems: list[Problem]) -> list[Problem]:
    """Several stages can find one fault. Errors come before the warnings that they make idle."""
    first: dict[Json, Problem] = {}
    for problem in problems:
        first.setdefault((problem.rule, problem.path, problem.message), problem)
    return list(first.values())
