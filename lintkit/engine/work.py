"""One job, from its files to its findings. This is what runs in a worker process."""

from lintkit.checks.run import diagnose
from lintkit.deploy.deployers import GITOPS_KINDS
from lintkit.engine.loading import Job, Loader, NotAChartError, is_chart
from lintkit.engine.result import Result
from lintkit.engine.settings import RunConfig
from lintkit.manifest.places import Place
from lintkit.sources.content import FileProblem, UnreadableError
from lintkit.sources.problems import CHART_REMOVED


def work(job: Job, run_config: RunConfig) -> Result:
    result = Result()
    if job.new is None and is_chart(job.unit):
        message = "The chart is gone. Releases that were installed from it stay, and cannot be upgraded from here"
        result.add_problem(
            FileProblem(CHART_REMOVED, message, "Uninstall them or move them.", Place(job.unit.label), "note")
        )
        return result
    with Loader(run_config) as loader:
        try:
            scenario = loader.scenario(job)
        except NotAChartError:
            result.skipped = 1
            return result
        except UnreadableError as error:
            result.add_problem(error.problem)
            return result
        found = diagnose(scenario, old_is_history=job.against_git or job.variant.borrowed)
        if not is_chart(job.unit) and any(scenario.new.of_kind(*kind) for kind in GITOPS_KINDS):
            from lintkit.engine.gitops import expand

            found = expand(scenario, found, job, loader, result)
        result.add(scenario, found)
        result.skipped += loader.skipped
    return result
