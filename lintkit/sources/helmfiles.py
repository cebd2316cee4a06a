"""Telling a helmfile's state file from other YAML. It may be a template, so its text is all there is to go by."""

import re

from lintkit.catalog import table

FOLDER = "helmfile.d"
SUFFIXES = (".yaml", ".yml", ".gotmpl")
_NAMES = ("helmfile.yaml", "helmfile.yml", "helmfile.yaml.gotmpl", "helmfile.yml.gotmpl", FOLDER)
_TOP_KEY = re.compile(r"^([A-Za-z]\w*):(?=\s|$)", re.M)
_NAMES_A_CHART = re.compile(r"(?<![\w.])(?:chart: *[^\s{]|chart: *\{\{|inherit:|<<: *\*)")


def has_state_name(name: str) -> bool:
    """Whether helmfile finds the file or folder by itself."""
    return name in _NAMES


def is_state(name: str, text: str) -> bool:
    """Under any other name, it must list releases of charts or further state files, and have only helmfile's keys."""
    if has_state_name(name):
        return True
    if not name.endswith(SUFFIXES) or name.startswith("helmwave") or not ("releases:" in text or "helmfiles:" in text):
        return False
    keys = set(_TOP_KEY.findall(text.removeprefix("\ufeff")))
    lists_releases = "releases" in keys and _NAMES_A_CHART.search(text) is not None
    return (lists_releases or "helmfiles" in keys) and keys <= set(table("helmfile.yaml")["state_keys"])
