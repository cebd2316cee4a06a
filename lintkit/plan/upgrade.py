"""The step that deploys the new version, with what must be checked before any other step runs."""

import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from lintkit.deploy.scenario import Scenario
from lintkit.plan.crds import Published
from lintkit.plan.steps import Action, Step
from lintkit.render import values
from lintkit.render.values import Argument, Arguments
from lintkit.report.secrets import Mask
from lintkit.sources.discover import Unit

_RESTARTS = "Pods whose template has changed restart."
_ANY_CHART = '"${CHART:?set CHART to the chart that rendered these manifests}"'
_OWN_VALUES = (
    "The release has values of its own, and this plan is for the chart's defaults."
    " Save them with `helm get values`, and give them to `lintkit plan` with -f."
)

MERGE = Step(Action.UPGRADE, None, "Merge the change", _RESTARTS, [])


def by_kubectl(unit: Unit, scenario: Scenario) -> Step:
    words = ["kubectl", "apply", *scenario.deployers[0].options()]
    words += [f"--filename={file.path}" for file in unit.files] or [f"--kustomize={unit.path}"]
    words += [f"--namespace={scenario.target.namespace}"] if scenario.target.namespace != "default" else []
    build = f"kubectl kustomize {_path(str(unit.path))} >/dev/null"
    checks = [_is_file(file.path) for file in unit.files] or [build]
    return Step(Action.UPGRADE, None, "Apply the manifests", _RESTARTS, [shlex.join(words)], checks=checks)


def by_helmfile(file: str, environment: str, scenario: Scenario) -> Step:
    """`apply` would need a plugin, and would pass over a release whose objects were only deleted."""
    helmfile = shlex.join(["helmfile", f"--file={file}", f"--environment={environment}"])
    helmfile += " " + shlex.quote(f"--selector=name={scenario.target.name}{_namespace_label(scenario)}")
    check = f"{helmfile} {'list' if scenario.deployers[0].removal else 'template'} >/dev/null"
    return Step(Action.UPGRADE, None, "Sync with helmfile", _RESTARTS, [f"{helmfile} sync"], checks=[check])


def by_helm(
    unit: Unit, published: Published | None, given: Arguments, resets: bool, scenario: Scenario, mask: Mask
) -> Step:
    """`given` are the user's values. If `resets`, the old version had values and the new one is to have none."""
    target, spec = scenario.target, scenario.spec
    chart = shlex.join(published.words) if published else _path(unit.label) if unit.kind == "chart" else _ANY_CHART
    release, namespace = shlex.quote(target.name), shlex.quote(f"--namespace={target.namespace}")
    words = [word for argument in given for word in _option(argument, mask)]
    flags = [*scenario.deployers[0].options(), *([] if target.hooks else ["--no-hooks"])]
    flags += [f"--{spec.reuse}-values"] if spec.reuse else ["--reset-values"] if resets else []
    flags += [] if scenario.stored else ["--install"]
    commands = [" ".join(["helm upgrade", release, chart, namespace, *words, *flags])]
    checks = [f": {variable}" for word in (chart, *words) for variable in re.findall(r'"\$\{\w+:\?[^}]*\}"$', word)]
    checks += (_is_file(path) for each in given if (path := _file_of(each)))
    checks.append(f"helm show chart {chart} >/dev/null")
    if not published and scenario.renders and _lacks_dependencies(unit, scenario):
        checks.append(f"helm dependency build {chart}")
        commands.insert(0, checks[-1])
    # Given no values at all, Helm keeps the release's own, which the plan has not seen.
    if (
        scenario.stored
        and scenario.renders
        and not (spec.values or spec.reuse or resets or scenario.before.is_observed)
    ):
        checks.append(f"values=$(helm get values {release} {namespace} --output=json)")
        checks.append(f'[ "$values" = null ] || [ "$values" = "{{}}" ] || {stop(_OWN_VALUES)}')
    elif scenario.stored:
        checks.append(f"helm status {release} {namespace} >/dev/null")
    return Step(Action.UPGRADE, None, "Upgrade", _RESTARTS, commands, checks=checks)


def around_merge(steps: list[Step], name: str, suspend: Sequence[str], resume: Sequence[str]) -> list[Step]:
    """A controller would put back what is deleted by hand before the change has reached it."""
    if suspend and any(step.action in (Action.DELETE, Action.UNHOOK) for step in steps):
        cost = "Nothing is deployed for it until it is resumed."
        cost += " If git sets that field too, suspend what applies it as well."
        steps = [*steps, Step(Action.SUSPEND, None, f"Suspend {name}", cost, list(suspend))]
        steps.append(Step(Action.RESUME, None, f"Resume {name}", "The change is deployed now.", list(resume)))
    if any(step.action > Action.UPGRADE for step in steps):
        wait = 'echo "Merge the change, and press Enter once the cluster has fetched it." && read -r _'
        steps = [step._replace(commands=[wait]) if step == MERGE else step for step in steps]
    return sorted(steps, key=lambda step: (step.action is not Action.SUSPEND, step.phase))


def in_context(step: Step, context: str) -> Step:
    """The same step, on the cluster that a kubeconfig context names."""
    if not context or step.key is None:
        return step
    option = " " + shlex.quote(f"--context={context}")
    parts = (command.partition(" <<'CRD'\n") for command in step.commands)
    return step._replace(commands=[first + option * ("kubectl " in first) + "".join(rest) for first, *rest in parts])


def stop(message: str) -> str:
    return f"{{ echo {shlex.quote(message)} >&2; exit 1; }}"


def _option(argument: Argument, mask: Mask) -> Iterator[str]:
    """A secret is left to an environment variable, so that it reaches neither a log nor a release page."""
    assignments = values.assignments(argument) if argument.data is None else []
    is_secret = [mask.value(values.dotted(path), value) != value for path, value, _ in assignments]
    if not any(is_secret):
        yield shlex.quote(f"{argument.flag}={argument.text}")
        return
    for (path, _, text), hides in zip(assignments, is_secret, strict=True):
        key = text.partition("=")[0] + "=" if path else ""
        name = "VALUE_" + (re.sub(r"[^A-Z0-9]+", "_", values.dotted(path).upper()).strip("_") or "JSON")
        variable = f'"${{{name}:?set it to the value as you gave it to lintkit}}"'
        yield shlex.quote(f"{argument.flag}={key}") + variable if hides else shlex.quote(f"{argument.flag}={text}")


def _file_of(argument: Argument) -> Path | None:
    return Path("-") if argument.text == "-" else values.file_of(argument)


def _is_file(path: Path) -> str:
    """Standard input and a pipe are gone by the time that the script runs."""
    return f"[ -f {_path(str(path))} ] || {stop(f'{path} is no file here. Run this where you ran lintkit.')}"


def _lacks_dependencies(unit: Unit, scenario: Scenario) -> bool:
    """lintkit has built them in a copy, and helm needs them in the chart."""
    assert scenario.renders is not None
    held = [path.name for path in (unit.path / "charts").glob("*")]
    wanted = (each.name for each in scenario.renders.chart.subcharts)
    return unit.path.is_dir() and any(not any(name.startswith(each) for name in held) for each in wanted)


def _namespace_label(scenario: Scenario) -> str:
    return "" if scenario.target.namespace == "default" else f",namespace={scenario.target.namespace}"


def _path(text: str) -> str:
    """So that it is read as no option, and as no chart of a repository."""
    return shlex.quote(text if text.startswith(("./", "../", "/")) or text in (".", "..") else f"./{text}")
