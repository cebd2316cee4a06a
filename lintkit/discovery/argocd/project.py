"""The limits that an AppProject sets on its Applications."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from lintkit.checks.argocd import PROJECT_FORBIDS, is_namespaced
from lintkit.deploy.argocd import stage
from lintkit.deploy.deployers import Outcome
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.discovery.argocd.application import Application
from lintkit.discovery.argocd.clusters import Registered
from lintkit.discovery.declaration import DeclarationError
from lintkit.formats import globs
from lintkit.manifest import placeholders
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import Json, dig, list_at, mapping_at, text_at
from lintkit.sources.remote import without_credentials

_SSH = re.compile(r"^(!?)(?:ssh://([^/]*)/|([^/:]*@[^/:]*):)")
_KIND_LISTS = [f"{scope}Resource{colour}list" for scope in ("cluster", "namespace") for colour in ("White", "Black")]


class Project:
    """A list of repositories or destinations that is empty is taken to be filled by Secrets that name the project."""

    def __init__(self, resource: Resource, cluster: Registered) -> None:
        self._resource, self._spec, self._cluster = resource, mapping_at(resource.body, "spec"), cluster
        if resource.key.name == "default":  # it is applied over the one that Argo CD has made, which allows all
            self._spec = {"clusterResourceWhitelist": [{"group": "*", "kind": "*"}], **self._spec}
        self._title = f"The project {resource.key.name}"

    @property
    def kind_limits(self) -> list[Json]:
        return [self._spec.get(name) for name in _KIND_LISTS]

    def refusal(self, application: Application) -> DeclarationError | None:
        for source in application.sources:
            if not self._allows_repository(source.url):
                message = f"{self._title} does not allow the repository {without_credentials(source.url)}"
                return DeclarationError(
                    message, "Add it to the AppProject's `sourceRepos`.", (*source.field, "repoURL")
                )
        if not self._allows_namespace(application.namespace):
            cluster = self._cluster.name or self._cluster.server
            message = f'{self._title} does not allow the namespace "{application.namespace}" on {cluster}'
            help = "Add it to the AppProject's `destinations`."
            return DeclarationError(message, help, (*application.root, "spec", "destination"))
        return None

    def forbidden(self, outcome: Outcome) -> Iterator[Diagnostic]:
        """One for each kind and each namespace."""
        first: dict[str, tuple[Resource, str]] = {}
        for resource in filter(stage, outcome.release.all):
            scope = is_namespaced(resource, outcome)
            lists = [self._refusing_list(resource, each) for each in ((True, False) if scope is None else (scope,))]
            if all(lists):
                first.setdefault(f"the kind {resource.key.kind}", (resource, lists[0]))
            elif scope and resource.manifest.namespace and not self._allows_namespace(resource.key.namespace):
                first.setdefault(f"the namespace {resource.key.namespace}", (resource, "destinations"))
        for what, (resource, field) in first.items():
            message = f"{self._title} does not allow {what}, so Argo CD fails to sync {resource} and the rest"
            help = (
                f"Take it out of the AppProject's `{field}`."
                if "Black" in field
                else f"Add it to the AppProject's `{field}`."
            )
            path = ("metadata", "namespace") if field == "destinations" else ("kind",)
            related = (Pointer(self._resource, ("spec", field), "the project"),)
            yield Diagnostic(PROJECT_FORBIDS, "error", resource, path, message, help, related)

    def _refusing_list(self, resource: Resource, namespaced: bool) -> str:
        allowed, denied = _KIND_LISTS[2:] if namespaced else _KIND_LISTS[:2]
        if any(_names(entry, resource) for entry in list_at(self._spec, denied)):
            return denied
        entries = list_at(self._spec, allowed)
        return "" if (namespaced and not entries) or any(_names(entry, resource) for entry in entries) else allowed

    def _allows_repository(self, url: str) -> bool:
        patterns = [_normal(text_at(each)) for each in list_at(self._spec, "sourceRepos")]
        if not patterns or _is_unknown([url, *patterns]):
            return True
        fits = {each: each == "*" or globs.matches_path(each.removeprefix("!"), _normal(url)) for each in patterns}
        is_denied = any(fit for each, fit in fits.items() if each.startswith("!"))
        return not is_denied and any(fit or each.startswith("!") for each, fit in fits.items())

    def _allows_namespace(self, namespace: str) -> bool:
        entries, cluster = list_at(self._spec, "destinations"), self._cluster
        if not entries or cluster.project == self._resource.key.name or _is_unknown([namespace, entries]):
            return True
        is_allowed = False
        for entry in entries:
            name, server, place = (text_at(entry, key) for key in ("name", "server", "namespace"))
            # What is not known of the cluster is taken to fit. A made-up one stands for clusters of any name.
            by_name = _fits(name, cluster.name) if cluster.name and not cluster.title else bool(name)
            by_server = _fits(server, cluster.server) if cluster.has_real_server else bool(server)
            by_place = _fits(place, namespace)
            if (by_name or by_server) and by_place:
                is_allowed = True
            elif (
                (name.startswith("!") and not by_name)
                or (server.startswith("!") and not by_server and by_place)
                or (place.startswith("!") and by_server and (cluster.has_real_server or server == "*"))
            ):
                return False
        return is_allowed


def _names(entry: Json, resource: Resource) -> bool:
    own = resource.manifest.group, resource.key.kind, resource.key.name
    return all(map(fnmatchcase, own, (text_at(entry, "group"), text_at(entry, "kind"), str(dig(entry, "name") or "*"))))


def _fits(pattern: str, text: str) -> bool:
    return globs.matches(pattern.removeprefix("!"), text) != pattern.startswith("!")


def _normal(url: str) -> str:
    return _SSH.sub(r"\1\2\3/", url.strip().lower()).removesuffix(".git")


def _is_unknown(value: Json) -> bool:
    """Whether something else fills it in."""
    return placeholders.is_in(value) or any(mark in str(value) for mark in ("{{", "${", "<path:"))
