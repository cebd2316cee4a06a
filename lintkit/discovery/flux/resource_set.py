"""The Flux Operator's ResourceSet: templates that are filled in once for each input, and then applied."""

import itertools
import json
import math
import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property

from lintkit.cluster.state import Owner
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.flux import FluxOperator, has_mark
from lintkit.deploy.spec import ReleaseSpec
from lintkit.discovery import go_templates
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.flux.common import FluxObject, without_timing
from lintkit.discovery.root import file_of
from lintkit.discovery.side import Context
from lintkit.kube import selectors
from lintkit.kube.verdict import Client
from lintkit.manifest import documents, placeholders
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.kustomize import Written
from lintkit.sources.content import Content

_PROVIDER = "ResourceSetInputProvider"
_MOST_PERMUTATIONS = 10_000  # the operator's own limit
_MEND = "Correct the template, or give the key in every input."
_RENDER_IT = "Pipe the output of `flux-operator build resourceset` into `lintkit check -`."

_STRING = r""""(?:[^"\\]|\\.)*"|`[^`]*`"""
_ACTION = re.compile(rf"""<<((?:{_STRING}|[^"`])*?)>>|\{{+""", re.S)
_FUNCTION = re.compile(rf"{_STRING}|(?<![\w.$])(inputs|slugify|mustToYaml)\b")
_FOR_HELM = {"inputs": "$", "slugify": "slugify 63", "mustToYaml": "toYaml"}
_NEEDS_QUOTES = re.compile(r"""^[\s,[\]{}#&*!|>'"%@`]|^[-?:] |: | #|[\s:]$""")


def declared_by(holder: Resource, context: Context) -> list["ResourceSet"]:
    return [ResourceSet(holder, context)]


class ResourceSet(FluxObject):
    holds_declarations = True
    program = "flux-operator"

    def __init__(self, holder: Resource, context: Context) -> None:
        super().__init__(holder, ("spec",), context)
        self.needs = ()  # it may wait for any object, and often for one that a controller makes
        self.is_suspended = _has_mark(holder.manifest, "reconcile", "disabled")
        is_forced = _has_mark(holder.manifest, "force", "enabled")
        self._deployer = FluxOperator("the Flux Operator", Client.SERVER_SIDE, forces_conflicts=True, force=is_forced)

    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        return ReleaseSpec(
            self._content,
            self.side.target(self.id.name, ""),
            (self._deployer,),
            secrets=self.secrets(),
            judges_fresh_install=False,
            named=Owner("flux-operator", self.id.namespace, self.id.name),
        )

    def settings(self) -> object:
        return without_timing(self.spec), [each and each.body.get("spec") for each in self._providers]

    def removal(self, why: str) -> Sequence[Deployer]:
        return () if self.is_suspended else (FluxOperator(self._deployer.name, Client.SERVER_SIDE, removal=why),)

    def deletes(self, resource: Resource) -> bool:
        return self._deployer.deletes(resource)

    @cached_property
    def _content(self) -> Content:
        content, label = Content(), file_of(self.resource)
        for text in self._filled():
            for document in documents.split(text):
                content.add(Source(label, document.text, origin=Written()))
        first: dict[object, Manifest] = {}
        for manifest in (m for m in content.manifests if not _has_mark(m, "reconcile", "disabled")):
            first.setdefault((manifest.group, manifest.kind, manifest.namespace, manifest.name), manifest)
        return self.with_common_metadata(content.holding(map(self._with_copied_data, first.values())))

    def _filled(self) -> Iterator[str]:
        inputs = self._inputs()
        templates = [
            template
            for step in list_at(self.spec, "steps") or [self.spec]
            for template in (
                *(_yaml(each, "") for each in list_at(step, "resources")),
                text_at(step, "resourcesTemplate"),
            )
        ]
        try:
            rows = go_templates.fill(list(map(_for_helm, templates)), inputs, self.side.renderer, is_strict=True)
        except go_templates.TemplateError as error:
            if placeholders.is_in(inputs):
                raise UnavailableError("its templates need an input that only the cluster knows", _RENDER_IT) from None
            raise DeclarationError(f"A template cannot be filled: {error}", _MEND) from None
        for filled in itertools.chain(*zip(*rows, strict=True)):
            if filled.missing:
                raise DeclarationError(f"A template reads {filled.missing}, which one of the inputs lacks", _MEND)
            yield filled.text

    def _inputs(self) -> list[JsonObject]:
        given = [(self.resource, list(map(mapping_at, list_at(self.spec, "inputs"))))]
        for provider in self._providers:
            if provider is None or text_at(provider.body, "spec", "type") != "Static":
                raise UnavailableError("its inputs come from outside the repository", _RENDER_IT)
            given.append((provider, [{**mapping_at(provider.body, "spec", "defaultValues"), "id": _id(provider.key)}]))
        sets = {owner: [each | {"provider": _address(owner)} for each in inputs] for owner, inputs in given if inputs}
        if not sets or dig(self.spec, "inputStrategy", "name") != "Permute":
            return [*itertools.chain(*sets.values())] or ([] if list_at(self.spec, "inputsFrom") else [{}])
        if math.prod(map(len, sets.values())) > _MOST_PERMUTATIONS:
            raise DeclarationError(f"The inputs have more than {_MOST_PERMUTATIONS:,} permutations", "Split it.")
        names = ["_".join(re.findall(r"[a-z0-9]+", owner.key.name.lower())) for owner in sets]
        numbered = itertools.product(*map(enumerate, sets.values()))
        return [
            {name: inputs for name, (_, inputs) in zip(names, row, strict=True)}
            | {"id": _id("/".join(f"{name}={index}" for name, (index, _) in zip(names, row, strict=True)))}
            for row in numbered
        ]

    @cached_property
    def _providers(self) -> list[Resource | None]:
        """None stands for those that the repository does not have."""
        found: list[Resource | None] = []
        for entry in list_at(self.spec, "inputsFrom"):
            if name := text_at(entry, "name"):
                found.append(self.context.find(_PROVIDER, self.id.namespace, name))
            else:
                near = (each for each in self.context.of_kind(_PROVIDER) if each.key.namespace == self.id.namespace)
                selector = mapping_at(entry, "selector")
                found += [each for each in near if selectors.matches(selector, each.manifest.labels)] or [None]
        return sorted(dict.fromkeys(found), key=lambda each: each.key.name if each else "")

    def _with_copied_data(self, manifest: Manifest) -> Manifest:
        """Without its source, a Secret gets no type, since that may demand keys."""
        namespace, _, name = text_at(manifest.annotations, f"{FluxOperator.marks}copyFrom").partition("/")
        if not name:
            return manifest
        source = self.context.find(manifest.kind, namespace, name)
        copied = {key: source.body[key] for key in ("data", "stringData", "type") if source and key in source.body}
        own = {key: value for key, value in manifest.body.items() if key != "type" or source}
        return Manifest(copied | own, manifest.source, manifest.root)


