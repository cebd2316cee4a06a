"""The notations that CEL, built-in kinds and CRDs share: names, quantities, addresses, times, patterns and schemas."""
