"""Bounds on the input, each far above what real charts need. docs/limits.md explains them."""

MIB = 1024 * 1024

FILE_BYTES = 256 * MIB
ARCHIVE_BYTES = 50 * MIB
UNPACKED_BYTES = 100 * MIB
CHART_FILES = 20_000
SUBCHART_DEPTH = 16
NESTING = 128
ALIAS_NODES = 500_000
PROGRAM_SECONDS = 60
PROGRAM_MEMORY_BYTES = 2048 * MIB
