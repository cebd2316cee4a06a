"""What the server refuses in a definition's `conversion`."""

import re
from collections.abc import Iterator

from lintkit.crd.facts import has
from lintkit.crd.keywords import invalid
from lintkit.crd.spec import among, label, required
from lintkit.crd.versions import FLAG
from lintkit.formats.names import is_dns_subdomain
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, JsonObject, show, text_at

_AT = ("spec", "conversion")
_BUNDLE = ("conversion", "webhook", "clientConfig", "caBundle")


def conversion_problems(spec: JsonObject, beta: bool, old: JsonObject | None, minor: int) -> Iterator[Problem]:
    """Both specs are in v1 shape; `beta` only decides the paths."""
    conversion = spec["conversion"]
    webhook = conversion.get("webhook", {})
    at = _AT if beta else (*_AT, "webhook")
    places = {
        "clientConfig": (*at, "webhookClientConfig" if beta else "clientConfig"),
        "conversionReviewVersions": (*at, "conversionReviewVersions"),
    }
    yield from among(conversion, (*_AT, "strategy"), ["None", "Webhook"])
    if conversion.get("strategy") != "Webhook":
        for key in webhook:
            yield invalid(places[key], "is set, but the strategy is not Webhook", "Remove it, or set that strategy.")
        return
    if spec[FLAG]:
        help = f"Write `{FLAG}: false` under spec. Leaving it out keeps v1beta1's default, also in the stored CRD."
        yield invalid((*_AT, "strategy"), f"is Webhook while {FLAG} is true", help)
    yield from _review_versions(webhook.get("conversionReviewVersions", []), places["conversionReviewVersions"])
    yield from _client(webhook.get("clientConfig", {}), places["clientConfig"])
    if has("ca_bundle", minor) and _is_bad_bundle(spec):
        help = "Leave it out if a controller fills it in. A placeholder passes only when the CRD is first created."
        problem = invalid((*places["clientConfig"], "caBundle"), "holds no certificate", help)
        unserved = problem._replace(
            message=f"{problem.message}, so the CRD is not served until it does", severity="note"
        )
        yield problem if old and not _is_bad_bundle(old) else unserved


def _review_versions(versions: list[str], at: FieldPath) -> Iterator[Problem]:
    if not {"v1", "v1beta1"} & set(versions):
        yield invalid(at, "has neither v1 nor v1beta1", "List the versions of ConversionReview that the webhook takes.")
    for index, version in enumerate(versions):
        yield from label(version, (*at, index))
        if version in versions[:index]:
            yield invalid((*at, index), f"repeats {show(version)}", "List each version once.")


def _client(config: JsonObject, at: FieldPath) -> Iterator[Problem]:
    if ("url" in config) == ("service" in config):
        yield invalid(at, "needs exactly one of url and service", "Set one of the two.")
    elif "url" in config:
        from lintkit.formats.urls import parse_url

        url = parse_url(config["url"])
        if not url or url.scheme != "https" or not url.host or url.user is not None or url.query or url.fragment:
            help = "Write https://host/path, with no user, query or fragment."
            yield invalid((*at, "url"), "is no URL that a webhook may have", help)
    else:
        yield from _service(config["service"], (*at, "service"))


def _service(service: JsonObject, at: FieldPath) -> Iterator[Problem]:
    yield from (required((*at, key)) for key in ("name", "namespace") if key not in service)
    if not 0 < service["port"] < 65536:
        help = (
            "Write a port from 1 to 65535. When the apiVersion changes, server-side apply does not default it to 443."
        )
        yield invalid((*at, "port"), f"is {service['port']}", help)
    path = service.get("path", "/")
    steps = path[1:].removesuffix("/").split("/")
    if path != "/" and not (path.startswith("/") and all(map(is_dns_subdomain, steps))):
        yield invalid(
            (*at, "path"), f"is {show(path)}", "Start it with '/', and use lower-case DNS names as its steps."
        )


def _is_bad_bundle(spec: JsonObject) -> bool:
    import base64

    bundle = base64.b64decode(text_at(spec, *_BUNDLE))
    # The DER of every certificate starts with a long sequence, which is MI in base64.
    return bool(bundle) and not re.search(rb"-----BEGIN CERTIFICATE-----\s+MI", bundle)
