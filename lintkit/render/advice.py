"""What to do about a template that fails."""

import re
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.manifest.values import KeyPath, dig
from lintkit.render import coalesce, value_tree
from lintkit.render.chart import Chart
from lintkit.render.coalesce import GLOBAL, ValuesScope
from lintkit.render.values import Arguments, dotted
from lintkit.template import lexer

_VALUE_PATH = re.compile(r"\.Values\.([\w.]+)")
_NIL_POINTER = re.compile(r"at <\$?\w*(?:\.\w+)*?\.Values\.([\w.]+)>:\s+nil pointer evaluating interface \{\}\.(\w+)")
_IN_GENERAL = "Repair the template, or give the values that it needs."


class Advice(NamedTuple):
    help: str
    values: tuple[str, ...] = ()  # the keys behind the failure


def for_guard(reason: str) -> Advice:
    """For a chart that refuses an upgrade without the running release's passwords."""
    if keys := dict.fromkeys(re.findall(r"--set ([\w.-]+)=", reason)):
        options = " ".join(f"--set {key}=..." for key in keys)
        return Advice(
            f"Give the running release's passwords to `helm upgrade`, and the same options to lintkit: {options}"
        )
    return Advice("Add the key to the running release's Secret, or give the chart that password in its values.")


def for_demand(reason: str, chart: Chart, helm_path: str) -> Advice:
    """For `fail` and `required`. The value behind the latter is found in the action that holds the message."""
    wording = reason.strip().partition("\n")[0]
    actions = lexer.split(chart.template_text.decode(errors="replace"))[1::2] if wording else []
    action = next((text for text in actions if "required" in text and wording in text), "")
    if not (found := _VALUE_PATH.search(action.replace(wording, ""))):
        return Advice(_IN_GENERAL)
    key = dotted(_from_top(tuple(found[1].split(".")), helm_path))
    help = f"Pass `--set {key}=VALUE` or a --values file."
    return Advice(f"{help} For a hook or CI, put the value in the chart's ci/*-values.yaml.", (key,))


def for_fault(reason: str, chart: Chart, helm_path: str, given: Arguments) -> Advice:
    """For an error of the template engine itself. `helm_path` is the template that Helm was running."""
    reason = " ".join(reason.split())
    if found := _NIL_POINTER.search(reason):
        return _for_nil_pointer(tuple(found[1].split(".")), found[2], chart, helm_path, given)
    for entry in table("helm_errors.yaml")["templates"]:
        if found := re.search(entry["pattern"], reason):
            return Advice(found.expand(entry["help"]))
    return Advice(_IN_GENERAL)


def _for_nil_pointer(read: KeyPath, field: str, chart: Chart, helm_path: str, given: Arguments) -> Advice:
    """Helm names the `field` that it could not look up, so what is missing is the section above it."""
    top = ValuesScope(chart)
    values = coalesce.coalesced(top, value_tree.merge(given).values)
    below = _subcharts(helm_path)
    sections = (read[:end] for end, step in enumerate(read) if step == field and end)
    missing = next((section for section in sections if dig(values, *below, *section) is None), None)
    if missing is None:
        return Advice(
            "Here `.` is not the top-level object. Inside `range` or `with`, write `$.Values`. In a named template, "
            "have the `include` pass `$`."
        )
    section, key = _from_top(missing, helm_path), dotted(_from_top(read, helm_path))
    name = dotted(section)
    if dig(top.defaults, *section) is not None:
        help = f"The values set `{name}` to null, which removes the chart's default. Leave it out, or write `{{}}`."
    elif dig(ValuesScope(chart.original).defaults, *section) is not None:
        help = (
            f"With --reuse-values the old chart's defaults take the place of the new one's, and they lack `{name}`. "
            "Upgrade with --reset-then-reuse-values, or give all the values again without either."
        )
    else:
        file = top.owner(below).chart.path("values.yaml")
        help = (
            f"Nothing sets `{name}`. Add a default for it to {file}; an empty map will do. "
            f"If the chart is not yours, set `{key}` in your values."
        )
    return Advice(help, (key,))


def _subcharts(helm_path: str) -> KeyPath:
    return tuple(re.findall(r"/charts/([^/]+)", helm_path.partition("/templates/")[0]))


def _from_top(key: KeyPath, helm_path: str) -> KeyPath:
    """A key that a template reads, as the user has to write it."""
    return key if key[0] == GLOBAL else (*_subcharts(helm_path), *key)
