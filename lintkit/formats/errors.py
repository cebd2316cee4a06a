"""The two ways in which a pattern or a rule can fail to give an answer."""


class InvalidError(Exception):
    """The server would refuse it. The text says why."""


class UndecidedError(Exception):
    """The server may well accept it, but lintkit cannot follow. The text says why."""
