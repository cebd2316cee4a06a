"""Failures of lintkit itself, as opposed to findings about its input."""


class LintkitError(Exception):
    """lintkit could not do its job. The message is a plain sentence for the user; the command exits with 2."""


class LimitError(LintkitError):
    """The input passes one of the limits in `lintkit.limits`."""
