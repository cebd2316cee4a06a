"""Random structural schemas, values that nearly fit them, and keywords to spoil them with."""

from random import Random

from lintkit.manifest.values import Json, JsonObject

PRESERVE = "x-kubernetes-preserve-unknown-fields"
_NAMES = ("a", "b", "c", "name", "metadata", "kind")
_NUMBERS = (0, 1, 2, 3, 6, 10, -1, 0.5, 1.5, 0.3, 2**31, 2**53 + 1)
_TEXTS = ("", "a", "b", "abc", "é", "A1", "a\n", "10", "50%")
FORMAT_SAMPLES = {
    "uri": "https://a.test/x?y#z|/a|a|a:b|http://a b|http://a:b|//a|*|http://[::1]:80|/%zz|http://a#b|http://u:p@a/ b",
    "email": 'a@b|a.b@c.test|a|A B <a@b>|a@|a..b@c|"a b"@c|a@b (c)|a b@c|<a@b>|a@b,c@d|é@b|a@[1.2.3.4]|a@b.',
    "hostname": "a|a.test|a-b|ab-c|a.b|a.b1|-a|a_b|a.test.|1.2.3.4|é.test|a+b|x.y-z.test|a-|A.TEST",
    "ipv4": "1.2.3.4|01.2.3.4|1.2.3|256.1.1.1|::1|::ffff:1.2.3.4| 1.2.3.4",
    "ipv6": "::1|1.2.3.4|::ffff:1.2.3.4|fe80::1%a|1:2:3:4:5:6:7:8|1:2:3:4:5:6:7::|00001::|g::",
    "cidr": "10.0.0.0/8|10.0.0.1/33|10.0.0.1|::/0|010.0.0.0/08|1.2.3.4/",
    "mac": "01:23:45:67:89:ab|01-23-45-67-89-AB|0123.4567.89ab|01:23:45:67:89|01:23:45:67:89:ab:cd:ef|01:23-45",
    "uuid": "123e4567-e89b-12d3-a456-426614174000|123E4567E89B12D3A456426614174000|123e4567|{123e4567-e89b}",
    "uuid4": "123e4567-e89b-42d3-a456-426614174000|123e4567-e89b-12d3-a456-426614174000",
    "isbn": "0321751043|978-0321751041|0321751044|080442957X|1",
    "creditcard": "4111 1111 1111 1111|4111111111111112|x4111111111111111|1",
    "ssn": "123-45-6789|123456789|123 45 6789|12-345-6789",
    "hexcolor": "#fff|FFFFFF|#ffff|red",
    "rgbcolor": "rgb(0,0,0)|rgb( 255 , 1 , 20 )|rgb(256,0,0)|rgb(01,0,0)",
    "bsonobjectid": "507f1f77bcf86cd799439011|507f",
    "byte": "YQ==|YQ||YWJj|a-_b|Y===|a+/b|YQ==\n",
    "date": "2024-02-29|2023-02-29|2024-1-1|0000-01-01|2024-01-01T00:00:00Z",
    "date-time": "2024-01-01T00:00:00Z|2024-01-01t00:00:00z|2024-01-01T00:00:00|2024-01-01T24:00:00Z|2024-01-01||"
    "2024-01-01T00:00:00.5+25:00|2024-01-01 00:00:00Z|2024-01-01T00:00:60Z",
    "duration": "1h|1h30m|1.5s|2 days|1|0|-1m|1y|P1D|PT1H|1w|soon||5 Mins",
    "k8s-short-name": "a|A|a.b",
    "int32": "a|1",
    "password": "a",
}
PATTERNS = (
    *("^a", "^[a-z]+$", "a$", r"\d+%?", r"^\w*$", r"\pL", "(?i)^A", "^.$", "[[:upper:]]", r"\bb", "^(a|b)?$"),
    *("(?=a)", r"(a)\1", "a{1001}", "(", r"\Z", r"\z", r"\C", "(?<n>a)", "(?P<é>a)", r"\p{Han}", r"\p{Foo}", "a**"),
    *(
        r"[\w-.]",
        r"\e",
        r"\u0041",
        r"\x{41}",
        "[z-a]",
        "a{2,1}",
        "a{,2}",
        r"\pL{1000}",
        "(?x)a",
        r"[\b]",
        r"\Qa(",
        "[]a]",
    ),
)
_INT_OR_STRING = [{"type": "integer"}, {"type": "string"}]
_BRANCHES: tuple[Json, ...] = (
    *({}, {"required": ["a"]}, {"type": "string"}, {"description": "x"}, {"minimum": 1}, {"nullable": True}),
    *({"properties": {"a": {}}}, {"properties": {"zz": {"minLength": 1}}}, {"properties": {"metadata": {}}}),
    *({"items": {}}, {"additionalProperties": False}, {"additionalProperties": True}, {"anyOf": _INT_OR_STRING}),
    *({"default": 1}, {"pattern": "("}, {"not": {"title": "x"}}),
)
KEYWORDS: dict[str, tuple[Json, ...]] = {
    "type": ("object", "array", "string", "integer", "number", "boolean", "null", "int", "", None),
    "default": (
        *_TEXTS[:4],
        0,
        1,
        1.5,
        2**31,
        True,
        None,
        [],
        ["a", "a"],
        [None],
        {},
        {"a": 1},
        {"a": None},
        {"zz": 1},
    ),
    "nullable": (True, False),
    "pattern": PATTERNS,
    "format": tuple(FORMAT_SAMPLES),
    "enum": ([], ["a"], [1, 2], [None]),
    "required": (["a"], [], ["zz"], True),
    "items": ({}, {"type": "string"}, [], [{"type": "string"}], True, {"type": "object", "Nullable": 1}),
    "properties": ({}, {"a": {"type": "string"}}, {"a": None}, {"metadata": {"type": "object", "title": "x"}}),
    "additionalProperties": (True, False, {}, {"type": "string", "default": 1}, "no"),
    **dict.fromkeys(("allOf", "anyOf", "oneOf"), ([], _INT_OR_STRING, *([branch] for branch in _BRANCHES))),
    "not": _BRANCHES,
    **dict.fromkeys(
        ("minimum", "maximum", "multipleOf", "maxLength", "minItems", "maxProperties"), (0, 1, -1, 0.5, "1")
    ),
    **dict.fromkeys(("$ref", "$schema", "id", "title", "description", "example", "const"), ("", "x")),
    **dict.fromkeys(("definitions", "dependencies", "patternProperties", "externalDocs"), ({}, {"a": {}})),
    **dict.fromkeys(("uniqueItems", "additionalItems", "exclusiveMinimum", PRESERVE), (True, False)),
    "x-kubernetes-int-or-string": (True, False),
    "x-kubernetes-embedded-resource": (True, False),
    "x-kubernetes-list-type": ("set", "map", "atomic", "", "list"),
    "x-kubernetes-list-map-keys": ([], ["a"], ["name"], ["name", "name"]),
    "x-kubernetes-map-type": ("atomic", "granular", "map"),
    "x-kubernetes-validations": (
        *([], [{}], [{"rule": "true"}] * 2, [{"rule": "self == oldSelf"}], [{"rule": "size(self) > 0"}]),
        *([{"rule": "true", "fieldPath": path}] for path in (".a", "['a']", ".a.b", "a", ".a[0]", ".")),
        *([{"rule": "true &&\ntrue", "message": text}] for text in ("", " ", "a\nb", "a\n")),
        *([{"rule": "true", "messageExpression": text}] for text in ("'a'", "1", " ", "string(self)")),
        *([{"rule": text, "optionalOldSelf": True}] for text in ("true", "oldSelf.hasValue()", "self == oldSelf")),
        *([{"rule": "false", "reason": "Nope"}], [{"rule": "self.metadata.name != self.kind"}]),
    ),
}


