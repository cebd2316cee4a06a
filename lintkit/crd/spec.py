"""What the server refuses in a decoded and defaulted definition, outside its schemas."""

import re
from collections.abc import Iterator

from lintkit.crd.definition import COLUMNS, FLAG, SHARED, schema_of
from lintkit.crd.rules import follow
from lintkit.crd.structure import invalid
from lintkit.formats.names import dns1035_label_fault, dns_subdomain_fault, is_dns_subdomain
from lintkit.formats.schemas import equal, fact, has
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, JsonObject, show, text_at

APPROVAL = "api-approved.kubernetes.io"

_LABEL = "Use at most 63 lower-case letters, digits and '-', starting with a letter and not ending in '-'."
_SCALE_ROOTS = {
    "specReplicasPath": (".spec.",),
    "statusReplicasPath": (".status.",),
    "labelSelectorPath": (".spec.", ".status."),
}


def required(path: FieldPath, help: str = "Set it.") -> Problem:
    return invalid(path, "is required", help, f"{path[-1]} is required")


def among(holder: JsonObject, path: FieldPath, choices: list[str]) -> Iterator[Problem]:
    help, value = f"Use one of: {', '.join(choices)}.", holder.get(str(path[-1]))
    if value not in choices:
        yield invalid(path, f"is {show(value)}, which is not supported", help) if value else required(path, help)


def label(text: str, path: FieldPath, any_case: bool = False) -> Iterator[Problem]:
    if not text and isinstance(path[-1], str):
        yield required(path)
    elif fault := dns1035_label_fault(text.lower() if any_case else text):
        help = _LABEL.replace("lower-case ", "") if any_case else _LABEL
        yield invalid(path, f"is {show(text)}, which is no valid name: {fault}", help)


def spec_problems(name: str, spec: JsonObject, beta: bool) -> Iterator[Problem]:
    yield from _names(name, spec)
    yield from among(spec, ("spec", "scope"), ["Namespaced", "Cluster"])
    yield from _versions(spec)
    for index, version in enumerate(spec.get("versions", ())):
        yield from _version(version, ("spec", "versions", index), beta)
    if beta:
        yield from _shared(spec)
        yield from _extras(spec, ("spec",), beta)
    else:
        yield from _selectable_apart(spec.get("versions", []))


def _names(name: str, spec: JsonObject) -> Iterator[Problem]:
    group, names, at = spec.get("group", ""), spec["names"], ("spec", "names")
    if not group:
        yield required(("spec", "group"))
    elif fault := dns_subdomain_fault(group) or ("" if "." in group else "it has no dot"):
        yield invalid(("spec", "group"), f"is {show(group)}, which is no domain: {fault}", "Use one like example.com.")
    if group and "plural" in names and name != (whole := f"{names['plural']}.{group}"):
        yield invalid(("metadata", "name"), "is not the plural, a dot and the group", f"Name it {whole}.")
    yield from label(names.get("plural", ""), (*at, "plural"))
    if faults := list(label(names.get("kind", ""), (*at, "kind"), any_case=True)):
        yield from faults  # the names that default to it would say the same again
    else:
        yield from label(names["singular"], (*at, "singular"))
        yield from label(names["listKind"], (*at, "listKind"), any_case=True)
        if names["kind"] == names["listKind"]:
            yield invalid((*at, "listKind"), "is the same as kind", "Remove it, so that it defaults to kind + List.")
    for key in ("shortNames", "categories"):
        for index, each in enumerate(names.get(key, ())):
            yield from label(each, (*at, key, index))


def _versions(spec: JsonObject) -> Iterator[Problem]:
    versions, at = spec.get("versions", []), ("spec", "versions")
    if (count := sum("storage" in version for version in versions)) != 1:
        yield invalid(at, f"has {count} versions for storage", "Write `storage: true` in exactly one version.")
    seen = set()
    for index, name in enumerate(version.get("name") for version in versions):
        if name in seen:
            yield invalid((*at, index, "name"), f"repeats {show(name)}", "List each version once.")
        seen.add(name)
    if versions and "version" in spec and spec["version"] != versions[0].get("name"):
        message = f"is {show(spec['version'])}, but the first of spec.versions is {show(versions[0].get('name'))}"
        help = "Write both, and make them agree. An upgrade keeps the stored value of the one that is left out."
        yield invalid(("spec", "version"), message, help)


