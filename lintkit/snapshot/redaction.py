"""What a snapshot keeps of an object: its shape, and the texts that a check reads, which snapshot.yaml lists."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache

from lintkit.catalog import table
from lintkit.cluster import records
from lintkit.cluster.fingerprints import fingerprint
from lintkit.crd.definition import Definition
from lintkit.deploy.observed import LAST_APPLIED
from lintkit.errors import LimitError
from lintkit.formats.schemas import INT_OR_STRING, LIST_TYPE, MAP_KEYS, RULES, child, field_schema
from lintkit.kube import apis, schema, selectors
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest, defined_kind
from lintkit.manifest.parse import ParseError, parse_json
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at

Names = tuple[str, ...]

# A fingerprint would give these away.
_TRIVIAL = re.compile(r"true|false|/|\d{0,4}", re.I)
_OLD_FIELD = re.compile(r"\boldSelf((?:\.\w+\b(?!\())*)")
# A fingerprint is enough for these parts of a rule.
_PRESENCE_OR_EQUALITY = re.compile(r"has\([\w.]+\)|(?:[\w.]+|''|\"\") *[!=]= *(?:[\w.]+(?![\w.(])|''|\"\")")
_ADMISSION = "admissionregistration.k8s.io"


class Redaction:
    """`objects` are all that were listed."""

    def __init__(self, objects: Sequence[Manifest], minor: int, with_values: bool) -> None:
        self._minor, self._with_values = minor, with_values
        self._definitions = {defined_kind(m): Definition(m.body) for m in objects if m.is_crd}
        policies = {m.name: m for m in objects if (m.group, m.kind) == (_ADMISSION, "ValidatingAdmissionPolicy")}
        self._policy_texts = set(re.findall(r"[\w./-]+", json.dumps([m.body.get("spec") for m in policies.values()])))
        self._params = [
            (mapping_at(policy.body, "spec", "paramKind"), mapping_at(m.body, "spec", "paramRef"))
            for m in objects
            if m.group == _ADMISSION and (policy := policies.get(text_at(m.body, "spec", "policyName")))
        ]

    def of_object(self, manifest: Manifest) -> Manifest:
        return Manifest(self._body(manifest), manifest.source)

    def of_revision(self, revision: JsonObject) -> JsonObject:
        """Only what an upgrade reads."""
        kept: JsonObject = {
            key: revision[key] for key in ("name", "namespace", "version", "apply_method") if key in revision
        }
        chart = {"metadata": {key: text_at(revision, "chart", "metadata", key) for key in ("name", "version")}}
        values: Json = mapping_at(revision, "config")
        if self._with_values:
            chart["values"] = mapping_at(revision, "chart", "values")
        elif values:
            values = placeholders.TEXT
        bodies = map(self._body, records.manifest_of(revision, "a stored release").manifests)
        manifest = "".join(f"---\n{json.dumps(body)}\n" for body in bodies)
        info = {"status": text_at(revision, "info", "status")}
        return {**kept, "info": info, "chart": chart, "config": values, "manifest": manifest}

    def _body(self, manifest: Manifest) -> JsonObject:
        body, kind = manifest.body, f"{manifest.group}/{manifest.kind}"
        metadata = self._built_in(body.get("metadata"), _root("v1", "ConfigMap", self._minor, "metadata"), "")
        head: JsonObject = {"apiVersion": manifest.api_version, "kind": manifest.kind, "metadata": metadata}
        rest: JsonObject = {key: value for key, value in body.items() if key not in head}
        if kind == "/Secret":
            return _secret(head, manifest)
        if LAST_APPLIED in manifest.annotations:
            metadata["annotations"][LAST_APPLIED] = self._last_applied(manifest)
        if self._is_param(manifest):
            return head | rest
        if root := _root(manifest.api_version, manifest.kind, self._minor):
            rest = dict(self._built_in(rest, root, ""))
        else:
            whole = table("snapshot.yaml")["release_values"].get(kind, ()) if self._with_values else ()
            rest = dict(_custom(rest, self._schema(manifest), (), whole))
        for path in table("snapshot.yaml")["paths"].get(kind, ()):
            *parents, last = path.split(".")
            if last in mapping_at(body, *parents):
                dig(rest, *parents)[last] = dig(body, *parents, last)
        return head | rest

    def _last_applied(self, manifest: Manifest) -> str:
        """kubectl's copy of the manifest, from which it works out what to remove."""
        try:
            body = mapping_at(parse_json(text_at(manifest.annotations, LAST_APPLIED)))
        except (ParseError, LimitError):
            return placeholders.TEXT
        copy = Manifest(body | {"kind": manifest.kind}, manifest.source)
        return json.dumps(self._body(copy), separators=(",", ":"))

    def _is_param(self, manifest: Manifest) -> bool:
        """Whether an admission policy takes its settings from the object."""
        return any(
            (apis.group_of(text_at(kind, "apiVersion")), kind.get("kind")) == (manifest.group, manifest.kind)
            and text_at(reference, "namespace") in ("", manifest.namespace)
            and (
                selectors.matches(mapping_at(reference, "selector"), manifest.labels)
                if "selector" in reference
                else reference.get("name") == manifest.name
            )
            for kind, reference in self._params
        )

    def _schema(self, manifest: Manifest) -> JsonObject:
        definition = self._definitions.get((manifest.group, manifest.kind))
        return definition.version(manifest.api_version.rpartition("/")[2], self._minor).schema if definition else {}

    def _built_in(self, value: Json, field: schema.Field | None, name: str) -> Json:
        """`name` is the field's own. The key of a map is the user's, and says nothing of what its value is."""
        if field is None:
            return _custom(value, {}, (), ())
        if field.shape == "struct" and isinstance(value, dict):
            return {key: self._built_in(item, field.child(key), key) for key, item in value.items()}
        if field.shape == "list" and isinstance(value, list):
            return [self._built_in(item, field.entry, name) for item in value]
        if _is_listed(name, "built_in_fields") or field.shape not in (
            "struct",
            "list",
            "map",
            "string",
            "bytes",
            "raw",
        ):
            return value
        if field.shape == "map" and isinstance(value, dict):
            return {
                key: item if name == "annotations" and self._is_read(key) else self._built_in(item, field.entry, "")
                for key, item in value.items()
            }
        return _custom(value, {"format": "byte"} if field.shape == "bytes" else {}, (), ())

    def _is_read(self, annotation: str) -> bool:
        return _is_listed(annotation, "annotations") or annotation in self._policy_texts


