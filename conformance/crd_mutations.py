"""Mutations of CRDs, of their updates, and of custom resources."""

import copy
from collections.abc import Callable
from random import Random

from conformance import crd_expressions as cel
from conformance import crd_schemas as schemas
from conformance.edits import REMOVE, Edit, random_edit, walk
from conformance.mutations import Generator, Mutation
from lintkit.crd.request import DefinitionRequest
from lintkit.kube.verdict import Client, RequestContext
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, show

_RULES = "x-kubernetes-validations"
_LAST_WITH_BETA = 21
_FIRST_WITH_RULES = 25
_SERVICE = {"name": "convert", "namespace": "default", "path": "/convert"}


def definition(unique: str, spec_schema: JsonObject, beta: bool = False) -> JsonObject:
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": copy.deepcopy(spec_schema)}}}
    spec: JsonObject = {
        "group": f"{unique}.example.com",
        "scope": "Namespaced",
        "names": {"plural": "widgets", "kind": "Widget"},
    }
    version = {"name": "v1", "served": True, "storage": True}
    spec |= {"version": "v1", "validation": schema} if beta else {"versions": [{**version, "schema": schema}]}
    return {
        "apiVersion": f"apiextensions.k8s.io/{'v1beta1' if beta else 'v1'}",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"widgets.{unique}.example.com"},
        "spec": spec,
    }


def resource(unique: str, spec: Json) -> JsonObject:
    return {"apiVersion": f"{unique}.example.com/v1", "kind": "Widget", "metadata": {"name": unique}, "spec": spec}


def _is_beta(rng: Random, minor: int) -> bool:
    return minor <= _LAST_WITH_BETA and rng.random() < 0.6


def _furnished(rng: Random, unique: str, minor: int, placeholder: bool = False) -> JsonObject:
    """A valid definition with some of everything that stands outside the schema."""
    beta, size = _is_beta(rng, minor), {"type": "integer"}
    crd = definition(unique, {"type": "object", "properties": {"size": size}}, beta)
    spec = crd["spec"]
    holder = spec if beta else spec["versions"][0]
    scale = {"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.size", "labelSelectorPath": ".status.on"}
    column = {"name": "Size", "type": "integer", "format": "int32", "JSONPath" if beta else "jsonPath": ".spec.size"}
    config: Json = rng.choice(
        [{"service": _SERVICE}, {"service": {**_SERVICE, "port": 443}}, {"url": "https://a.test/b"}]
    )
    if placeholder:  # a CRD that is created with one is never served, and the suite would wait for it
        config = {**config, **rng.choice([{}, {"caBundle": "Cg=="}])}
    webhook = {"conversionReviewVersions": ["v1"], "webhookClientConfig" if beta else "clientConfig": config}
    options: list[tuple[JsonObject, JsonObject]] = [
        (spec["names"], {"singular": "widget", "listKind": "Widgets", "shortNames": ["wd"], "categories": ["all"]}),
        (holder, {"subresources": {"status": {}, "scale": scale}}),
        (holder, {"additionalPrinterColumns": [column]}),
        (holder, {} if minor < 31 else {"selectableFields": [{"jsonPath": ".spec.size"}]}),
        (holder, {} if beta or minor < 19 else {"deprecated": True, "deprecationWarning": "Use v2."}),
        (spec, {"preserveUnknownFields": beta and rng.random() < 0.5}),
        (
            spec,
            {
                "preserveUnknownFields": False,
                "conversion": {"strategy": "Webhook", **(webhook if beta else {"webhook": webhook})},
            },
        ),
    ]
    for target, extra in options:
        if rng.random() < 0.4:
            target.update(copy.deepcopy(extra))
    if rng.random() < 0.4:
        first = {"name": "v1", "served": True, "storage": True} if beta else holder
        spec["versions"] = [first, {**copy.deepcopy(first), "name": "v2", "storage": False}]
    return crd


def _spec_edit(rng: Random, crd: JsonObject) -> Edit:
    """The name and the group stay, so that no two mutations meet."""
    while True:
        edit = random_edit(rng, crd)
        if edit.path[0] == "spec" and edit.path[1:] not in ((), ("group",)):
            return edit


def _schema_edit(rng: Random, crd: JsonObject) -> Edit:
    nodes: list[FieldPath] = [
        path
        for path, node in walk(crd)
        if isinstance(node, dict)
        and "default" not in path
        and (path[-1] in ("openAPIV3Schema", "items") or path[-2:-1] == ("properties",))
    ]
    path, keyword = rng.choice(nodes), rng.choice([*schemas.KEYWORDS, *["default", _RULES, "pattern"] * 4])
    if rng.random() < 0.15 and (node := dig(crd, *path)):
        return Edit((*path, rng.choice(list(node))), REMOVE)
    return Edit((*path, keyword), rng.choice(schemas.KEYWORDS[keyword]))