def _version(version: JsonObject, at: FieldPath, beta: bool) -> Iterator[Problem]:
    yield from label(version.get("name", ""), (*at, "name"))
    if (warning := version.get("deprecationWarning")) is not None:
        if "deprecated" not in version:
            yield invalid((*at, "deprecationWarning"), "needs `deprecated: true` beside it", "Add that, or remove it.")
        elif not 0 < len(warning.encode()) <= 256 or not warning.isprintable():
            message = "is not 1 to 256 bytes of printable text"
            yield invalid((*at, "deprecationWarning"), message, "Write one short line, with no line break at its end.")
    yield from _extras(version, at, beta)
    yield from _selectable(version, (*at, "selectableFields"))


def _shared(spec: JsonObject) -> Iterator[Problem]:
    versions = spec.get("versions", [])
    for name, key in SHARED.items():
        each = [version.get(name) for version in versions]
        if key in spec and any(value is not None for value in each):
            yield invalid(("spec", key), f"stands beside a version's own {name}", "Keep one of the two.")
        elif each and each[0] is not None and all(equal(value, each[0]) for value in each):
            message = "is the same in every version, which v1beta1 does not allow"
            yield invalid(("spec", "versions", 0, name), message, f"Write it once, as spec.{key}.")


def _extras(holder: JsonObject, at: FieldPath, beta: bool) -> Iterator[Problem]:
    scale = holder.get("subresources", {}).get("scale")
    if scale is not None:
        for key, roots in _SCALE_ROOTS.items():
            path = (*at, "subresources", "scale", key)
            if key in scale and not scale[key].startswith(roots):
                yield invalid(path, f"is {show(scale[key])}", f"Use a path that starts with {' or '.join(roots)}")
            elif key not in scale and key != "labelSelectorPath":
                yield required(path)
    for index, column in enumerate(holder.get(COLUMNS, ())):
        yield from _column(column, (*at, COLUMNS, index), "JSONPath" if beta else "jsonPath")


def _column(column: JsonObject, at: FieldPath, path_key: str) -> Iterator[Problem]:
    yield from (required((*at, key)) for key in ("name", path_key) if key not in column)
    yield from among(column, (*at, "type"), fact("column_types"))
    if "format" in column:
        yield from among(column, (*at, "format"), fact("column_formats"))
    if not column.get(path_key, ".").startswith("."):
        yield invalid((*at, path_key), "does not start with a dot", "Write a path such as .spec.size.")


def _selectable(version: JsonObject, at: FieldPath) -> Iterator[Problem]:
    seen = set()
    for index, field in enumerate(version.get("selectableFields", ())):
        text, path = field.get("jsonPath", ""), (*at, index, "jsonPath")
        names, schema = follow(text, schema_of(version) or {}, brackets=False) or ((), {})
        if not names or names[0] == "metadata" or schema.get("type") not in ("string", "integer", "boolean"):
            help = "Name a declared string, integer or boolean outside metadata and lists, as in .spec.colour."
            yield invalid(path, f"is {show(text)}, which cannot be selected by", help)
        elif names in seen:
            yield invalid(path, f"repeats {show(text)}", "List each field once.")
        seen.add(names)
    if len(seen) > (most := fact("most_selectable_fields")):
        yield invalid(at, f"has {len(seen)} fields", f"List at most {most}.")


def _selectable_apart(versions: list[JsonObject]) -> Iterator[Problem]:
    """The server moves what all versions share to one place, and then wants the fields and the schema side by side."""
    same = [
        all(equal(each.get(key), versions[0].get(key)) for each in versions) for key in ("schema", "selectableFields")
    ]
    if same[0] != same[1] and (users := [index for index, each in enumerate(versions) if "selectableFields" in each]):
        message = (
            "differs between versions whose schemas do not"
            if same[0]
            else "is the same in versions whose schemas differ"
        )
        help = "Make the schemas and the selectable fields both the same in all versions, or both different."
        yield invalid(("spec", "versions", users[0], "selectableFields"), message, help)


def approval(metadata: JsonObject) -> str:
    """What is wrong with the annotation that a protected group needs, if anything."""
    text = metadata.get("annotations", {}).get(APPROVAL, "")
    if not text or text.startswith("unapproved"):
        return "" if text else "missing"
    from lintkit.formats.addresses import parse_request_url

    url = parse_request_url(text)
    return "" if url and url.scheme and url.host else "invalid"


