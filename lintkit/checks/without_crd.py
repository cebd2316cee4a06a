"""A custom resource whose CRD the input lacks: its metadata, and how it fits a substitute schema."""

from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.checks.server_answers import diagnostic_of
from lintkit.deploy.operation import ObjectProblem, Outcome
from lintkit.diagnostic import Diagnostic
from lintkit.formats.spelling import closest
from lintkit.kube.refusals import INVALID_NAME, UNKNOWN_FIELD, WRONG_TYPE
from lintkit.kube.verdict import Problem
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, format_path
from lintkit.rule import Certainty

_OTHER_VERSION = "the schema is from a catalogue, and the cluster's CRD may be of another version"


@on_outcome()
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    for resource, installed in outcome.unmapped:
        if installed is None and outcome.subject(resource) is None:
            yield from _metadata(resource, outcome)
            yield from _contents(resource, outcome)


def has_substitute(resource: Resource, outcome: Outcome) -> bool:
    from lintkit.crd.substitutes import deployer_schema

    return bool(deployer_schema(*resource.key[:2]) or _in_catalogue(resource, outcome) is not None)


def _in_catalogue(resource: Resource, outcome: Outcome) -> JsonObject | None:
    schemas = (each.schema(resource.manifest.api_version, resource.key.kind) for each in outcome.before.catalogues)
    return next((schema for schema in schemas if schema is not None), None)


def _is_only_found(resource: Resource, outcome: Outcome) -> bool:
    """A file that lies in a folder may be a patch, or the input of a tool that only borrows Kubernetes' form."""
    return resource.manifest.source.walked and not outcome.deployer.advice


def _metadata(resource: Resource, outcome: Outcome) -> Iterator[Diagnostic]:
    from lintkit.crd.substitutes import metadata_problems

    client = outcome.deployer.client_for(resource)
    for problem in metadata_problems(resource.manifest, client, outcome.server.minor):
        felt = outcome.deployer.outcome_of(problem, resource, outcome.server.minor)
        found = diagnostic_of(ObjectProblem(resource, felt), client)
        is_another_tools = problem.rule in (UNKNOWN_FIELD, INVALID_NAME) and not has_substitute(resource, outcome)
        if is_another_tools and _is_only_found(resource, outcome):
            certainty = Certainty.POSSIBLE if problem.rule == UNKNOWN_FIELD else Certainty.LIKELY
            found = found.doubted(certainty, "the kind is not known, so the file may be another tool's")
        yield found


def _contents(resource: Resource, outcome: Outcome) -> Iterator[Diagnostic]:
    from lintkit.crd.substitutes import deployer_schema, misfits

    if schema := deployer_schema(*resource.key[:2]):
        for problem in misfits(resource.body, schema, outcome.server.minor):
            yield from _of_deployers_kind(resource, problem, schema, outcome)
    elif schema := _in_catalogue(resource, outcome):
        for problem in misfits(resource.body, schema, outcome.server.minor):
            yield _diagnostic(resource, problem, outcome).doubted(Certainty.LIKELY, _OTHER_VERSION)


def _diagnostic(resource: Resource, problem: Problem, outcome: Outcome) -> Diagnostic:
    if problem.rule == UNKNOWN_FIELD:
        problem = problem._replace(message=f"is not a field of {resource.key.kind}, so it is refused or has no effect")
    return diagnostic_of(ObjectProblem(resource, problem), outcome.deployer.client)


def _of_deployers_kind(
    resource: Resource, problem: Problem, schema: JsonObject, outcome: Outcome
) -> Iterator[Diagnostic]:
    """Types are the same in every version of Flux and Argo CD. Fields and their choices come and go."""
    from lintkit.crd.substitutes import was_in_beta

    found, is_beta = _diagnostic(resource, problem, outcome), "beta" in resource.manifest.api_version
    if problem.rule == UNKNOWN_FIELD:
        if not (is_beta and was_in_beta(str(problem.path[-1]))):
            yield _misspelt(found, schema)
    elif problem.rule != WRONG_TYPE and (is_beta or problem.message.endswith("is not allowed")):
        yield found.doubted(Certainty.LIKELY, "another version of the CRD may accept this")
    elif problem.rule != WRONG_TYPE and _is_only_found(resource, outcome):
        yield found.doubted(Certainty.LIKELY, "a patch may complete the object before it is applied")
    else:
        yield found


def _misspelt(found: Diagnostic, schema: JsonObject) -> Diagnostic:
    """A name that is like none of the known ones may be another version's, and so is only a note."""
    name, holder = str(found.path[-1]), schema
    for step in found.path[:-1]:
        holder = holder["items"] if isinstance(step, int) else holder["properties"][step]
    if closest(name, holder["properties"]):
        return found._replace(level="warning")
    if homes := list(_homes(name, schema, ())):
        help = f"Did you mean to put it in {format_path(min(homes, key=len))}? Check its indentation."
        return found._replace(level="warning", help=help)
    return found._replace(level="note", help="Remove it, unless your version has it.")


def _homes(name: str, schema: JsonObject, above: FieldPath) -> Iterator[FieldPath]:
    for key, inner in (dig(schema.get("items", schema), "properties") or {}).items():
        yield from [above] if key == name else _homes(name, inner, (*above, key))
