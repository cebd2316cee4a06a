"""A schema as the key of a cache."""

import pickle

from lintkit.manifest.values import JsonObject


class SchemaKey:
    """Two are the same when they are written alike."""

    def __init__(self, schema: JsonObject) -> None:
        self.schema = schema
        self.text = pickle.dumps(schema)  # never loaded; several times quicker than JSON

    def __hash__(self) -> int:
        return hash(self.text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SchemaKey) and self.text == other.text


class DecodedKey:
    """Schemas that are written alike decode to one object, so identity is enough, and costs nothing."""

    def __init__(self, schema: JsonObject) -> None:
        self.schema = schema

    def __hash__(self) -> int:
        return id(self.schema)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DecodedKey) and self.schema is other.schema
