"""Guesses which known word a misspelt one was meant to be."""

from collections.abc import Iterable


def nearest(word: str, known: Iterable[str]) -> str:
    """An ending for a sentence, if one of the known words is close."""
    close = closest(word, known)
    return f"; did you mean {close}?" if close else ""


def closest(word: str, known: Iterable[str]) -> str:
    import difflib

    return "".join(difflib.get_close_matches(word[:100], list(known), 1, 0.75))
