"""Which types fit together, with what has been learnt about the type variables on the way."""

from collections.abc import Sequence

from lintkit.cel.types import DYN, Type

_NEVER_NULL = frozenset({"bool", "int", "uint", "double", "string", "bytes", "list", "map", "type"})


def general(a: Type, b: Type) -> Type:
    """Of two types that fit together, the one that says less."""
    return a if _says_no_more(a, b) else b


def _says_no_more(a: Type, b: Type) -> bool:
    if a.kind == "dyn" or a.kind.startswith("$"):
        return True
    if a.kind != b.kind or not a.params:
        return a.same(b)
    return a.kind == "type" or all(map(_says_no_more, a.params, b.params))


class Inference:
    def __init__(self) -> None:
        self.bound: dict[str, Type] = {}
        self.count = 0

    def fresh(self) -> Type:
        self.count += 1
        return Type(f"${self.count}")

    def renamed(self, type: Type, names: dict[str, Type]) -> Type:
        """A type of a signature, with new variables for this one call."""
        if type.kind.startswith("$"):
            return names.setdefault(type.kind, self.fresh())
        return Type(type.kind, *(self.renamed(param, names) for param in type.params)) if type.params else type

    def known(self, type: Type, final: bool = False) -> Type:
        """With `final`, a variable that is still open becomes dyn."""
        if type.kind in self.bound:
            return self.known(self.bound[type.kind], final)
        if final and type.kind.startswith("$"):
            return DYN
        if not type.params or type.shape:
            return type
        return Type(type.kind, *(self.known(param, final) for param in type.params))

    def fit(self, given: Sequence[Type], wanted: Sequence[Type]) -> bool:
        """Whether each pair fits. If not, nothing is learnt."""
        before = self.bound.copy()
        if len(given) == len(wanted) and all(map(self._fits, given, wanted)):
            return True
        self.bound = before
        return False

    def _fits(self, a: Type, b: Type) -> bool:
        if b.kind.startswith("$"):
            return self._bind(b, a)
        if a.kind.startswith("$"):
            return self._bind(a, b)
        if "dyn" in (a.kind, b.kind):
            return True
        if "null" in (a.kind, b.kind):
            return a.kind not in _NEVER_NULL and b.kind not in _NEVER_NULL
        if a.kind != b.kind or not a.params:
            return a.same(b)
        return a.kind == "type" or all(map(self._fits, a.params, b.params))

    def _bind(self, variable: Type, type: Type) -> bool:
        if variable.same(type):
            return True
        if so_far := self.bound.get(variable.kind):
            if so_far.same(type):
                return True
            if not self._fits(type, so_far):
                return False
            type = general(type, so_far)
        if self._mentions(type, variable):
            return so_far is not None or self.known(type).same(variable)
        self.bound[variable.kind] = type
        return True

    def _mentions(self, type: Type, variable: Type) -> bool:
        inner = [self.bound[type.kind]] if type.kind in self.bound else type.params
        return type.kind == variable.kind or any(self._mentions(each, variable) for each in inner)
