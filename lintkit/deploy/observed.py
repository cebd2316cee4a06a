"""A stored object that `--cluster` shows, as the client that is about to update it sees it."""

import base64
from contextlib import suppress

from lintkit.cluster.state import Entry
from lintkit.errors import LimitError
from lintkit.kube import managed_fields
from lintkit.kube.verdict import Client, Live
from lintkit.manifest import placeholders
from lintkit.manifest.parse import ParseError, parse_json
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import JsonObject, mapping_at, text_at

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def as_met(entry: Entry, new: Resource, old: Resource | None, client: Client, manager: str) -> Live:
    """`old` is the object's manifest in the installed release, and `manager` the client's field manager."""
    stored = entry.resource.body
    if new.key[:2] == ("", "Secret"):
        stored = _with_likely_values(stored, new, old)
    return Live(stored, _last_sent(entry, new, old, client, manager), is_observed=True)


def _last_sent(entry: Entry, new: Resource, old: Resource | None, client: Client, manager: str) -> JsonObject:
    """What the client takes for its own last manifest, and so removes if the new one lacks it."""
    stored = entry.resource.body
    nothing = {"apiVersion": stored["apiVersion"], "kind": stored["kind"]}
    if client is Client.HELM3:
        return (old or new).body  # of an object that it adopts, Helm has no earlier manifest
    if client is Client.SERVER_SIDE and entry.managers:
        own = next((each for each in entry.managers if each[:2] == (manager, True)), None)
        others = [each.fields or {} for each in entry.managers if each is not own]
        owned: JsonObject = managed_fields.owned_alone((own and own.fields) or {}, others, stored, new.body)
        return nothing | owned
    if client is Client.KUBECTL:
        with suppress(ParseError, LimitError):
            return nothing | mapping_at(parse_json(text_at(entry.resource.manifest.annotations, LAST_APPLIED) or "{}"))
    return old.body if old else nothing


def _with_likely_values(secret: JsonObject, new: Resource, old: Resource | None) -> JsonObject:
    """A snapshot holds no Secret's values. They are taken to be the old version's, or else to stay as they are."""
    known = _encoded_values(new.body) | (_encoded_values(old.body) if old else {})
    data = mapping_at(secret, "data")
    return secret | {"data": {k: known.get(k, v) if v == placeholders.ENCODED else v for k, v in data.items()}}


def _encoded_values(secret: JsonObject) -> dict[str, str]:
    texts = ((key, value) for key, value in mapping_at(secret, "stringData").items() if isinstance(value, str))
    encoded = {key: base64.b64encode(value.encode(errors="replace")).decode() for key, value in texts}
    values = mapping_at(secret, "data") | encoded
    return {key: value for key, value in values.items() if isinstance(value, str) and not placeholders.is_in(value)}
