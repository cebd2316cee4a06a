"""`check` and `diff`: all results as one report, with what the config and the baseline hide counted."""

from functools import partial
from pathlib import Path

from lintkit.commands.remedies import one_warning_each
from lintkit.commands.results import ReleaseReport, report_on
from lintkit.config.settings import Settings
from lintkit.discovery.inputs import Inputs
from lintkit.engine.pipeline import Pipeline, Progress
from lintkit.errors import LintkitError
from lintkit.report import ignores
from lintkit.report.finding import Coverage, Finding, ObjectChange, Report
from lintkit.report.merge import merge, merge_changes
from lintkit.sources import disk, process
from lintkit.sources.content import NOT_CHECKED


def judge(settings: Settings, inputs: Inputs, progress: Progress = lambda *_: None) -> Report:
    with Pipeline(settings, inputs) as pipeline:
        results = pipeline.read(partial(report_on, with_changes=inputs.is_upgrade), progress)
        skipped = pipeline.skipped()
    is_complete = inputs.is_complete and not settings.shard
    is_empty = not any(result.objects or result.findings or result.hidden for result in results)
    if is_empty and is_complete and not settings.options.allow_empty:
        where = ", ".join("standard input" if str(path) == "-" else str(path) for path in inputs.paths)
        raise LintkitError(f"There is no Kubernetes object in {where}; pass --allow-empty if that is fine.")
    changes = merge_changes([(each.coverage.name, each.setting, each.changes) for each in results])
    inputs = inputs._replace(skipped=skipped, is_complete=is_complete)
    return summed_up(results, inputs, settings, changes if inputs.is_upgrade else None)


def summed_up(
    results: list[ReleaseReport], inputs: Inputs, settings: Settings, changes: tuple[ObjectChange, ...] | None = None
) -> Report:
    findings, hidden = merge([(result.setting, result.findings, result.hidden) for result in results])
    if (
        not any(result.objects or (result.coverage.name and result.coverage.judged) for result in results)
        and not inputs.is_upgrade
    ):
        findings = list(map(_as_warning_if_a_gap, findings))
    shown, suppressed = _suppress(findings, inputs, settings)
    # A release that is judged under several variants counts once.
    objects = {result.coverage.name: result.objects for result in sorted(results, key=lambda result: result.objects)}
    skipped = sorted({*inputs.skipped, *(name for result in results for name in result.skipped)})
    changed = inputs.new.changed if inputs.is_upgrade else None
    return Report(
        shown,
        sum(objects.values()),
        suppressed + hidden,
        len(skipped),
        tuple(settings.targets),
        tuple(sorted({name for result in results for name in result.deployers})),
        inputs.is_upgrade or any(result.is_upgrade for result in results),
        _coverage(results),
        tuple(skipped),
        tuple(sorted(settings.switched_off)),
        changes,
        frozenset(process.relative(file) for file in changed.files) if changed else None,
    )


def _as_warning_if_a_gap(finding: Finding) -> Finding:
    """For a run that has judged nothing at all, and so must not pass."""
    return finding._replace(severity="warning") if finding.rule == NOT_CHECKED.id else finding


def _coverage(results: list[ReleaseReport]) -> tuple[Coverage, ...]:
    """A release is judged if it is under every variant."""
    by_name: dict[str, Coverage] = {}
    for result in results:
        coverage = result.coverage
        if not coverage.judged and result.setting:
            coverage = coverage._replace(reason=f"with {result.setting}, {coverage.reason}")
        if coverage.name and by_name.setdefault(coverage.name, coverage).judged and not coverage.judged:
            by_name[coverage.name] = coverage
    return tuple(by_name.values())


def _suppress(findings: list[Finding], inputs: Inputs, settings: Settings) -> tuple[list[Finding], int]:
    config, off = settings.config, settings.switched_off
    kept, unused = ignores.apply(findings, config.ignores(), config.root)
    shown = ignores.with_levels(folded := one_warning_each(kept), config.levels, config.select)
    suppressed = len(findings) - len(kept) + len(folded) - len(shown)
    if inputs.is_complete:
        checked = [disk.normal(Path(path)) for path in inputs.paths]
        unused = [ignore for ignore in unused if ignore.rule not in off]
        stale = ignores.stale(unused, checked, disk.normal(config.root), inputs.is_upgrade)
        places = config.places([("ignore", ignore.number) for ignore in stale])
        shown += ignores.with_levels(map(ignores.stale_finding, places), config.levels, config.select)
    if not settings.baseline:
        return shown, suppressed
    from lintkit.report import baseline

    new = baseline.apply(settings.baseline, shown)
    return new, suppressed + len(shown) - len(new)
