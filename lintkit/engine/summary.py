"""From the results of all jobs to one report: merged, with what the config and the baseline hide counted."""

from pathlib import Path

from lintkit.engine.result import Result
from lintkit.engine.selection import Selection
from lintkit.engine.settings import ResolvedOptions
from lintkit.report import ignores
from lintkit.report.finding import Coverage, Finding, Report
from lintkit.report.merge import merge
from lintkit.sources import disk
from lintkit.sources.content import NOT_CHECKED


def report_of(results: list[Result], selection: Selection, settings: ResolvedOptions) -> Report:
    findings, hidden = merge([(result.variant, result.findings, result.hidden) for result in results])
    if not any(result.objects or result.coverage.judged for result in results) and not selection.is_upgrade:
        findings = list(map(_as_warning_if_a_gap, findings))
    shown, suppressed = _suppress(findings, selection, settings)
    # A release that is judged under several variants counts once.
    objects = {result.coverage.name: result.objects for result in sorted(results, key=lambda result: result.objects)}
    skipped = sorted({*selection.skipped, *(name for result in results for name in result.skipped)})
    return Report(
        shown,
        sum(objects.values()),
        suppressed + hidden,
        len(skipped),
        tuple(settings.targets),
        tuple(sorted({name for result in results for name in result.deployers})),
        selection.is_upgrade or any(result.is_upgrade for result in results),
        _coverage(results),
        tuple(skipped),
        tuple(sorted(settings.config.switched_off())),
        tuple(dict.fromkeys(change for result in results for change in result.changes)),
        selection.changed_labels,
    )


def _as_warning_if_a_gap(finding: Finding) -> Finding:
    """For a run that has judged nothing at all, and so must not pass."""
    return finding._replace(severity="warning") if finding.rule == NOT_CHECKED.id else finding


def _coverage(results: list[Result]) -> tuple[Coverage, ...]:
    """A release is judged if it is under every variant."""
    by_name: dict[str, Coverage] = {}
    for result in results:
        coverage = result.coverage
        if not coverage.judged and result.variant:
            coverage = coverage._replace(reason=f"with {result.variant}, {coverage.reason}")
        if coverage.name and by_name.setdefault(coverage.name, coverage).judged and not coverage.judged:
            by_name[coverage.name] = coverage
    return tuple(by_name.values())


def _suppress(findings: list[Finding], selection: Selection, settings: ResolvedOptions) -> tuple[list[Finding], int]:
    config, off = settings.config, settings.config.switched_off()
    kept, unused = ignores.apply(findings, config.ignores(), config.root)
    shown = ignores.with_levels(kept, config.levels, config.select)
    suppressed = len(findings) - len(shown)
    if selection.is_complete:
        checked = [disk.normal(Path(path)) for path in selection.paths]
        unused = [ignore for ignore in unused if ignore.rule not in off]
        stale = ignores.stale(unused, checked, disk.normal(config.root), selection.is_upgrade)
        places = config.places([("ignore", ignore.number) for ignore in stale])
        shown += ignores.with_levels(map(ignores.stale_finding, places), config.levels, config.select)
    if not settings.baseline:
        return shown, suppressed
    from lintkit.report import baseline

    new = baseline.apply(settings.baseline, shown)
    return new, suppressed + len(shown) - len(new)
