# What Helm's errors mean. Each pattern is searched in what helm 3.19 and 4.2 print, and the first that is found counts.

# Errors of the template engine. `\1` in a help is what the pattern's first group has matched.
templates:
  - pattern: 'at <\.(Values|Release|Chart|Capabilities|Files|Template)\b.*can.t evaluate field \1 in'
    help: &lost-dot >-
      Here `.` is not the top-level object. Inside `range` or `with`, write `$.\1`. In a named template, have the
      `include` pass `$`.
  - pattern: 'at <\.(Release|Chart|Capabilities|Files|Template)\..*nil pointer evaluating'
    help: *lost-dot
  - pattern: 'wrong type for value; expected string; got (?:float64|int64|int|json\.Number|bool)'
    help: >-
      A function on this line needs text, and is given a number or a boolean. (For a value that comes through a pipe,
      Helm names the argument before it.) Quote the value, give it with --set-string, or pipe it through `toString`.
  - pattern: 'wrong type for value; expected string; got (?:map\[|\[\])'
    help: >-
      A function on this line needs text, and is given a map or a list. (For a value that comes through a pipe, Helm
      names the argument before it.) Give the value as text, or pipe it through `toYaml`.
  - pattern: 'invalid value; expected|wrong type for value; expected .*; got interface \{\}|(?:index|len) of (?:untyped nil|nil pointer)'
    help: >-
      A function on this line is given a value that is not set. Set it, add a default for it to the chart's values.yaml,
      or test it with `if` first.
  - pattern: 'wrong type for value; expected map\[|can.t evaluate field \w+ in type'
    help: The template expects a map here, and the value is of another type. Compare it with its default in values.yaml.
  - pattern: 'range can.t iterate over'
    help: The template expects a list or a map here. With --set, a list is written `{a,b}`.
  - pattern: 'nil pointer evaluating interface \{\}\.(\S+)'
    help: >-
      The map that should hold `\1` is not set. Set it, add a default for it to the chart's values.yaml, or put it in
      parentheses, as in `(.section).\1`, which gives nothing where the section is missing.
  - pattern: 'error calling \w+: (?:incompatible types|invalid type) for comparison'
    help: >-
      The two sides are of different types, or one is not set. A number from a values file is a float, and one from
      --set or in a template is an integer. Pass the value through `int` or `toString` first.
  - pattern: '(?:no template|: template) ("[^"]*") (?:associated with|not defined)'
    help: No chart that is switched on defines \1. Check the name, and the version of the dependency that should.
  - pattern: 'function ("[^"]*") not defined'
    help: >-
      This helm has no function \1. A value starts with a dot, and a named template is called with `include`. If it is
      a function of a later Helm, install that one.
  - pattern: 'bad character U\+002D'
    help: A key with a hyphen cannot follow a dot. Write `index .Values "some-key"`.
  - pattern: 'is not a method but has arguments|can.t give argument to non-function'
    help: A value stands where a function should. Look for a missing function name, `|` or parenthesis.
  - pattern: '^unexpected EOF'
    help: An `if`, `range`, `with` or `define` in this file has no `end`.
  - pattern: '^unexpected \{\{(end|else)\}\}'
    help: This `\1` belongs to no `if`, `range` or `with`. Look for an `end` too many above it.

# From this version on, Helm holds values.schema.json against its metaschema.
metaschema_since: 3.18.5
# The faults that helm 3.17 was seen to let through, as `keyword: reason`.
tolerated_in_schemas: >-
  (?:examples|deprecated|readOnly|writeOnly|\$comment|\$id|contentMediaType|dependentRequired):|items: got array|exclusive(?:Min|Max)imum: got boolean|(?:type|(?:all|any|one)Of): minItems
