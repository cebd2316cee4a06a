"""The Applications that an ApplicationSet generates."""

from collections import Counter
from collections.abc import Iterator

from lintkit.crd.merging import three_way
from lintkit.discovery.argocd.application import FINALIZER, Application
from lintkit.discovery.argocd.generators import Generators, kind_of
from lintkit.discovery.argocd.templating import Templating
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.value_tree import overlay

TEMPLATE = ("spec", "template")


def generate(
    holder: Resource, generators: Generators, templating: Templating
) -> tuple[list[Application], UnavailableError | None]:
    """What the generators in sight give, and why there may be more. One that fails stops them all, as in Argo CD."""
    spec = mapping_at(holder.body, "spec")
    bodies: list[JsonObject] = []
    unseen = None
    for index, generator in enumerate(list_at(spec, "generators")):
        try:
            bodies += _filled(spec, generator, _parameter_sets(generators, generator, index), templating)
        except UnavailableError as error:
            unseen = unseen or error
    applications = [Application(body, holder, TEMPLATE) for body in bodies]
    _require_distinct_names(applications)
    return applications, unseen


def deletes_applications(holder: Resource) -> bool:
    return text_at(holder.body, "spec", "syncPolicy", "applicationsSync") not in ("create-only", "create-update")


def _parameter_sets(generators: Generators, generator: Json, index: int) -> list[JsonObject]:
    try:
        return generators.run(generator)
    except DeclarationError as error:
        raise DeclarationError(error.message, error.help, ("spec", "generators", index)) from None


def _filled(
    spec: JsonObject, generator: Json, parameter_sets: list[JsonObject], templating: Templating
) -> Iterator[JsonObject]:
    own = mapping_at(generator, kind_of(generator), "template")
    template = overlay(mapping_at(spec, "template"), _without_blanks(own))
    preserves = dig(spec, "syncPolicy", "preserveResourcesOnDeletion") is True
    if not preserves and not list_at(template, "metadata", "finalizers"):
        template = overlay(template, {"metadata": {"finalizers": [FINALIZER]}})
    for body, patch in templating.fill([template, text_at(spec, "templatePatch")], parameter_sets):
        yield _with_patch(body, patch)


def _without_blanks(template: JsonObject) -> JsonObject:
    """The CRD makes a generator's template spell out fields that it leaves to the shared one."""
    inner = {key: _without_blanks(value) if isinstance(value, dict) else value for key, value in template.items()}
    return {key: value for key, value in inner.items() if value}


def _with_patch(body: JsonObject, text: str) -> JsonObject:
    try:
        patch = mapping_at(parse(text))
    except ParseError as error:
        message = f"The filled templatePatch is not valid YAML: {error.reason}"
        raise DeclarationError(message, "Check its indentation.", ("spec", "templatePatch")) from None
    # A patch may not move an Application to another project.
    return overlay(three_way(body, {}, patch), {"spec": {"project": dig(body, "spec", "project")}})


def _require_distinct_names(applications: list[Application]) -> None:
    for name, count in Counter(application.name for application in applications).items():
        if count > 1 and "{{" not in name:
            message = f"{count} of the generated Applications are named {name}"
            help = "Build the name from parameters that differ between them."
            raise DeclarationError(message, help, (*TEMPLATE, "metadata", "name"))
