# What a CEL expression may use. `since` is the first server that accepts it in a new rule; a rule that is
# stored already may use it one release earlier.
features:
  rules: 25
  optionals: 29          # the syntax `.?`, `[?]` and `[?x]`
  exact_literals: 29     # the entries of a list or map literal have one exact type
  format_checks: 30      # a literal format string is checked against its arguments
  keyword_fields: 32     # `self.namespace` for `self.__namespace__`

# How the cost estimate has changed.
costs:
  enums_bound: 29        # an enum bounds the length of a string
  has_operand: 28        # has() costs as much as its operand; before, it was free
  loop_sizes: 30         # the result of map() or filter() has a size
  entry_sizes: 33        # the sizes of entries are followed through literals and macros
  mixed_bound: 33        # maxLength bounds an int-or-string
  quantities: 31         # calls on quantities cost by their argument
  addresses: 31          # calls on addresses cost by their argument
  opaque_equality: 32    # comparing addresses, quantities and URLs is cheap

# Macros by name and number of arguments: [number of variables, since].
macros:
  all/2: [1, 25]
  exists/2: [1, 25]
  exists_one/2: [1, 25]
  filter/2: [1, 25]
  map/2: [1, 25]
  map/3: [1, 25]
  optMap/2: [1, 29]
  optFlatMap/2: [1, 29]
  existsOne/2: [1, 33]
  all/3: [2, 33]
  exists/3: [2, 33]
  exists_one/3: [2, 33]
  existsOne/3: [2, 33]
  transformList/3: [2, 33]
  transformList/4: [2, 33]
  transformMap/3: [2, 33]
  transformMap/4: [2, 33]
  transformMapEntry/3: [2, 33]
  transformMapEntry/4: [2, 33]
  sortBy/2: [1, 35]

type_names: [bool, bytes, double, int, list, map, null_type, string, type, uint, optional_type]

# A signature is `parameters -> result`; with a leading dot it is a method of its first parameter.
# A and B stand for any type. A signature with one of these names holds for each of its types:
each:
  NUMBER: [int, uint, double]
  ORDERED: [bool, int, uint, double, string, bytes, timestamp, duration]
  SUMMED: [int, uint, double, duration]
  SIZED: [string, bytes, list(A), "map(A,B)"]

