"""Random CEL rules over one fixed schema: well typed, but for a slip now and then."""

import re
from random import Random

from lintkit.manifest.values import Json, JsonObject

_TEXT = {"type": "string", "maxLength": 40}
_INT = {"type": "integer"}
_TIME = {"type": "string", "format": "date-time"}
_SPAN = {"type": "string", "format": "duration"}
_ENTRY = {"type": "object", "required": ["name"], "properties": {"name": _TEXT, "port": _INT, "wait": _SPAN}}

SCHEMA: JsonObject = {
    "type": "object",
    "properties": {
        "count": _INT,
        "ratio": {"type": "number"},
        "ready": {"type": "boolean"},
        "text": _TEXT,
        "free": {"type": "string"},
        "mode": {"type": "string", "enum": ["a", "b", "abc"]},
        "namespace": _TEXT,
        "x-y": _INT,
        "maybe": {**_TEXT, "nullable": True},
        "mixed": {"x-kubernetes-int-or-string": True, "maxLength": 20},
        "data": {"type": "string", "format": "byte", "maxLength": 40},
        "wait": _SPAN,
        "at": _TIME,
        "day": {"type": "string", "format": "date"},
        "waits": {"type": "array", "maxItems": 4, "items": _SPAN},
        "numbers": {"type": "array", "maxItems": 6, "items": _INT},
        "words": {"type": "array", "maxItems": 6, "items": _TEXT},
        "tags": {"type": "array", "maxItems": 6, "items": _TEXT, "x-kubernetes-list-type": "set"},
        "labels": {"type": "object", "maxProperties": 4, "additionalProperties": _TEXT},
        "times": {"type": "object", "maxProperties": 4, "additionalProperties": _TIME},
        "entry": _ENTRY,
        "entries": {
            "type": "array",
            "maxItems": 4,
            "items": _ENTRY,
            "x-kubernetes-list-type": "map",
            "x-kubernetes-list-map-keys": ["name"],
        },
        "opaque": {"x-kubernetes-preserve-unknown-fields": True},
    },
}
WORDS = (
    *(
        "",
        "a",
        "b",
        "abc",
        "A b",
        "é-x",
        "a,b,c",
        " a ",
        "10",
        "-3",
        "1.5",
        "1Gi",
        "500m",
        "2.0",
        "1.5k",
        "1e3",
        "1h30m",
        "true",
    ),
    *(
        "10.0.0.1",
        "010.0.0.1",
        "127.0.0.1",
        "::1",
        "2001:DB8::1",
        "::ffff:1.2.3.4",
        "10.0.0.0/8",
        "10.1.2.3/24",
        "::/0",
    ),
    *("https://a.test:80/x%20y?k=v&k=w#f", "/path", "a.test", "http://[::1]:1", "1.2.3", "v1.2", "1.0.0-rc.1", "a-"),
)

