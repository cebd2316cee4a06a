"""What the template functions do to symbols. One that the table lacks reads all of its arguments."""

import re
from collections.abc import Callable, Sequence
from itertools import islice, product
from math import prod

from lintkit.template.functions import Gives, function
from lintkit.template.library import ANY, ChartScope
from lintkit.template.reads import symbols
from lintkit.template.reads.symbols import UNKNOWN, Builtin, Constant, MadeCollection, Read, Symbols, either, one

Operands = Sequence[Symbols]

_VERB = re.compile(r"%[-+# \d.]*[a-zA-Z]")
_MOST_STRINGS = 64


class Functions:
    """One action's calls. `reads` gathers what they use, whether or not it reaches their result."""

    def __init__(self, scope: ChartScope) -> None:
        self.scope = scope
        self.reads: set[Read] = set()

    def call(self, name: str, arguments: Operands) -> Symbols:
        if not arguments:
            return one(MadeCollection((), (), name == "list")) if name in ("dict", "list") else UNKNOWN
        return _KNOWN.get(function(name).gives, Functions.computed)(self, arguments)

    def use(self, value: Symbols, whole: bool) -> frozenset[Read]:
        reads = frozenset(symbols.used(value, whole))
        self.reads |= reads
        return reads

    def computed(self, arguments: Operands) -> Symbols:
        value = either(arguments)
        subcharts = (s.scope for s in value if isinstance(s, Builtin) and not s.name and s.scope is not self.scope)
        value = value.union(Read(scope.path, True) for scope in subcharts)
        return UNKNOWN.union(self.use(value, True), symbols.code_in(value))

    def serialized(self, arguments: Operands) -> Symbols:
        """A top-level object that is printed shows all its values."""
        tops = (s.scope for s in either(arguments) if isinstance(s, Builtin) and not s.name)
        return self.computed([*arguments, frozenset(Read(scope.path, True) for scope in tops)])

    def tested(self, arguments: Operands) -> Symbols:
        return UNKNOWN | self.use(either(arguments), False)

    def chosen(self, arguments: Operands) -> Symbols:
        self.use(either(arguments), False)
        return either(arguments)

    def ternary(self, arguments: Operands) -> Symbols:
        return either(arguments[:2]) | self.use(arguments[-1], False)

    def first_argument(self, arguments: Operands) -> Symbols:
        return arguments[0] | self.use(either(arguments[1:]), True)

    def required(self, arguments: Operands) -> Symbols:
        return self.chosen(arguments[-1:])

    def merged(self, arguments: Operands) -> Symbols:
        return either(arguments)

    def index(self, arguments: Operands) -> Symbols:
        value = arguments[0]
        for key in arguments[1:]:
            value = either(symbols.member(value, name, self.scope) for name in symbols.texts(key))
        return value | self.use(either(arguments[1:]), True)

    def dig(self, arguments: Operands) -> Symbols:
        return self.index([arguments[-1], *arguments[:-2]]) | either(arguments[-2:-1])

    def has_key(self, arguments: Operands) -> Symbols:
        return self.tested([self.index(arguments)])

    def counted(self, arguments: Operands) -> Symbols:
        return self.has_key([either(arguments), UNKNOWN])

    def element(self, arguments: Operands) -> Symbols:
        return self.index([arguments[0], UNKNOWN])

    def new_list(self, arguments: Operands) -> Symbols:
        return one(symbols.listed(arguments))

    def gathered(self, arguments: Operands) -> Symbols:
        """A list of the same items as others, in an order that is not followed."""
        return self._unordered(either(self.element([items]) for items in arguments), arguments)

    def appended(self, arguments: Operands) -> Symbols:
        return self._unordered(self.element(arguments) | either(arguments[1:]), arguments[:1])

    def new_dict(self, arguments: Operands) -> Symbols:
        pairs = list(zip(arguments[::2], arguments[1::2], strict=False))
        entries = [(text, item | self.use(key, True)) for key, item in pairs for text in sorted(symbols.texts(key))]
        return one(MadeCollection(tuple(key for key, _ in entries), tuple(item for _, item in entries), False))

    def with_entry(self, arguments: Operands) -> Symbols:
        """Whoever else holds the dict sees the new entry too, so it counts as read."""
        self.computed(arguments[1:])
        return arguments[0] | self.new_dict(arguments[1:])

    def joined(self, arguments: Operands) -> Symbols:
        return self._strings(arguments, "".join)

    def formatted(self, arguments: Operands) -> Symbols:
        return self._strings(arguments, _format)

    def split(self, arguments: Operands) -> Symbols:
        pairs = list(islice(product(symbols.texts(arguments[0]), symbols.texts(arguments[-1])), _MOST_STRINGS + 1))
        if len(pairs) > _MOST_STRINGS or any(not mark or ANY in mark + text for mark, text in pairs):
            return self.computed(arguments)
        lists = (symbols.listed(one(Constant(part)) for part in text.split(mark)) for mark, text in pairs)
        return frozenset(lists)

    def _unordered(self, items: Symbols, lists: Operands) -> Symbols:
        return one(MadeCollection((ANY,), (items,), False)) | self.use(either(lists), False)

    def _strings(self, arguments: Operands, build: Callable[[Sequence[str]], str]) -> Symbols:
        """Names of keys and of templates are often put together from constants."""
        choices = [symbols.texts(argument) for argument in arguments]
        if prod(map(len, choices)) > _MOST_STRINGS:
            return self.computed(arguments)
        built = {Constant(re.sub(f"{ANY}+", ANY, build(parts))) for parts in product(*choices)}
        return (self.computed(arguments) - UNKNOWN) | built


def _format(parts: Sequence[str]) -> str:
    rest = iter(parts[1:])
    return _VERB.sub(lambda _: next(rest, ANY), parts[0])


_KNOWN: dict[Gives, Callable[[Functions, Operands], Symbols]] = {
    Gives.DOCUMENT: Functions.serialized,
    Gives.TEST: Functions.tested,
    Gives.KEY_TEST: Functions.has_key,
    Gives.COUNT: Functions.counted,
    Gives.CHOICE: Functions.chosen,
    Gives.TERNARY: Functions.ternary,
    Gives.FIRST_ARGUMENT: Functions.first_argument,
    Gives.LAST_ARGUMENT: Functions.required,
    Gives.DICT: Functions.new_dict,
    Gives.SET: Functions.with_entry,
    Gives.MERGE: Functions.merged,
    Gives.MEMBER: Functions.index,
    Gives.DIG: Functions.dig,
    Gives.LIST: Functions.new_list,
    Gives.ITEM: Functions.element,
    Gives.ITEMS: Functions.gathered,
    Gives.MORE_ITEMS: Functions.appended,
    Gives.TEXT: Functions.joined,
    Gives.FORMAT: Functions.formatted,
    Gives.PARTS: Functions.split,
}
