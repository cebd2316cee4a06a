"""Jobs and CronJobs."""

import re
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.formats.names import dns_label_fault
from lintkit.kube.refusals import INVALID_LABEL, INVALID_NAME, INVALID_SCHEDULE, SELECTOR_MISMATCH
from lintkit.kube.selectors import matches
from lintkit.kube.validation import workloads
from lintkit.kube.validation.check import Validation
from lintkit.kube.verdict import is_assigned
from lintkit.manifest.values import FieldPath, JsonObject, dig, show

_NAME = ("metadata", "name")
_UID_LABELS = ("controller-uid", "batch.kubernetes.io/controller-uid")
_NAME_LABELS = ("job-name", "batch.kubernetes.io/job-name")
_MOST_INDEXED = 100_000


def job(check: Validation, value: JsonObject, path: FieldPath) -> None:
    spec, name = value.get("spec", {}), dig(value, *_NAME) or ""
    if spec.get("manualSelector"):
        if "selector" in spec:
            workloads.selector_matches(check, spec["selector"], spec, ("spec",))
        else:
            check.missing(("spec", "selector"), "when manualSelector is true", SELECTOR_MISMATCH)
    elif check.old is None:
        _generated_selector(check, spec, name)
    if check.old is None and name and _is_indexed(check, spec) and spec.get("completions", 0) > 0:
        host = f"{name}-{spec['completions'] - 1}"
        if fault := dns_label_fault(host):
            message = f"gives the last pod the host name {show(host)}, but {fault}"
            check.error(_NAME, message, "Use a shorter name with no dots.", INVALID_NAME)


def _generated_selector(check: Validation, spec: JsonObject, name: str) -> None:
    if len(name) > 63:
        message = f"has {len(name)} characters; it becomes a label of the pods, so the limit is 63"
        check.error(_NAME, message, 'Shorten it. In a template: `| trunc 63 | trimSuffix "-"`.', INVALID_NAME)
        # The label that the server generates from the name is the same fault.
        check.problems[:] = [problem for problem in check.problems if problem.path[-1] not in _NAME_LABELS]
    labels = dig(spec, "template", "metadata", "labels") or {}
    generated = _NAME_LABELS if check.has("prefixed-job-labels") else _NAME_LABELS[:1]
    for key in generated:
        if name and labels.get(key, name) != name:
            message = f"is {show(labels[key])}, but the server keeps this label for the Job's name"
            check.error(("spec", "template", "metadata", "labels", key), message, "Remove it.", INVALID_LABEL)
    for key in _UID_LABELS[: len(generated)]:
        if key in labels and not is_assigned(labels[key]):
            help = "Remove it. A Job that was exported from a cluster needs its selector removed too."
            message = "may not be set: the server keeps this label for the Job's uid"
            check.error(("spec", "template", "metadata", "labels", key), message, help, INVALID_LABEL)
    selector = spec.get("selector", {})
    own = {key: value for key, value in selector.get("matchLabels", {}).items() if not is_assigned(value)}
    if not matches({**selector, "matchLabels": own}, {**dict.fromkeys(generated, name), **dict.fromkeys(_UID_LABELS)}):
        help = "Remove the selector, which the server generates, or set `manualSelector: true`."
        check.error(("spec", "selector"), "is not the one that the server generates", help, SELECTOR_MISMATCH)


def cron_job(check: Validation, value: JsonObject, path: FieldPath) -> None:
    name = dig(value, *_NAME) or ""
    if len(name) > 52 and check.old is None:
        message = f"has {len(name)} characters, over a CronJob's limit of 52"
        check.error(_NAME, message, 'Shorten it. In a template: `| trunc 52 | trimSuffix "-"`.', INVALID_NAME)


