"""The state of one object's validation, and the wording of the faults that many fields share."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.formats import names
from lintkit.kube.refusals import INVALID_LABEL, INVALID_NAME, INVALID_PORT, INVALID_VALUE, MISSING_FIELD
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, show
from lintkit.rule import Rule

# Forms of text, by the names that the tables use for them.


class Format(NamedTuple):
    title: str
    fault: Callable[[str], str]  # why a text is not of this form; "" if it is
    help: str
    rule: Rule | None = None  # by default, that of the field


def _pattern(expression: str, fault: str) -> Callable[[str], str]:
    return lambda text: "" if re.fullmatch(expression, text) else fault


def _only(allowed: str, text: str) -> str:
    stray = re.search(f"[^{allowed}]", text)
    return f"it holds {stray[0]!r}" if stray else "" if text else "it is empty"


def _dots(text: str) -> str:
    return "it is '.' or starts with '..'" if text == "." or text.startswith("..") else ""


def _data_key(text: str) -> str:
    return _only("-._a-zA-Z0-9", text) or _dots(text) or ("it has over 253 characters" if len(text) > 253 else "")


def _strict_env_name(text: str) -> str:
    return _only("-._a-zA-Z0-9", text) or _dots(text) or ("it starts with a digit" if text[0].isdigit() else "")


def _no_backsteps(text: str) -> str:
    return "it holds '..'" if ".." in text and ".." in text.split("/") else ""


def _relative_path(text: str) -> str:
    return "it starts with '/'" if text.startswith("/") else _no_backsteps(text)


def _file_path(text: str) -> str:
    return _relative_path(text) or ("it starts with '..'" if text.startswith("..") else "")


def _domain_path(text: str) -> str:
    domain, _, path = text.partition("/")
    if not domain or not path:
        return "it needs a domain, a '/' and a path"
    return names.dns_subdomain_fault(domain) or _only(r"A-Za-z0-9/\-._~%!$&'()*+,;=:", path)


def _domain_key(text: str) -> str:
    return names.qualified_name_fault(text) or ("" if "/" in text else "it has no domain before a '/'")


def _full_name(text: str) -> str:
    return names.dns_subdomain_fault(text) or ("it has fewer than three parts" if text.count(".") < 2 else "")


def _driver_name(text: str) -> str:
    return "it has over 63 characters" if len(text) > 63 else names.dns_subdomain_fault(text.lower())


def _address(function: str) -> Callable[[str], str]:
    def fault(text: str) -> str:
        from lintkit.formats import addresses  # most objects hold no address

        return "" if getattr(addresses, function)(text) else "it cannot be read as one"

    return fault


_ENDS = "with a letter or digit at each end"
_LABEL = f"Use at most 63 lower-case letters, digits and '-', {_ENDS}."
_SUBDOMAIN = f"Use at most 253 lower-case letters, digits, '-' and '.', {_ENDS} and on each side of a dot."
_WORD = f"at most 63 letters, digits, '-', '_' and '.', {_ENDS}"
_KEY = f"Use {_WORD}. A lower-case domain and a '/' may come first."
_RELATIVE = "Use a path with no leading '/' and no '..' in it."
_NAME, _INVALID_LABEL = INVALID_NAME, INVALID_LABEL

FORMATS = {
    "dns-label": Format("DNS label", names.dns_label_fault, _LABEL, _NAME),
    "dns-1035-label": Format("DNS label", names.dns1035_label_fault, f"{_LABEL} Start with a letter.", _NAME),
    "dns-subdomain": Format("DNS name", names.dns_subdomain_fault, _SUBDOMAIN, _NAME),
    "full-name": Format("domain name", _full_name, "Use a lower-case name such as check.example.com.", _NAME),
    "driver-name": Format("driver name", _driver_name, "Use a DNS name of at most 63 characters.", _NAME),
    "path-segment": Format("name", names.path_segment_fault, "Use a name with no '/' or '%', and not '..'.", _NAME),
    "qualified-name": Format("qualified name", names.qualified_name_fault, _KEY, _NAME),
    "any-case-name": Format("qualified name", lambda text: names.qualified_name_fault(text.lower()), _KEY, _NAME),
    "domain-key": Format("qualified name", _domain_key, "Use a name such as example.com/thing.", _NAME),
    "domain-path": Format("domain and path", _domain_path, "Use a name such as example.com/controller.", _NAME),
    "data-key": Format("key", _data_key, "Use letters, digits, '-', '_' and '.'; a key is no path.", _NAME),
    "env-name": Format(
        "variable name", lambda text: _only(" -<>-~", text), "Use printable ASCII characters other than '='.", _NAME
    ),
    "strict-env-name": Format(
        "variable name", _strict_env_name, "Use letters, digits, '-', '_' and '.', with no digit first.", _NAME
    ),
    "identifier": Format(
        "identifier",
        _pattern("[A-Za-z_][A-Za-z0-9_]*", "it holds other characters"),
        "Use letters, digits and '_', with no digit first.",
        _NAME,
    ),
    "label-key": Format("label key", names.qualified_name_fault, _KEY, _INVALID_LABEL),
    "label-value": Format("label value", names.label_value_fault, f"Use {_WORD}.", _INVALID_LABEL),
    "annotation-key": Format(
        "annotation key", lambda text: names.qualified_name_fault(text.lower()), _KEY, _INVALID_LABEL
    ),
    "port-name": Format(
        "port name",
        names.port_name_fault,
        "Use at most 15 lower-case letters, digits and single '-', with at least one letter. "
        "Write a port number without quotes.",
        INVALID_PORT,
    ),
    "header-name": Format("header name", lambda text: _only("-A-Za-z0-9", text), "Use letters, digits and '-'."),
    "no-backsteps": Format("path", _no_backsteps, "Use a path with no '..' in it."),
    "relative-path": Format("relative path", _relative_path, _RELATIVE),
    "file-path": Format("relative path", _file_path, _RELATIVE),
    "absolute-path": Format("absolute path", _pattern("(?s)/.*", "it does not start with '/'"), "Start it with '/'."),
    "trimmed": Format(
        "value", lambda text: "" if text == text.strip() else "it starts or ends with white space", "Trim it."
    ),
    "not-blank": Format("value", lambda text: "" if text.strip() else "it is blank", "Fill it in, or remove it."),
    "not-empty": Format("value", lambda text: "" if text else "it is empty", "Fill it in, or remove it."),
    "ip": Format("IP address", _address("parse_ip"), "Use an address such as 10.0.0.1, with no port or mask."),
    "cidr": Format("address range", _address("parse_cidr"), "Use an address and a mask, such as 10.0.0.0/8."),
}
ADDRESS_FORMS = ("ip", "cidr")


class Validation:
    __slots__ = ("excuses", "minor", "old", "problems", "root")

    def __init__(self, root: JsonObject, minor: int, old: JsonObject | None = None) -> None:
        self.root = root
        self.minor = minor
        self.old = old
        self.problems: list[Problem] = []
        self.excuses: dict[int, str] = {}  # by index into `problems`

    def has(self, feature: str) -> bool:
        """Whether this server has a feature of the table of gates."""
        return bool(self.minor >= table("validation/gates.yaml")[feature])

    def error(self, path: FieldPath, message: str, help: str, rule: Rule = INVALID_VALUE) -> None:
        self.problems.append(Problem(rule, path, message, help))

    def needs_gate(self, path: FieldPath, message: str, help: str, gate: str) -> None:
        self.problems.append(Problem(INVALID_VALUE, path, message, help, gate=gate))

    def warn(self, path: FieldPath, message: str, help: str, rule: Rule = INVALID_VALUE) -> None:
        self.problems.append(Problem(rule, path, message, help, "warning"))

    def missing(self, path: FieldPath, when: str = "", rule: Rule = MISSING_FIELD) -> None:
        message = f"is required {when}" if when else "is required"
        self.error(path, message, "Set it. An empty or null value counts as unset.", rule)

    def forbidden(self, path: FieldPath, when: str, rule: Rule = INVALID_VALUE) -> None:
        self.error(path, f"may not be set {when}", "Remove it.", rule)

    def repeated(self, path: FieldPath, value: Json, rule: Rule = INVALID_VALUE) -> None:
        self.error(path, f"repeats {show(value)}, which must be unique", "Remove one of the two, or change it.", rule)

    def among(
        self, path: FieldPath, value: Json, allowed: Iterable[Json], when: str = "", rule: Rule = INVALID_VALUE
    ) -> None:
        if value not in allowed:
            choices = ", ".join(str(choice) for choice in allowed if choice != "")
            message = f"is {show(value)}, which is not supported {when}".rstrip()
            self.error(path, message, f"Use one of: {choices}.", rule)

    def text(self, path: FieldPath, value: str, form: str, rule: Rule = INVALID_VALUE) -> bool:
        """Whether `value` has the form of that name; if not, that is reported."""
        title, fault, help, own_rule = FORMATS[form]
        if not (reason := fault(value)):
            return form not in ADDRESS_FORMS or self._is_unambiguous(path, value, rule)
        if form == "label-value" and "+" in value:
            help = 'If the "+" comes from a chart version, write {{ .Chart.Version | replace "+" "_" }}.'
        elif "over the limit of 63" in reason:
            help = 'Shorten it. In a template: `| trunc 63 | trimSuffix "-"`, after any suffix has been added.'
        self.error(path, f"has {show(value)}, which is no valid {title}: {reason}", help, own_rule or rule)
        return False

    def _is_unambiguous(self, path: FieldPath, address: str, rule: Rule) -> bool:
        from lintkit.formats.addresses import ambiguity

        if not self.has("strict-addresses") or not (reason := ambiguity(address)):
            return True
        help = "Write it with no leading zeros, a range by its first address, and IPv4 without `::ffff:`."
        self.error(path, f"has {show(address)}, which programs read in different ways: {reason}", help, rule)
        self.excuse(len(self.problems) - 1, f"address {address}")
        return False

    def excuse(self, start: int, name: str) -> None:
        """An update may keep the problems from index `start` on, if the stored object has one with the same excuse."""
        for index in range(start, len(self.problems)):
            self.excuses[index] = name
