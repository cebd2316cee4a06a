"""A chart's values.schema.json: the copy that helm gets, and what helm's complaints about the schema itself mean."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.manifest.values import Json, dig

FILE = "values.schema.json"
_KNOWN_DIALECT = re.compile(r"https?://json-schema\.org/(?:draft-0[467]/|draft/20(?:19-09|20-12)/)?schema#?")
_COMPLAINT = re.compile(r"^ *- at '(.*?)': (.*)", re.M)


class Fault(NamedTuple):
    """A place at which a schema breaks its metaschema."""

    pointer: str
    reason: str

    @property
    def is_tolerated(self) -> bool:
        """By the Helm versions that do not use the metaschema."""
        subject = f"{self.pointer.rpartition('/')[2]}: {self.reason}"
        return re.match(table("helm_errors.yaml")["tolerated_in_schemas"], subject) is not None


def faults(complaint: str) -> list[Fault]:
    """Helm prints a tree of complaints, of which only the deepest say anything."""
    found = _COMPLAINT.findall(complaint) if "against metaschema" in complaint else []
    reasons = {pointer: reason for pointer, reason in reversed(found) if not reason.endswith(" failed")}
    deepest = (pointer for pointer in reasons if not any(other.startswith(f"{pointer}/") for other in reasons))
    return [Fault(pointer, reasons[pointer]) for pointer in sorted(deepest)]


def outside_references(data: bytes) -> list[str]:
    """What the schema would make helm download or open."""
    found: list[str] = []
    _local(data, found)
    return found


def staged(data: bytes, left_out: Iterable[str]) -> bytes:
    """The schema without its references to other documents, and without the keywords at the pointers `left_out`."""
    data = _local(data, [])
    for pointer in left_out:
        schema = json.loads(data)
        *above, keyword = (step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:])
        holder = schema
        for step in above:
            holder = dig(holder, int(step) if isinstance(holder, list) else step)
        if isinstance(holder, dict):
            holder.pop(keyword, None)
        data = json.dumps(schema).encode()
    return data


def _local(data: bytes, dropped: list[str]) -> bytes:
    if b"$ref" not in data and b"$schema" not in data and b"Ref" not in data and b"\\u" not in data:
        return data

    def keep_local(node: dict[str, Json]) -> dict[str, Json]:
        for key in ("$ref", "$dynamicRef", "$recursiveRef"):
            if isinstance(node.get(key), str) and not node[key].startswith("#"):
                dropped.append(node.pop(key))
        if isinstance(node.get("$schema"), str) and not _KNOWN_DIALECT.fullmatch(node["$schema"]):
            del node["$schema"]
        return node

    try:
        return json.dumps(json.loads(data, object_hook=keep_local)).encode()
    except (ValueError, RecursionError):
        return b"not JSON"  # helm reports this, and can follow nothing in it
