#!/usr/bin/env python3
"""Lifts every .spv and .spvasm file under some folders, and can take the IR back to SPIR-V and compare the results."""

import argparse
import collections
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    lines = [line for line in (result.stdout + result.stderr).splitlines() if "warning: " not in line]
    return result.returncode, re.sub(r"^\S+: error: ", "", lines[0]) if lines else ""


def judge(module, options):
    """Returns the outcome and its reason."""
    with tempfile.TemporaryDirectory() as folder:
        kiln = [options.kiln, "compile", "--target", options.target]
        is_invalid, flaw = run(*kiln, module, "-o", f"{folder}/a.spv")
        status, reason = run(*kiln, module, "--emit", "llvm", "-o", f"{folder}/a.ll")
        if is_invalid:
            return ("skipped: the input is not valid", flaw) if status else ("lifted, though it is not valid", "")
        if status:
            return ("skipped: an extension is refused" if "extension" in reason else "failed: not lifted"), reason
        if not options.back:
            return "lifted", ""
        status, reason = run(*kiln, f"{folder}/a.ll", "-o", f"{folder}/b.spv")
        if status:
            return "lifted, but the back end cannot take it", reason
        if not options.compare:
            return "lifted and compiled again", ""
        status, reason = run(*shlex.split(options.compare), f"{folder}/a.spv", f"{folder}/b.spv")
        return {0: "lifted, compiled again, and the same", 1: "failed: other results"}.get(
            status, "lifted and compiled again"
        ), reason if status else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--kiln", default="kiln")
    parser.add_argument("--target", default="spv1.6")
    parser.add_argument("--back", action="store_true", help="compile the IR to SPIR-V again")
    parser.add_argument(
        "--compare", metavar="COMMAND", help="given both modules, exits with 0 if they compute the same and 1 if not"
    )
    options = parser.parse_args()
    modules = [
        file
        for path in options.paths
        for file in (sorted(path.rglob("*")) or [path])
        if file.suffix in (".spv", ".spvasm")
    ]
    counts = collections.Counter()
    with ThreadPoolExecutor(2) as pool:
        for module, (outcome, reason) in zip(modules, pool.map(lambda module: judge(module, options), modules)):
            counts[outcome] += 1
            if reason:
                print(f"{module}: {outcome}: {reason[:300]}", flush=True)
    for outcome, count in sorted(counts.items()):
        print(f"{count:6} {outcome}")
    return 1 if not modules or any(outcome.startswith("failed") for outcome in counts) else 0


if __name__ == "__main__":
    sys.exit(main())
