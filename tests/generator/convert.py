#!/usr/bin/env python3
"""Checks that dxil-spirv turns Kiln's DXIL of generated programs into valid SPIR-V, wherever it can do so with DXC's."""

import argparse
import os
import pathlib
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from programs import test_file

# DXC never finishes a few programs, and dxil-spirv can take all memory.
LIMITS = ["prlimit", "--cpu=10", "--as=4000000000", "--core=0"]


def run(*command):
    """The first line of its complaint, or None."""
    result = subprocess.run([*LIMITS, *command], capture_output=True, text=True, errors="replace")
    return f"status {result.returncode}: {result.stderr}".splitlines()[0] if result.returncode else None


def convert(compiler, source, container):
    return (run(*compiler, "-T", "cs_6_6", "-enable-16bit-types", source, "-Fo", container)
            or run("dxil-spirv", container, "--ssbo-uav", "--ssbo-srv", "--validate", "--output", os.devnull))


def judge(options, folder, seed):
    """Why Kiln's DXIL was not converted, and why DXC's was not. DXC is tried only where Kiln fails."""
    source = folder / f"seed_{seed}.hlsl"
    if not source.exists():
        source.write_text(test_file([seed]))
    own = convert([options.kiln, "dxc"], source, source.with_suffix(".kiln"))
    return own, own and convert([options.reference], source, source.with_suffix(".dxc"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kiln", help="the program kiln")
    parser.add_argument("--reference", default="dxc")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="the number of programs")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="the programs at a time")
    parser.add_argument("--keep", type=pathlib.Path, help="a folder for the programs and their containers")
    options = parser.parse_args()
    seeds, alone, both = range(options.first, options.first + options.count), 0, 0
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(options.jobs) as pool:
        folder = options.keep or pathlib.Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for seed, (own, reference) in zip(seeds, pool.map(partial(judge, options, folder), seeds)):
            alone, both = alone + bool(own and not reference), both + bool(reference)
            if own:
                print(f"seed {seed}, {'with both' if reference else 'with Kiln alone'}: {own}", flush=True)
    print(f"{len(seeds)} programs: {alone} failed with Kiln alone, {both} with both compilers")
    return 1 if alone else 0


if __name__ == "__main__":
    sys.exit(main())
