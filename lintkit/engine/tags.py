"""`@last-tag`: the release that each chart is held against."""

import re

from lintkit.sources.git import Repository

LAST_TAG = "@last-tag"


def last_tags(repository: Repository, names: set[str]) -> tuple[str, dict[str, str | None]]:
    """The repository's own last tag, and that of each chart that has one. None is for a chart never released."""
    tags = repository.tags()
    if not tags:
        repository.require_history("tag behind HEAD")
        return "HEAD", {}
    owners = {tag: _owner(tag, names) for tag in tags}
    shared = next((tag for tag in tags if not owners[tag]), None)
    own: dict[str, str | None] = {name: tag for tag in reversed(tags) if (name := owners[tag])}
    if shared is None and (untagged := names - own.keys()):
        repository.require_history(f"tag of the chart {min(untagged)}")
        own |= dict.fromkeys(untagged)
    return shared or tags[0], own


def _owner(tag: str, names: set[str]) -> str:
    """chart-releaser writes NAME-1.2.3. Other tools write NAME/v1.2.3, NAME@1.2.3 or helm-chart-NAME-1.2.3."""
    found = re.fullmatch(r"(?:.*/)?([^/]+?)[-/@_]v?\d+\.\d+.*", tag)
    if not found:
        return ""
    bare = re.sub(r"^(?:helm-)?(?:chart-)?|(?:-helm)?(?:-chart)?$", "", found[1])
    return next((name for name in (found[1], bare) if name in names), "")
