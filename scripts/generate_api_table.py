"""Writes rules/tables/api-kinds.json and api-types.txt. See docs/dev/server-model.md.

generate_api_table.py dump FOLDER
    saves the discovery and OpenAPI documents of the server that kubectl is pointed at
generate_api_table.py build FOLDER API APIMACHINERY --newest 37
    joins those dumps with the Go types in clones of kubernetes/api and kubernetes/apimachinery
"""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from go_types import GoField, Source

OLDEST = 17
TABLES = Path(__file__).resolve().parent.parent / "rules" / "tables"
Kind = tuple[str, str]  # apiVersion, kind
Json = Any

# The two groups whose Go types are in other repositories. APIService's fields come from OpenAPI instead.
OUTSIDE = {"apiextensions.k8s.io": 16, "apiregistration.k8s.io": 19}  # group -> when its v1beta1 was deprecated
AGGREGATOR = "io.k8s.kube-aggregator.pkg.apis.apiregistration."
# Gone before the oldest version in the table, or never served, though the Go types stayed.
REMOVED_EARLY = {"apps/v1beta1": 16, "apps/v1beta2": 16, "extensions/v1beta1": 16}


def dump(folder: Path) -> None:
    def get(path: str) -> Json:
        return json.loads(subprocess.run(["kubectl", "get", "--raw", path], check=True, capture_output=True).stdout)

    paths = ["/api/v1", *(f"/apis/{v['groupVersion']}" for g in get("/apis")["groups"] for v in g["versions"])]
    documents = {"discovery": [get(path) for path in paths], "definitions": get("/openapi/v2")["definitions"]}
    minor = get("/version")["gitVersion"].split(".")[1]
    (folder / f"1.{minor}.json").write_text(json.dumps(documents))


def spans(minors: Iterable[int], newest: int) -> str:
    """`17-21,25-`: an open end means up to the newest version."""
    runs: list[list[int]] = []
    for minor in sorted(minors):
        if runs and runs[-1][1] == minor - 1:
            runs[-1][1] = minor
        else:
            runs.append([minor, minor])
    return ",".join(f"{first}-{'' if last == newest else last}" for first, last in runs)


def describe(field: GoField, source: Source) -> str:
    """A field's type and flags, as lintkit/kube/schema.py reads them."""
    markers, words = field.markers, [field.type]
    if not field.omitted_when_empty:
        words.append("always")
    if "required" in markers or not (field.omitted_when_empty or "optional" in markers):
        words.append("required")
    words += [word for word in field.tags.get("patchStrategy", "").split(",") if word]
    if "patchMergeKey" in field.tags:
        words.append(f"key={field.tags['patchMergeKey']}")
    if field.type.startswith("[]"):
        words += apply_keys(markers)
    target = source.types.get(field.type.lstrip("*[]"))
    if ["atomic"] in (markers.get("mapType"), markers.get("structType"), target and target.markers.get("structType")):
        words.append("atomic")
    if (default := markers.get("default", [""])[0]).startswith('"'):
        words.append(f"default={json.loads(default)}")
    return " ".join(words)


def apply_keys(markers: dict[str, list[str]]) -> list[str]:
    """How server-side apply tells a list's entries apart. Without a list type it follows the patch strategy."""
    list_type = markers.get("listType", [""])[0]
    if list_type:
        keys = markers.get("listMapKey", []) if list_type == "map" else []
    else:
        keys = markers.get("patchMergeKey", [])
    if list_type == "atomic" or not (list_type or "merge" in markers.get("patchStrategy", [""])[0]):
        return []
    return [f"keys={','.join(keys)}" if keys else "set"]


