"""Which problems of its schemas a definition is refused for. That depends on its API version and on what is stored."""

from collections.abc import Iterator

from lintkit.crd.facts import fact, has
from lintkit.crd.keywords import SchemaProblem, invalid
from lintkit.crd.schema_analysis import analyse
from lintkit.crd.versions import FLAG, PlacedSchema, schema_of, schemas, to_v1
from lintkit.formats.schemas import PRESERVE, RULES, equal
from lintkit.kube.refusals import CRD_DEFAULTS_UNPRUNED, CRD_INVALID_DEFAULT, CRD_NON_STRUCTURAL
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.values import FieldPath, JsonObject, dig, mapping_at

_FLAG_PATH = ("spec", FLAG)
_SAY_FALSE = f"Write `{FLAG}: false` under spec"
_TO_KEEP = f"Unknown fields are then pruned, except under `{PRESERVE}: true`."
_WHY_IT_STAYS = {
    Client.HELM3: "Helm 3 patches only what the manifests mention, so leaving the line out keeps the stored value.",
    Client.SERVER_SIDE: "Leaving the line out keeps the stored value, even if the old manifest had it and even with "
    "--force-conflicts.",
    Client.KUBECTL: "kubectl patches only what the manifests mention, so leaving the line out keeps the stored value.",
}


class Waivers:
    """`spec` is what the server is asked to store, in the request's own version. `old` is in v1 shape."""

    def __init__(self, spec: JsonObject, beta: bool, old: JsonObject | None, minor: int) -> None:
        self.beta = beta
        self.old = old
        self.minor = minor
        self.flag = spec[FLAG]
        self.versions = (to_v1(spec) if beta else spec).get("versions", [])
        self.placed = [(placed, analyse(placed.schema, minor)) for placed in schemas(spec, beta)]
        self.before = [analyse(placed.schema, minor) for placed in schemas(old or {}, False)]

    def problems(self, manifest: JsonObject, client: Client) -> Iterator[Problem]:
        yield from self._missing_schemas()
        yield from self._flag(dig(manifest, *_FLAG_PATH) is True, client)
        for placed, found in self.placed:
            problems = [each.problem for each in found.problems if not self._is_waived(each, placed)]
            # A rule that is over its own budget may be over the schema's too, which need not be said.
            problems = list({(p.path, p.cause or p.message): p for p in reversed(problems)}.values())[::-1]
            problems += _root_with_status(placed, mapping_at(manifest, *placed.path))
            if found.breaches:
                refused = self._needs_structure()
                problems += (p if refused else p._replace(severity="warning") for p in found.breaches)
            yield from (problem._replace(path=(*placed.path, *problem.path)) for problem in problems)

    def _needs_structure(self) -> bool:
        if not self.flag or any(found.needs_structure for _, found in self.placed):
            return True
        return not self.beta and not any(found.breaches for found in self.before)

    def _missing_schemas(self) -> Iterator[Problem]:
        always = not self.beta and all(schema_of(each) is not None for each in (self.old or {}).get("versions", ()))
        for index, version in enumerate(self.versions):
            if schema_of(version) is None and (always or (not self.flag and "served" in version)):
                path: FieldPath = ("spec", "validation") if self.beta else ("spec", "versions", index, "schema")
                help = f"Give each version a schema. The least is `{{type: object, {PRESERVE}: true}}`."
                yield invalid((*path, "openAPIV3Schema"), "is required", help, "no schema")

    def _flag(self, written: bool, client: Client) -> Iterator[Problem]:
        defaults = [(*placed.path, *path) for placed, found in self.placed for path in found.defaults]
        may_default = not self.beta or any(found.defaults for found in self.before)
        if not self.flag:
            help = "Move the CRD to apiextensions.k8s.io/v1, or remove the defaults."
            if not may_default:
                for path in defaults:
                    yield Problem(CRD_INVALID_DEFAULT, path, "is not allowed in v1beta1", help)
            return
        carried = not self.beta and not written
        why = (
            "written as true"
            if written
            else "true by default in v1beta1"
            if self.beta
            else "still true in the stored CRD"
        )
        repair = f"{_SAY_FALSE}{'' if may_default else ' and move to apiextensions.k8s.io/v1'}. "
        repair += f"{_WHY_IT_STAYS[client]} {_TO_KEEP}" if carried else _TO_KEEP
        for path in defaults:
            yield Problem(
                CRD_DEFAULTS_UNPRUNED, path, f"is not allowed while spec.{FLAG} is {why}", repair, cause="defaults"
            )
        if not self.beta and not (self.old or {}).get(FLAG):
            yield invalid(
                _FLAG_PATH, "cannot be set to true in v1", f"Remove it, and write `{PRESERVE}: true` in the schema."
            )
        elif not defaults:
            if not self.beta:
                message = f"is {why}, so the first upgrade that brings a default will be refused"
                yield Problem(CRD_DEFAULTS_UNPRUNED, _FLAG_PATH, message, repair, "warning", cause="carried over")
            message = f"is {why}, so the server marks the CRD NonStructuralSchema and publishes no schema for it"
            yield Problem(CRD_NON_STRUCTURAL, _FLAG_PATH, message, f"{_SAY_FALSE}. {_TO_KEEP}", "warning", cause=FLAG)

    def _is_waived(self, each: SchemaProblem, placed: PlacedSchema) -> bool:
        if not each.waiver:
            return False
        if each.waiver == "cost":
            return has("unchanged_cost", self.minor) and all(map(self._keeps_its_schema, placed.versions[:1]))
        if each.waiver == "too-new":
            stored = (rule for found in self.before for _, schema in found.rules for rule in schema[RULES])
            return any(each.expression in (rule.get("rule"), rule.get("messageExpression")) for rule in stored)
        if each.waiver == "type" and self.beta:
            return True
        return any(other.waiver == each.waiver for found in self.before for other in found.problems)

    def _keeps_its_schema(self, version: JsonObject) -> bool:
        before = (each for each in (self.old or {}).get("versions", ()) if each.get("name") == version.get("name"))
        return any(equal(schema_of(each), schema_of(version)) for each in before)


def _root_with_status(placed: PlacedSchema, written: JsonObject) -> Iterator[Problem]:
    if not any("status" in version.get("subresources", {}) for version in placed.versions):
        return
    message = "is not allowed at the root when status is a subresource"
    for keyword in fact("not_with_status"):
        if keyword in placed.schema or written.get(keyword) in ([], {}):  # here even an empty one counts
            yield invalid((keyword,), message, "Move it under spec, or say the same in x-kubernetes-validations.")
    if placed.schema.get("type", "object") != "object":
        yield invalid(("type",), "must be object when status is a subresource", "Write `type: object`.")
