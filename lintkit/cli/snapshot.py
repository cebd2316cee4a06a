"""The `snapshot` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from lintkit.cli import destination
from lintkit.cli.options import PATH
from lintkit.cli.output import write
from lintkit.formats.names import is_dns_label
from lintkit.report.formats.common import counted, first_few, printable

if TYPE_CHECKING:
    from lintkit.cluster.snapshot import Snapshot

_KINDS_SHOWN = 8


@click.command("snapshot")
@click.option("--context", required=True, metavar="NAME", help="The kubeconfig context of the cluster.")
@click.option("--namespace", "-n", "namespaces", multiple=True, metavar="NAME", help="One to read; may be repeated.")
@click.option("--all-namespaces", "-A", is_flag=True, help="Read every namespace.")
@click.option("--with-values", is_flag=True, help="Keep each release's own values, which may hold passwords.")
@click.option("--kubeconfig", type=PATH, metavar="FILE", help="As in kubectl.")
@click.option("--output", "-o", type=PATH, metavar="FILE", help="Write to FILE instead of standard output.")
def command(
    context: str,
    namespaces: tuple[str, ...],
    all_namespaces: bool,
    with_values: bool,
    kubeconfig: str | None,
    output: str | None,
) -> None:
    """Write the file for --cluster, through your kubectl.

    It only reads. The file holds the cluster-wide objects and those of the namespaces, without Secrets' values
    or other free text.
    """
    from lintkit.cluster import snapshot
    from lintkit.snapshot.capture import capture

    if bool(namespaces) == all_namespaces:
        raise click.UsageError("Give either --namespace NAME or --all-namespaces.")
    if wrong := [name for name in namespaces if not is_dns_label(name)]:
        raise click.UsageError(f"{wrong[0]!r} is not a namespace's name. For several, repeat --namespace.")
    path = Path(output) if output and output != "-" else None
    if path and not snapshot.is_own(path):
        destination.protect_inputs(path, "output")
    taken = capture(context, kubeconfig, sorted(set(namespaces)) or None, with_values)
    if path:
        destination.save(path, taken.text(), is_private=True)
    else:
        write(taken.text())
    click.echo("\n".join(map(printable, _summary(taken))), err=True)


def _summary(taken: "Snapshot") -> list[str]:
    from lintkit.cluster import records
    from lintkit.snapshot.capture import LEFT_OUT

    releases = counted(len(records.by_release(taken.revisions, "")), "Helm release")
    lines = [f"Read {counted(len(taken.objects), 'object')} and {releases} from Kubernetes {taken.kube_version}."]
    for reason in sorted({each.reason for each in taken.unlisted} - {LEFT_OUT}):
        kinds = sorted({each.kind for each in taken.unlisted if each.reason == reason})
        lines.append(f"Not listed ({reason}), so never taken to be absent: {first_few(kinds, _KINDS_SHOWN)}.")
    present = {manifest.name for manifest in taken.objects if manifest.kind == "Namespace"}
    absent = [name for name in taken.namespaces or () if name not in present]
    if absent and taken.scope.includes("", "Namespace", ""):
        lines.append(f"The cluster has no namespace {first_few(absent, _KINDS_SHOWN)}.")
    return lines
