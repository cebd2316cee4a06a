"""A real cluster's verdict on Helm charts and Kubernetes manifests, with no cluster.

The names in `__all__` are the whole public API.
"""

from collections.abc import Sequence
from pathlib import Path

from lintkit.config.options import Options
from lintkit.errors import LintkitError
from lintkit.render.values import Values
from lintkit.report.finding import Finding, ObjectId, Report

__all__ = ["Finding", "LintkitError", "ObjectId", "Options", "Report", "Values", "check", "diff"]


def check(paths: str | Path | Sequence[str | Path], options: Options | None = None) -> Report:
    """Would a fresh install work? Raises LintkitError where the command would exit with 2."""
    from lintkit.commands.check import judge
    from lintkit.config.settings import Settings
    from lintkit.discovery import inputs

    settings = Settings(options or Options())
    return judge(settings, inputs.install(settings, [paths] if isinstance(paths, (str, Path)) else paths))


def diff(old: str | Path, new: str | Path, options: Options | None = None) -> Report:
    """Would the upgrade from `old` to `new` work? Raises LintkitError where the command would exit with 2."""
    from lintkit.commands.check import judge
    from lintkit.config.settings import Settings
    from lintkit.discovery import inputs

    settings = Settings(options or Options())
    return judge(settings, inputs.upgrade(settings, old, new))
