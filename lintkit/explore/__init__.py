"""The search for values that break a chart."""
