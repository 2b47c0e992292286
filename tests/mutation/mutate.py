#!/usr/bin/env python3
"""Makes random one-line changes to the compiler, one at a time, and counts those that the tests catch.

It edits the checkout that BUILD was configured from and puts each file back, so run it in a copy. A change that no test
catches is printed, to be judged by reading: it may alter nothing.
"""

import argparse
import random
import re
import subprocess
from pathlib import Path

FOLDERS = ["src/hlsl", "src/ir/passes", "src/dxil"]
CHANGES = [(r" == ", " != "), (r" != ", " == "), (r" < ", " <= "), (r" <= ", " < "), (r" > ", " >= "), (r" >= ", " > "),
           (r" && ", " || "), (r" \|\| ", " && "), (r" \+ ", " - "), (r" - ", " + "), (r"\btrue\b", "false"),
           (r"\bfalse\b", "true"), (r"(?<=[ (])!(?=[a-z(])", ""), (r"\[0\]", "[1]"), (r"\[1\]", "[0]"),
           (r"\bMIN\(", "MAX("), (r"\bMAX\(", "MIN("), (r" \|= ", " &= "),
           (r"(?<=^    )[a-z_]+\(.*\);$", ";"), (r"(?<=^        )[a-z_]+\(.*\);$", ";")]
NOT_CODE = re.compile(r'"(?:\\.|[^"\\])*"|//.*')


def changes_of(line: str) -> list[str]:
    code = NOT_CODE.sub(lambda match: "@" * len(match[0]), line)
    return [line[:match.start()] + new + line[match.end():]
            for old, new in CHANGES for match in re.finditer(old, code)]


def succeeds(*command: str | Path) -> bool:
    return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tests", nargs="+", default=["."], help="patterns for ctest -R, the likeliest to fail first")
    args = parser.parse_args()
    root = Path(re.search(r"^CMAKE_HOME_DIRECTORY:\w+=(.*)", (args.build / "CMakeCache.txt").read_text(), re.M)[1])

    def tests_pass() -> bool:
        return all(succeeds("ctest", "--test-dir", args.build, "--stop-on-failure", "--timeout", "120", "-R", pattern)
                   for pattern in args.tests)

    if not (succeeds("cmake", "--build", args.build) and tests_pass()):
        raise SystemExit("The tests fail without any change.")
    lines = [(path, number, line) for folder in FOLDERS for path in sorted((root / folder).rglob("*.c"))
             for number, line in enumerate(path.read_text().split("\n")) if changes_of(line)]
    generator, caught, missed = random.Random(args.seed), 0, 0
    while caught + missed < args.count:
        path, number, line = generator.choice(lines)
        original, changed = path.read_text(), generator.choice(changes_of(line))
        text = original.split("\n")
        text[number] = changed
        try:
            path.write_text("\n".join(text))
            if not succeeds("cmake", "--build", args.build):
                continue
            is_missed = tests_pass()
        finally:
            path.write_text(original)
        caught, missed = caught + (not is_missed), missed + is_missed
        print(f"{'missed' if is_missed else 'caught'} {path.relative_to(root)}:{number + 1}", flush=True)
        if is_missed:
            print(f"  - {line.strip()}\n  + {changed.strip()}", flush=True)
    print(f"{caught} caught, {missed} missed")


if __name__ == "__main__":
    main()
