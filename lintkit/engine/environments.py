"""Telling from their paths that two folders are for different clusters."""

import re
from itertools import pairwise
from pathlib import PurePath

from lintkit.catalog import table


def of(relative: str) -> frozenset[str]:
    """The environments that a path names: by a usual word, or by lying in a folder such as clusters/."""
    facts, parts = table("environments.yaml"), PurePath(relative.lower()).parts
    listed = [name for parent, name in pairwise(parts) if parent in facts["parents"]]
    words = (word for part in parts if part not in listed for word in re.split(r"[-_.]", part))
    named = [word for word in words if word in facts["names"]]
    return frozenset(facts["names"].get(name, name) for name in (*listed, *named))


def differ(first: str, second: str) -> bool:
    """A path that names no environment may be of any."""
    one, other = of(first), of(second)
    return not (one <= other or other <= one)
