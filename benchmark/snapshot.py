"""What a large file for `--cluster` adds to a check, as a ratio to the time that it takes to check that file."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from benchmark.measure import LINTKIT, Command, side_by_side
from benchmark.workloads import workload
from lintkit.cluster import snapshot
from lintkit.manifest.parse import parse
from lintkit.manifest.values import Json, JsonObject

OBJECTS = 20_000
_APPS_IN_A_NAMESPACE = 50
_SETTINGS = """\
apiVersion: v1
kind: KIND
metadata: {name: app-NUMBER}
data: {host: ZGI=, port: NTQzMg==, user: YXBw}
"""
_LOOKUP = """\
{{- $found := lookup "v1" "Secret" .Release.Namespace "app-0" }}
apiVersion: v1
kind: Secret
metadata: {name: own}
data: {user: {{ dig "data" "user" "YXBw" $found }}}
"""


def measure(scratch: Path, rounds: int) -> None:
    """Prints the ratio for each form of the file."""
    texts = [_yaml(body) for body in _objects()]
    stream, listed, own = (scratch / name for name in ("stream.yaml", "list.yaml", "snapshot.json"))
    stream.write_text("---\n".join(texts))
    items = ("- " + text.rstrip("\n").replace("\n", "\n  ") + "\n" for text in texts)
    listed.write_text(f"apiVersion: v1\nitems:\n{''.join(items)}kind: List\n")
    own.write_text(snapshot.read(stream).text())
    check: Command = [LINTKIT, "check", "--no-config", "--jobs=1", "--namespace=team-0"]
    chart = _write_chart(scratch / "chart")
    commands = [
        [*check, stream],
        [*check, chart],
        *([*check, chart, "--cluster", file] for file in (stream, listed, own)),
    ]
    itself, alone, *with_file = (cost.cpu_seconds for cost in side_by_side(commands, rounds))
    for form, seconds in zip(("a YAML stream", "kubectl's List", "lintkit's own form"), with_file, strict=True):
        click.echo(
            f"--cluster, {OBJECTS:,} objects as {form}: adds {seconds - alone:.2f} s of CPU time; "
            f"{(seconds - alone) / itself:.2f} times the check of those objects ({itself:.2f} s)"
        )


def _write_chart(folder: Path) -> Path:
    """It looks a Secret up, so that helm is handed all of the cluster's."""
    (folder / "templates").mkdir(parents=True)
    (folder / "Chart.yaml").write_text("apiVersion: v2\nname: app\nversion: 1.0.0\n")
    (folder / "templates" / "all.yaml").write_text(f"{workload('new')}---\n{_LOOKUP}")
    return folder


def _objects() -> Iterator[JsonObject]:
    """Deployments, Services, ConfigMaps and Secrets in equal parts, each with its field manager."""
    for number in range(OBJECTS // 4):
        settings = (_SETTINGS.replace("KIND", kind).replace("NUMBER", str(number)) for kind in ("ConfigMap", "Secret"))
        for body in map(parse, (*workload(str(number)).split("---\n"), *settings)):
            fields = _fields({key: body[key] for key in ("spec", "data") if key in body})
            manager = {"apiVersion": body["apiVersion"], "fieldsType": "FieldsV1", "fieldsV1": fields}
            body["metadata"]["namespace"] = f"team-{number // _APPS_IN_A_NAMESPACE}"
            body["metadata"]["managedFields"] = [{**manager, "manager": "kubectl", "operation": "Update"}]
            yield body


def _fields(value: Json) -> JsonObject:
    return {f"f:{key}": _fields(item) for key, item in value.items()} if isinstance(value, dict) else {}


def _yaml(value: JsonObject, indent: str = "") -> str:
    """In block style, as kubectl prints it."""
    lines = []
    for key, item in value.items():
        if item and isinstance(item, dict):
            lines.append(f"{indent}{key}:\n{_yaml(item, indent + '  ')}")
        elif isinstance(item, list):
            entries = (f"{indent}- {_yaml(entry, indent + '  ').lstrip()}" for entry in item)
            lines.append(f"{indent}{key}:\n{''.join(entries)}")
        else:
            lines.append(f"{indent}{key}: {item if isinstance(item, str) else json.dumps(item)}\n")
    return "".join(lines)
