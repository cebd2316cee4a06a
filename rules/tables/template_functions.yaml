# What the functions of Go's templates, Sprig and Helm do with their arguments. `mustFirst` is looked up as `first`.
# A function that is not listed may use all of its arguments, in any way.
#
# gives: how the result is made of the arguments. The kinds are explained in lintkit/template/functions.py.
# takes: what it expects of a value, by the names of `How` in lintkit/template/conditions/uses.py.
# keeps_emptiness: the result is empty just when all the values given to it are.
# compares: it holds a value against others.  converts: the result is the same value in another form.

- {names: [not, empty, kindIs, kindOf, typeIs, typeIsLike, typeOf], gives: test}
- {names: [eq, ne, lt, le, gt, ge], compares: true}
- {names: [has], takes: LIST, compares: true}
- {names: [hasKey], gives: key_test, takes: MAP}

- {names: [default, coalesce], gives: choice, converts: true}
- {names: [and, or], gives: choice}
- {names: [ternary], gives: ternary}
- {names: [required], gives: last_argument}

- {names: [dict], gives: dict}
- {names: [set], gives: set}
- {names: [index, get], gives: member}
- {names: [dig], gives: dig}
- {names: [deepCopy, omit], gives: first_argument, keeps_emptiness: true}
- {names: [pick, unset], gives: first_argument}
- {names: [merge, mergeOverwrite], gives: merge, keeps_emptiness: true}
- {names: [keys], gives: count, takes: MAP, keeps_emptiness: true}
- {names: [values], takes: MAP, keeps_emptiness: true}
- {names: [len], gives: count}

- {names: [list, tuple], gives: list, converts: true}
- {names: [first], gives: item, keeps_emptiness: true}
- {names: [last], gives: item, takes: LIST, keeps_emptiness: true}
- {names: [concat, compact], gives: items, keeps_emptiness: true}
- {names: [reverse, rest, initial], gives: items}
- {names: [uniq, without], gives: compared_items, keeps_emptiness: true}
- {names: [sortAlpha], gives: compared_items}
- {names: [append, prepend], gives: more_items, keeps_emptiness: true}
- {names: [join], takes: LIST, keeps_emptiness: true}

- {names: [toYaml, toJson], gives: document, takes: YAML, keeps_emptiness: true}
- {names: [toYamlPretty, toPrettyJson, toRawJson, toToml], gives: document, takes: YAML}
- {names: [fromYamlArray, fromJson], keeps_emptiness: true}

- {names: [print], gives: text, takes: SCALAR, keeps_emptiness: true}
- {names: [printf], gives: format, takes: SCALAR, keeps_emptiness: true}
- {names: [toString], gives: text, takes: SCALAR, converts: true}
- {names: [quote, squote, cat], takes: SCALAR}
- {names: [indent, nindent], takes: LINES, keeps_emptiness: true}
- {names: [split, splitList], gives: parts, takes: STRING}
- {names: [lower, upper, trim], takes: STRING, converts: true}
- {names: [b64enc, trunc, trimSuffix, replace, fromYaml], takes: STRING, keeps_emptiness: true}
- {names: [tpl, b64dec, trimPrefix, contains, hasPrefix, hasSuffix, sha256sum, semverCompare, regexMatch], takes: STRING}

- {names: [int, int64, float64], takes: NUMBER, converts: true}
- {names: [add, add1, sub, mul, div, mod, max, min, until], takes: NUMBER}