def go_structs(source: Source, roots: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """(struct, field, description) for everything that the roots reach."""
    waiting, seen = list(roots), set()
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            yield name, "", ""
            for field in source.fields(name):
                yield name, field.name, describe(field, source)
                waiting += re.findall(r"\w+/\w+\.\w+", field.type)


def aggregator_structs(definitions: Json) -> Iterator[tuple[str, str, str]]:
    def type_of(schema: Json) -> str:
        if reference := schema.get("$ref"):
            package, version, name = reference.split(".")[-3:]
            return name if name == "Time" else f"{package}/{version}.{name}"
        if schema["type"] == "array":
            return "[]" + type_of(schema["items"])
        return {"byte": "bytes", "int32": "int32", "boolean": "bool"}.get(
            schema.get("format", schema["type"]), "string"
        )

    for name, schema in definitions.items():
        if name.startswith(AGGREGATOR) and not name.endswith("List"):
            for field, value in schema["properties"].items():
                pointer = "*" if field in ("service", "port") else ""
                flags = " required" if field in schema.get("required", []) else ""
                yield type_of({"$ref": name}), field, pointer + type_of(value) + flags


def go_kinds(source: Source) -> dict[Kind, str]:
    """The structs that have a client, and so are resources."""
    kinds = {}
    for name, struct in source.types.items():
        package, kind = name.split(".")
        is_subresource = "genclient:noVerbs" in struct.markers and not kind.endswith("Review")
        is_resource = "genclient" in struct.markers and not is_subresource
        if (is_resource or name == "core/v1.Binding") and not package.startswith("imagepolicy"):
            kinds[f"{source.groups[package]}/{package.split('/')[1]}".lstrip("/"), kind] = name
    return kinds


def discovered(server: Json, subresources: bool) -> dict[Kind, Json]:
    return {
        (group["groupVersion"], resource["kind"]): resource
        for group in server["discovery"]
        for resource in group["resources"]
        if ("/" in resource["name"]) == subresources
    }


def infer_served(minor: int, source: Source, servers: dict[int, Json]) -> set[Kind]:
    """For a version with no dump: stable APIs, and the betas that a neighbouring version serves, until removed."""
    before = max(m for m in servers if m < minor)
    after = min((m for m in servers if m > minor), default=before)
    earlier, later = (set(discovered(servers[m], False)) for m in (before, after))
    served = {kind for kind in earlier if kind[0].split("/")[0] in OUTSIDE}
    for kind, name in go_kinds(source).items():
        removed = int(source.lifecycle.get(name, {}).get("Removed", "1, 999").split(", ")[1])
        if re.fullmatch(r"(.*/)?v\d+", kind[0]) or (kind in earlier | later and minor < removed):
            served.add(kind)
    return served


def lifecycle(events: dict[str, str]) -> dict[str, Json]:
    facts: dict[str, Json] = {
        e.lower(): int(events[e].split(", ")[1]) for e in ("Deprecated", "Removed") if e in events
    }
    if "Replacement" in events:
        group, version, _ = re.findall(r'"(.*?)"', events["Replacement"])
        facts["replacement"] = f"{group}/{version}".lstrip("/")
    return facts


def plural(kind: str) -> str:
    return re.sub(r"y$", "ie", re.sub(r"s$", "se", kind.lower())) + "s"


class Table:
    def __init__(self, servers: dict[int, Json], newest: int) -> None:
        self.servers, self.newest = servers, newest
        self.facts: dict[Kind, dict[str, Json]] = defaultdict(dict)
        self.minors: dict[tuple[Kind, str], set[int]] = defaultdict(set)
        self.fields: dict[str, dict[tuple[str, str], set[int]]] = defaultdict(lambda: defaultdict(set))

    def add(self, minor: int, source: Source) -> None:
        server = self.servers[max(m for m in self.servers if m <= minor)]
        kinds, resources = go_kinds(source), discovered(server, False)
        served = set(resources) if minor in self.servers else infer_served(minor, source, self.servers)
        for kind, name in kinds.items():
            namespaced = "genclient:nonNamespaced" not in source.types[name].markers
            self.facts[kind] = {"plural": plural(kind[1]), "namespaced": namespaced} | self.facts[kind]
            self.facts[kind] |= {"type": name} | lifecycle(source.lifecycle.get(name, {}))
            self.minors[kind, "defined"].add(minor)
        for kind in served:
            self.minors[kind, "served"].add(minor)
            self.minors[kind, "defined"].add(minor)
            if kind in resources:
                self.facts[kind] |= {"plural": resources[kind]["name"], "namespaced": resources[kind]["namespaced"]}
        for kind in discovered(server, True).keys() - served:
            if any(kind[0] == api_version for api_version, _ in served):
                self.minors[kind, "subresource"].add(minor)
        for struct, field, text in (*go_structs(source, kinds.values()), *aggregator_structs(server["definitions"])):
            self.fields[struct][field, text].add(minor)
        if minor in self.servers:
            self.compare(minor, server["definitions"])

    def compare(self, minor: int, definitions: Json) -> None:
        """The Go reader is simple, so hold it to what the server itself publishes."""
        for name, schema in definitions.items():
            struct = "{}/{}.{}".format(*name.split(".")[-3:])
            if struct in self.fields and "properties" in schema:
                ours = {f: text.split() for (f, text), minors in self.fields[struct].items() if f and minor in minors}
                differing = ours.keys() ^ schema["properties"].keys()
                differing |= {f for f in ours if "required" in ours[f]} ^ set(schema.get("required", []))
                if ours and differing:
                    print(f"1.{minor} {struct}: the server differs on {sorted(differing)}", file=sys.stderr)

    def add_late_fields(self, definitions: Json) -> None:
        """Fields of the newest release that the clone does not have yet. They are taken with any value."""
        for name, schema in definitions.items():
            fields = self.fields.get("{}/{}.{}".format(*name.split(".")[-3:]), {})
            known = {field for (field, _), minors in fields.items() if self.newest in minors}
            for field in schema.get("properties", {}).keys() - known if known else ():
                fields[field, "raw"] = {self.newest}

    def kinds_text(self) -> str:
        rows = {}
        for kind in sorted({kind for kind, _ in self.minors}):
            row = self.facts.get(kind, {}) | self.corrections(kind)
            for state in ("defined", "served", "subresource"):
                if minors := self.minors.get((kind, state)):
                    row[state] = spans(minors, self.newest)
            rows["/".join(kind)] = row
        lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(row, sort_keys=True)}" for key, row in rows.items())
        return f'{{"newest": {self.newest}, "kinds": {{\n{lines}\n}}}}\n'

    def corrections(self, kind: Kind) -> dict[str, Json]:
        group, _, version = kind[0].rpartition("/")
        served = self.minors.get((kind, "served"))
        facts: dict[str, Json] = {}
        if group in OUTSIDE and version != "v1":
            facts |= {"deprecated": OUTSIDE[group], "replacement": f"{group}/v1"}
        if kind[1] == "APIService":
            facts["type"] = f"apiregistration/{version}.APIService"
        if served and max(served) < self.newest:
            facts["removed"] = max(served) + 1
        elif not served and kind[0] in REMOVED_EARLY and kind in self.facts:
            facts["removed"] = REMOVED_EARLY[kind[0]]
        return facts

    def types_text(self) -> str:
        blocks = ["# Generated by scripts/generate_api_table.py. The format is in docs/dev/server-model.md."]
        for struct, fields in sorted(self.fields.items()):
            rows = (f"{f} {spans(minors, self.newest)} {text}" for (f, text), minors in fields.items() if f)
            blocks.append("\n".join([struct, *sorted(rows)]))
        return "\n\n".join(blocks) + "\n\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("dump").add_argument("folder", type=Path)
    build = commands.add_parser("build")
    for name in ("folder", "api", "apimachinery"):
        build.add_argument(name, type=Path)
    build.add_argument("--newest", type=int, required=True)
    build.add_argument("--schemas", type=Path, help="JSON Schema definitions of the newest version, under $defs")
    options = parser.parse_args()
    if options.command == "dump":
        dump(options.folder)
        return
    servers = {int(p.stem.split(".")[1]): json.loads(p.read_text()) for p in options.folder.glob("1.*.json")}
    table = Table(servers, options.newest)
    for minor in range(OLDEST, options.newest + 1):
        table.add(minor, Source(options.api, options.apimachinery, minor))
    if options.schemas:
        table.add_late_fields(json.loads(options.schemas.read_text())["$defs"])
    (TABLES / "api-kinds.json").write_text(table.kinds_text())
    (TABLES / "api-types.txt").write_text(table.types_text().rstrip("\n") + "\n")


if __name__ == "__main__":
    main()
