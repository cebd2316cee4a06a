"""Admission webhooks and policies."""

import re

from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, show


def star_alone(check: Validation, entries: list[str], path: FieldPath) -> None:
    if len(entries) > 1 and "*" in entries:
        check.error(path, 'hold "*" together with other entries', 'Keep "*" alone, or list the entries without it.')


def resource_stars(check: Validation, entries: list[str], path: FieldPath) -> None:
    """The server looks only backwards, so an entry before the star that covers it passes."""
    plain = [entry for entry in entries if entry and "/" not in entry]
    covered = len(entries) > 1 and ("*/*" in entries or ("*" in plain and plain[-1] != "*"))
    for index, entry in enumerate(entries):
        resource, slash, part = entry.partition("/")
        covered |= bool(slash) and (f"{resource}/*" in entries[:index] or f"*/{part}" in entries[:index])
    if covered:
        check.error(path, "hold an entry that a wildcard among them already covers", "Remove that entry.")


def review_versions(check: Validation, versions: list[str], path: FieldPath) -> None:
    if "v1" not in versions and "v1beta1" not in versions:
        check.error(path, "hold no version that the server speaks", "Add v1.")


def url(check: Validation, text: str, path: FieldPath) -> None:
    if not re.fullmatch(r"(?i:https)://[^/?#@\s]+(/[^?#\x00-\x1f]*)?\??#?", text):
        # The URL is not quoted, since it may hold a password.
        check.error(path, "must be an https URL with no user, query or fragment", "Write it as https://HOST/PATH.")


def service_path(check: Validation, text: str, path: FieldPath) -> None:
    if text not in ("", "/") and check.text(path, text, "absolute-path"):
        for segment in text[1:].removesuffix("/").split("/"):
            check.text(path, segment, "dns-subdomain")


def group_version(check: Validation, text: str, path: FieldPath) -> None:
    group, _, version = text.rpartition("/")
    if group:
        check.text(path, group, "dns-subdomain")
    check.text(path, version, "dns-1035-label")


def kind_name(check: Validation, kind: str, path: FieldPath) -> None:
    check.text(path, kind.lower(), "dns-1035-label")


def one_line(check: Validation, message: str, path: FieldPath) -> None:
    if check.text(path, message, "not-blank") and "\n" in message.strip():
        check.error(path, f"is {show(message)}, but must be a single line", "Remove the line breaks.")


def deny_or_warn(check: Validation, actions: list[str], path: FieldPath) -> None:
    if "Deny" in actions and "Warn" in actions:
        check.error(path, "hold both Deny and Warn", "Keep one of the two.")
