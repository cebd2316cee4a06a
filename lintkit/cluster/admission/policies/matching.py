"""Which requests a policy, a binding or a webhook is for."""

import operator
from collections import deque
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from lintkit.cluster.admission.request import BINDING, POLICY, REGISTRATION, AdmissionRequest, Verb
from lintkit.cluster.admission.view import AdmissionView, stored_builtin
from lintkit.cluster.admission.wire import stored_object
from lintkit.cluster.state import Entry
from lintkit.kube import apis
from lintkit.kube.selectors import matches
from lintkit.manifest.objects import NAME_LABEL
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject, list_at, mapping_at, text_at

if TYPE_CHECKING:
    from lintkit.cel.runtime import Program
    from lintkit.cluster.admission.policies.compiling import CompiledPolicy


class Route(NamedTuple):
    """All that resource rules ask of a request, but for the object's name."""

    operation: Verb
    plural: str
    is_namespaced: bool
    api_versions: tuple[str, ...]  # the request's own, and then the others that serve the same objects

    @staticmethod
    def of(operation: Verb, api_version: str, key: Key, view: AdmissionView) -> "Route":
        if apis.is_builtin_group(key.group):
            served = _served_versions(key.group, key.kind, view.minor)
        else:
            versions = list_at(view.crd(key.group, key.kind), "spec", "versions")
            served = [f"{key.group}/{text_at(each, 'name')}" for each in versions if mapping_at(each).get("served")]
        plural = view.plural(key.group, key.kind)
        return Route(operation, plural, bool(key.namespace), tuple(dict.fromkeys((api_version, *served))))


@cache
def _served_versions(group: str, kind: str, minor: int) -> list[str]:
    listed = (entry.rpartition("/") for entry in apis.capabilities(minor))
    return [each for each, _, name in listed if name == kind and apis.storage_group(apis.group_of(each), kind) == group]


class Match(NamedTuple):
    """What the resource rules of one MatchResources say of a route."""

    included: list[tuple[str, list[str]]]  # the version that a rule names, and its resourceNames
    excluded: list[tuple[str, list[str]]]

    @staticmethod
    def of(resources: JsonObject, route: Route, field: str = "resourceRules") -> "Match":
        versions = route.api_versions[:1] if resources.get("matchPolicy") == "Exact" else route.api_versions

        def covering(rules: list[JsonObject]) -> list[tuple[str, list[str]]]:
            pairs = ((version, rule) for version in versions for rule in rules)
            return [
                (version, rule.get("resourceNames", [])) for version, rule in pairs if _covers(rule, route, version)
            ]

        rules = list_at(resources, field)
        included = covering(rules) if rules else [(versions[0], [])]
        return Match(included, covering(list_at(resources, "excludeResourceRules")))

    def version_for(self, name: str) -> str:
        """The apiVersion in which the object is shown to the policy; nothing if it is not matched."""
        for _, names in self.excluded:
            if not names or name in names:
                return ""
        for version, names in self.included:
            if not names or name in names:
                return version
        return ""


def _covers(rule: JsonObject, route: Route, api_version: str) -> bool:
    group, _, version = api_version.rpartition("/")
    asked = {"operations": route.operation, "apiGroups": group, "apiVersions": version}
    if not all({"*", value} & set(rule.get(field, ())) for field, value in asked.items()):
        return False
    if rule.get("scope", "*") not in ("*", "Namespaced" if route.is_namespaced else "Cluster"):
        return False
    return bool({"*", "*/*", route.plural, f"{route.plural}/*"} & set(rule.get("resources", ())))


class Attributes:
    """What selectors ask of a request."""

    def __init__(self, request: AdmissionRequest, view: AdmissionView) -> None:
        self.request, self.view = request, view

    @cached_property
    def namespace(self) -> JsonObject | None:
        """That of a namespaced object, if it is in the input."""
        return self.view.namespace(self.request.key.namespace)

    def selected_by(self, resources: JsonObject) -> bool | None:
        """None if it depends on the labels of a namespace that is not in the input."""
        request = self.request
        selector, sides = resources.get("objectSelector"), filter(None, (request.object, request.old))
        if selector and not any(matches(selector, self._labels(each)) for each in sides):
            return False
        if not (selector := resources.get("namespaceSelector")):
            return True
        if request.is_for("", "Namespace"):
            return matches(selector, self._labels(request.object or request.old))
        if not request.key.namespace:
            return True
        labels = mapping_at(self.namespace, "metadata", "labels") | {NAME_LABEL: request.key.namespace}
        if self.namespace is not None:
            return matches(selector, labels)
        terms = list_at(selector, "matchExpressions")
        terms = [
            *terms,
            *({"key": k, "operator": "In", "values": [v]} for k, v in selector.get("matchLabels", {}).items()),
        ]
        on_name = [term for term in terms if term.get("key") == NAME_LABEL]
        if not matches({"matchExpressions": on_name}, labels):
            return False
        return True if on_name == terms else None

    def _labels(self, stored: JsonObject | None) -> JsonObject:
        labels = mapping_at(stored, "metadata", "labels")
        return labels | {NAME_LABEL: self.request.key.name} if self.request.is_for("", "Namespace") else labels


