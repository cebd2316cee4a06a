"""The model cluster: stored objects with their owners, and the index of pods and references."""
