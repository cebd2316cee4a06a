"""The clusters that Argo CD knows: its own, those with a Secret in the repository, and those of the config."""

import base64
import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lintkit.config.file import Config
from lintkit.diagnostic import labels_text
from lintkit.discovery.declaration import UnavailableError
from lintkit.kube import selectors
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at

SECRET_TYPE = "argocd.argoproj.io/secret-type"
ANY_CLUSTER = "any-cluster"
_UNKNOWN_HOST = ".invalid"
_LABEL = re.compile(r"""metadata\.labels(?:\.| +\\")([\w./-]+)""")


class Registered(NamedTuple):
    name: str
    server: str
    labels: JsonObject
    annotations: JsonObject
    project: str = ""
    title: str = ""  # in reports, if that is not its name

    @staticmethod
    def named(name: str, labels: JsonObject, title: str = "") -> "Registered":
        """One of which no Secret is known."""
        server = LOCAL.server if name == LOCAL.name else f"https://{name}{_UNKNOWN_HOST}"
        return Registered(name, server, {SECRET_TYPE: "cluster", **labels}, {}, title=title)

    @property
    def has_real_server(self) -> bool:
        return bool(self.server) and not self.server.endswith(_UNKNOWN_HOST)

    @property
    def is_local(self) -> bool:
        return self.server.rstrip("/").removesuffix(":443").removesuffix(".cluster.local") == LOCAL.server


LOCAL = Registered("in-cluster", "https://kubernetes.default.svc", {}, {})


class Clusters:
    """What one Application or ApplicationSet sees. Where no known cluster fits a selector, it guesses some."""

    def __init__(self, secrets: Iterable[Manifest], config: Config) -> None:
        known = {each.name: each for each in map(_registered, secrets) if each}
        # An entry with a root and no labels says where Argo CD itself is set up.
        listed = [each for each in config.clusters if each.labels or not each.root]
        for each in listed:
            found = known.get(each.name) or Registered.named(each.name, {})
            known[each.name] = found._replace(labels={**found.labels, **each.labels})
        self._known, self._is_complete, self._config = list(known.values()), bool(listed), config
        self.is_assumed = False  # some cluster was selected of which no Secret is known
        self.guessed: dict[str, Registered] = {}  # by server
        self._unmatched: list[JsonObject] = []  # the selectors for which they were guessed

    def select(self, selector: JsonObject, may_guess: bool, names: Sequence[str] = ()) -> list[Registered]:
        """`names` are those that the ApplicationSet mentions elsewhere."""
        chosen = [cluster for cluster in self._known if selectors.matches(selector, cluster.labels)]
        takes_local = not any(selector.values()) and not any(cluster.is_local for cluster in chosen)
        guesses = [LOCAL] if takes_local else []
        if not chosen and not self._is_complete:
            self._unmatched.append(selector)
            if may_guess:
                labels = _wanted_labels(selector)
                name = ANY_CLUSTER + (f"-{len(self._unmatched)}" if len(self._unmatched) > 1 else "")
                title = f"clusters with {labels_text(labels)}" if labels else "any cluster"
                guesses = guesses or [Registered.named(name, labels, title)]
                guesses += (Registered.named(each, labels) for each in names if each != guesses[0].name)
        self.guessed |= {each.server: each for each in guesses}
        self.is_assumed |= bool(guesses) or (self._is_complete and bool(chosen))
        return [*chosen, *guesses]

    @property
    def are_unknown(self) -> bool:
        return bool(self._unmatched)

    def destination(self, destination: JsonObject) -> Registered:
        """An Application gives either the name or the server. The other stays empty if it is not known."""
        name, server = text_at(destination, "name"), text_at(destination, "server")
        for cluster in (*self._known, *self.guessed.values(), LOCAL):
            if cluster.server.rstrip("/") == server.rstrip("/") if server else cluster.name == name:
                return cluster
        return Registered(name, server, {}, {})

    def gap(self, spec: JsonObject) -> UnavailableError:
        """With the lines that tell lintkit of the clusters that an ApplicationSet asks for."""
        labels = dict.fromkeys(_LABEL.findall(json.dumps(spec)), "VALUE")
        labels |= _wanted_labels(self._unmatched[0]) if self._unmatched else {}
        if "metadata.annotations" in json.dumps(spec):
            help = "Keep the clusters' Secrets in the repository; only labels, annotations, name and server matter."
        else:
            help = self._config.lines_to_add({"clusters": {"NAME": {"labels": labels}}})
        return UnavailableError("it depends on the names or labels of clusters that are not in the repository", help)


def _wanted_labels(selector: JsonObject) -> JsonObject:
    """Some that it selects."""
    expressions = (each for each in list_at(selector, "matchExpressions") if dig(each, "operator") in ("In", "Exists"))
    labels: dict[str, Json] = {text_at(each, "key"): dig(each, "values", 0) or "true" for each in expressions}
    return {
        key: str(value) for key, value in (labels | mapping_at(selector, "matchLabels")).items() if key != SECRET_TYPE
    }


def _registered(secret: Manifest) -> Registered | None:
    """None also for a Secret whose name or server is encrypted."""
    name, server, project = (_entry(secret, key) for key in ("name", "server", "project"))
    is_readable = "://" in server and not name.startswith("ENC[")
    if (secret.group, secret.labels.get(SECRET_TYPE)) == ("", "cluster") and is_readable:
        return Registered(name, server, secret.labels, secret.annotations, project)
    return None


def _entry(secret: Manifest, key: str) -> str:
    try:
        return text_at(secret.body, "stringData", key) or base64.b64decode(text_at(secret.body, "data", key)).decode()
    except ValueError:
        return ""
