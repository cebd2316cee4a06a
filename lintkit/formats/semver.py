"""Semantic versions: those of charts, and those that CEL compares."""

import re

_VERSION = re.compile(r"v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([^+]*))?")


def precedence(version: str) -> tuple[tuple[int, ...], bool, list[tuple[bool, int, str]]]:
    found = _VERSION.match(version)
    if not found:
        return (0, 0, 0), False, []
    parts = found[4].split(".") if found[4] else []
    prerelease = [(False, int(part), "") if part.isdecimal() else (True, 0, part) for part in parts]
    return tuple(int(number or 0) for number in found.groups()[:3]), not parts, prerelease


def next_breaking(version: str) -> str:
    """Before 1.0.0, a minor bump may break."""
    major, minor, _ = precedence(version)[0]
    return f"{major + 1}.0.0" if major else f"0.{minor + 1}.0"


def admits_break(old: str, new: str) -> bool:
    return precedence(new)[0] >= precedence(next_breaking(old))[0]
