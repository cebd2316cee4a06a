"""The options that several commands share, and their way into `Options`."""

import os
import re
from collections.abc import Callable
from typing import Any

import click

from lintkit.engine import config
from lintkit.engine.options import Options
from lintkit.render.values import Values
from lintkit.report import formats

Given = dict[str, Any]
Command = Callable[..., Any]
PATH = click.Path(allow_dash=True, readable=False)


def _all(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _many(*names: str, metavar: str, help: str) -> Callable[[Command], Command]:
    kind = PATH if metavar in ("FILE", "PATH") else str
    return click.option(*names, multiple=True, metavar=metavar, type=kind, help=help)


def _shard(_context: click.Context, _option: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write I/N, with I from 1 to N.")
    return int(found[1]), int(found[2])


deployment = _all(
    _many("--kube-version", metavar="VERSION", help="The target server; may be repeated.  [default: 1.34]"),
    click.option("--old-kube-version", metavar="VERSION", help="The earlier server on which OLD was installed."),
    click.option("--helm-version", metavar="VERSION", help="The Helm to model: 3, 4 or 3.17.0.  [default: both]"),
    _many("--values", "-f", metavar="FILE", help="As in Helm."),
    _many("--set", metavar="KEY=VALUE", help="As in Helm."),
    _many("--set-string", metavar="KEY=VALUE", help="As in Helm."),
    _many("--set-json", metavar="KEY=JSON", help="As in Helm."),
    _many("--set-file", metavar="KEY=FILE", help="As in Helm."),
    _many("--set-literal", metavar="KEY=VALUE", help="As in Helm."),
    click.option("--namespace", "-n", metavar="NAME", help="The release's namespace.  [default: default]"),
    click.option("--release-name", metavar="NAME", help="The release's name.  [default: rel]"),
    click.option("--no-hooks", is_flag=True, help="As in Helm."),
    click.option("--skip-crds", is_flag=True, help="As in Helm."),
    click.option("--create-namespace", is_flag=True, help="As in Helm."),
    click.option("--take-ownership", is_flag=True, help="As in Helm."),
    click.option("--force-conflicts", is_flag=True, help="As in Helm 4 and `kubectl apply --server-side`."),
    _many("--api-versions", "-a", metavar="API", help="As in Helm: more for .Capabilities.APIVersions."),
    click.option("--server-side", is_flag=True, help="Plain manifests are applied with `kubectl apply --server-side`."),
    _many("--environment", "-e", metavar="NAME", help="A helmfile environment.  [default: each that is defined]"),
    click.option("--cluster", type=PATH, metavar="FILE", help="What the cluster holds; see `lintkit snapshot`."),
    _many("--crds", metavar="PATH", help="CRDs that the cluster already has."),
    _many("--policies", metavar="PATH", help="Admission policies to apply, with their bindings and params."),
    click.option("--build-dependencies", is_flag=True, help="Fetch a chart's missing dependencies into a copy."),
    click.option("--pull", is_flag=True, help="Let helm and kustomize download what the input refers to."),
    click.option("--plain-http", is_flag=True, help="As in Helm: reach an OCI registry without TLS."),
    click.option("--config", type=PATH, metavar="FILE", help=f"The config file.  [default: the nearest {config.NAME}]"),
    click.option("--no-config", is_flag=True, help="Read no config file."),
    click.option("--output", "-o", type=PATH, metavar="FILE", help="Write to FILE instead of standard output."),
)
sides = _all(
    *(
        _many(f"--{side}-{name}", metavar=metavar, help=f"--{name} for {side.upper()} only.")
        for side in ("old", "new")
        for name, metavar in (("values", "FILE"), ("set", "KEY=VALUE"), ("set-string", "KEY=VALUE"))
    ),
    click.option("--reuse-values", is_flag=True, help="As in Helm."),
    click.option("--reset-then-reuse-values", is_flag=True, help="As in Helm."),
)
release_gate = _all(
    click.option(
        "--require-bump", is_flag=True, help="A changed chart needs a higher version, and a break a major one."
    ),
    click.option(
        "--accept-major-bump", is_flag=True, help="Accept what breaks the upgrade under a major version bump."
    ),
)
reporting = _all(
    click.option("--format", type=click.Choice(formats.NAMES), default="text", show_default=True),
    click.option(
        "--fail-on",
        type=click.Choice(["error", "warning", "note", "never"]),
        help="The least severity that gives exit status 1.  [default: warning]",
    ),
    click.option("--allow-empty", is_flag=True, help="Finding nothing to check is no failure."),
    click.option("--no-ci-values", is_flag=True, help="Use a chart's defaults, not each of its ci/*-values.yaml."),
    click.option("--baseline", type=PATH, metavar="FILE", help="Hide the findings that FILE accepts."),
    click.option(
        "--write-baseline", type=PATH, metavar="FILE", help="Accept today's findings, and write them to FILE."
    ),
    click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: all cores]"),
    click.option("--shard", metavar="I/N", callback=_shard, help="Check only the I-th of N shares of the input."),
)


def options_from(given: Given) -> Options:
    def values(prefix: str) -> Values:
        names = ("values", "set", "set_string", "set_json", "set_file", "set_literal")
        return Values(*(given.get(prefix + name, ()) for name in names))

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    same_name = {name: given[name] for name in Options._fields if name in given}
    return Options(**same_name)._replace(
        values=values(""),
        old_values=values("old_"),
        new_values=values("new_"),
        config=None if given["no_config"] else given["config"] or config.find(),
        baseline="" if given.get("write_baseline") else given.get("baseline"),
        jobs=given.get("jobs") or cores or 1,
    )
