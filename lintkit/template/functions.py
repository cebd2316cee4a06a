"""The table of template functions, which both analyses go by."""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.manifest.values import JsonObject


class Gives(Enum):
    """How a function's result is made of its arguments."""

    COMPUTED = auto()  # in any way, from all of them
    DOCUMENT = auto()  # written out as YAML, JSON or TOML
    TEST = auto()  # from their types, or from whether they are empty
    KEY_TEST = auto()  # from whether a map has a key
    COUNT = auto()  # from which entries there are
    CHOICE = auto()  # one of them, by which are empty
    TERNARY = auto()  # the first or the second, by the third
    FIRST_ARGUMENT = auto()  # or some of its entries
    LAST_ARGUMENT = auto()
    DICT = auto()
    SET = auto()  # the first, which is changed in place, with one more entry
    MERGE = auto()  # the first, which is changed in place, with the entries of the others
    MEMBER = auto()  # what the keys lead to in the first
    DIG = auto()  # what the keys lead to in the last, or else the last but one
    LIST = auto()
    ITEM = auto()  # of a list
    ITEMS = auto()  # of lists, in any order
    COMPARED_ITEMS = auto()  # the same, chosen or ordered by their values
    MORE_ITEMS = auto()  # those of the first, and the other arguments
    TEXT = auto()  # all of them in a row
    FORMAT = auto()
    PARTS = auto()  # of the last, cut at the first


class Function(NamedTuple):
    """The table's head explains the fields."""

    gives: Gives = Gives.COMPUTED
    takes: str = "TEST"
    keeps_emptiness: bool = False
    compares: bool = False
    converts: bool = False


@cache
def function(name: str) -> Function:
    plain = name[4:5].lower() + name[5:] if name.startswith("must") else name
    row: JsonObject = next((row for row in table("template_functions.yaml") if plain in row["names"]), {})
    facts = {key: value for key, value in row.items() if key not in ("names", "gives")}
    return Function(Gives[row.get("gives", "computed").upper()], **facts)
