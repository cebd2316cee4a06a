"""Bounds on the input, each far above what real charts need. docs/limits.md explains them."""

MIB = 1024 * 1024

STREAM_BYTES = 512 * MIB
FILE_BYTES = 64 * MIB  # what is held whole: one document, or a file of values
ARCHIVE_BYTES = 50 * MIB
UNPACKED_BYTES = 100 * MIB
CHART_FILES = 20_000
SUBCHART_DEPTH = 16
NESTING = 128
ALIAS_NODES = 500_000
PARAMETER_SETS = 10_000  # of one ApplicationSet's generator
RENDER_SECONDS = 20  # of CPU time, which a busy machine does not stretch
WALL_SECONDS = 300  # for a program that waits instead of working
DOWNLOAD_SECONDS = 300
PROGRAM_MEMORY_BYTES = 2048 * MIB