def mutator_of(attributes: Attributes, view: AdmissionView) -> str:
    """A mutating webhook or policy of the cluster that may be asked about the request, if there is one."""
    request = attributes.request
    mutators = [
        (f"the webhook {text_at(webhook, 'name')}", webhook, "rules")
        for configuration in view.of_kind(REGISTRATION, "MutatingWebhookConfiguration")
        for webhook in list_at(configuration, "webhooks")
    ]
    mutators += (
        (f"the mutating policy {text_at(each, 'metadata', 'name')}", constraints, "resourceRules")
        for each in view.of_kind(REGISTRATION, "MutatingAdmissionPolicy")
        if (constraints := mapping_at(each, "spec", "matchConstraints"))
    )
    for name, resources, field in mutators:
        if resources.get(field) and attributes.selected_by(resources) is not False:
            route = Route.of(request.operation, request.api_version, request.key, attributes.view)
            if Match.of(resources, route, field).version_for(request.key.name):
                return name
    return ""


# The bound policies of a cluster, by the requests that they are for.


class Binding:
    """A binding with its policy."""

    def __init__(self, policy: Entry, binding: Entry, minor: int) -> None:
        self.name, self.policy_entry, self.entry = policy.resource.key.name, policy, binding
        self.policy, self.spec = (mapping_at(stored_builtin(each, minor), "spec") for each in (policy, binding))
        self.resources = mapping_at(self.policy, "matchConstraints"), mapping_at(self.spec, "matchResources")
        self.selecting = [
            each for each in self.resources if each.get("objectSelector") or each.get("namespaceSelector")
        ]
        self.fails_closed = self.policy.get("failurePolicy") != "Ignore"
        self._minor = minor

    @cached_property
    def compiled(self) -> "CompiledPolicy | None":
        """None if the server would not have stored it. One that it has stored may use the next release's CEL."""
        from lintkit.cluster.admission.policies.compiling import compiled

        is_stored = self.policy_entry.is_observed
        policy = compiled(self.policy_entry.resource, self._minor + is_stored)
        return policy if is_stored or not policy.invalid else None

    def is_in(self, view: AdmissionView) -> bool:
        for entry, spec in ((self.policy_entry, self.policy), (self.entry, self.spec)):
            now = view.cluster.get(entry.resource.key)
            if now is not entry and (now is None or view.stored(now).get("spec") != spec):
                return False
        return True


class BoundPolicy(NamedTuple):
    binding: Binding
    constraints: Match
    narrowing: Match  # the binding's own


class Shortlist:
    """The bindings whose resource rules may cover the requests of one route."""

    def __init__(self, bindings: list[Binding], route: Route) -> None:
        matched = (
            BoundPolicy(each, *(Match.of(resources, route) for resources in each.resources)) for each in bindings
        )
        self.candidates = [each for each in matched if each.constraints.included and each.narrowing.included]
        self._version = route.api_versions[0]

    @cached_property
    def shortcut(self) -> tuple["Program | str", list[BoundPolicy]]:
        """Most objects pass. So one program asks all the plain policies at once; the others come with it."""
        from lintkit.cluster.admission.policies.compiling import program_of

        plain = [each for each in self.candidates if self._is_plain(each)]
        clauses = [clause for each in plain if each.binding.compiled for clause in each.binding.compiled.validations]
        program = program_of(clauses) if len(plain) > 1 else "there is nothing to gain"
        return program, [each for each in self.candidates if each not in plain]

    def _is_plain(self, candidate: BoundPolicy) -> bool:
        policy = candidate.binding.compiled
        if policy is None or policy.conditions or policy.annotations or candidate.binding.policy.get("paramKind"):
            return False
        return candidate.constraints.included[0] == (self._version, [])


