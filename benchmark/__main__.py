"""Prints lintkit's time as a ratio to that of other programs, all measured in this one run."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import click

from benchmark import policies, repositories, snapshot, values, workloads
from benchmark.measure import LINTKIT, Command, Cost, InFolder, combined, once, side_by_side

PARTS = ("files", "no-crds", "diff", "start", "scale", "gitops", "linear", "values", "policies", "snapshot")
OBJECTS = 6000
KEYS = 200
_CONFIG = "version: 1\nnamespace: shop\nexclude: [third-party]\nrules: {deprecated-api: note}\n"
_AGAINST = [LINTKIT, "diff", "--against", "main"]


@click.command()
@click.argument("charts", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--schemas", metavar="LOCATION", help="kubeconform's -schema-location, on this machine. It needs one.")
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Measure only this; may be repeated.")
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True, help="Runs behind each median.")
def main(charts: Path, schemas: str | None, only: tuple[str, ...], rounds: int) -> None:
    """Measure lintkit on the chart archives in the folder CHARTS."""
    if schemas and "://" in schemas:
        raise click.UsageError("--schemas must be local: a download would be measured too.")
    with tempfile.TemporaryDirectory() as folder:
        scratch, outputs = Path(folder), cache(partial(_rendered, charts))
        files = cache(lambda: workloads.write_files(outputs(), OBJECTS, scratch / "files"))
        measures: dict[str, Callable[[], None]] = {
            "files": lambda: _files("objects in files", files(), schemas, rounds),
            "no-crds": lambda: _files("objects that are no CRDs", _without_crds(outputs(), scratch), schemas, rounds),
            "diff": lambda: _diffs(workloads.pairs(charts)),
            "start": lambda: _start(scratch, rounds),
            "scale": lambda: _scale(outputs(), scratch),
            "gitops": lambda: _gitops(scratch, rounds),
            "linear": lambda: _linear(scratch, rounds),
            "values": lambda: _values(scratch, rounds),
            "policies": lambda: policies.measure(files(), scratch, rounds),
            "snapshot": lambda: snapshot.measure(scratch, rounds),
        }
        for part in dict.fromkeys(only or PARTS):
            measures[part]()


def _rendered(charts: Path) -> list[str]:
    if not (outputs := workloads.rendered(charts)):
        raise click.UsageError(f"No archive in {charts} renders.")
    return outputs


def _check(path: Path) -> Command:
    return [LINTKIT, "check", "--no-config", path]


def _without_crds(outputs: list[str], scratch: Path) -> Path:
    return workloads.write_files(workloads.without_crds(outputs), OBJECTS, scratch / "no-crds")


def _files(what: str, folder: Path, schemas: str | None, rounds: int) -> None:
    work = f"check, {OBJECTS:,} {what}"
    kubeconform, validate = shutil.which("kubeconform") if schemas else None, shutil.which("kubernetes-validate")
    peer = [kubeconform, "-strict", "-ignore-missing-schemas", "-schema-location", schemas, folder]
    ours, *theirs = side_by_side([_check(folder), *([list(map(str, peer))] if kubeconform else [])], rounds)
    _print(work, ours, "kubeconform", theirs[0] if theirs else None)
    slow = once([validate, "--strict", "-k", "1.34", *sorted(folder.iterdir())]) if validate else None
    _print(work, ours, "kubernetes-validate", slow)


def _diffs(pairs: list[workloads.Pair]) -> None:
    ours, theirs = [], []
    for old, new, options in pairs:
        theirs += [once(workloads.bare_render(chart, options)) for chart in (old, new)]
        ours.append(once([LINTKIT, "diff", "--no-config", old, new, *options]))
    if pairs:
        work = f"diff, {len(pairs)} pairs of archives"
        _print(work, combined(ours, sum), "two helm template runs each", combined(theirs, sum))


def _start(scratch: Path, rounds: int) -> None:
    small = workloads.write_services(1, scratch / "small.yaml")
    config = scratch / "lintkit.yaml"
    config.write_text(_CONFIG, encoding="utf-8")
    commands: list[Command] = [_check(small), [LINTKIT, "check", "--config", config, small]]
    bare, configured, python = side_by_side([*commands, [sys.executable, "-c", "pass"]], 10 * rounds)
    _print("check, one small manifest", bare, "python -c pass", python)
    _print("check, one small manifest and a config file", configured, "python -c pass", python)


def _scale(outputs: list[str], scratch: Path) -> None:
    shapes: dict[str, Callable[[int], Path]] = {
        "objects in files": lambda n: workloads.write_files(outputs, n * OBJECTS, scratch / f"scale-{n}"),
        "objects in one stream": lambda n: workloads.write_stream(outputs, n * OBJECTS, scratch / f"stream-{n}.yaml"),
    }
    for name, write in shapes.items():
        small, large = side_by_side([_check(write(1)), _check(write(10))], 1)
        _print(f"check, {10 * OBJECTS:,} {name}", large, "a tenth of them", small)
    files = [workloads.write_services(count, scratch / f"services-{count}.yaml") for count in (500, 5000)]
    small, large = side_by_side(list(map(_check, files)), 1)
    _print("check, 5,000 Services over 5,000 workloads", large, "a tenth of them", small)


def _gitops(scratch: Path, rounds: int) -> None:
    chart = repositories.write_chart(scratch / "release")
    alone: Command = [LINTKIT, "diff", "--no-config", chart, chart, "--old-set=tag=1", "--new-set=tag=2"]
    fleets = (InFolder(repositories.write_fleet(n, scratch / f"fleet-{n}"), _AGAINST) for n in (200, 2000))
    own, small, large = side_by_side([alone, *fleets], rounds)
    _print("diff, one changed release of 200", small, "that release's own diff", own)
    _print("diff, one changed release of 2,000", large, "one of 200", small)


def _linear(scratch: Path, rounds: int) -> None:
    shapes: dict[str, tuple[Callable[[int, Path], Path], Command]] = {
        "diff, 1,000 HelmRelease folders with one source": (
            partial(repositories.write_fleet, has_root=False),
            _AGAINST,
        ),
        "diff, 1,000 changed folders": (repositories.write_changed_folders, _AGAINST),
        "check, 1,000 findings and ignores": (repositories.write_ignored_findings, [LINTKIT, "check", "."]),
        "plan, 1,000 recreated objects": (repositories.write_recreated, [LINTKIT, "plan", "old.yaml", "new.yaml"]),
    }
    for index, (work, (write, command)) in enumerate(shapes.items()):
        runs = [InFolder(write(count, scratch / f"linear-{index}-{count}"), command) for count in (100, 1000)]
        small, large = side_by_side(runs, rounds)
        _print(work, large, "a tenth of them", small)


def _values(scratch: Path, rounds: int) -> None:
    old, given = values.write_chart(scratch / "old", KEYS, 1), values.write_values(scratch / "given.yaml", KEYS)
    for renamed in (0, 10):
        bare: Command = [
            LINTKIT,
            "diff",
            "--no-config",
            old,
            values.write_chart(scratch / f"new-{renamed}", KEYS, 2, renamed),
        ]
        ours, without = side_by_side([[*bare, "--values", given], bare], rounds)
        _print(f"diff, {KEYS} keys given and {renamed} ignored", ours, "the same with no values", without)


def _print(work: str, ours: Cost, peer: str, theirs: Cost | None) -> None:
    against = f"{ours.seconds / theirs.seconds:.2f} times {peer} ({theirs.seconds:.3f} s)" if theirs else f"no {peer}"
    click.echo(f"{work}: {ours.seconds:.3f} s, {ours.mebibytes:.0f} MiB; {against}")


if __name__ == "__main__":
    main()