libraries:
  - since: 25
    functions:
      "!": [bool -> bool]
      "?:": [bool A A -> A]
      "== !=": [A A -> bool]
      "< <= > >=": [ORDERED ORDERED -> bool]
      "+":
        - SUMMED SUMMED -> SUMMED
        - string string -> string
        - bytes bytes -> bytes
        - list(A) list(A) -> list(A)
        - timestamp duration -> timestamp
        - duration timestamp -> timestamp
      "-":
        - SUMMED SUMMED -> SUMMED
        - timestamp timestamp -> duration
        - timestamp duration -> timestamp
        - int -> int
        - double -> double
      "* /": [NUMBER NUMBER -> NUMBER]
      "%": [int int -> int, uint uint -> uint]
      "[]": [list(A) int -> A, "map(A,B) A -> B"]
      in: [A list(A) -> bool, "A map(A,B) -> bool"]
      size: [SIZED -> int, .SIZED -> int]
      type: [A -> type(A)]
      dyn: [A -> dyn]
      bool: [bool -> bool, string -> bool]
      bytes: [bytes -> bytes, string -> bytes]
      double: [NUMBER -> double, string -> double]
      int: [NUMBER -> int, string -> int, duration -> int, timestamp -> int]
      uint: [NUMBER -> uint, string -> uint]
      string: [ORDERED -> string]
      duration: [duration -> duration, int -> duration, string -> duration]
      timestamp: [timestamp -> timestamp, int -> timestamp, string -> timestamp]
      contains startsWith endsWith matches: [.string string -> bool]
      getFullYear getMonth getDayOfYear getDayOfMonth getDate getDayOfWeek: [.timestamp -> int, .timestamp string -> int]
      getHours getMinutes getSeconds getMilliseconds: [.timestamp -> int, .timestamp string -> int, .duration -> int]
      charAt: [.string int -> string]
      indexOf lastIndexOf: [.string string -> int, .string string int -> int, .list(A) A -> int]
      lowerAscii upperAscii trim: [.string -> string]
      replace: [.string string string -> string, .string string string int -> string]
      split findAll: [.string string -> list(string), .string string int -> list(string)]
      substring: [.string int -> string, .string int int -> string]
      join: [.list(string) -> string, .list(string) string -> string]
      find: [.string string -> string]
      isSorted: [.list(ORDERED) -> bool]
      min max: [.list(ORDERED) -> ORDERED]
      sum: [.list(SUMMED) -> SUMMED]
      url: [string -> URL]
      isURL: [string -> bool]
      getScheme getHost getHostname getPort getEscapedPath: [.URL -> string]
      getQuery: [".URL -> map(string,list(string))"]
  - since: 28
    functions:
      matches: [string string -> bool]
      path: [.Authorizer string -> PathCheck]
      group: [.Authorizer string -> GroupCheck]
      serviceAccount: [.Authorizer string string -> Authorizer]
      resource: [.GroupCheck string -> ResourceCheck]
      subresource namespace name: [.ResourceCheck string -> ResourceCheck]
      check: [.PathCheck string -> Decision, .ResourceCheck string -> Decision]
      allowed errored: [.Decision -> bool]
      reason error: [.Decision -> string]
  - since: 29
    functions:
      "< <= > >=":
        - int uint -> bool
        - int double -> bool
        - uint int -> bool
        - uint double -> bool
        - double int -> bool
        - double uint -> bool
      "[]": [optional(list(A)) int -> optional(A), "optional(map(A,B)) A -> optional(B)"]
      "[?]":
        - list(A) int -> optional(A)
        - optional(list(A)) int -> optional(A)
        - map(A,B) A -> optional(B)
        - optional(map(A,B)) A -> optional(B)
      optional.of optional.ofNonZeroValue: [A -> optional(A)]
      optional.none: [" -> optional(A)"]
      value: [.optional(A) -> A]
      hasValue: [.optional(A) -> bool]
      or: [.optional(A) optional(A) -> optional(A)]
      orValue: [.optional(A) A -> A]
      quantity: [string -> Quantity]
      isQuantity: [string -> bool]
      sign: [Quantity -> int]
      isGreaterThan isLessThan: [.Quantity Quantity -> bool]
      compareTo: [.Quantity Quantity -> int]
      asApproximateFloat: [.Quantity -> double]
      asInteger: [.Quantity -> int]
      isInteger: [.Quantity -> bool]
      add sub: [.Quantity Quantity -> Quantity, .Quantity int -> Quantity]
  - since: 30
    functions:
      format: [.string list(dyn) -> string]
      strings.quote: [string -> string]
      sets.contains sets.equivalent sets.intersects: [list(A) list(A) -> bool]
  - since: 31
    functions:
      fieldSelector labelSelector: [.ResourceCheck string -> ResourceCheck]
      ip: [string -> IP, .CIDR -> IP]
      isIP isCIDR ip.isCanonical: [string -> bool]
      family: [.IP -> int]
      isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast: [.IP -> bool]
      string: [IP -> string, CIDR -> string]
      cidr: [string -> CIDR]
      containsIP: [.CIDR string -> bool, .CIDR IP -> bool]
      containsCIDR: [.CIDR string -> bool, .CIDR CIDR -> bool]
      prefixLength: [.CIDR -> int]
      masked: [.CIDR -> CIDR]
  - since: 32
    functions:
      validate: [.Format string -> optional(list(string))]
      format.named: [string -> optional(Format)]
      format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName: [" -> Format"]
      format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix: [" -> Format"]
      format.labelValue format.uri format.uuid format.byte format.date format.datetime: [" -> Format"]
  - since: 33
    functions:
      first last: [.list(A) -> optional(A)]
      optional.unwrap: [list(optional(A)) -> list(A)]
      unwrapOpt: [.list(optional(A)) -> list(A)]
  - since: 34
    functions:
      semver: [string -> Semver, string bool -> Semver]
      isSemver: [string -> bool, string bool -> bool]
      isGreaterThan isLessThan: [.Semver Semver -> bool]
      compareTo: [.Semver Semver -> int]
      major minor patch: [.Semver -> int]
  - since: 35
    functions:
      slice: [.list(A) int int -> list(A)]
      flatten: [.list(list(A)) -> list(A), .list(dyn) int -> list(dyn)]
      sort: [.list(ORDERED) -> list(ORDERED)]
      reverse distinct: [.list(A) -> list(A)]
      lists.range: [int -> list(int)]
