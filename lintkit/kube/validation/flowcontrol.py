"""API priority and fairness."""

import math
import re

from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, dig, show

_HASH_BITS = 60


def schema(check: Validation, value: JsonObject, path: FieldPath) -> None:
    if dig(value, "spec", "matchingPrecedence") == 1 and dig(value, "metadata", "name") != "exempt":
        check.error(("spec", "matchingPrecedence"), 'is 1, which is kept for the schema "exempt"', "Use 2 or more.")


def level(check: Validation, value: JsonObject, path: FieldPath) -> None:
    if dig(value, "spec", "type") == "Exempt" and dig(value, "metadata", "name") != "exempt":
        check.error(("spec", "type"), 'is Exempt, which only the level "exempt" may be', "Use Limited.")


def account_name(check: Validation, name: str, path: FieldPath) -> None:
    if name != "*":
        check.text(path, name, "dns-subdomain")


def namespace(check: Validation, name: str, path: FieldPath) -> None:
    if name != "*":
        check.text(path, name, "dns-label")


def url_pattern(check: Validation, text: str, path: FieldPath) -> None:
    if text != "*" and ("//" in text or not re.fullmatch(r"/[^ *]*|(/[^ *]*)?/\*", text)):
        check.error(path, f"is {show(text)}, which is no URL path", 'Use a path such as /healthz or /logs/*, or "*".')


def hand_size(check: Validation, queuing: JsonObject, path: FieldPath) -> None:
    queues, hand = queuing.get("queues", 64), queuing.get("handSize", 8)
    if queues > 0 and (hand > queues or math.log2(queues) * hand > _HASH_BITS):
        check.error((*path, "handSize"), f"is {hand}, too many for {queues} queues", "Lower it.")
