"""Writes YAML that Helm and kubectl read back as the same values."""

import io
import re

from ruamel.yaml import YAML
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import SafeRepresenter

from lintkit.manifest.scalars import resolve
from lintkit.manifest.values import Json

_SEXAGESIMAL = re.compile(r"[-+]?[\d_]+(:[0-5]?\d)+(\.[\d_]*)?")  # a number to other readers of YAML 1.1


class _Representer(SafeRepresenter):
    def ignore_aliases(self, data: Json) -> bool:
        return True

    def represent_text(self, text: str) -> ScalarNode:
        needs_quotes = not isinstance(resolve(text), str) or _SEXAGESIMAL.fullmatch(text)
        style = "|" if "\n" in text else "'" if needs_quotes else None
        return self.represent_scalar("tag:yaml.org,2002:str", text.encode(errors="replace").decode(), style)


_Representer.add_representer(str, _Representer.represent_text)


def as_yaml(value: Json) -> str:
    stream, writer = io.StringIO(), YAML(typ="safe")
    writer.Representer, writer.default_flow_style, writer.width = _Representer, False, 1 << 20
    writer.representer.sort_base_mapping_type_on_output = False
    writer.dump(value, stream)
    return stream.getvalue()
