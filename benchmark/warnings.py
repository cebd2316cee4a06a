"""Count the warnings of each rule over a folder of chart archives, each checked with its default values.

Warnings fail CI, so on published charts each should be true. `--list` prints them, to be read and labelled.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import lintkit


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.warnings", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kube-version", action="append", help="may be given several times")
    parser.add_argument("--list", action="store_true", help="print each warning too")
    given = parser.parse_args()
    archives = sorted(given.folder.rglob("*.tgz"))
    if not archives:
        parser.error(f"{given.folder} holds no .tgz file")
    warned: dict[str, Counter[Path]] = defaultdict(Counter)
    unjudged = 0
    for archive in archives:
        report = lintkit.check(archive, lintkit.Options(given.kube_version, no_ci_values=True, allow_empty=True))
        unjudged += not report.objects
        for finding in report.findings:
            if finding.severity == "warning":
                warned[finding.rule][archive] += 1
                if given.list:
                    print(f"{archive.name}: [{finding.rule}] {finding.message}", flush=True)
    print("| Rule | Warnings | Archives |\n|---|---|---|")
    for rule, counts in sorted(warned.items()):
        print(f"| {rule} | {counts.total()} | {len(counts)} |")
    print(f"\n{len(archives)} archives, of which {unjudged} gave no object to check.")


if __name__ == "__main__":
    main()
