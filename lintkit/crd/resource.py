"""A custom resource on its way to the server."""

from functools import cached_property

from lintkit.crd import contents, merging, published
from lintkit.crd.constraints import Dialect
from lintkit.crd.decoding import judge
from lintkit.crd.definition import Definition
from lintkit.crd.facts import has
from lintkit.crd.pruning import Pruner
from lintkit.crd.ratcheting import Ratchet
from lintkit.crd.validator import Excused, validate
from lintkit.formats.schemas import equal
from lintkit.kube.refusals import WRONG_TYPE
from lintkit.kube.sizes import last_applied_problems, request_problems
from lintkit.kube.storing import drop_server_metadata
from lintkit.kube.validation.metadata import validate_metadata
from lintkit.kube.verdict import Client, Context, Live, Problem, Response
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, mapping_at


class ResourceRequest:
    def __init__(self, manifest: JsonObject, definition: Definition, context: Context) -> None:
        self.manifest = manifest
        self.context = context
        self.minor = context.minor
        self.version = definition.version(manifest["apiVersion"].rpartition("/")[2], context.minor)
        self.schema = self.version.schema
        self._judged: list[tuple[JsonObject, JsonObject | None, list[Problem]]] = []

    def create(self, client: Client) -> Response:
        return self._outcome(self.manifest, None, client)

    def update(self, live: Live, client: Client) -> Response:
        if self.version.converts and live.stored.get("apiVersion") != self.manifest["apiVersion"]:
            return self.create(client)  # only the webhook knows what the old object looks like in this version
        # The stored object is read with the new schema: pruned by it, and given its defaults.
        old = {
            **self._pruner().prune(live.stored, self.schema, (), root=True),
            "apiVersion": self.manifest["apiVersion"],
        }
        if live.is_observed:
            old["metadata"] = dict(mapping_at(old, "metadata"))
            drop_server_metadata(old, self.context.namespace)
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
            found += published.client_problems(self.manifest, self.schema)
        if self.version.prunes and client is Client.SERVER_SIDE:
            found += published.apply_problems(self.manifest, self.schema)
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
        errors = (p for p in published.apply_problems(old, self.schema) if p.rule == WRONG_TYPE)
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
