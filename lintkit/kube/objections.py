"""What each client, or the server behind it, makes of the places where a manifest does not fit its type."""

from lintkit.kube.apis import NEWEST, within
from lintkit.kube.decode import SERVER_VALIDATES_FIELDS, Fault, Misfit, meant, overflows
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
    problems: list[Problem], faults: list[Fault], client: Client, kind: str, merged: bool
) -> list[Problem]:
    """The objections to `faults`, then the problems found in the decoded object, with nothing said twice.

    `merged` says that the manifest reaches the server as a patch or an apply.
    """
    wrapped = [f for f in faults if merged and f.misfit is Misfit.WRONG_TYPE and overflows(f.value, f.field)]
    faults = [fault for fault in faults if fault not in wrapped]
    problems = _not_following_from([fault for fault in faults if fault.misfit is Misfit.WRONG_TYPE], problems)
    problems += [_wrong_type(fault, secret=False)._replace(severity="warning") for fault in wrapped]
    # Validation has more to say about a missing field or a repeat that it refuses too.
    refused = {start for problem in problems if problem.severity == "error" for start in _starts(problem.path)}
    objections = (_objection(fault, client, kind) for fault in faults)
    return [o for o in objections if o and not (o.rule in _ALSO_VALIDATED and o.path in refused)] + problems


def _starts(path: FieldPath) -> list[FieldPath]:
    return [path[:length] for length in range(len(path) + 1)]


def _not_following_from(faults: list[Fault], problems: list[Problem]) -> list[Problem]:
    """A value that could not be read was missing from what was checked, which may upset whatever is near it."""
    unread = {fault.path for fault in faults if meant(fault.value, fault.field) is None}
    spoilt = {fault.path for fault in faults} | {path[:-1] for path in unread}
    above = {start for path in unread for start in _starts(path)}
    has_lost_labels = any(step in ("labels", "selector") for path in unread for step in path)
    return [
        problem
        for problem in problems
        if problem.path not in above
        and spoilt.isdisjoint(_starts(problem.path))
        and not (has_lost_labels and problem.rule == SELECTOR_MISMATCH)
    ]


def _objection(fault: Fault, client: Client, kind: str) -> Problem | None:
    checks_schema = fault.field.minor < SERVER_VALIDATES_FIELDS
    match fault.misfit:
        case Misfit.WRONG_TYPE:
            return _wrong_type(fault, secret=kind == "Secret" and fault.path[0] != "metadata")
        case Misfit.UNKNOWN:
            return _unknown(fault, client)
        case Misfit.GATED:
            message = f"is dropped by a default Kubernetes 1.{fault.field.minor} server: its feature gate is off"
            return Problem(UNKNOWN_FIELD, fault.path, message, "switch the gate on, or do not rely on it", "note")
        case Misfit.NULL_ENTRY if checks_schema or (client is Client.HELM4 and _merges(fault.field)):
            empty = 'write "" for an empty value' if fault.field.entry.shape == "string" else "give it a value"
            return Problem(WRONG_TYPE, fault.path, "must not be null", f"remove the entry, or {empty}")
        case Misfit.MISSING:
            return Problem(MISSING_FIELD, fault.path, "is required by the schema", f"set {fault.path[-1]}")
        case Misfit.REPEATED:
            return _repeated(fault, client)
        case Misfit.KEYLESS if client is Client.HELM4:
            return _keyless(fault)
    return None


def _merges(field: Field) -> bool:
    return bool(field.apply_keys) or "set" in field.flags


def _wrong_type(fault: Fault, secret: bool) -> Problem:
    field, value = fault.field, fault.value
    if type(value) is int and field.shape in ("int32", "int64", "IntOrString"):
        return Problem(WRONG_TYPE, fault.path, f"is {show(value, 40)}, too large for its type", "use a smaller number")
    if isinstance(value, str) and field.shape == "bytes":
        return Problem(WRONG_TYPE, fault.path, "is not valid base64", _HINTS["bytes"])
    if isinstance(value, dict | list):
        found = "a map" if isinstance(value, dict) else "a list"
    elif secret or field.shape == "bytes":
        found = f"a {_name(value)}"
    else:
        found = f"the {_name(value)} {show(value, 40)}"
    expected = _EXPECTED.get(field.shape, "a map")
    return Problem(WRONG_TYPE, fault.path, f"must be {expected}, not {found}", _hint(field, value))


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


def _unknown(fault: Fault, client: Client) -> Problem | None:
    severity: Severity = "error"
    if client is not Client.HELM4:
        if fault.value is None:
            return None
        if client is Client.HELM3 and fault.field.minor >= SERVER_VALIDATES_FIELDS:
            severity = "note" if fault.value in ({}, [], "") else "warning"  # dropped; if empty, nothing is lost
    struct = fault.field.struct
    message = f"is not a field of {struct.bare_name}"
    return Problem(UNKNOWN_FIELD, fault.path, message, _unknown_hint(str(fault.path[-1]), fault.field), severity)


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
        DUPLICATE_KEY,
        fault.path,
        f"repeats {what} of an earlier entry" if field.apply_keys else f"repeats {what}",
        remedy,
        "error" if client is Client.HELM4 else "note",
    )


def _keyless(fault: Fault) -> Problem | None:
    fields = fault.field.entry.struct.fields
    key = fault.field.apply_keys[0]
    # In the server's schema, a field that is stored even when empty has its zero value for a default.
    if key in fault.value or "default" in fields[key].flags or "always" in fields[key].flags:
        return None
    path: FieldPath = (*fault.path, key)
    message = f"is required: server-side apply tells the entries of {format_path(fault.path[-2:-1])} apart by it"
    return Problem(MISSING_FIELD, path, message, f"set {key}, or remove the entry")
