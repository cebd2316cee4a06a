"""One manifest of a built-in kind on its way to the server: decode, merge, default, validate, compare."""

from functools import cached_property

from lintkit.kube import schema, storing
from lintkit.kube.apis import judging_minor
from lintkit.kube.decode import Decoded, ErrorKind, decode
from lintkit.kube.refusals import INVALID_VALUE
from lintkit.kube.storing import last_applied_problems
from lintkit.kube.validation import validate
from lintkit.kube.verdict import Client, Live, Problem, RequestContext, Response
from lintkit.manifest.values import JsonObject, dig

_NOT_STORED = (ErrorKind.UNKNOWN, ErrorKind.GATED)


class BuiltinRequest:
    def __init__(self, manifest: JsonObject, context: RequestContext) -> None:
        self.manifest = manifest
        api_version, kind = manifest["apiVersion"], manifest["kind"]
        minor = judging_minor(api_version, kind, context.minor)
        self.context = context if minor == context.minor else context._replace(minor=minor)
        self.root = schema.root(api_version, kind, minor)

    def create(self, client: Client) -> Response:
        if self.root is None:
            return Response(Live(self.manifest, self.manifest), [])
        installed = self._pruned if client is Client.KUBECTL and self._has_null_entries else self._installed
        return Response(installed.live, self._report(installed.problems, client, client is Client.SERVER_SIDE))

    def update(self, live: Live, client: Client) -> Response:
        return self._change(live, client, is_whole=False)

    def replace(self, live: Live, client: Client) -> Response:
        return self._change(live, client, is_whole=True)

    def _change(self, live: Live, client: Client, is_whole: bool) -> Response:
        if self.root is None or schema.root(live.stored["apiVersion"], live.stored["kind"], self.context.minor) is None:
            return self.create(client)
        if live.is_observed:
            live = live._replace(stored=self._decoded_again(live.stored))
        elif self._is_plain and live.manifest == self.manifest and not self._installed.problems:
            return Response(live, self._report([], client))
        from lintkit.kube.update import merge_into

        merger = None if is_whole else client
        stored, problems = merge_into(live, self.manifest, self._fresh.value, merger, self.root, self.context)
        return Response(
            Live(storing.settled(stored, self.context.minor), self.manifest), self._report(problems, client)
        )

    def _report(self, problems: list[Problem], client: Client, merged: bool = True) -> list[Problem]:
        """Adds what the client makes of the manifest itself."""
        refusals = self._client_limits(client)
        errors = self._fresh.errors
        if not errors:
            return refusals + problems
        from lintkit.kube.decode_errors import together_with

        return refusals + together_with(problems, errors, client, self.manifest["kind"], merged)

    @cached_property
    def _fresh(self) -> Decoded:
        return self._decode(self.manifest)

    @cached_property
    def _installed(self) -> Response:
        return self._install(self._fresh.value)

    @cached_property
    def _pruned(self) -> Response:
        """kubectl leaves nulls out of what it creates."""
        from lintkit.kube.three_way import without_nulls

        return self._install(self._decode(without_nulls(self.manifest)).value)

    @property
    def _has_null_entries(self) -> bool:
        return any(error.kind is ErrorKind.NULL_ENTRY for error in self._fresh.errors)

    @property
    def _is_plain(self) -> bool:
        """Would sending it again change nothing? An empty map at the top may count as a change of a frozen field."""
        errors = self._fresh.errors
        return (
            self.manifest["kind"] not in storing.EDITED_KINDS
            and all(error.kind in _NOT_STORED for error in errors)
            and not any(value == {} for value in self.manifest.values())
        )

    def _decode(self, manifest: JsonObject) -> Decoded:
        assert self.root is not None
        decoded = decode(manifest, self.root)
        storing.prepare(decoded.value, None, self.context)
        return decoded

    def _decoded_again(self, printed: JsonObject) -> JsonObject:
        """What a server printed, in the form in which the model stores objects."""
        root = schema.root(printed["apiVersion"], printed["kind"], self.context.minor)
        assert root is not None
        stored = decode(printed, root).value
        storing.drop_server_metadata(stored, self.context.namespace)
        storing.mark_generated(stored)
        return stored

    def _install(self, obj: JsonObject) -> Response:
        problems = validate(obj, self.context.minor)
        if problems and self.root:
            from lintkit.kube.compare import locate

            problems = [p._replace(path=locate(p.path, obj, self.manifest, self.root)) for p in problems]
        return Response(Live(storing.settled(obj, self.context.minor), self.manifest), problems)

    def _client_limits(self, client: Client) -> list[Problem]:
        if client is Client.SERVER_SIDE and dig(self.manifest, "metadata", "managedFields"):
            message = "must be left out under server-side apply"
            return [Problem(INVALID_VALUE, ("metadata", "managedFields"), message, "remove it; the server keeps it")]
        return last_applied_problems(self.manifest, self.context.namespace) if client is Client.KUBECTL else []
