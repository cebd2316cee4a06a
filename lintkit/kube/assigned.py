"""Stand-ins for values that the cluster picks: they act as text or numbers, but are known not to be the real ones."""

from lintkit.manifest.values import Json

STAND_IN_UID = "00000000-0000-4000-8000-000000000000"


class AssignedText(str):
    __slots__ = ()


class AssignedNumber(int):
    __slots__ = ()


def is_assigned(value: Json) -> bool:
    return isinstance(value, AssignedText | AssignedNumber)