def _has_mark(manifest: Manifest, name: str, value: str) -> bool:
    return has_mark(manifest, name, value, FluxOperator.marks)


def _address(owner: Resource) -> JsonObject:
    key = owner.key
    return {"apiVersion": owner.manifest.api_version, "kind": key.kind, "name": key.name, "namespace": key.namespace}


def _id(of: object) -> str:
    return str(zlib.adler32(str(of).encode(errors="replace")))


def _for_helm(template: str) -> str:
    """The operator's actions stand between `<<` and `>>`, and braces are text."""

    def action(found: re.Match[str]) -> str:
        if found[1] is None:
            return f'{{{{"{found[0]}"}}}}'
        return "{{" + _FUNCTION.sub(lambda word: _FOR_HELM.get(word[0], word[0]), found[1]) + "}}"

    return _ACTION.sub(action, template)


def _yaml(value: Json, indent: str) -> str:
    """As Go writes YAML: an action has no quotes unless it needs them, so it can yield a number or a map."""
    if isinstance(value, dict) and value:
        entries = (f"{_yaml(key, indent)}:{_nested(item, indent)}" for key, item in value.items())
        return f"\n{indent}".join(entries)
    if isinstance(value, list) and value:
        return f"\n{indent}".join(f"- {_yaml(item, f'{indent}  ')}" for item in value)
    if not isinstance(value, str) or "<<" not in value:
        return json.dumps(value, ensure_ascii=False)
    if "\n" in value:
        return "\n".join(["|" if value.endswith("\n") else "|-", *(indent + line for line in value.splitlines())])
    return "'" + value.replace("'", "''") + "'" if _NEEDS_QUOTES.search(value) else value


def _nested(value: Json, indent: str) -> str:
    if not (isinstance(value, (dict, list)) and value):
        return " " + _yaml(value, f"{indent}  ")
    indent += "  " if isinstance(value, dict) else ""
    return f"\n{indent}{_yaml(value, indent)}"
