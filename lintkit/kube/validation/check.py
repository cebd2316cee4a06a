"""The state of one object's validation, and the wording of the faults that many fields share."""

from collections.abc import Iterable

from lintkit.catalog import table
from lintkit.kube.refusals import INVALID_VALUE, MISSING_FIELD
from lintkit.kube.validation.formats import ADDRESS_FORMS, FORMATS
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, show
from lintkit.rule import Rule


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
