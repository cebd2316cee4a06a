"""Guesses which known word a misspelt one was meant to be."""

from collections.abc import Iterable


def closest(word: str, known: Iterable[str]) -> str:
    """Empty if none is close."""
    from difflib import get_close_matches

    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(word.lower()[:100], by_lower_case, n=1, cutoff=0.72)
    return by_lower_case[matches[0]] if matches else ""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """An ending for a sentence, if one of the known words is close."""
    close = closest(word, known)
    return f"; did you mean {close}?" if close else ""
