"""Misspelt fields of Flux's and Argo CD's own objects, whose CRDs are seldom in sight."""

from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks.registry import on_outcome
from lintkit.deploy.operation import Outcome
from lintkit.diagnostic import Diagnostic
from lintkit.kube.refusals import UNKNOWN_FIELD
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, format_path, list_at, mapping_at


@on_outcome(UNKNOWN_FIELD)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    for resource, installed in outcome.unmapped:
        if installed is None and (fields := fields_of(resource)):
            for path, known in _unknown(mapping_at(resource.body, "spec"), fields["spec"], ("spec",)):
                is_beta = "beta" in resource.manifest.api_version
                if not (is_beta and path[-1] in table("flux.yaml")["only_in_beta_versions"]):
                    yield _misspelt(resource, path, known, fields)


def fields_of(resource: Resource) -> JsonObject:
    group, kind = resource.key[:2]
    return (
        mapping_at(table("gitops-fields.yaml"), f"{group}/{kind}")
        if group.endswith(("fluxcd.io", "argoproj.io"))
        else {}
    )


def _unknown(value: Json, known: Json, above: FieldPath) -> Iterator[tuple[FieldPath, JsonObject]]:
    if isinstance(known, list):
        for index, item in enumerate(list_at(value)):
            yield from _unknown(item, known[0], (*above, index))
    elif known:
        for key, item in mapping_at(value).items():
            if key in known:
                yield from _unknown(item, known[key], (*above, key))
            elif item is not None:
                yield (*above, key), known


def _misspelt(resource: Resource, path: FieldPath, known: JsonObject, fields: JsonObject) -> Diagnostic:
    """Another version of Flux or Argo CD has other fields, so a name that is like none of these is only a note."""
    from lintkit.kube.spelling import nearest

    name = str(path[-1])
    message = (
        f"{resource}: {format_path(path)} is not a field of {resource.key.kind}, so it is refused or has no effect"
    )
    if close := nearest(name, known):
        return Diagnostic(UNKNOWN_FIELD, "warning", resource, path, message, f"Did you mean {close}?")
    if homes := list(_homes(name, fields, ())):
        help = f"Did you mean to put it in {format_path(min(homes, key=len))}? Check its indentation."
        return Diagnostic(UNKNOWN_FIELD, "warning", resource, path, message, help)
    return Diagnostic(UNKNOWN_FIELD, "note", resource, path, message, "Remove it, unless your version has it.")


def _homes(name: str, known: Json, above: FieldPath) -> Iterator[FieldPath]:
    known = known[0] if isinstance(known, list) else known
    for key, inner in mapping_at(known).items():
        yield from [above] if key == name else _homes(name, inner, (*above, key))