# A hole such as <int> is filled with an expression of that type. Forms without holes end the recursion.
_FORMS = {
    "bool": """
        self.ready ;; true ;; has(self.text) ;; has(self.maybe) ;; has(self.entry.port) ;; has(self.labels.a)
        type(self.mixed) == string ;; self.mixed == 1 ;; self.mixed > 1 ;; self.mixed.endsWith('%')
        self.?count.hasValue() ;; self.maybe == null ;; self.entry == null ;; has(self.opaque)
        self.entry in self.entries ;; self.ratio > 1 ;; self == oldSelf ;; self.tags == oldSelf.tags
        self.entries == oldSelf.entries ;; self.wait == oldSelf.wait
        self.entries.all(e, oldSelf.entries.exists(o, o == e)) ;; self.entries.all(e, !has(e.wait) || e.wait > <span>)
        !(<bool>) ;; (<bool> && <bool>) ;; (<bool> || <bool>) ;; (<bool> ? <bool> : <bool>) ;; (<bool>) == (<bool>)
        <int> < <int> ;; <int> == <int> ;; <int> >= <int> ;; <double> <= <double> ;; <int> < <double>
        uint(<int>) > 1u ;; <text> == <text> ;; <text> != <text> ;; <text> < <text> ;; <span> < <span>
        <span> == <span> ;; <time> < <time> ;; <time> == <time> ;; bytes(<text>) == self.data ;; <texts> == <texts>
        <ints> != <ints> ;; <map> == <map> ;; <text> in <texts> ;; <int> in <ints> ;; <text> in <map>
        <text>.contains(<text>) ;; <text>.startsWith(<text>) ;; <text>.endsWith(<text>) ;; <text>.matches('^[a-z]+$')
        <text>.matches(r'\\d') ;; matches(<text>, 'a|b') ;; <texts>.all(v, v.size() > <int>)
        <texts>.exists(v, v == <text>) ;; <texts>.all(v, v.matches('^[a-z]*$')) ;; <ints>.exists_one(v, v > <int>)
        <ints>.all(v, <ints>.exists(w, v <= w)) ;; <map>.all(k, k != <text>)
        self.labels.all(k, self.labels[k].contains(<text>)) ;; <map>.all(k, v, v != k) ;; <ints>.exists(i, v, i == v)
        <texts>.existsOne(i, v, v == <text>) ;; self.times.all(k, v, v > <time>) ;; <ints>.isSorted()
        <texts>.isSorted() ;; sets.contains(<texts>, <texts>) ;; sets.intersects(<ints>, <ints>)
        sets.equivalent(<texts>, <texts>) ;; isURL(<text>) ;; isIP(<text>) ;; isCIDR(<text>) ;; isQuantity(<text>)
        isSemver(<text>) ;; isSemver(<text>, true) ;; ip.isCanonical(<text>) ;; <ip>.isLoopback()
        <ip>.isGlobalUnicast() ;; <ip> == <ip> ;; <cidr>.containsIP(<ip>) ;; <cidr>.containsIP(<text>)
        <cidr>.containsCIDR(<cidr>) ;; <cidr> == <cidr>.masked() ;; <amount> == <amount>
        <amount>.isLessThan(<amount>) ;; <amount>.isInteger() ;; semver(<text>, true).isGreaterThan(semver('1.0.0'))
        format.dns1123Label().validate(<text>).hasValue() ;; format.named('uri').value().validate(<text>).hasValue()
        format.dns1123SubdomainPrefix().validate(<text>) == optional.none() ;; <maybe>.hasValue() ;; <maybe> == <maybe>
        type(<int>) == int ;; bool(<text>) ;; dyn(<int>) == <double>
    """,
    "int": """
        self.count ;; self.x__dash__y ;; self.entry.port ;; 0 ;; 1 ;; 2 ;; -1 ;; 0x10 ;; 9223372036854775807
        (<int> + <int>) ;; (<int> - <int>) ;; (<int> * <int>) ;; (<int> / <int>) ;; (<int> % <int>) ;; -(<int>)
        size(<text>) ;; <text>.size() ;; <texts>.size() ;; size(<map>) ;; size(self.data) ;; int(<double>)
        int(<text>) ;; <ints>[<int>] ;; <ints>.sum() ;; <ints>.min() ;; <ints>.max() ;; <ints>.indexOf(<int>)
        <text>.indexOf(<text>) ;; <text>.lastIndexOf(<text>) ;; <text>.indexOf(<text>, <int>)
        <texts>.lastIndexOf(<text>) ;; int(<time>) ;; <span>.getSeconds() ;; <span>.getHours()
        <span>.getMilliseconds() ;; <time>.getDayOfWeek() ;; <time>.getMonth() ;; <time>.getHours('+02:00')
        <amount>.asInteger() ;; <amount>.compareTo(<amount>) ;; sign(<amount>) ;; <ip>.family() ;; <cidr>.prefixLength()
        (<bool> ? <int> : <int>) ;; self.?count.orValue(<int>) ;; int(self.mixed) ;; semver(<text>).minor()
        url(<text>).getQuery().size() ;; <ints>[?<int>].orValue(7) ;; int(<span>)
    """,
    "double": """
        self.ratio ;; 1.0 ;; 0.5 ;; -2e3 ;; double(<int>) ;; double(<text>) ;; (<double> * <double>)
        (<double> / <double>) ;; <amount>.asApproximateFloat() ;; <ints>.map(v, double(v)).sum()
    """,
    "text": """
        self.text ;; self.text ;; self.free ;; self.mode ;; self.__namespace__ ;; self.namespace ;; self.maybe ;; <word>
        <word> ;; <word> ;; self.entry.name ;; self.labels.a ;; '\\u00e9\\x41' ;; (<text> + <text>) ;; <texts>[<int>]
        <map>[<text>] ;; <text>.lowerAscii() ;; <text>.upperAscii() ;; <text>.trim() ;; <text>.charAt(<int>)
        <text>.substring(<int>) ;; <text>.substring(<int>, <int>) ;; <text>.replace(<text>, <text>) ;; <texts>.join()
        <text>.replace('a', 'bb', <int>) ;; <texts>.join(<text>) ;; <text>.find('[a-z]+') ;; string(<int>)
        <texts>.max() ;; string(<double>) ;; string(<span>) ;; string(<time>) ;; string(<ip>) ;; string(<cidr>)
        string(self.data) ;; '%s-%d'.format([<text>, <int>]) ;; strings.quote(<text>) ;; url(<text>).getHost()
        url(<text>).getHostname() ;; url(<text>).getScheme() ;; url(<text>).getPort() ;; url(<text>).getEscapedPath()
        <maybe>.orValue(<text>) ;; <maybe>.value() ;; (<bool> ? <text> : <text>)
    """,
    "texts": """
        self.words ;; self.tags ;; ['a', 'b'] ;; self.entries.map(e, e.name) ;; [<text>, <text>] ;; (<texts> + <texts>)
        <text>.split(<text>) ;; <text>.split(',', <int>) ;; <text>.findAll('[a-z]*') ;; <text>.findAll('.', <int>)
        <texts>.filter(v, v != <text>) ;; <texts>.map(v, v + <text>) ;; <ints>.map(v, v > 0, string(v)) ;; [?<maybe>]
    """,
    "ints": """
        self.numbers ;; [1, 2] ;; [<int>, <int>] ;; (<ints> + <ints>) ;; <ints>.filter(v, v > <int>) ;; [<int>]
        <texts>.map(v, v.size()) ;; <ints>.transformList(i, v, i + v) ;; self.entries.map(e, has(e.port), e.port)
    """,
    "map": """
        self.labels ;; {'a': 'b'} ;; {'k': <text>} ;; {?'a': <maybe>} ;; <map>.transformMap(k, v, v + k)
        <map>.transformMapEntry(k, v, {v: k})
    """,
    "maybe": """
        self.?text ;; self.?entry.name ;; self.labels[?'a'] ;; optional.none() ;; optional.of(<text>) ;; <texts>[?<int>]
        optional.ofNonZeroValue(<text>) ;; <maybe>.or(<maybe>) ;; <maybe>.optMap(v, v + 'x') ;; <texts>.first()
        <maybe>.optFlatMap(v, <maybe>) ;; <texts>.last()
    """,
    "span": """
        self.wait ;; duration('1h') ;; duration('90s') ;; self.entry.wait ;; self.waits.max() ;; self.waits.sum()
        self.waits[<int>] ;; duration(<text>) ;; (<span> + <span>) ;; (<time> - <time>) ;; self.?wait.orValue(<span>)
    """,
    "time": """
        self.at ;; self.day ;; self.times.a ;; self.times['b'] ;; timestamp('2024-01-01T00:00:00Z') ;; (<time> + <span>)
        timestamp(<int>)
    """,
    "amount": """
        quantity('1Gi') ;; quantity('1500m') ;; quantity(<text>) ;; <amount>.add(<amount>) ;; <amount>.sub(<int>)
    """,
    "ip": "ip('10.0.0.1') ;; ip('fe80::1') ;; ip(<text>) ;; <cidr>.ip()",
    "cidr": "cidr('10.0.0.0/8') ;; cidr('10.1.2.3/16') ;; cidr(<text>) ;; <cidr>.masked()",
}
_BY_TYPE = {name: re.split(r" ;; |\n\s*", text.strip()) for name, text in _FORMS.items()}
_HOLE = re.compile(rf"<({'|'.join(_FORMS)})>")
_SLIPS = ("", "(", ")", ".", ",", "?", "=", "&", "'", "\\", "-", "!", "x", "1", " in ", "null", "[]", ".x", "1u", "{}")