def _with_random_schema(rng: Random, unique: str, minor: int) -> JsonObject:
    beta = _is_beta(rng, minor)
    crd = definition(unique, schemas.schema(rng), beta)
    if beta and rng.random() < 0.4:
        crd["spec"]["preserveUnknownFields"] = rng.random() < 0.3
    if rng.random() < 0.3:
        (crd["spec"] if beta else crd["spec"]["versions"][0])["subresources"] = {"status": {}}
    return crd


def _accepted(make: Callable[[], JsonObject], minor: int) -> JsonObject:
    """Draws until lintkit accepts the definition. If the server then does not, that shows as a missed refusal."""
    while True:
        request = DefinitionRequest(crd := make(), RequestContext(minor, "", lambda key: None))
        if not any(problem.severity == "error" for problem in request.create(Client.SERVER_SIDE).problems):
            return crd


def _spec(rng: Random, unique: str, minor: int) -> Mutation:
    edit = _spec_edit(rng, crd := _furnished(rng, unique, minor))
    return Mutation(f"CRD: {edit}", edit.applied_to(crd))


def _schema(rng: Random, unique: str, minor: int) -> Mutation:
    edit = _schema_edit(rng, crd := _with_random_schema(rng, unique, minor))
    return Mutation(f"CRD: {edit}", edit.applied_to(crd))


def _spec_update(rng: Random, unique: str, minor: int) -> Mutation:
    old = _furnished(rng, unique, minor)
    if rng.random() < 0.5:
        return Mutation("CRD upgrade: to other settings", _furnished(rng, unique, minor, placeholder=True), old)
    edit = _spec_edit(rng, old)
    return Mutation(f"CRD upgrade: {edit}", edit.applied_to(old), old)


def _schema_update(rng: Random, unique: str, minor: int) -> Mutation:
    def spoiled() -> JsonObject:
        crd = _with_random_schema(rng, unique, minor)
        return _schema_edit(rng, crd).applied_to(crd) if rng.random() < 0.6 else crd

    return Mutation("CRD upgrade: to another schema", spoiled(), _accepted(spoiled, minor))


def _rule(rng: Random, unique: str, minor: int) -> Mutation:
    """The rule stands in a list, whose length decides how much the rule may cost."""
    text = cel.expression(rng, slips=0.08)
    text = cel.mistyped(rng, text) if rng.random() < 0.2 else text
    schema = {**cel.SCHEMA, _RULES: [{"rule": text}]}
    if rng.random() < 0.5:
        schema = {"type": "array", "maxItems": int(10 ** rng.uniform(0, 7)), "items": schema}
    return Mutation(f"CRD rule: {text}", definition(unique, schema))


def _resource(rng: Random, unique: str, minor: int, update: bool = False) -> Mutation:
    crd = _accepted(lambda: definition(unique, schemas.schema(rng)), minor)
    schema = dig(crd, "spec", "versions", 0, "schema", "openAPIV3Schema", "properties", "spec")
    new, old = schemas.value(rng, schema, 0.1), resource(unique, schemas.value(rng, schema, 0)) if update else None
    return Mutation(f"custom resource: {show(new)}", resource(unique, new), old, (crd,))


def _ruled_resource(rng: Random, unique: str, minor: int, update: bool = False) -> Mutation:
    if minor < _FIRST_WITH_RULES:
        return _resource(rng, unique, minor, update)
    rule: JsonObject = {}

    def make() -> JsonObject:
        rule["rule"] = cel.expression(rng)
        return definition(unique, {**cel.SCHEMA, _RULES: [rule]})

    crd, new = _accepted(make, minor), cel.value(rng)
    reordered = {name: each[::-1] if name in ("tags", "entries") else each for name, each in new.items()}
    old = resource(unique, rng.choice([reordered, cel.value(rng)])) if update else None
    return Mutation(f"custom resource under the rule {rule['rule']}", resource(unique, new), old, (crd,))


GENERATORS: dict[str, Generator] = {
    "crd-spec": _spec,
    "crd-schema": _schema,
    "crd-rule": _rule,
    "crd-spec-update": _spec_update,
    "crd-schema-update": _schema_update,
    "resource": _resource,
    "resource-update": lambda rng, unique, minor: _resource(rng, unique, minor, update=True),
    "resource-rule": _ruled_resource,
    "resource-rule-update": lambda rng, unique, minor: _ruled_resource(rng, unique, minor, update=True),
}
