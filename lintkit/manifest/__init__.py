"""Objects as plain JSON values, typed as Helm and kubectl would type them."""
