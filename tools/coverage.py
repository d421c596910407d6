"""Branch coverage of src/, from programs that Clang has instrumented.

Each condition has two branches. A header is compiled once for each back end, so a branch is known
by where it is written, and is taken if any of its copies is. Nothing is left out of the count.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]


class Branch(NamedTuple):
    file: Path
    start: tuple[int, int]  # line and column
    end: tuple[int, int]
    outcome: bool

    def __str__(self) -> str:
        line, column = self.start
        text = (ROOT / self.file).read_text().splitlines()[line - 1]
        condition = text[column - 1 : self.end[1] - 1 if self.end[0] == line else None]
        return f"{self.file}:{line}:{column}: never {str(self.outcome).lower()}: {condition}"


def counts(library: Path, profiles: Path) -> dict[Branch, int]:
    merged = profiles / "merged.profdata"
    subprocess.run(
        ["llvm-profdata", "merge", "-o", merged, *profiles.glob("*.profraw")], check=True
    )
    export = subprocess.check_output(
        ["llvm-cov", "export", "-skip-expansions", f"-instr-profile={merged}", library]
    )
    taken: dict[Branch, int] = defaultdict(int)
    for function in json.loads(export)["data"][0]["functions"]:
        for line, column, end_line, end_column, yes, no, index, *_ in function["branches"]:
            file = Path(function["filenames"][index]).resolve()
            if file.is_relative_to(ROOT / "src"):
                place = file.relative_to(ROOT), (line, column), (end_line, end_column)
                taken[Branch(*place, True)] += yes
                taken[Branch(*place, False)] += no
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="a binary that holds the whole library")
    parser.add_argument("profiles", type=Path, help="a folder of .profraw files")
    parser.add_argument("least", type=float, help="the percentage below which this fails")
    arguments = parser.parse_args()

    taken = counts(arguments.library, arguments.profiles)
    missed = sorted(branch for branch, count in taken.items() if count == 0)
    report = arguments.profiles / "missed.txt"
    report.write_text("".join(f"{branch}\n" for branch in missed))
    share = 100 * (1 - len(missed) / len(taken))
    print(f"{len(taken) - len(missed)} of {len(taken)} branches taken, {share:.1f}%: see {report}")
    if share < arguments.least:
        sys.exit(f"branch coverage is below {arguments.least:g}%")


if __name__ == "__main__":
    main()
