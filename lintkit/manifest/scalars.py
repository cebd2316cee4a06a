"""How Helm and kubectl type an unquoted YAML scalar.

They read YAML with go-yaml v2 and pass it through JSON. That is neither YAML 1.1 nor 1.2: `yes` is a boolean, `0644`
and `089` are numbers, dates and `12:30` stay text, and a float with no fraction comes out as an integer.
"""

import math
import re
import struct

from lintkit.manifest.values import Json

WORDS: dict[str, Json] = {
    **dict.fromkeys(["y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"], True),
    **dict.fromkeys(["n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"], False),
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys([".nan", ".NaN", ".NAN"], math.nan),
    **dict.fromkeys([".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"], math.inf),
    **dict.fromkeys(["-.inf", "-.Inf", "-.INF"], -math.inf),
}
NUMBER_STARTS = frozenset("0123456789+-.")

_INTEGER = re.compile(r"([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[oO]?([0-7]+)|0[bB]([01]+)|(0|[1-9][0-9]{0,19}))")
_SIGNED_BINARY = re.compile(r"0b([-+][01]{1,63})")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_DOT_FLOAT = re.compile(r"\.[0-9]+(?:_[0-9]+)*(?:[eE][-+]?[0-9]+(?:_[0-9]+)*)?")


def resolve(text: str) -> Json:
    """The value of a plain scalar. A float stays a float here; see `through_json`."""
    if text in WORDS:
        return WORDS[text]
    if text[0] not in NUMBER_STARTS:
        return text
    if text[0] == ".":
        return _finite(text, text) if _DOT_FLOAT.fullmatch(text) else text
    digits = text.replace("_", "")
    if (whole := _integer(digits)) is not None:
        return whole
    return _finite(digits, text) if _FLOAT.fullmatch(digits) else text


def through_json(number: float) -> int | float:
    """Go writes a whole float without a fraction, so the server reads an integer."""
    return int(number) if number.is_integer() and abs(number) < 2**63 else number


def key_text(value: bool | float) -> str:
    """The string that a boolean or number becomes when it is a map key."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, int) else _single_precision(value)


def _integer(digits: str) -> int | None:
    if binary := _SIGNED_BINARY.fullmatch(digits):
        return int(binary[1], 2)
    match = _INTEGER.fullmatch(digits)
    if not match or not match.lastindex:
        return None
    value = int(match[1] + match[match.lastindex], {2: 16, 3: 8, 4: 2, 5: 10}[match.lastindex])
    return value if -(2**63) <= value < (2**63 if match[1] else 2**64) else None


def _finite(digits: str, text: str) -> float | str:
    value = float(digits)
    return value if math.isfinite(value) else text


def _single_precision(value: float) -> str:
    """Go's shortest `%g` of a float32, which is how float keys are written."""
    if math.isnan(value):
        return ".nan"
    if abs(value) > 3.4028235e38:
        return ".inf" if value > 0 else "-.inf"
    packed = struct.pack("f", value)
    (value,) = struct.unpack("f", packed)
    digits = next(n for n in range(1, 10) if struct.pack("f", float(f"{value:.{n}g}")) == packed)
    scientific = f"{value:.{digits - 1}e}"
    return f"{float(scientific):.{max(digits, 6)}g}" if -4 <= int(scientific.split("e")[1]) < 6 else scientific
