"""The checks that read what `--cluster` shows."""
