"""Amounts of resources: those of a container and of a whole pod, and how the server writes one."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

from lintkit.formats.quantity import parse_quantity, round_up
from lintkit.manifest.values import FieldPath, Json, JsonObject, list_at, mapping_at

Amounts = dict[str, Fraction]

_BINARY = ("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei")
_DECIMAL = {-9: "n", -6: "u", -3: "m", 0: "", 3: "k", 6: "M", 9: "G", 12: "T", 15: "P", 18: "E"}


def amounts_at(value: Json, *path: str) -> Amounts:
    """A ResourceList, which the server keeps in thousandths."""
    parsed = ((name, parse_quantity(text)) for name, text in mapping_at(value, *path).items())
    return {name: round_up(amount, 1000) for name, amount in parsed if amount is not None}


def total(parts: Iterable[Amounts]) -> Amounts:
    result: Amounts = {}
    for part in parts:
        for name, amount in part.items():
            result[name] = result.get(name, 0) + amount
    return result


def times(amounts: Amounts, factor: int) -> Amounts:
    return {name: amount * factor for name, amount in amounts.items()}


def containers(pod: JsonObject) -> Iterator[tuple[FieldPath, JsonObject]]:
    for field in ("initContainers", "containers"):
        for index, container in enumerate(list_at(pod, "spec", field)):
            yield ("spec", field, index), container


def of_pod(pod: JsonObject, side: str) -> Amounts:
    """Its `requests` or `limits`, less overhead. Sidecars run beside the containers; other init containers in turn."""
    sidecars: Amounts = {}
    stages = []
    for container in list_at(pod, "spec", "initContainers"):
        stages.append(total([sidecars, amounts_at(container, "resources", side)]))
        if container.get("restartPolicy") == "Always":
            sidecars = stages[-1]
    running = (amounts_at(container, "resources", side) for container in list_at(pod, "spec", "containers"))
    stages.append(total([sidecars, *running]))
    peak = {name: max(stage.get(name, Fraction(0)) for stage in stages) for name in total(stages)}
    return peak | amounts_at(pod, "spec", "resources", side)


def show_amount(amount: Fraction) -> str:
    """The shorter of its two spellings."""
    return min(_in_decimal(amount), _in_binary(amount), key=len)


@lru_cache(4096)
def canonical(text: str, in_thousandths: bool) -> str:
    """The server's own spelling of a quantity, which keeps the kind of suffix: `0.5` is `500m`, `1024Mi` is `1Gi`."""
    amount = parse_quantity(text)
    if amount is None:
        return text
    if in_thousandths:
        amount = round_up(amount, 1000)
    if text.endswith("i"):
        return _in_binary(amount)
    return _in_decimal(amount, with_exponent="e" in text.lower() and text[-1].isdigit())


def _in_binary(amount: Fraction) -> str:
    if amount.denominator != 1 or abs(amount) < 1024:
        return _in_decimal(amount)
    power = max(power for power in range(len(_BINARY)) if amount % 1024**power == 0)
    return f"{amount // 1024**power}{_BINARY[power]}"


def _in_decimal(amount: Fraction, with_exponent: bool = False) -> str:
    if not amount:
        return "0"
    power = max((power for power in _DECIMAL if amount % Fraction(10) ** power == 0), default=-9)
    suffix = f"e{power}" if with_exponent and power else _DECIMAL[power]
    return f"{amount // Fraction(10) ** power}{suffix}"
