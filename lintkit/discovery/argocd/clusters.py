"""The clusters that Argo CD knows: its own, and one for each cluster Secret in sight."""

import base64
from collections.abc import Iterable
from typing import NamedTuple

from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import JsonObject, text_at

SECRET_TYPE = "argocd.argoproj.io/secret-type"


class Registered(NamedTuple):
    name: str
    server: str
    project: str
    labels: JsonObject
    annotations: JsonObject


LOCAL = Registered("in-cluster", "https://kubernetes.default.svc", "", {}, {})


def registered(manifests: Iterable[Manifest]) -> list[Registered]:
    """A Secret whose name or server is encrypted is not in sight."""
    found = {}
    for secret in manifests:
        if (secret.group, secret.kind) == ("", "Secret") and secret.labels.get(SECRET_TYPE) == "cluster":
            name, server, project = (_entry(secret, key) for key in ("name", "server", "project"))
            if "://" in server and not name.startswith("ENC["):
                found[name] = Registered(name, server, project, secret.labels, secret.annotations)
    return list(found.values())


def destination_name(destination: JsonObject, known: Iterable[Registered]) -> str:
    """One name for a cluster, whether an Application gives its name or its server. Argo CD's own has none."""
    name, server = text_at(destination, "name"), text_at(destination, "server").rstrip("/")
    for cluster in (*known, LOCAL):
        if cluster.server.rstrip("/") == server if server else cluster.name == name:
            name, server = cluster.name, cluster.server.rstrip("/")
            break
    return "" if server.removesuffix(":443").removesuffix(".cluster.local") == LOCAL.server else name or server


def _entry(secret: Manifest, key: str) -> str:
    try:
        return text_at(secret.body, "stringData", key) or base64.b64decode(text_at(secret.body, "data", key)).decode()
    except ValueError:
        return ""
