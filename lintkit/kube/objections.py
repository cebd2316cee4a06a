"""What each client, or the server behind it, makes of the places where a manifest does not fit its type."""

from lintkit.kube.apis import NEWEST, within
from lintkit.kube.decode import SERVER_VALIDATES_FIELDS, Fault, Misfit, meant
from lintkit.kube.schema import Field, field_spans
from lintkit.kube.verdict import Client, Problem, Severity
from lintkit.manifest.values import FieldPath, Json, format_path, show

_EXPECTED = {
    "string": "a string",
    "bool": "true or false",
    "int32": "a whole number (32 bits)",
    "int64": "a whole number",
    "IntOrString": "a whole number or a string",
    "Quantity": "a quantity",
    "bytes": "base64 text",
    "Time": "a time",
    "MicroTime": "a time with microseconds",
    "list": "a list",
}
_HINTS = {
    "Quantity": "write a number with an optional suffix, such as 500m, 2, 128Mi or 1G",
    "bytes": "encode it (`b64enc` in a template); a Secret's stringData and a ConfigMap's data take plain text",
    "Time": "write it like 2024-01-31T12:00:00Z, or leave it out",
    "MicroTime": "write it like 2024-01-31T12:00:00.000000Z, or leave it out",
    "list": "start each entry with `- `; an empty list is `[]`",
}
_FOUND = {bool: "the boolean", int: "the number", float: "the number", str: "the string"}


def objection(fault: Fault, client: Client, kind: str) -> Problem | None:
    checks_schema = fault.field.minor < SERVER_VALIDATES_FIELDS
    match fault.misfit:
        case Misfit.WRONG_TYPE:
            return _wrong_type(fault, secret=kind == "Secret" and fault.path[0] != "metadata")
        case Misfit.UNKNOWN:
            return _unknown(fault, client)
        case Misfit.GATED:
            message = f"is dropped by a default Kubernetes 1.{fault.field.minor} server: its feature gate is off"
            return Problem("unknown-field", fault.path, message, "switch the gate on, or do not rely on it", "note")
        case Misfit.NULL_ENTRY if checks_schema or (client is Client.HELM4 and _merges(fault.field)):
            empty = 'write "" for an empty value' if fault.field.entry.shape == "string" else "give it a value"
            return Problem("wrong-type", fault.path, "must not be null", f"remove the entry, or {empty}")
        case Misfit.MISSING:
            return Problem("missing-field", fault.path, "is required by the schema", f"set {fault.path[-1]}")
        case Misfit.REPEATED:
            return _repeated(fault, client)
        case Misfit.KEYLESS if client is Client.HELM4:
            return _keyless(fault)
    return None


def _merges(field: Field) -> bool:
    return bool(field.apply_keys) or "set" in field.flags


def _wrong_type(fault: Fault, secret: bool) -> Problem:
    field, value = fault.field, fault.value
    if isinstance(value, dict | list):
        found = "a map" if isinstance(value, dict) else "a list"
    elif secret or field.shape == "bytes":
        found = "other text" if isinstance(value, str) and field.shape == "bytes" else "a" + _name(value)[3:]
    else:
        found = f"{_name(value)} {show(value, 40)}"
    expected = _EXPECTED.get(field.shape, "a map")
    return Problem("wrong-type", fault.path, f"must be {expected}, not {found}", _hint(field, value))


def _name(value: Json) -> str:
    return _FOUND.get(type(value), "the value")


def _hint(field: Field, value: Json) -> str:
    if meant(value, field) is not None:
        return "put it in quotes (`| quote` in a template)" if field.shape == "string" else "remove the quotes"
    if field.shape == "struct":
        names = field.struct.required or list(field.struct.fields)
        return f"write a map with fields such as {', '.join(names[:3])}" if names else "write `{}`"
    if field.shape == "map":
        return "write `key: value` pairs, without `- `; an empty map is `{}`"
    if field.shape == "string":
        return "write it as text: in quotes, or as a block after `|`"
    return _HINTS.get(field.shape, f"write {_EXPECTED.get(field.shape, 'another value')}")


def _unknown(fault: Fault, client: Client) -> Problem | None:
    severity: Severity = "error"
    if client is not Client.HELM4:
        if fault.value is None:
            return None
        if client is Client.HELM3 and fault.field.minor >= SERVER_VALIDATES_FIELDS:
            severity = "note" if fault.value in ({}, [], "") else "warning"  # dropped; if empty, nothing is lost
    struct = fault.field.struct
    message = f"is not a field of {struct.bare_name}"
    return Problem("unknown-field", fault.path, message, _unknown_hint(str(fault.path[-1]), fault.field), severity)


def _unknown_hint(key: str, owner: Field) -> str:
    from lintkit.kube.spelling import nearest

    struct = owner.struct
    spans = ",".join(field_spans(struct.name, key))
    if first := next((minor for minor in range(struct.minor, NEWEST + 1) if within(spans, minor)), None):
        return f"it arrives in Kubernetes 1.{first}; leave it out on 1.{struct.minor}"
    if spans:
        return f"it is gone from Kubernetes 1.{struct.minor}; remove it"
    homes = [name for name, field in struct.fields.items() if name != "status" and key in _inner_fields(field)]
    close = nearest(key, struct.fields)
    if close and (close.lower() == key.lower() or not homes):
        return f"did you mean {close}?"
    if 0 < len(homes) <= 2:
        return f"did you mean to put it inside {' or '.join(homes)}? Check its indentation"
    return "remove it, or check its indentation; it has no effect here"


def _inner_fields(field: Field) -> dict[str, Field]:
    inner = field.entry if field.shape == "list" else field
    return inner.struct.fields if inner.shape == "struct" else {}


def _repeated(fault: Fault, client: Client) -> Problem:
    field = fault.field
    if field.apply_keys:
        pairs = zip(field.apply_keys, field.apply_key(fault.value), strict=True)
        what = " and ".join(f"{key} {show(value, 60)}" for key, value in pairs)
    else:
        what = show(fault.value, 60)
    remedy = "keep one of them: server-side apply refuses the repeat, and a patch cannot tell the two apart"
    return Problem(
        "duplicate-key",
        fault.path,
        f"repeats {what} of an earlier entry" if field.apply_keys else f"repeats {what}",
        remedy,
        "error" if client is Client.HELM4 else "note",
    )


def _keyless(fault: Fault) -> Problem | None:
    fields = fault.field.entry.struct.fields
    key = fault.field.apply_keys[0]
    if key in fault.value or "default" in fields[key].flags:
        return None
    path: FieldPath = (*fault.path, key)
    message = f"is required: server-side apply tells the entries of {format_path(fault.path[-2:-1])} apart by it"
    return Problem("missing-field", path, message, f"set {key}, or remove the entry")
