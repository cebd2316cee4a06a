"""Resource quantities such as `500m` and `1Gi`."""

import math
import re
from fractions import Fraction
from functools import lru_cache

from lintkit.manifest.values import Json

_QUANTITY = re.compile(r"([-+]?)([0-9]*)(?:\.([0-9]*))?(?:([KMGTPE]i|[numkMGTPE]|)|[eE]([-+]?[0-9]{1,18}))")
_POWERS_OF_TEN = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_LONGEST = 1000  # digits, written or implied by an exponent; beyond it only the time to compute would grow


def parse_quantity(value: Json) -> Fraction | None:
    """The value of a quantity, written as text or as a number; None if the server could not read it."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    return _parse(str(value))


def round_up(amount: Fraction, parts: int) -> Fraction:
    """Rounds away from zero to a whole number of 1/parts."""
    size = Fraction(math.ceil(abs(amount) * parts), parts)
    return -size if amount < 0 else size


@lru_cache(maxsize=4096)
def _parse(text: str) -> Fraction | None:
    text = text.strip(" ")
    match = _QUANTITY.fullmatch(text) if 0 < len(text) <= _LONGEST else None
    if not match:
        return None
    sign, whole, fraction, suffix, exponent = match.groups("")
    if not whole + fraction and suffix in ("Pi", "Ei"):
        return None  # any other bare suffix reads as zero
    amount = Fraction(int(whole + fraction or "0"), 10 ** len(fraction))
    if suffix.endswith("i"):
        amount = min(amount * 1024 ** ("KMGTPE".index(suffix[0]) + 1), Fraction(2**63 - 1))
    else:
        power = max(-_LONGEST, min(int(exponent), _LONGEST)) if exponent else _POWERS_OF_TEN[suffix]
        amount *= Fraction(10) ** power
    return round_up(-amount if sign == "-" else amount, 10**9)
