"""The command line: a thin shell that turns options into a run, and every failure into one sentence."""

import atexit
import gc


def main() -> int:
    # lintkit makes many values and few cycles, so collecting is mostly waste: while importing, and at exit above all.
    gc.set_threshold(500_000, 20, 100)
    atexit.register(gc.freeze)
    from lintkit.cli.process import run

    return run()