def approval_problems(metadata: JsonObject, group: str, old_metadata: JsonObject | None) -> Iterator[Problem]:
    if not f".{group}".endswith((".k8s.io", ".kubernetes.io")) or not (state := approval(metadata)):
        return
    if old_metadata is None or approval(old_metadata) != state:
        help = (
            'Use a group of your own, or set it to the URL of the approval or to a text that starts with "unapproved".'
        )
        yield invalid(("metadata", "annotations", APPROVAL), f"is {state}, and Kubernetes' own groups need it", help)


# What the server refuses in a definition's `conversion`.

_AT = ("spec", "conversion")
_BUNDLE = ("conversion", "webhook", "clientConfig", "caBundle")


def conversion_problems(spec: JsonObject, beta: bool, old: JsonObject | None, minor: int) -> Iterator[Problem]:
    """Both specs are in v1 shape; `beta` only decides the paths."""
    conversion = spec["conversion"]
    webhook = conversion.get("webhook", {})
    at = _AT if beta else (*_AT, "webhook")
    places = {
        "clientConfig": (*at, "webhookClientConfig" if beta else "clientConfig"),
        "conversionReviewVersions": (*at, "conversionReviewVersions"),
    }
    yield from among(conversion, (*_AT, "strategy"), ["None", "Webhook"])
    if conversion.get("strategy") != "Webhook":
        for key in webhook:
            yield invalid(places[key], "is set, but the strategy is not Webhook", "Remove it, or set that strategy.")
        return
    if spec[FLAG]:
        help = f"Write `{FLAG}: false` under spec. Leaving it out keeps v1beta1's default, also in the stored CRD."
        yield invalid((*_AT, "strategy"), f"is Webhook while {FLAG} is true", help)
    yield from _review_versions(webhook.get("conversionReviewVersions", []), places["conversionReviewVersions"])
    yield from _client(webhook.get("clientConfig", {}), places["clientConfig"])
    if has("ca_bundle", minor) and _is_bad_bundle(spec):
        help = "Leave it out if a controller fills it in. A placeholder passes only when the CRD is first created."
        problem = invalid((*places["clientConfig"], "caBundle"), "holds no certificate", help)
        unserved = problem._replace(
            message=f"{problem.message}, so the CRD is not served until it does", severity="note"
        )
        yield problem if old and not _is_bad_bundle(old) else unserved


def _review_versions(versions: list[str], at: FieldPath) -> Iterator[Problem]:
    if not {"v1", "v1beta1"} & set(versions):
        yield invalid(at, "has neither v1 nor v1beta1", "List the versions of ConversionReview that the webhook takes.")
    for index, version in enumerate(versions):
        yield from label(version, (*at, index))
        if version in versions[:index]:
            yield invalid((*at, index), f"repeats {show(version)}", "List each version once.")


def _client(config: JsonObject, at: FieldPath) -> Iterator[Problem]:
    if ("url" in config) == ("service" in config):
        yield invalid(at, "needs exactly one of url and service", "Set one of the two.")
    elif "url" in config:
        from lintkit.formats.addresses import parse_url

        url = parse_url(config["url"])
        if not url or url.scheme != "https" or not url.host or url.user is not None or url.query or url.fragment:
            help = "Write https://host/path, with no user, query or fragment."
            yield invalid((*at, "url"), "is no URL that a webhook may have", help)
    else:
        yield from _service(config["service"], (*at, "service"))


def _service(service: JsonObject, at: FieldPath) -> Iterator[Problem]:
    yield from (required((*at, key)) for key in ("name", "namespace") if key not in service)
    if not 0 < service["port"] < 65536:
        help = (
            "Write a port from 1 to 65535. When the apiVersion changes, server-side apply does not default it to 443."
        )
        yield invalid((*at, "port"), f"is {service['port']}", help)
    path = service.get("path", "/")
    steps = path[1:].removesuffix("/").split("/")
    if path != "/" and not (path.startswith("/") and all(map(is_dns_subdomain, steps))):
        yield invalid(
            (*at, "path"), f"is {show(path)}", "Start it with '/', and use lower-case DNS names as its steps."
        )


def _is_bad_bundle(spec: JsonObject) -> bool:
    import base64

    bundle = base64.b64decode(text_at(spec, *_BUNDLE))
    # The DER of every certificate starts with a long sequence, which is MI in base64.
    return bool(bundle) and not re.search(rb"-----BEGIN CERTIFICATE-----\s+MI", bundle)