class BindingIndex:
    """The bindings of one state of the cluster. Most releases leave them alone, and so share it."""

    def __init__(self, view: AdmissionView) -> None:
        self._state = BindingIndex.state_of(view)
        self.bindings = []
        for entry in view.entries(*BINDING):
            policy = view.cluster.get(Key(*POLICY, "", text_at(entry.resource.body, "spec", "policyName")))
            if policy and mapping_at(policy.resource.body, "spec", "matchConstraints").get("resourceRules"):
                self.bindings.append(Binding(policy, entry, view.minor))
        self._minor = view.minor
        self._shortlists: dict[Route, Shortlist] = {}

    @staticmethod
    def state_of(view: AdmissionView) -> list[object]:
        return [view.cluster.entries.get((*kind, "")) for kind in (POLICY, BINDING)]

    def is_of(self, view: AdmissionView) -> bool:
        return self._minor == view.minor and all(map(operator.is_, self._state, BindingIndex.state_of(view)))

    def shortlist(self, route: Route) -> Shortlist:
        if route not in self._shortlists:
            self._shortlists[route] = Shortlist(self.bindings, route)
        return self._shortlists[route]


_recent: deque[BindingIndex] = deque(maxlen=4)


def index_of(view: AdmissionView) -> BindingIndex:
    if (found := next((each for each in list(_recent) if each.is_of(view)), None)) is None:
        _recent.append(found := BindingIndex(view))
    return found


# The objects that a binding hands to its policy as `params`.


class Params(NamedTuple):
    """The policy runs once for each of `found`."""

    found: list[JsonObject | None]
    fault: str = ""  # why the server cannot set the binding up
    unseen: str = ""  # what the cluster may have, and lintkit has not


class ParamFinder:
    """Keeps each param in the form in which policies see it."""

    def __init__(self) -> None:
        self._seen: dict[object, JsonObject] = {}

    def find(self, param_kind: JsonObject, reference: JsonObject | None, namespace: str, view: AdmissionView) -> Params:
        group, kind = apis.group_of(text_at(param_kind, "apiVersion")), text_at(param_kind, "kind")
        is_namespaced = _is_namespaced(group, kind, view)
        lacks_crd = is_namespaced is None and view.knows_all("apiextensions.k8s.io", "CustomResourceDefinition")
        if lacks_crd and not view.cluster.of_kind(group, kind):
            return Params([], fault=f"the cluster does not serve {kind}, the kind of its params")
        if reference is None:
            return Params([None])
        place = reference.get("namespace") or namespace
        if is_namespaced is False and reference.get("namespace"):
            return Params([], fault=f"its paramRef names a namespace, and {kind} has none")
        if is_namespaced and not place:
            return Params([], fault="its paramRef names no namespace, and the object is in none")
        place = "" if is_namespaced is False else place
        if found := _selected(group, kind, place, reference, is_namespaced is None, view):
            return Params([self._as_seen(entry, view) for entry in found])
        wanted = f"{kind} {reference.get('name') or 'that its paramRef selects'}"
        wanted += f" in namespace {place}" if place and is_namespaced else ""
        if not view.knows_all(group, kind, place):
            return Params([], unseen=wanted)
        is_needed = reference.get("parameterNotFoundAction") != "Allow"
        return Params([], fault=f"the cluster has no {wanted}" if is_needed else "")

    def _as_seen(self, entry: Entry, view: AdmissionView) -> JsonObject:
        if entry.resource not in self._seen:
            self._seen[entry.resource] = stored_object(view.stored(entry), entry.resource.key.namespace, view.minor)
        return self._seen[entry.resource]


def _is_namespaced(group: str, kind: str, view: AdmissionView) -> bool | None:
    if apis.is_builtin_group(group):
        return apis.is_namespaced(group, kind)
    crd = view.crd(group, kind)
    return text_at(crd, "spec", "scope") != "Cluster" if crd else None


def _selected(
    group: str, kind: str, place: str, reference: JsonObject, lacks_crd: bool, view: AdmissionView
) -> list[Entry]:
    """Without its CRD, a param that is written with no namespace is taken to be cluster-wide."""
    name = reference.get("name")
    if lacks_crd:
        entries = [e for e in view.cluster.of_kind(group, kind) if e.resource.manifest.namespace in ("", place)]
    elif name:
        entries = list(filter(None, [view.cluster.get(Key(group, kind, place, name))]))
    else:
        entries = view.entries(group, kind, place)
    if name:
        return [entry for entry in entries if entry.resource.key.name == name]
    return [entry for entry in entries if matches(reference.get("selector", {}), entry.resource.manifest.labels)]
