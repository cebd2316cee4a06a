"""The options that several commands share, and their way into `Options`."""

import re
from collections.abc import Callable
from typing import Any

import click

from lintkit.cli.sections import section
from lintkit.config import file as config
from lintkit.config.options import Options
from lintkit.render.values import Values
from lintkit.report import formats
from lintkit.sources import process

Given = dict[str, Any]
CommandFunction = Callable[..., Any]
PATH = click.Path(allow_dash=True, readable=False)

_values = section("Values")
_sides = section("Old and new")
_release = section("The release")
_flags = section("How it is deployed")
_cluster = section("The cluster")
_downloads = section("Downloads")
_report = section("The report")
_run = section("The run")


def _all(*options: Callable[[CommandFunction], CommandFunction]) -> Callable[[CommandFunction], CommandFunction]:
    def decorate(command: CommandFunction) -> CommandFunction:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _many(metavar: str) -> dict[str, Any]:
    return {"multiple": True, "metavar": metavar, "type": PATH if metavar in ("FILE", "PATH") else str}


def _shard(_context: click.Context, _option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write I/N, with I from 1 to N.")
    return int(found[1]), int(found[2])


def _more_reports(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> list[tuple[str, str]]:
    pairs = [text.partition("=")[::2] for text in texts]
    if not all(name in formats.NAMES and file for name, file in pairs):
        raise click.BadParameter(f"write FORMAT=FILE, with one of {', '.join(formats.NAMES)}.")
    return pairs


deployment = _all(
    _values("--values", "-f", **_many("FILE"), help="A values file. These options are Helm's, and may be repeated."),
    _values("--set", **_many("KEY=VALUE"), help="Set a value."),
    _values("--set-string", **_many("KEY=VALUE"), help="Set a value as a string."),
    _values("--set-json", **_many("KEY=JSON"), help="Set a value as JSON."),
    _values("--set-file", **_many("KEY=FILE"), help="Set a value to a file's content."),
    _values("--set-literal", **_many("KEY=VALUE"), help="Set a value as a string, with no escapes."),
    _release("--release-name", metavar="NAME", help="The release's name.  [default: rel]"),
    _release("--namespace", "-n", metavar="NAME", help="The release's namespace.  [default: default]"),
    _release("--helm-version", metavar="VERSION", help="The Helm to model: 3, 4 or 3.17.0.  [default: both]"),
    _flags("--no-hooks", is_flag=True, help="Helm runs no hooks."),
    _flags("--skip-crds", is_flag=True, help="Helm does not install crds/."),
    _flags("--create-namespace", is_flag=True, help="Helm creates the release's namespace."),
    _flags("--take-ownership", is_flag=True, help="Helm adopts objects that are there already."),
    _flags("--force", is_flag=True, help="Helm replaces objects in place of patching them."),
    _flags("--force-conflicts", is_flag=True, help="Helm 4, or --server-side, overwrites fields that others own."),
    _flags("--server-side", is_flag=True, help="Plain manifests are applied with `kubectl apply --server-side`."),
    _release("--environment", "-e", **_many("NAME"), help="A helmfile environment.  [default: each that is defined]"),
    _cluster("--kube-version", **_many("VERSION"), help="The target server; may be repeated.  [default: 1.34]"),
    _cluster("--old-kube-version", metavar="VERSION", help="The earlier server on which OLD was installed."),
    _cluster("--cluster", type=PATH, metavar="FILE", help="What the cluster holds; see `lintkit snapshot`."),
    _cluster("--crds", **_many("PATH"), help="CRDs that the cluster already has."),
    _cluster("--policies", **_many("PATH"), help="Admission policies to apply, with their bindings and params."),
    _cluster("--api-versions", "-a", **_many("API"), help="As in Helm: more for .Capabilities.APIVersions."),
    _downloads("--build-dependencies", is_flag=True, help="Fetch a chart's missing dependencies into a copy."),
    _downloads("--pull", is_flag=True, help="Download what the input refers to: charts, dependencies and bases."),
    _downloads("--plain-http", is_flag=True, help="Reach an OCI registry without TLS."),
    _run("--config", type=PATH, metavar="FILE", help=f"The config file.  [default: the nearest {config.NAME}]"),
    _run("--no-config", is_flag=True, help="Read no config file."),
    _report("--output", "-o", type=PATH, metavar="FILE", help="Write to FILE instead of standard output."),
)
sides = _all(
    *(
        _sides(f"--{side}-{name}", **_many(metavar), help=f"--{name} for {side.upper()} only.")
        for side in ("old", "new")
        for name, metavar in (("values", "FILE"), ("set", "KEY=VALUE"), ("set-string", "KEY=VALUE"))
    ),
    _sides("--reuse-values", is_flag=True, help="As in Helm: NEW also gets OLD's values and defaults."),
    _sides("--reset-then-reuse-values", is_flag=True, help="As in Helm: NEW also gets OLD's values."),
)
release_gate = _all(
    _sides("--require-bump", is_flag=True, help="A changed chart needs a higher version, and a break a major one."),
    _sides("--accept-major-bump", is_flag=True, help="Accept what breaks the upgrade under a major version bump."),
)
reporting = _all(
    _report("--format", type=click.Choice(formats.NAMES), default="text", show_default=True),
    _report(
        "--report",
        "more_reports",
        **_many("FORMAT=FILE"),
        callback=_more_reports,
        help="Also write the report to FILE, in another format; may be repeated.",
    ),
    _report("--quiet", "-q", is_flag=True, help="In text, print the findings alone: no changes and no verdict."),
    _report(
        "--fail-on",
        type=click.Choice(["error", "warning", "note", "never"]),
        help="The least severity that gives exit status 1.  [default: warning]",
    ),
    _report("--allow-empty", is_flag=True, help="Finding nothing to check is no failure."),
    _report("--baseline", type=PATH, metavar="FILE", help="Hide the findings that FILE accepts."),
    _report("--write-baseline", type=PATH, metavar="FILE", help="Accept today's findings, and write them to FILE."),
    _values("--no-ci-values", is_flag=True, help="Use a chart's defaults, not each of its ci/*-values.yaml."),
    _run("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: all cores]"),
    _run("--shard", metavar="I/N", callback=_shard, help="Check only the I-th of N shares of the input."),
)


def options_from(given: Given) -> Options:
    def values(prefix: str) -> Values:
        names = ("values", "set", "set_string", "set_json", "set_file", "set_literal")
        return Values(*(given.get(prefix + name, ()) for name in names))

    same_name = {name: given[name] for name in Options._fields if name in given}
    return Options(**same_name)._replace(
        values=values(""),
        old_values=values("old_"),
        new_values=values("new_"),
        config=None if given["no_config"] else given["config"] or config.find(),
        baseline="" if given.get("write_baseline") else given.get("baseline"),
        jobs=given.get("jobs") or process.cores(),
    )
