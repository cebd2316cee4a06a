"""Takes the server's storage back to an earlier state.

Going round the API removes anything a case can leave, finalizers and namespaces included, in a few milliseconds.
The server's caches follow, since they watch etcd.
"""

import json
from base64 import b64decode, b64encode
from urllib.request import ProxyHandler, build_opener

from lintkit.manifest.values import Json, JsonObject

_EVERYTHING = {"key": b64encode(b"/registry/").decode(), "range_end": b64encode(b"/registry0").decode()}
# The server keeps these up to date by itself.
_HOUSEKEEPING = ("/registry/masterleases/", "/registry/leases/kube-system/")


class Snapshot:
    def __init__(self, port: int) -> None:
        self._url = f"http://127.0.0.1:{port}/v3/kv/"
        entries = self._entries(_EVERYTHING)
        self._values = {entry["key"]: entry["value"] for entry in entries}
        self._revisions = {entry["key"]: entry["mod_revision"] for entry in entries}

    def restore(self) -> list[str]:
        """Undo every change since the snapshot was taken. Returns the keys that had been added."""
        now = {entry["key"]: entry["mod_revision"] for entry in self._entries({**_EVERYTHING, "keys_only": True})}
        added = [key for key in now if key not in self._values]
        for start in range(0, len(added), 100):  # etcd limits the size of a transaction
            self._call(
                "txn", {"success": [{"request_delete_range": {"key": key}} for key in added[start : start + 100]]}
            )
        for key, value in self._values.items():
            if now.get(key) != self._revisions[key]:
                self._revisions[key] = self._call("put", {"key": key, "value": value})["header"]["revision"]
        return [_decoded(key) for key in added]

    def _entries(self, query: JsonObject) -> list[JsonObject]:
        entries = self._call("range", query)["kvs"]
        return [entry for entry in entries if not _decoded(entry["key"]).startswith(_HOUSEKEEPING)]

    def _call(self, method: str, body: JsonObject) -> Json:
        with build_opener(ProxyHandler({})).open(self._url + method, json.dumps(body).encode(), timeout=30) as answer:
            return json.load(answer)


def _decoded(key: str) -> str:
    return b64decode(key).decode(errors="replace")
