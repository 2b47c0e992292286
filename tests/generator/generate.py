"""Generates well-defined HLSL programs from seeds, and checks that every way of compiling them gives one result."""

import argparse
import os
import pathlib
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from programs import test_file

FILES_IN_A_RUN = 10
REFERENCE_SECONDS = 3
REFUSAL = "with the reference compiler: an error"


def split(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def run(options, paths):
    """What the runner says against each file. It names a file before it tries it, and starts anew after a crash."""
    arguments = ["--reference", options.reference] if options.reference else []
    arguments += ["--target", options.target] if options.target else []
    result = subprocess.run([options.runner, *arguments, *paths], capture_output=True, text=True, errors="replace")
    lines, reports = result.stdout.splitlines(keepends=True), {}
    has_finished = bool(lines) and " skipped, " in lines[-1]
    for line in lines[:-1] if has_finished else lines:
        if line.strip() in paths:
            path = line.strip()
            reports[path] = ""
        else:
            reports[path] += line
    if not reports:
        raise RuntimeError(result.stderr)
    if not has_finished:
        reports[path] += f"{path}: the runner ended with status {result.returncode}\n{result.stderr}"
    return reports | (run(options, paths[len(reports) :]) if len(reports) < len(paths) else {})


def find_failures(options, folder, batches):
    """Runs each batch of seeds as one shader, and if that fails, each seed alone. Files that fail stay in the folder."""
    paths = [folder / f"seeds_{seeds[0]}_to_{seeds[-1]}.hlsl" for seeds in batches]
    for path, seeds in zip(paths, batches):
        path.write_text(test_file(seeds))
    reports, failures = run(options, [str(path) for path in paths]), []
    for path, seeds in zip(paths, batches):
        report = reports[str(path)]
        alone = find_failures(options, folder, split(seeds, 1)) if report and len(seeds) > 1 else []
        if alone or not report:
            path.unlink()
        failures += alone or ([report] if report else [])
    return failures


def is_refusal(report):
    """The reference is tried last, so such a program has passed with Kiln's passes on and off."""
    return REFUSAL in report and all(REFUSAL in line for line in report.splitlines() if ": FAILED: " in line)


def with_time_limit(compiler, folder):
    """DXC never finishes a few programs."""
    script = pathlib.Path(folder, "reference")
    script.write_text(f'#!/bin/sh\nulimit -t {REFERENCE_SECONDS}\nexec {shlex.quote(compiler)} "$@"\n')
    script.chmod(0o755)
    return shlex.quote(str(script))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", help="the run_shaders program")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="the number of programs")
    parser.add_argument("--batch", type=int, default=4, help="the programs that share a shader")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="the runners at a time")
    parser.add_argument("--target", choices=("spirv", "dxil"), help="the only target to try")
    parser.add_argument("--reference", help="a compiler, such as dxc, that must agree too")
    parser.add_argument("--keep", type=pathlib.Path, help="a folder for the shaders that fail")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    failures = []
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(options.jobs) as pool:
        folder = options.keep or pathlib.Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        options.reference = options.reference and with_time_limit(options.reference, scratch)
        runs = split(split(seeds, options.batch), FILES_IN_A_RUN)
        for found in pool.map(partial(find_failures, options, folder), runs):
            failures += found
            print("".join(found), end="", flush=True)
    refused = sum(map(is_refusal, failures))
    print(f"{len(seeds)} programs: {len(failures) - refused} failed, {refused} not compiled by the reference")
    return 1 if len(failures) > refused else 0


if __name__ == "__main__":
    sys.exit(main())
