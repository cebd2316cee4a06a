"""A CustomResourceDefinition on its way to the server, and the package's other request."""

from collections.abc import Iterator
from functools import cached_property

from lintkit.crd import merging
from lintkit.crd.decoding import ALL_FIELDS, decode, judge
from lintkit.crd.definition import FLAG, SHARED, is_beta, schemas, stored_spec, to_beta, to_v1, with_defaults
from lintkit.crd.resource import ResourceRequest
from lintkit.crd.schema_analysis import Waivers
from lintkit.crd.spec import approval_problems, conversion_problems, spec_problems
from lintkit.formats.schemas import equal, has
from lintkit.kube.refusals import CRD_VERSION_DROPPED, IMMUTABLE_FIELD, MISSING_FIELD, WRONG_TYPE
from lintkit.kube.storing import last_applied_problems, request_problems
from lintkit.kube.validation.metadata import validate_metadata
from lintkit.kube.verdict import Client, Live, Problem, RequestContext, Response
from lintkit.manifest.values import JsonObject, dig, list_at, mapping_at, show, text_at

__all__ = ["DefinitionRequest", "ResourceRequest", "same_definition"]

_LAST_WITH_BETA = 21
_IMMUTABLE = (("group",), ("scope",), ("names", "plural"), ("names", "kind"))


def same_definition(old_manifest: JsonObject, new_manifest: JsonObject) -> bool:
    """Whether the two would be stored with the same spec."""
    return equal(stored_spec(old_manifest, ALL_FIELDS), stored_spec(new_manifest, ALL_FIELDS))


