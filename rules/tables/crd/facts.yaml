# The first server with each behaviour.
since:
  map_key_rules: 18        # keys of a map list are required or defaulted; items and keys are not nullable
  null_pruning: 20         # a null where none is allowed is dropped, or replaced by the default
  null_in_enum: 23         # an enum may hold null
  exact_case: 23           # keywords under `items` and `additionalProperties` are case-sensitive
  server_validation: 25    # clients leave unknown fields to the server
  unchanged_cost: 29       # one costly rule may stay in a schema that does not change
  short_group_names: 27    # a pattern may say (?<name>...), in the builds made with Go 1.22
  ratcheting: 30           # an update may keep an invalid value that it does not change
  closed_branches: 31      # a branch of anyOf and its kin may say additionalProperties: false
  ca_bundle: 31            # an update may not bring a caBundle that is no certificate
  go_1_23_formats: 32      # an email may be a@[1.2.3.4], and a group of an IPv6 address has at most four digits
  unicode_aliases: 32      # a pattern may say \p{Letter}, in the builds made with Go 1.25
  number_formats: 36       # int32 and float bound a number

types: [string, number, integer, boolean, array, object]
column_types: [integer, number, string, boolean, date]
column_formats: [int32, int64, float, double, byte, date, date-time, password]
rule_reasons: [FieldValueInvalid, FieldValueForbidden, FieldValueRequired, FieldValueDuplicate]
most_selectable_fields: 8
rule_budget: 10000000
schema_budget: 100000000

# JSON Schema that no CRD may use, and what to do.
unsupported:
  $ref: Write the schema out in place; a YAML anchor avoids the repetition.
  id: Remove it.
  definitions: Write each schema out where it is used; a YAML anchor avoids the repetition.
  dependencies: Remove it. A rule in x-kubernetes-validations, such as `!has(self.a) || has(self.b)`, can say the same.
  patternProperties: Use additionalProperties, and check the keys with a rule in x-kubernetes-validations.
  additionalItems: Remove it, and give one schema for all items.
  uniqueItems: "Use `x-kubernetes-list-type: set`."

# What allOf, anyOf, oneOf and not may not hold in a structural schema.
outside_branches_only:
  - type
  - title
  - description
  - default
  - nullable
  - additionalProperties
  - x-kubernetes-preserve-unknown-fields
  - x-kubernetes-embedded-resource
  - x-kubernetes-int-or-string
  - x-kubernetes-list-type
  - x-kubernetes-list-map-keys
  - x-kubernetes-map-type
  - x-kubernetes-validations

# What the root may not hold when status is a subresource.
not_with_status:
  - allOf
  - anyOf
  - oneOf
  - not
  - default
  - enum
  - maxProperties
  - minProperties
  - additionalProperties
  - $schema
  - definitions
  - patternProperties
  - x-kubernetes-embedded-resource
  - x-kubernetes-int-or-string
  - x-kubernetes-list-type
  - x-kubernetes-list-map-keys
  - x-kubernetes-map-type

# Any of these makes the server insist on a structural schema.
needs_structure:
  - default
  - x-kubernetes-preserve-unknown-fields
  - x-kubernetes-embedded-resource
  - x-kubernetes-int-or-string
  - x-kubernetes-list-type
  - x-kubernetes-list-map-keys
  - x-kubernetes-validations

# Names of Unicode classes that Go reads from 1.25 on, in any case and spacing, and what RE2 calls them.
unicode_aliases: {
  letter: L, uppercaseletter: Lu, lowercaseletter: Ll, titlecaseletter: Lt, modifierletter: Lm, otherletter: Lo,
  mark: M, combiningmark: M, nonspacingmark: Mn, spacingmark: Mc, enclosingmark: Me,
  number: "N", decimalnumber: Nd, digit: Nd, letternumber: Nl, othernumber: "No",
  punctuation: P, punct: P, connectorpunctuation: Pc, dashpunctuation: Pd, openpunctuation: Ps, closepunctuation: Pe,
  initialpunctuation: Pi, finalpunctuation: Pf, otherpunctuation: Po,
  symbol: S, mathsymbol: Sm, currencysymbol: Sc, modifiersymbol: Sk, othersymbol: So,
  separator: Z, spaceseparator: Zs, lineseparator: Zl, paragraphseparator: Zp,
  other: C, control: Cc, cntrl: Cc, format: Cf, privateuse: Co, surrogate: Cs,
}
unicode_classes_beyond_re2: [ascii, assigned, unassigned, cn, lc, casedletter]

# The keywords of a catalogue's JSON schema that mean the same in a CRD, beside `type` and those that hold schemas.
catalogue_keywords:
  [default, enum, exclusiveMaximum, exclusiveMinimum, format, maxItems, maxLength, maxProperties, maximum, minItems,
   minLength, minProperties, minimum, multipleOf, nullable, pattern, required, x-kubernetes-embedded-resource,
   x-kubernetes-int-or-string]

# Groups that a server of their own serves, which allows names that no CRD would.
own_naming: [openshift.io]
