"""The forms that names and labels must have."""

import re
from functools import lru_cache

_LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_WORD = r"[A-Za-z0-9](?:[-A-Za-z0-9_.]*[A-Za-z0-9])?"
_LOWER = "abcdefghijklmnopqrstuvwxyz0123456789"
_MIXED = _LOWER + _LOWER.upper()
_CACHED = 8192

_dns_label = re.compile(_LABEL).fullmatch
_word = re.compile(_WORD).fullmatch


def _spelling_fault(text: str, allowed: str, longest: int) -> str:
    """Why `text`, known to be wrong, is not a run of `allowed` characters with a letter or digit at each end."""
    if not text:
        return "it is empty"
    if stray := next((char for char in text if char not in allowed), ""):
        return "it holds a capital letter" if "A" <= stray <= "Z" else f"it holds {stray!r}"
    if len(text) > longest:
        return f"it has {len(text)} characters, over the limit of {longest}"
    if not text[0].isalnum():
        return f"it starts with {text[0]!r}"
    if not text[-1].isalnum():
        return f"it ends with {text[-1]!r}"
    return "a dot needs a letter or digit on each side"


# Each `..._fault` function says what is wrong with a text, or returns "" if nothing is.


@lru_cache(_CACHED)
def dns_label_fault(text: str) -> str:
    return "" if len(text) <= 63 and _dns_label(text) else _spelling_fault(text, _LOWER + "-", 63)


def dns1035_label_fault(text: str) -> str:
    return dns_label_fault(text) or ("it starts with a digit" if text[0].isdigit() else "")


@lru_cache(_CACHED)
def dns_subdomain_fault(text: str) -> str:
    if len(text) <= 253 and all(map(_dns_label, text.split("."))):
        return ""
    return _spelling_fault(text, _LOWER + "-.", 253)


@lru_cache(_CACHED)
def label_value_fault(text: str) -> str:
    return "" if not text or (len(text) <= 63 and _word(text)) else _spelling_fault(text, _MIXED + "-_.", 63)


@lru_cache(_CACHED)
def qualified_name_fault(text: str) -> str:
    """The form of a label's key: a name, with an optional DNS subdomain and a slash before it."""
    prefix, slash, name = text.rpartition("/")
    if "/" in prefix:
        return "it holds more than one '/'"
    if slash and (fault := dns_subdomain_fault(prefix)):
        return f"before the '/', {fault}"
    fault = label_value_fault(name) if name else "it is empty"
    return f"after the '/', {fault}" if fault and slash else fault


def path_segment_fault(text: str) -> str:
    """The loosest rule for a name, which every object must meet since it is part of a URL."""
    if text in (".", ".."):
        return "it is a folder's name"
    return next((f"it holds {char!r}" for char in "/%" if char in text), "")


@lru_cache(_CACHED)
def port_name_fault(text: str) -> str:
    if len(text) > 15 or not _dns_label(text):
        return _spelling_fault(text, _LOWER + "-", 15)
    if "--" in text:
        return "it holds '--'"
    return "" if any(char.isalpha() for char in text) else "it holds no letter"


def is_dns_label(text: str) -> bool:
    return not dns_label_fault(text)


def is_dns1035_label(text: str) -> bool:
    return not dns1035_label_fault(text)


def is_dns_subdomain(text: str) -> bool:
    return not dns_subdomain_fault(text)


def is_label_value(text: str) -> bool:
    return not label_value_fault(text)


def is_qualified_name(text: str) -> bool:
    return not qualified_name_fault(text)
