"""Generates well-defined HLSL programs from seeds, and checks that every way of compiling them gives one result."""

import argparse
import os
import pathlib
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from programs import test_file


def find_failures(options, folder, seeds):
    """Runs the seeds as one shader, and if that fails, each alone. Files that fail stay in the folder."""
    path = folder / f"seeds_{seeds[0]}_to_{seeds[-1]}.hlsl"
    path.write_text(test_file(seeds))
    reference = ["--reference", options.reference] if options.reference else []
    result = subprocess.run([options.runner, *reference, path], capture_output=True, text=True)
    if result.returncode == 0 and " 0 skipped" in result.stdout:
        path.unlink()
        return []
    alone = [text for seed in seeds for text in find_failures(options, folder, [seed])] if len(seeds) > 1 else []
    if alone:
        path.unlink()
    return alone or [result.stdout + result.stderr]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", help="the run_shaders program")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="the number of programs")
    parser.add_argument("--batch", type=int, default=5, help="the programs that share a shader")
    parser.add_argument("--reference", help="a compiler, such as dxc, that must agree too")
    parser.add_argument("--keep", type=pathlib.Path, help="a folder for the shaders that fail")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    batches = [seeds[start : start + options.batch] for start in range(0, len(seeds), options.batch)]
    failures = []
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(os.cpu_count()) as pool:
        folder = options.keep or pathlib.Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for found in pool.map(partial(find_failures, options, folder), batches):
            failures += found
            print("".join(found), end="", flush=True)
    # The reference is tried last, so these programs have passed with Kiln's passes on and off.
    refused = sum("with the reference compiler: an error" in failure for failure in failures)
    print(f"{len(seeds)} programs: {len(failures) - refused} failed, {refused} not compiled by the reference")
    return 1 if len(failures) > refused else 0


if __name__ == "__main__":
    sys.exit(main())
