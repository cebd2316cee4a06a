"""The commands. Each imports what only it needs when it runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from lintkit import catalog
from lintkit.cli import options, output, sections, snapshot
from lintkit.cli.comment import comment
from lintkit.cli.explore import explore
from lintkit.cli.options import PATH, Given
from lintkit.commands.check import judge
from lintkit.config.file import unknown_rule
from lintkit.config.settings import Settings
from lintkit.discovery import inputs
from lintkit.discovery.inputs import Inputs
from lintkit.errors import LintkitError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="lintkit", message="%(prog)s %(version)s")
def lintkit() -> None:
    """What Helm and the Kubernetes API server will do with your charts and manifests, with no cluster.

    Exit status: 0 nothing found, 1 findings, 2 lintkit could not do its job.
    """


lintkit.command_class = sections.Command
lintkit.add_command(comment)
lintkit.add_command(explore)
lintkit.add_command(snapshot.command)


def _settings(given: Given) -> Settings:
    return Settings(options.options_from(given), given.get("shard"))


def _finish(settings: Settings, found: Inputs, given: Given) -> int:
    report = judge(settings, found, output.ProgressLine())
    return output.finish(report, given, settings.config.get("fail-on"))


@contextmanager
def _upgrade(paths: tuple[str, ...], against: str | None, settings: Settings) -> Iterator[Inputs]:
    if against is not None:
        from lintkit.discovery.against import since

        with since(settings, against, paths) as found:
            yield found
    elif len(paths) == 2:
        yield inputs.upgrade(settings, *paths)
    elif len(paths) == 1 and settings.config.cluster:
        yield inputs.upgrade_of_installed(settings, *paths)
    else:
        raise click.UsageError("Give OLD and NEW, or --against REF, or --cluster FILE and NEW.")


@lintkit.command()
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@click.option("--changed", is_flag=True, help="PATHs are changed files: check the chart or set that each belongs to.")
@options.deployment
@options.reporting
def check(paths: tuple[str, ...], changed: bool, **given: Any) -> int:
    """Would a fresh install work?

    PATH is a chart folder or archive, a YAML or JSON file, a kustomization, a folder of any of these, - for standard
    input, oci://HOST/PATH/NAME:VERSION or https://REPOSITORY/NAME@VERSION.
    """
    settings = _settings(given)
    return _finish(settings, (inputs.changed_files if changed else inputs.install)(settings, paths), given)


@lintkit.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[OLD] NEW | --against REF [PATH...]")
@click.option("--against", metavar="REF", help="Compare what has changed since this git ref with its old self.")
@options.deployment
@options.sides
@options.release_gate
@options.reporting
def diff(paths: tuple[str, ...], against: str | None, **given: Any) -> int:
    """Would the upgrade from OLD to NEW work?

    OLD and NEW are whatever `check` takes. What would fail only a fresh install of NEW is a warning here.
    With --cluster, OLD may be left out: it is the installed release.
    """
    settings = _settings(given)
    with _upgrade(paths, against, settings) as found:
        return _finish(settings, found, given)


@lintkit.command()
@click.argument("paths", nargs=-1, type=PATH, metavar="[OLD] NEW | --against REF [PATH...]")
@click.option("--against", metavar="REF", help="Plan for what has changed since this git ref.")
@click.option("--format", type=click.Choice(["markdown", "sh"]), default="markdown", show_default=True)
@click.option("--chart", metavar="REFERENCE", help="The published chart for the commands to name, such as repo/shop.")
@options.deployment
@options.sides
def plan(paths: tuple[str, ...], against: str | None, chart: str | None, **given: Any) -> int:
    """Which commands get the upgrade through?

    It prints upgrade notes with the steps, and runs none of them. The exit status is 1 where no safe step exists.
    """
    from lintkit.commands import plan as command

    settings = _settings(given)
    with _upgrade(paths, against, settings) as found:
        text, gets_through = command.plan(settings, found, given["format"], chart)
    output.write(text, given["output"])
    return int(not gets_through)


@lintkit.command()
@click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")
@click.option("--release", metavar="NAME", default="", help="Print only this release, such as shop or apps/shop.")
@click.option("--cluster-name", metavar="NAME", default="", help="Print only the releases of this cluster.")
@options.deployment
def render(paths: tuple[str, ...], release: str, cluster_name: str, **given: Any) -> int:
    """Print the objects that each release would send.

    PATH is whatever `check` takes. Secrets are masked. The exit status is 1 if a release could not be rendered in full.
    """
    from lintkit.commands import render as command

    settings, wanted = _settings(given | {"no_ci_values": True}), command.Wanted(release, cluster_name)
    done = command.render(settings, paths, wanted, output.ProgressLine())
    output.write("".join(each.documents for each in done), given["output"])
    for gap in (each.gap for each in done if each.gap):
        click.echo(f"Not rendered in full: {gap}", err=True)
    return int(any(each.gap for each in done))


@lintkit.command()
@click.argument("path", type=PATH)
@click.option("--format", type=click.Choice(["mermaid", "dot"]), default="mermaid", show_default=True)
@options.deployment
def graph(path: str, **given: Any) -> None:
    """Print which object selects or names which.

    The broken edges are marked.
    """
    from lintkit.commands import graph as command

    output.write(command.graph(_settings(given | {"no_ci_values": True}), path, given["format"]), given["output"])


@lintkit.command()
@click.argument("charts", nargs=-1, required=True, type=PATH, metavar="CHART...")
@click.option("--format", type=click.Choice(["text", "markdown", "json"]), default="text", show_default=True)
@options.deployment
def versions(charts: tuple[str, ...], **given: Any) -> None:
    """Print a table of a chart's versions.

    It has the images that each runs, and the verdict of each hop.
    """
    from lintkit.commands.versions import version_table

    output.write(version_table(_settings(given), charts, given["format"]), given["output"])


@lintkit.command()
def rules() -> None:
    """List the rules, each with its highest severity."""
    from lintkit.checks import registry

    found = registry.rules().values()
    width = max(len(rule.id) for rule in found)
    output.write("".join(f"{rule.id:{width}}  {rule.level:7}  {catalog.page(rule.id).summary}\n" for rule in found))


@lintkit.command()
@click.argument("rule", shell_complete=lambda _c, _p, start: [r for r in catalog.rule_ids() if r.startswith(start)])
def explain(rule: str) -> None:
    """Print a rule's page, with an example and its fix."""
    if rule not in catalog.rule_ids():
        raise LintkitError(f"T{unknown_rule(rule)[1:]}.")
    from lintkit.checks import registry

    page = catalog.page(rule)
    output.write(f"# {rule} ({registry.rules()[rule].level})\n\n{page.summary}\n\n{page.text}\n")


@lintkit.command("install-helm")
def install_helm() -> None:
    """Put a pinned helm from conda-forge in your cache.

    It is used when there is none on PATH.
    """
    from lintkit import tool_cache
    from lintkit.sources import helm_program

    click.echo(tool_cache.install(helm_program.PACKAGE, helm_program.pinned_version()) / "helm")


@lintkit.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the completion script for a shell."""
    from click import shell_completion

    kinds = {
        "bash": shell_completion.BashComplete,
        "zsh": shell_completion.ZshComplete,
        "fish": shell_completion.FishComplete,
    }
    click.echo(kinds[shell](lintkit, {}, "lintkit", "_LINTKIT_COMPLETE").source())
