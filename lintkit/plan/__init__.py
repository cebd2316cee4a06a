"""Views of a release beyond findings: the steps through an upgrade, its graph, and a table of versions."""
