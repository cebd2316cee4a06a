"""Findings: located in the user's files, suppressed where they asked for it, and printed."""
