"""One YAML or JSON document as a plain value."""

import json
import math

from lintkit.manifest import quick, scalars
from lintkit.manifest.documents import ParseError, count_nodes, too_deep
from lintkit.manifest.values import Json

__all__ = ["ParseError", "parse", "parse_json", "syntax_error"]


def parse(text: str) -> Json:
    """The first document in `text`, or None if it holds none."""
    try:
        text.encode()
    except UnicodeEncodeError as undecoded:
        raise ParseError("it is not UTF-8 text; save it as that", text.count("\n", 0, undecoded.start) + 1) from None
    if text.lstrip(" \t\r\n")[:1] == "{":
        try:
            return parse_json(text)
        except ParseError:
            pass  # YAML's flow style also starts with a brace.
    try:
        return quick.read(text)
    except quick.UnsureError:
        from lintkit.manifest import reference  # ruamel.yaml is slow to import, and most runs never need it

        return reference.read(text)


def syntax_error(text: str) -> ParseError | None:
    """For YAML that some other program reads, which may have tags and types of its own."""
    try:
        quick.read(text if text.endswith("\n") else f"{text}\n")
    except quick.UnsureError:
        from lintkit.manifest import reference

        try:
            reference.skim(text)
        except ParseError as error:
            return error
    return None


def parse_json(text: str) -> Json:
    try:
        value = json.loads(text, parse_float=_json_float, parse_constant=_json_float)
    except json.JSONDecodeError as error:
        raise ParseError(error.msg, error.lineno, error.colno) from None
    except ValueError:
        raise ParseError("a number is out of range") from None
    except RecursionError:
        raise too_deep() from None
    count_nodes(value, 0)
    if "\\ud" in text or "\\uD" in text:
        # Go replaces half a surrogate pair; Python would keep it and fail when it is next encoded.
        whole = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return json.loads(whole)
    return value


def _json_float(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return scalars.through_json(number)