class DefinitionRequest:
    def __init__(self, manifest: JsonObject, context: RequestContext) -> None:
        self.manifest, self.context = manifest, context
        self.beta = is_beta(manifest)
        self.minor = min(context.minor, _LAST_WITH_BETA) if self.beta else context.minor
        self.decoded, self.errors = decode(manifest, "BetaDefinition" if self.beta else "Definition", self.minor)
        self.written = self.decoded.get("spec", {})
        self.metadata = {key: value for key, value in self.decoded.get("metadata", {}).items() if key != "namespace"}

    def create(self, client: Client) -> Response:
        outcome = self._outcome(with_defaults(self.written, self.beta), None, client)
        if client is Client.KUBECTL and outcome.problems and has("server_validation", self.minor):
            return self._created_without_nulls(outcome)
        return outcome

    def _created_without_nulls(self, as_written: Response) -> Response:
        """kubectl leaves nulls out of what it creates, but not out of a list that it patches."""
        from lintkit.kube.three_way import without_nulls

        if (sent := without_nulls(self.manifest)) == self.manifest:
            return as_written
        live, problems = DefinitionRequest(sent, self.context).create(Client.KUBECTL)
        if any(problem.severity == "error" for problem in problems):
            return as_written
        later = "; kubectl gets past this once, by dropping a null, and the next apply is refused"
        refusals = (problem for problem in as_written.problems if problem.severity == "error")
        problems += (p._replace(severity="warning", message=p.message + later) for p in refusals)
        return Response(live._replace(manifest=self.manifest), problems)

    def replace(self, live: Live, client: Client) -> Response:
        return self._outcome(with_defaults(self.written, self.beta), self._as_modelled(live).stored, client)

    def _as_modelled(self, live: Live) -> Live:
        if not live.is_observed:
            return live
        return live._replace(stored=live.stored | {"spec": stored_spec(live.stored, self.minor)})

    def update(self, live: Live, client: Client) -> Response:
        live = self._as_modelled(live)
        outcome = self._outcome(self._merged(live, client), live.stored, client)
        if client is Client.HELM3 and not self.beta:
            outcome.problems.extend(self._unpatchable(live.manifest))
        return outcome

    def _merged(self, live: Live, client: Client) -> JsonObject:
        """The spec that the server is asked to store. It shows the client the old one in the request's version."""
        stored = to_beta(live.stored["spec"]) if self.beta else live.stored["spec"]
        old, new = mapping_at(live.manifest, "spec"), mapping_at(self.manifest, "spec")
        moves = is_beta(live.manifest) != self.beta
        if client is not Client.SERVER_SIDE:
            merged = (merging.two_way if client is Client.HELM3 and self.beta else merging.three_way)(stored, old, new)
        else:
            merged = merging.applied(stored, self._removable(old, moves), new, {})
        # Lists are replaced whole, so the decoded ones can stand in and need not be read again.
        known = {"versions": self.written["versions"]} if "versions" in self.written else {}
        known = known if merged.get("versions") is new.get("versions") else {}
        rest = {key: value for key, value in merged.items() if key not in known}
        spec = {**decode(rest, "BetaSpec" if self.beta else "Spec", self.minor)[0], **known}
        had_service = dig(live.stored, "spec", "conversion", "webhook", "clientConfig", "service")
        return with_defaults(
            spec, self.beta, port=0 if moves and client is Client.SERVER_SIDE and not had_service else 443
        )

    def _removable(self, old: JsonObject, moves: bool) -> JsonObject:
        """What server-side apply removes unless the new manifest has it: never v1beta1's flag or what it shares."""
        if not moves:
            return {key: old[key] for key in old if not self.beta or key not in (FLAG, *SHARED.values())}
        spec = decode(old, "Spec" if self.beta else "BetaSpec", self.minor)[0]
        converted = to_beta(spec) if self.beta else to_v1(spec)
        return {key: converted[key] for key in ("conversion", "names") if key in spec}

    def _unpatchable(self, old: JsonObject) -> Iterator[Problem]:
        """Helm 3 looks up how to merge each list or map that changes, and fails on one that it does not know."""
        for kind, problem in self.errors:
            before, after = dig(old, *problem.path), dig(self.manifest, *problem.path)
            in_a_list = any(isinstance(step, int) for step in problem.path)
            both_hold = isinstance(after, dict | list) and type(before) is type(after)
            if kind == "unknown" and not in_a_list and both_hold and before != after:
                yield problem

    @cached_property
    def _too_large(self) -> list[Problem]:
        return request_problems(self.manifest)

    def _outcome(self, spec: JsonObject, stored: JsonObject | None, client: Client) -> Response:
        old = stored and stored["spec"]
        in_v1 = to_v1(spec) if self.beta else spec
        problems = [
            *validate_metadata(self.metadata, self.minor),
            *spec_problems(self.metadata.get("name", ""), spec, self.beta),
            *conversion_problems(in_v1, self.beta, old, self.minor),
            *Waivers(spec, self.beta, old, self.minor).problems(self.manifest, client),
            *self._too_large,
        ]
        if client is Client.KUBECTL and not self._too_large:
            problems += last_applied_problems(self.manifest, "")
        if not self.beta:
            problems += approval_problems(self.metadata, spec.get("group", ""), stored and stored["metadata"])
        kept = list(filter(None, map(text_at, list_at(stored, "status", "storedVersions"))))
        if old and not equal(old, in_v1):
            problems += [*_refused_changes(old, in_v1, kept), *self._harmful_changes(old, spec, in_v1)]
        storage = [each.get("name", "") for each in in_v1.get("versions", ()) if "storage" in each and "name" in each][
            :1
        ]
        result = {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": self.metadata,
            "spec": in_v1,
            "status": {"storedVersions": list(dict.fromkeys([*kept, *storage]))},
        }
        return Response(Live(result, self.manifest), _with_misfits(judge(self.errors, client, self.minor), problems))

    def _harmful_changes(self, old: JsonObject, spec: JsonObject, in_v1: JsonObject) -> Iterator[Problem]:
        from lintkit.crd import changes

        yield from changes.version_changes(old, in_v1)
        for placed in schemas(spec, self.beta):
            yield from changes.schema_changes(old, placed, not spec[FLAG], self.minor)


def _with_misfits(errors: list[Problem], problems: list[Problem]) -> list[Problem]:
    """A value that could not be read is not also missing, and a missing one is reported once."""
    unread = {problem.path for problem in errors if problem.rule == WRONG_TYPE}
    if unread:
        problems = [p for p in problems if not any(p.path[:depth] in unread for depth in range(len(p.path) + 1))]
    refused = {problem.path for problem in problems if problem.severity == "error"}
    return [p for p in errors if p.rule != MISSING_FIELD or p.path not in refused] + problems


def _refused_changes(old: JsonObject, new: JsonObject, stored_versions: list[str]) -> Iterator[Problem]:
    for steps in _IMMUTABLE:
        if (before := dig(old, *steps)) != (after := dig(new, *steps)) and before and after:
            message = f"is immutable: it was {show(before)} and would be {show(after)}"
            help = "Keep the old value. Deleting the CRD to change it deletes all of its resources too."
            yield Problem(IMMUTABLE_FIELD, ("spec", *steps), message, help, old_path=("spec", *steps))
    names = [version.get("name") for version in new.get("versions", ())]
    for name in stored_versions:
        if name not in names:
            help = (
                f"Keep {name} in the list, with `served: false` and `storage: false` if you like. It can go once every "
                "resource has been written again and it has been taken out of the CRD's status.storedVersions."
            )
            message = f"drops {name}, in which resources may still be stored"
            yield Problem(CRD_VERSION_DROPPED, ("spec", "versions"), message, help, old_path=("spec", "versions"))
