"""What nodes and storage would do in a full cluster: run hooks to their end, and bind claims."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from conformance.api import Api
from lintkit.manifest.values import JsonObject, dig

_TIME = "2024-01-01T00:00:00Z"
_JOB_DONE = {
    "startTime": _TIME,
    "completionTime": _TIME,
    "succeeded": 1,
    "active": 0,
    "conditions": [{"type": name, "status": "True"} for name in ("SuccessCriteriaMet", "Complete")],
}


def bind_claims(api: Api) -> None:
    for claim in api.items("/api/v1/persistentvolumeclaims"):
        if dig(claim, "status", "phase") != "Bound":
            path, spec = _path("/api/v1", "persistentvolumeclaims", claim), claim["spec"]
            api.send(
                "PATCH", path, {"spec": {"volumeName": spec.get("volumeName") or f"pv-{claim['metadata']['uid']}"}}
            )
            size = {"storage": spec["resources"]["requests"]["storage"]}
            status = {"phase": "Bound", "accessModes": spec["accessModes"], "capacity": size}
            api.send("PATCH", f"{path}/status", {"status": status})


@contextmanager
def hooks_succeeding(api: Api) -> Iterator[None]:
    """While the block runs, every Job and Pod that is a Helm hook succeeds at once."""
    stop = threading.Event()

    def watch() -> None:
        with closing(Api(api.port)) as own:
            while not stop.wait(0.1):
                _finish_hooks(own, "/apis/batch/v1", "jobs", _JOB_DONE)
                _finish_hooks(own, "/api/v1", "pods", {"phase": "Succeeded"})

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _finish_hooks(api: Api, base: str, resource: str, done: JsonObject) -> None:
    for item in api.items(f"{base}/{resource}"):
        if dig(item, "metadata", "annotations", "helm.sh/hook"):
            status = {**done, "startTime": dig(item, "status", "startTime") or _TIME}
            if "completionTime" in status:
                status["completionTime"] = status["startTime"]
            api.request("PATCH", f"{_path(base, resource, item)}/status", {"status": status})  # it may be gone by now


def _path(base: str, resource: str, item: JsonObject) -> str:
    return f"{base}/namespaces/{item['metadata']['namespace']}/{resource}/{item['metadata']['name']}"