def job_spec(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    pod_spec = spec.get("template", {}).get("spec", {})
    if pod_spec.get("restartPolicy", "Always") == "Always":
        message = "must be Never or OnFailure in a Job, and its default is Always"
        check.error((*path, "template", "spec", "restartPolicy"), message, "Set it to Never or OnFailure.")
    if _is_indexed(check, spec):
        _indexed(check, spec, path)
    if "podFailurePolicy" in spec and check.has("pod-failure-policy"):
        _failure_policy(check, spec, pod_spec, path)


def _is_indexed(check: Validation, spec: JsonObject) -> bool:
    return spec.get("completionMode") == "Indexed" and check.has("indexed-jobs")


def _indexed(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    if "completions" not in spec:
        check.missing((*path, "completions"), 'when completionMode is "Indexed"')
        return
    if spec.get("parallelism", 0) > _MOST_INDEXED:
        check.error((*path, "parallelism"), f"is above an indexed Job's limit of {_MOST_INDEXED}", "Lower it.")
    if check.has("per-index-backoff"):
        _failed_indexes(check, spec, path)
    if check.has("success-policy"):
        for index, rule in enumerate(dig(spec, "successPolicy", "rules") or ()):
            _success_rule(check, rule, spec["completions"], (*path, "successPolicy", "rules", index))


def _failed_indexes(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    if "maxFailedIndexes" not in spec:
        if "backoffLimitPerIndex" in spec and spec["completions"] > _MOST_INDEXED:
            check.missing((*path, "maxFailedIndexes"), f"with more than {_MOST_INDEXED} completions")
    elif "backoffLimitPerIndex" not in spec:
        check.missing((*path, "backoffLimitPerIndex"), "together with maxFailedIndexes")
    elif spec["maxFailedIndexes"] > spec["completions"]:
        check.error((*path, "maxFailedIndexes"), "is above completions", "Lower it.")


def _success_rule(check: Validation, rule: JsonObject, completions: int, path: FieldPath) -> None:
    most = completions
    if (text := rule.get("succeededIndexes")) is not None:
        listed = _count_indexes(text, completions) if text else 0
        if listed is None:
            message = f"is {show(text)}, which is no rising list of indexes below {completions}"
            check.error((*path, "succeededIndexes"), message, "Write it like 0,2-4.")
            return
        most = listed
    if rule.get("succeededCount", 0) > most >= 0:
        check.error((*path, "succeededCount"), f"is above the {most} indexes that could succeed", "Lower it.")


def _count_indexes(text: str, completions: int) -> int | None:
    total, last = 0, -1
    for interval in text.split(","):
        if not (found := re.fullmatch(r"\+?([0-9]{1,18})(?:-\+?([0-9]{1,18}))?", interval)):
            return None
        first, final = int(found[1]), int(found[2] or found[1])
        if not last < first <= final < completions or (found[2] and first == final):
            return None
        total, last = total + final - first + 1, final
    return total


def _failure_policy(check: Validation, spec: JsonObject, pod_spec: JsonObject, path: FieldPath) -> None:
    when = "together with a podFailurePolicy"
    if pod_spec.get("restartPolicy") == "OnFailure":
        check.among((*path, "template", "spec", "restartPolicy"), "OnFailure", ["Never"], when)
    if spec.get("podReplacementPolicy") == "TerminatingOrFailed" and check.has("pod-replacement-policy"):
        check.among((*path, "podReplacementPolicy"), "TerminatingOrFailed", ["Failed"], when)
    names = [c.get("name") for field in ("containers", "initContainers") for c in pod_spec.get(field, ())]
    for index, rule in enumerate(spec["podFailurePolicy"].get("rules", ())):
        place = (*path, "podFailurePolicy", "rules", index)
        if (name := dig(rule, "onExitCodes", "containerName")) is not None:
            check.among((*place, "onExitCodes", "containerName"), name, names, "since no container has that name")
        if rule.get("action") == "FailIndex" and "backoffLimitPerIndex" not in spec:
            check.missing((*path, "backoffLimitPerIndex"), "for the action FailIndex")


def exit_codes(check: Validation, requirement: JsonObject, path: FieldPath) -> None:
    codes = requirement.get("values", [])
    if codes != sorted(codes):
        check.error((*path, "values"), "are not in rising order", "Sort them.")
    if requirement.get("operator") == "In" and 0 in codes:
        check.error((*path, "values"), "hold 0, which is no failure", "Remove it.")


# A CronJob's schedule and time zone.


class _CronField(NamedTuple):
    title: str
    least: int
    most: int
    names: str = ""


_FIELDS = (
    _CronField("minute", 0, 59),
    _CronField("hour", 0, 23),
    _CronField("day of the month", 1, 31),
    _CronField("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    _CronField("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
)
_SHORTHANDS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_DURATION = r"[-+]?(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|\u00b5s|\u03bcs|ms|s|m|h))+)"
_HELP = 'Write five fields (minute, hour, day, month, weekday from 0 to 6), such as "0 3 * * 0", or @daily.'


def schedule(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    text, path = spec.get("schedule"), (*path, "schedule")
    before = dig(check.old, "spec", "schedule") or ""
    if not text:
        return
    if "TZ" in text:
        refused = check.has("no-zone-in-schedule") and "TZ" not in before
        if refused or ("timeZone" in spec and check.has("time-zone-field")):
            check.error(
                path, "may not name a time zone", "Put the zone in spec.timeZone, and only there.", INVALID_SCHEDULE
            )
            return
    if fault := _fault(text, check.has("zone-in-schedule")):
        check.error(path, f"is {show(text)}, which is no cron schedule: {fault}", _HELP, INVALID_SCHEDULE)


def time_zone(check: Validation, zone: str, path: FieldPath) -> None:
    if not _is_zone(zone) and zone != dig(check.old, "spec", "timeZone"):
        help = "Use a name from the IANA database with its capitals, such as Europe/Paris or Etc/UTC, or remove it."
        check.error(path, f"is {show(zone)}, which is no time zone", help, INVALID_SCHEDULE)


def _is_zone(name: str) -> bool:
    # A server may also find these two folders in its system's copy of the database.
    return name.removeprefix("posix/").removeprefix("right/") in table("validation/time-zones.yaml")


def _fault(text: str, takes_zone: bool) -> str:
    if takes_zone and text.startswith(("TZ=", "CRON_TZ=")):
        zone, _, text = text.partition("=")[2].partition(" ")
        if zone not in ("", "Local") and not _is_zone(zone):
            return f"{zone} is no time zone"
        text = text.strip()
    if text.startswith("@every "):
        return "" if re.fullmatch(_DURATION, text.removeprefix("@every ")) else "@every needs a duration such as 1h30m"
    if text.startswith("@"):
        return "" if text in _SHORTHANDS else f"the shorthands are {', '.join(_SHORTHANDS)} and @every"
    parts = text.split()
    if len(parts) != len(_FIELDS):
        return f"it has {len(parts)} fields, not 5"
    for part, field in zip(parts, _FIELDS, strict=True):
        for span in filter(None, part.split(",")):
            if not _is_span(span, field):
                return f"{span} is no {field.title} ({field.least}-{field.most}), range or step"
    return ""


def _is_span(span: str, field: _CronField) -> bool:
    ends, slash, step = span.partition("/")
    if slash and not _number(step):
        return False
    first, dash, last = ends.partition("-")
    if first in ("*", "?"):
        return True
    low, high = _value(first, field), _value(last if dash else first, field)
    return low is not None and high is not None and field.least <= low <= high <= field.most


def _value(text: str, field: _CronField) -> int | None:
    names = field.names.split()
    return field.least + names.index(text.lower()) if text.lower() in names else _number(text)


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\+?[0-9]{1,18}", text) else None