def _some(rng: Random, chance: float, **choices: tuple[Json, ...]) -> JsonObject:
    return {key: rng.choice(values) for key, values in choices.items() if rng.random() < chance}


def schema(rng: Random, depth: int = 2) -> JsonObject:
    """Nearly always one that the server accepts."""
    node = rng.choice([_scalar, _scalar, _object, _object, _array] if depth else [_scalar])(rng, depth)
    if rng.random() < 0.12:
        node["nullable"] = True
    if rng.random() < 0.15:
        node["default"] = value(rng, node, 0)
    return node


def _scalar(rng: Random, depth: int) -> JsonObject:
    bounds = _some(rng, 0.25, minimum=(0, 1, 0.5), maximum=(2, 10, 1.5), multipleOf=(2, 3, 0.5, 0.1))
    bounds |= _some(rng, 0.15, exclusiveMinimum=(True,), exclusiveMaximum=(True,), format=("int32", "int64", "float"))
    lengths = _some(rng, 0.25, minLength=(1, 2), maxLength=(1, 3), pattern=PATTERNS[:11])
    branches = _some(
        rng, 0.05, anyOf=([{"enum": ["a", 1]}, {"minimum": 3, "minLength": 2}],), **{"not": ({"enum": [1]},)}
    )
    forms: list[JsonObject] = [
        {"type": "string", **lengths},
        {"type": "string", "enum": ["a", "b"]},
        {"type": "string", "format": rng.choice(list(FORMAT_SAMPLES))},
        {"type": "string", "format": rng.choice(list(FORMAT_SAMPLES))},
        {"type": "integer", **bounds},
        {"type": "number", **bounds, **_some(rng, 0.2, enum=([1, 0.5],))},
        {"type": "boolean"},
        {"x-kubernetes-int-or-string": True, **lengths, **_some(rng, 0.5, anyOf=(_INT_OR_STRING,))},
        {PRESERVE: True},
    ]
    return {**branches, **rng.choice(forms)}


