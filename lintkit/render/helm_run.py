"""One `helm template` process."""

from typing import NamedTuple

from lintkit.render import lookups
from lintkit.render.chart import Chart
from lintkit.render.runner import Runner, Task
from lintkit.render.staging import RenderSpec, stage
from lintkit.sources import archive
from lintkit.sources.helm_program import find_helm, offline_environment
from lintkit.sources.programs import Result


class HelmRun(NamedTuple):
    task: Task
    labels: dict[str, str]  # the user's name for each temporary file of values

    def wait(self) -> Result:
        result = self.task.wait()
        for path, label in self.labels.items():
            result = result._replace(errors=result.errors.replace(path, label))
        return result


def start(chart: Chart, spec: RenderSpec, runner: Runner, staged: dict[str, bytes] | None = None) -> HelmRun:
    """`staged` are the files to render, where the caller has staged the chart itself."""
    workspace, labels = runner.workspace, {}
    command = [find_helm(), "template", f"--namespace={spec.namespace}", f"--kube-version={spec.kube_version}"]
    for flag, text, data, *_ in map(lookups.rewrite_argument, spec.values):
        if data is None:
            command.append(f"{flag}={text}")
            continue
        path = workspace.write(data, ".yaml").as_posix()  # to --set-file, a backslash is an escape
        labels[path] = text
        command.append(f"{flag}={path}" if flag == "--values" else f"{flag}={text.partition('=')[0]}={path}")
    command += [f"--api-versions={api}" for api in spec.apis]  # older Helms take no list
    if spec.revision > 1:
        command.append("--is-upgrade")
    command += ["--", spec.release, str(workspace.write(archive.pack(staged or stage(chart, spec)), ".tgz"))]
    return HelmRun(runner.start(command, f"Rendering {chart.label}", _environment()), labels)


def _environment() -> dict[str, str]:
    """helm spends a third of its start on loading kubectl's texts, which it never prints. Few of them are in French."""
    kept = {name: value for name, value in offline_environment().items() if name not in ("LC_ALL", "LC_MESSAGES")}
    return {**kept, "LANG": "fr_FR.UTF-8"}