def expression(rng: Random, type: str = "bool", depth: int = 3, slips: float = 0.0) -> str:
    if rng.random() < slips:
        type = rng.choice(list(_BY_TYPE))
    forms = [form for form in _BY_TYPE[type] if depth > 0 or not _HOLE.search(form)]
    form = rng.choice(forms).replace("<word>", f"'{rng.choice(WORDS)}'")
    return _HOLE.sub(lambda hole: expression(rng, hole[1], rng.randrange(depth), slips), form)


def mistyped(rng: Random, text: str) -> str:
    at = rng.randrange(len(text))
    return text[:at] + rng.choice(_SLIPS) + text[at + rng.randrange(2) :]


def value(rng: Random, schema: JsonObject = SCHEMA) -> Json:
    """One that the schema accepts."""
    if "properties" in schema:
        present = (name for name in schema["properties"] if name in schema.get("required", ()) or rng.random() < 0.93)
        return {name: value(rng, schema["properties"][name]) for name in present}
    if "additionalProperties" in schema:
        return {key: value(rng, schema["additionalProperties"]) for key in "abc" if rng.random() < 0.7}
    if "items" in schema:
        items = [value(rng, schema["items"]) for _ in range(rng.randrange(5))]
        return list({str(item["name"] if isinstance(item, dict) else item): item for item in items}.values())
    choices: dict[str, tuple[Json, ...]] = {
        "integer": (0, 1, 2, 3, -1, 80),
        "number": (0, 1, 0.5, 2.25),
        "boolean": (True, False),
        "string": WORDS,
        "byte": ("YQ==", "YWJj"),
        "duration": ("1h", "60m", "1.5s", "2d"),
        "date": ("2024-01-01", "1999-12-31"),
        "date-time": ("2024-01-01T00:00:00Z", "2024-01-01T01:00:00+01:00", "2030-06-30T23:59:59.5Z"),
    }
    kind: str = schema.get("format") or schema.get("type", "")
    return rng.choice(schema.get("enum") or choices.get(kind, (1, 2, "50%")))