def _object(rng: Random, depth: int) -> JsonObject:
    names = rng.sample(_NAMES[:4], rng.randint(1, 3))
    fields = {"properties": {name: schema(rng, depth - 1) for name in names}, **_some(rng, 0.3, required=(names[:1],))}
    either = [{"required": [name]} for name in names]
    forms: list[JsonObject] = [
        *(fields, fields, fields, {**fields, PRESERVE: True}, {**fields, rng.choice(("oneOf", "anyOf")): either}),
        *({}, {PRESERVE: True}, {"additionalProperties": rng.random() < 0.7}, {**fields, "additionalProperties": True}),
        {"additionalProperties": schema(rng, depth - 1)},
        {"x-kubernetes-embedded-resource": True, **rng.choice([fields, {PRESERVE: True}])},
    ]
    extras = _some(rng, 0.1, minProperties=(1,), maxProperties=(2,), **{"x-kubernetes-map-type": ("atomic",)})
    return {"type": "object", **rng.choice(forms), **extras}


def _array(rng: Random, depth: int) -> JsonObject:
    key = rng.choice([{"type": "string"}, {"type": "string", "default": "a"}])
    entry = {"type": "object", "properties": {"name": key, "b": schema(rng, depth - 1)}, "required": ["name"]}
    forms: list[JsonObject] = [
        {"items": schema(rng, depth - 1), **_some(rng, 0.15, **{PRESERVE: (True,)})},
        {"items": {"type": rng.choice(("string", "number"))}, "x-kubernetes-list-type": "set"},
        {"items": entry, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
    ]
    return {"type": "array", **rng.choice(forms), **_some(rng, 0.15, minItems=(1,), maxItems=(2,))}


def value(rng: Random, node: JsonObject, noise: float = 0.06) -> Json:
    """Of the right type, but for `noise`. The constraints are met only by luck."""
    if rng.random() < noise or (PRESERVE in node and "type" not in node):
        return rng.choice([None, None, None, "a", 1, 1.5, True, [], [1], {}, {"a": {"b": 1}}])
    if node.get("type") == "object":
        return _fields(rng, node, noise)
    if node.get("type") == "array":
        return [value(rng, node["items"], noise) for _ in range(rng.randrange(4))]
    if node.get("type") == "string" and "format" in node:
        return rng.choice(FORMAT_SAMPLES[node["format"]].split("|"))
    by_type = {"string": _TEXTS, "integer": _NUMBERS[:7] + _NUMBERS[10:], "number": _NUMBERS, "boolean": (True, False)}
    return rng.choice(node.get("enum") or by_type.get(node.get("type", ""), (1, "a", "50%")))


def _fields(rng: Random, node: JsonObject, noise: float) -> JsonObject:
    found = {name: value(rng, inner, noise) for name, inner in node.get("properties", {}).items() if rng.random() < 0.8}
    if isinstance(inner := node.get("additionalProperties"), dict):
        found |= {key: value(rng, inner, noise) for key in "xy" if rng.random() < 0.6}
    elif rng.random() < 2 * noise:
        found["zz"] = value(rng, {}, 1)
    if "x-kubernetes-embedded-resource" in node:
        metadata: tuple[Json, ...] = (
            {},
            {"name": "A b"},
            {"name": "a/b"},
            {"labels": {"a": 1}},
            {"zz": 1},
            {"namespace": "A"},
            None,
        )
        found |= _some(rng, 0.93, apiVersion=("v1",) * 6 + ("a/b/c", ""), kind=("Pod",) * 6 + ("a b", 1))
        found |= _some(rng, 0.5, metadata=metadata)
    return found
