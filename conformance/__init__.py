"""Holds lintkit to a real Helm and a real API server. See docs/conformance.md."""
