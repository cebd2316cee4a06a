"""A small client for the test server's API."""

import json
import ssl
import time
from collections.abc import Callable
from http.client import HTTPException, HTTPSConnection
from urllib.parse import quote

from lintkit.errors import LintkitError
from lintkit.manifest.values import Json, JsonObject, text_at

TOKEN = "throw-away"


def wait_for(what: str, condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise LintkitError(f"Gave up waiting for {what} after {seconds:.0f} seconds.")
        time.sleep(0.05)


class Api:
    """Keeps one connection open, so each thread needs its own."""

    def __init__(self, port: int) -> None:
        self.port = port
        # The server signs its own certificate, and nothing else can listen in the namespace.
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        tls.check_hostname = False
        tls.verify_mode = ssl.CERT_NONE
        self._connection = HTTPSConnection("127.0.0.1", port, timeout=30, context=tls)

    def close(self) -> None:
        """The next request connects again."""
        self._connection.close()

    def request(self, method: str, path: str, body: Json = None) -> tuple[int, Json]:
        """The status and the answer. Status 0 means that the server did not answer. A PATCH is a merge patch."""
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": media}
        try:
            self._connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = self._connection.getresponse()
            text = response.read().decode()
        except (OSError, HTTPException) as error:
            self.close()
            return 0, str(error)
        return response.status, json.loads(text) if text.startswith("{") else text

    def get(self, path: str) -> Json:
        """What is at `path`, or None if it cannot be read."""
        status, answer = self.request("GET", path)
        if status == 0:  # the server may have closed an idle connection
            status, answer = self.request("GET", path)
        return answer if status == 200 else None

    def send(self, method: str, path: str, body: Json) -> Json:
        """Make a request that has to succeed."""
        status, answer = self.request(method, path, body)
        if not 200 <= status < 300:
            raise LintkitError(f"{method} {path} failed with {status}: {text_at(answer, 'message') or answer}")
        return answer

    def items(self, path: str) -> list[JsonObject]:
        return list((self.get(path) or {}).get("items") or ())

    def collection(self, manifest: JsonObject, namespace: str = "default") -> str:
        """The path at which a manifest is created; empty if its kind is not served."""
        version = manifest["apiVersion"]
        base = f"/apis/{version}" if "/" in version else f"/api/{version}"
        for resource in (self.get(base) or {}).get("resources", ()):
            if resource["kind"] == manifest["kind"] and "/" not in resource["name"]:
                if resource["namespaced"]:
                    base += f"/namespaces/{text_at(manifest, 'metadata', 'namespace') or namespace}"
                return f"{base}/{resource['name']}"
        return ""

    def stored(self, manifest: JsonObject, namespace: str = "default") -> JsonObject | None:
        """The stored object that a manifest stands for, if there is one."""
        path = self.collection(manifest, namespace)
        found: JsonObject | None = self.get(f"{path}/{quote(manifest['metadata']['name'])}") if path else None
        return found
