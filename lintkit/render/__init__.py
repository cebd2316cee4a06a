"""Charts, values and kustomizations, and the programs that turn them into objects."""
