""".helmignore, with Helm's own reading of it, which is not git's."""

import re
from typing import NamedTuple

_DEFAULT = "templates/.?*"
_TOKEN = re.compile(r"\\.|\[\^?(?:\\.|[^\]\\])+\]|.")


class _Rule(NamedTuple):
    pattern: re.Pattern[str]
    negated: bool
    folders_only: bool
    whole_path: bool


class HelmIgnore:
    """Raises ValueError for a line that Helm refuses."""

    def __init__(self, text: str) -> None:
        lines = [line.strip() for line in text.splitlines()]
        self.rules = [_rule(line) for line in [*lines, _DEFAULT] if line and not line.startswith("#")]

    def ignores(self, path: str, is_folder: bool) -> bool:
        for rule in self.rules:
            subject = path if rule.whole_path else path.rpartition("/")[2]
            matches = (is_folder or not rule.folders_only) and rule.pattern.fullmatch(subject) is not None
            # `!x` does not bring x back: it ignores everything that is not x.
            if matches != rule.negated:
                return True
        return False


def _rule(line: str) -> _Rule:
    if "**" in line:
        raise ValueError(f"`{line}` uses **, which Helm does not support")
    glob = line.removeprefix("!").removesuffix("/")
    tokens = _TOKEN.findall(glob.removeprefix("/"))
    try:
        pattern = re.compile("".join(map(_regex, tokens)))
    except re.error:
        raise ValueError(f"`{line}` is not a valid pattern") from None
    return _Rule(pattern, line.startswith("!"), line.endswith("/"), "/" in glob)


def _regex(token: str) -> str:
    if token.startswith("["):
        return token[0] + token[1:].replace("[", r"\[")
    return {"*": "[^/]*", "?": "[^/]"}.get(token) or re.escape(token[-1])
