"""Speed, measured side by side with other programs: `python -m benchmark --help`."""