def _root(api_version: str, kind: str, minor: int, name: str = "") -> schema.Field | None:
    root = schema.root(api_version, kind, apis.judging_minor(api_version, kind, minor))
    return root.child(name) if root and name else root


def _secret(head: JsonObject, secret: Manifest) -> JsonObject:
    """The keys stay, since pods name them. No value leaves even a fingerprint."""
    kept = head | {key: secret.body[key] for key in ("type", "immutable") if key in secret.body}
    for field, placeholder in (("data", placeholders.ENCODED), ("stringData", placeholders.TEXT)):
        kept |= {field: dict.fromkeys(mapping_at(secret.body, field), placeholder)} if field in secret.body else {}
    for key in secret.annotations:
        if not _is_listed(key, "annotations"):
            kept["metadata"]["annotations"][key] = placeholders.TEXT
    return kept


def _custom(value: Json, declared: JsonObject, read: Collection[Names], whole: Collection[str]) -> Json:
    """`read` has the paths from here whose text a check reads. A field that is named in `whole` is kept as it is."""
    read = {*read, *_read_by_rules(declared)}
    if isinstance(value, list):
        keys = [()] if declared.get(LIST_TYPE) == "set" else [(key,) for key in declared.get(MAP_KEYS, ())]
        return [_custom(item, child(declared, "items") or {}, [*keys, *read], whole) for item in value]
    if isinstance(value, dict):
        return {key: item if key in whole else _field(key, item, declared, read, whole) for key, item in value.items()}
    if value is None or () in read or _is_no_free_text(declared) or _TRIVIAL.fullmatch(str(value)):
        return value
    return fingerprint(value, is_base64=declared.get("format") == "byte")


def _field(key: str, value: Json, holder: JsonObject, read: Collection[Names], whole: Collection[str]) -> Json:
    declared = field_schema(holder, key) or {}
    is_text = (child(declared, "additionalProperties") or declared).get("type") == "string"
    if is_text and key in holder.get("properties", ()) and _is_listed(key, "custom_fields"):
        return value
    return _custom(value, declared, [path[1:] for path in read if path[:1] == (key,)], whole)


def _is_no_free_text(declared: JsonObject) -> bool:
    return (
        declared.get("type") in ("integer", "number", "boolean")
        or "enum" in declared
        or INT_OR_STRING in declared
        or declared.get("format") in table("snapshot.yaml")["custom_formats"]
    )


def _read_by_rules(declared: JsonObject) -> Iterator[Names]:
    """The stored values that a CRD's rules compute with, as to see that a version does not go back."""
    for rule in list_at(declared, RULES):
        for path in _OLD_FIELD.findall(_PRESENCE_OR_EQUALITY.sub("", text_at(rule, "rule"))):
            yield tuple(path.split(".")[1:])


@cache
def _is_listed(name: str, section: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in table("snapshot.yaml")[section])
