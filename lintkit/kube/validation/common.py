"""Values that many kinds share: ports, counts and addresses."""

import re

from lintkit.kube.refusals import INVALID_PORT
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, Json, show

_PERCENT = "[0-9]+%"


def port_number(check: Validation, port: int, path: FieldPath) -> None:
    if not 1 <= port <= 65535:
        check.error(path, f"is {port}, which is no port number", "Use a number from 1 to 65535.", INVALID_PORT)


def port(check: Validation, value: int | str, path: FieldPath) -> None:
    """A port's number or its name."""
    if isinstance(value, str):
        check.text(path, value, "port-name")
    else:
        port_number(check, value, path)


def amount(value: Json) -> int | None:
    """The number in a count or a percentage; None if it is neither."""
    if isinstance(value, str):
        return int(value[:-1][-100:]) if re.fullmatch(_PERCENT, value) else None
    return int(value or 0)


def count_or_percent(check: Validation, value: int | str, path: FieldPath) -> None:
    number = amount(value)
    if number is None or number < 0:
        help = "Use a whole number without quotes, such as 1, or a percentage such as 25%."
        check.error(path, f"is {show(value)}, which is neither a count nor a percentage", help)


def share(check: Validation, value: int | str, path: FieldPath) -> None:
    """A count, or a percentage that is no more than the whole."""
    count_or_percent(check, value, path)
    if isinstance(value, str) and (amount(value) or 0) > 100:
        check.error(path, f"is {value}, but must be at most 100%", "Lower it.")


def name_prefix(check: Validation, name: str, path: FieldPath) -> None:
    """A DNS name that the server reads as the start of one, so that it may end with a dash."""
    check.text(path, name[:-1] + "a" if len(name) > 1 and name.endswith("-") else name, "dns-subdomain")


def reachable_ip(check: Validation, text: str, path: FieldPath) -> None:
    from lintkit.formats import addresses

    address = addresses.parse_ip(text)
    if check.text(path, text, "ip") and address and (use := addresses.special_use(address)):
        check.error(path, f"is {show(text)}, {use}", "Use an address that other hosts can reach.")
