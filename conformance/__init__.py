"""Holds lintkit to a real Helm and a real API server. See docs/dev/conformance.md."""
