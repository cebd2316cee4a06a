"""`lintkit render`: the objects that each release would send."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from lintkit.commands.results import mask_for
from lintkit.config.settings import Settings
from lintkit.discovery import inputs
from lintkit.engine.pipeline import Pipeline, Progress
from lintkit.engine.result import ReleaseResult, Subject
from lintkit.engine.schedule import ClusterJob
from lintkit.engine.simulate import results_of
from lintkit.errors import LintkitError
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import JsonObject, mapping_at
from lintkit.report.formats.common import first_few, printable
from lintkit.report.secrets import Mask
from lintkit.report.yaml_text import as_yaml


class Wanted(NamedTuple):
    """Which releases to print. What is empty matches all."""

    release: str
    cluster: str

    def matches(self, subject: Subject) -> bool:
        own = subject.name.removeprefix(f"{subject.cluster}: ")
        names = ("", subject.name, own, own.rpartition(" ")[2], own.rpartition(" ")[2].rpartition("/")[2])
        clusters = [name for part in subject.cluster.split(", ") for name in (part, part.rpartition("/")[2])]
        return self.release in names and self.cluster in ("", subject.cluster, *clusters)


class Rendered(NamedTuple):
    documents: str
    gap: str  # why they are not all there, or not as they would be


def render(settings: Settings, paths: Sequence[str], wanted: Wanted, progress: Progress) -> list[Rendered]:
    with Pipeline(settings, inputs.install(settings, paths)) as pipeline:
        subjects = [job.schedule.subject(change) for job in pipeline.jobs for change in job.changes]
        if not subjects:
            raise LintkitError(f"There is no chart and no Kubernetes object in {', '.join(paths)}.")
        if not any(map(wanted.matches, subjects)):
            names = first_few(list(dict.fromkeys(subject.name for subject in subjects)), 20)
            raise LintkitError(f"No release fits {' on '.join(filter(None, wanted))}. There are: {names}.")
        return [each for done in pipeline.map(partial(_of_job, wanted), progress) for each in done]


def _of_job(wanted: Wanted, _: int, job: ClusterJob) -> list[Rendered]:
    changes = [change for change in job.changes if wanted.matches(job.schedule.subject(change))]
    return list(map(_rendered, results_of(job._replace(changes=changes)))) if changes else []


def _rendered(result: ReleaseResult) -> Rendered:
    subject, mask = result.subject, mask_for(result.scenario, result.subject.change)
    name = subject.name + (f", with {subject.setting}" if subject.setting else "")
    documents = (f"---\n# Release: {printable(name)}\n{as_yaml(_shown(each, mask))}" for each in _sent(result))
    causes = (each.message for each in result.diagnostics if each.resource is None and each.severity == "error")
    gap = next(causes, "") or result.unjudged
    return Rendered("".join(documents), gap and printable(mask.text(f"{name}: {gap.rstrip('.')}.")))


def _sent(result: ReleaseResult) -> Iterator[Resource]:
    """In the deployer's order. A hook that runs at two times is printed once."""
    writes = result.scenario.outcomes[0].writes if result.scenario else []
    return iter(dict.fromkeys(write.after.resource for write in writes if write.after))


def _shown(resource: Resource, mask: Mask) -> JsonObject:
    body = resource.body
    if resource.key.namespace not in ("", "default"):
        body = body | {"metadata": mapping_at(body, "metadata") | {"namespace": resource.key.namespace}}
    return body if resource.manifest.is_crd else mapping_at(mask.value("", body))
