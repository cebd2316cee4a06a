"""Guesses what a misspelt name was meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches


def nearest(name: str, known: Iterable[str]) -> str | None:
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(name.lower()[:100], by_lower_case, n=1, cutoff=0.72)
    return by_lower_case[matches[0]] if matches else None
