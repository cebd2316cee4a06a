# The first server with each behaviour.
since:
  short_group_names: 27    # a pattern may say (?<name>...), in the builds made with Go 1.22
  go_1_23_formats: 32      # an email may be a@[1.2.3.4], and a group of an IPv6 address has at most four digits
  unicode_aliases: 32      # a pattern may say \p{Letter}, in the builds made with Go 1.25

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
