"""Runs a policy's expressions on one request."""

import time
from functools import cached_property
from typing import NamedTuple

from lintkit.cel.runtime import Inputs, Program
from lintkit.cluster.admission.policies.compiling import Clause, CompiledPolicy
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.manifest.values import Json, JsonObject

_SECONDS = 2  # of processor time, for all the policies of one request


class Failure(NamedTuple):
    """An expression that is false, or that ends in an error."""

    clause: Clause
    error: InvalidError | UndecidedError | None = None


class Evaluation:
    def __init__(self, variables: JsonObject, deadline: float | None = None) -> None:
        self.variables, self._deadline = variables, deadline or time.thread_time() + _SECONDS
        self._inputs = Inputs(variables)

    def changed(self, **variables: Json) -> "Evaluation":
        return Evaluation(self.variables | variables, self._deadline)

    @cached_property
    def _for_conditions(self) -> "Evaluation":
        """The server gives match conditions no namespace."""
        return self.changed(namespaceObject=None)

    def failures(self, policy: CompiledPolicy) -> list[Failure]:
        if policy.conditions:
            unmet = self._failing(policy.conditions)
            if unmet:
                return [] if any(failure.error is None for failure in unmet) else unmet[:1]
        found = self._failing(policy.validations)
        return (
            found + [each for each in self._failing(policy.annotations) if each.error] if policy.annotations else found
        )

    def holds(self, program: Program) -> bool:
        try:
            return program.run(self._inputs, self._deadline) is True
        except (InvalidError, UndecidedError):
            return False

    def fails(self, clause: Clause) -> bool:
        return bool(self._failing([clause]))

    def text_of(self, clause: Clause) -> str:
        """Of a messageExpression; nothing if the server would not use it."""
        try:
            text = self._value(clause)
        except (InvalidError, UndecidedError):
            return ""
        return text.strip() if isinstance(text, str) and "\n" not in text.strip() else ""

    def _failing(self, clauses: list[Clause]) -> list[Failure]:
        found = []
        for clause in clauses:
            try:
                if self._value(clause) is not True:
                    found.append(Failure(clause))
            except (InvalidError, UndecidedError) as error:
                found.append(Failure(clause, error))
        return found

    def _value(self, clause: Clause) -> Json:
        if isinstance(program := clause.program, str):
            raise UndecidedError(program)
        is_blind = clause.field == "matchConditions" and "namespaceObject" in clause.reads
        return program.run((self._for_conditions if is_blind else self)._inputs, self._deadline)
