"""What each client, or the server behind it, makes of the places where a manifest does not fit its type."""

from lintkit.formats.spelling import closest
from lintkit.kube.apis import NEWEST, within
from lintkit.kube.decode import SERVER_VALIDATES_FIELDS, DecodeError, ErrorKind, meant, overflows
from lintkit.kube.refusals import DUPLICATE_KEY, MISSING_FIELD, SELECTOR_MISMATCH, UNKNOWN_FIELD, WRONG_TYPE
from lintkit.kube.schema import Field, field_spans
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.values import FieldPath, Json, format_path, show
from lintkit.rule import Severity

_EXPECTED = {
    "string": "a string",
    "bool": "true or false",
    "int32": "a whole number",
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
_ALSO_VALIDATED = (MISSING_FIELD, DUPLICATE_KEY)
_FOUND = {bool: "boolean", int: "number", float: "number", str: "string"}


def together_with(
    problems: list[Problem], errors: list[DecodeError], client: Client, kind: str, merged: bool
) -> list[Problem]:
    """The refusals to `errors`, then the problems found in the decoded object, with nothing said twice.

    `merged` says that the manifest reaches the server as a patch or an apply.
    """
    wrapped = [f for f in errors if merged and f.kind is ErrorKind.WRONG_TYPE and overflows(f.value, f.field)]
    errors = [error for error in errors if error not in wrapped]
    problems = _not_following_from([error for error in errors if error.kind is ErrorKind.WRONG_TYPE], problems)
    problems += [_wrong_type(error, secret=False)._replace(severity="warning") for error in wrapped]
    # Validation has more to say about a missing field or a repeat that it refuses too.
    refused = {start for problem in problems if problem.severity == "error" for start in _starts(problem.path)}
    refusals = (_problem(error, client, kind) for error in errors)
    return [o for o in refusals if o and not (o.rule in _ALSO_VALIDATED and o.path in refused)] + problems


def _starts(path: FieldPath) -> list[FieldPath]:
    return [path[:length] for length in range(len(path) + 1)]


def _not_following_from(errors: list[DecodeError], problems: list[Problem]) -> list[Problem]:
    """A value that could not be read was missing from what was checked, which may upset whatever is near it."""
    unread = {error.path for error in errors if meant(error.value, error.field) is None}
    spoilt = {error.path for error in errors} | {path[:-1] for path in unread}
    above = {start for path in unread for start in _starts(path)}
    has_lost_labels = any(step in ("labels", "selector") for path in unread for step in path)
    return [
        problem
        for problem in problems
        if problem.path not in above
        and spoilt.isdisjoint(_starts(problem.path))
        and not (has_lost_labels and problem.rule == SELECTOR_MISMATCH)
    ]


def _problem(error: DecodeError, client: Client, kind: str) -> Problem | None:
    checks_schema = error.field.minor < SERVER_VALIDATES_FIELDS
    match error.kind:
        case ErrorKind.WRONG_TYPE:
            return _wrong_type(error, secret=kind == "Secret" and error.path[0] != "metadata")
        case ErrorKind.UNKNOWN:
            return _unknown(error, client)
        case ErrorKind.GATED:
            message = f"is dropped by a default Kubernetes 1.{error.field.minor} server: its feature gate is off"
            return Problem(UNKNOWN_FIELD, error.path, message, "switch the gate on, or do not rely on it", "note")
        case ErrorKind.NULL_ENTRY if checks_schema or (client is Client.SERVER_SIDE and _merges(error.field)):
            empty = 'write "" for an empty value' if error.field.entry.shape == "string" else "give it a value"
            return Problem(WRONG_TYPE, error.path, "must not be null", f"remove the entry, or {empty}")
        case ErrorKind.MISSING:
            return Problem(MISSING_FIELD, error.path, "is required by the schema", f"set {error.path[-1]}")
        case ErrorKind.REPEATED:
            return _repeated(error, client)
        case ErrorKind.KEYLESS if client is Client.SERVER_SIDE:
            return _keyless(error)
    return None


def _merges(field: Field) -> bool:
    return bool(field.apply_keys) or "set" in field.flags


def _wrong_type(error: DecodeError, secret: bool) -> Problem:
    field, value = error.field, error.value
    if type(value) is int and field.shape in ("int32", "int64", "IntOrString"):
        return Problem(WRONG_TYPE, error.path, f"is {show(value, 40)}, too large for its type", "use a smaller number")
    if isinstance(value, str) and field.shape == "bytes":
        return Problem(WRONG_TYPE, error.path, "is not valid base64", _HINTS["bytes"])
    if isinstance(value, dict | list):
        found = "a map" if isinstance(value, dict) else "a list"
    elif secret or field.shape == "bytes":
        found = f"a {_name(value)}"
    else:
        found = f"the {_name(value)} {show(value, 40)}"
    expected = _EXPECTED.get(field.shape, "a map")
    return Problem(WRONG_TYPE, error.path, f"must be {expected}, not {found}", _hint(field, value))


def _name(value: Json) -> str:
    return _FOUND.get(type(value), "value")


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


def _unknown(error: DecodeError, client: Client) -> Problem | None:
    severity: Severity = "error"
    if client is not Client.SERVER_SIDE:
        if error.value is None:
            return None
        if client is Client.HELM3 and error.field.minor >= SERVER_VALIDATES_FIELDS:
            severity = "note" if error.value in ({}, [], "") else "warning"  # dropped; if empty, nothing is lost
    struct = error.field.struct
    message = f"is not a field of {struct.bare_name}"
    return Problem(UNKNOWN_FIELD, error.path, message, _unknown_hint(str(error.path[-1]), error.field), severity)


def _unknown_hint(key: str, owner: Field) -> str:
    struct = owner.struct
    spans = ",".join(field_spans(struct.name, key))
    if first := next((minor for minor in range(struct.minor, NEWEST + 1) if within(spans, minor)), None):
        return f"it arrives in Kubernetes 1.{first}; leave it out on 1.{struct.minor}"
    if spans:
        return f"it is gone from Kubernetes 1.{struct.minor}; remove it"
    homes = [name for name, field in struct.fields.items() if name != "status" and key in _inner_fields(field)]
    close = closest(key, struct.fields)
    if close and (close.lower() == key.lower() or not homes):
        return f"did you mean {close}?"
    if 0 < len(homes) <= 2:
        return f"did you mean to put it inside {' or '.join(homes)}? Check its indentation"
    return "remove it, or check its indentation; it has no effect here"


def _inner_fields(field: Field) -> dict[str, Field]:
    inner = field.entry if field.shape == "list" else field
    return inner.struct.fields if inner.shape == "struct" else {}


def _repeated(error: DecodeError, client: Client) -> Problem:
    field = error.field
    if field.apply_keys:
        pairs = zip(field.apply_keys, field.apply_key(error.value), strict=True)
        what = " and ".join(f"{key} {show(value, 60)}" for key, value in pairs)
    else:
        what = show(error.value, 60)
    remedy = "keep one of them: server-side apply refuses the repeat, and a patch cannot tell the two apart"
    return Problem(
        DUPLICATE_KEY,
        error.path,
        f"repeats {what} of an earlier entry" if field.apply_keys else f"repeats {what}",
        remedy,
        "error" if client is Client.SERVER_SIDE else "note",
    )


def _keyless(error: DecodeError) -> Problem | None:
    fields = error.field.entry.struct.fields
    key = error.field.apply_keys[0]
    # In the server's schema, a field that is stored even when empty has its zero value for a default.
    if key in error.value or "default" in fields[key].flags or "always" in fields[key].flags:
        return None
    path: FieldPath = (*error.path, key)
    message = f"is required: server-side apply tells the entries of {format_path(error.path[-2:-1])} apart by it"
    return Problem(MISSING_FIELD, path, message, f"set {key}, or remove the entry")
