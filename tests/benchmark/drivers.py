#!/usr/bin/env python3
"""Compares what a Vulkan driver makes of Kiln's DXIL and of DXC's, once dxil-spirv has turned both into SPIR-V.

Each line of the list has a compute shader's path and DXC's flags for it. The statistics have the names that RADV gives.
"""

import argparse
import hashlib
import json
import pathlib
import shlex
import statistics
import subprocess
import sys

CONVERSION = ["--ssbo-uav", "--ssbo-srv", "--typed-uav-read-without-format", "--min-precision-native-16bit"]
SECONDS = 120


def succeeds(command):
    try:
        return subprocess.run(command, capture_output=True, timeout=SECONDS).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


def measure(options, container):
    """Empty if the container cannot be converted or the driver refuses it. Results are kept by its content."""
    record = options.cache / f"{digest(container.read_bytes())}.json"
    if not record.exists():
        module, figures = record.with_suffix(".spv"), {}
        if succeeds(["dxil-spirv", container, "--output", module, *CONVERSION]):
            lines = subprocess.run([options.statistics, module], capture_output=True, text=True).stdout.splitlines()
            figures = {name: int(value) for name, value in (line.split(": ") for line in lines)}
        record.write_text(json.dumps(figures))
    return json.loads(record.read_text())


def compile_and_measure(options, job):
    """DXC's figures and Kiln's. DXC runs once for a job, and leaves an empty file if it fails."""
    reference, candidate = (options.cache / f"{digest(job.encode())}.{name}" for name in ("dxc", "kiln"))
    if not reference.exists() and not succeeds(["dxc", *shlex.split(job), "-Fo", reference]):
        reference.write_bytes(b"")
    expected = measure(options, reference)
    is_compiled = expected and succeeds([options.kiln, "dxc", *shlex.split(job), "-Fo", candidate])
    return expected, measure(options, candidate) if is_compiled else {}


def is_worse(expected, actual):
    return (actual["Instructions"] > 1.1 * expected["Instructions"] or actual["Scratch size"] > expected["Scratch size"]
            or actual["Subgroups per SIMD"] < expected["Subgroups per SIMD"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("statistics", help="the program pipeline_statistics")
    parser.add_argument("jobs", type=pathlib.Path, help="the list")
    parser.add_argument("--cache", type=pathlib.Path, required=True, help="a folder for one driver's results")
    parser.add_argument("--kiln", default="kiln")
    parser.add_argument("--verbose", action="store_true", help="print every shader, not only those that are worse")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    ratios, worse, failed, skipped = [], 0, 0, 0
    for job in options.jobs.read_text().splitlines():
        expected, actual = compile_and_measure(options, job)
        if not actual:
            failed, skipped = failed + bool(expected), skipped + (not expected)
            print(f"{'FAILED' if expected else 'skipped'}: {job}", flush=True)
            continue
        ratios.append(actual["Instructions"] / expected["Instructions"])
        worse += is_worse(expected, actual)
        if options.verbose or is_worse(expected, actual):
            pairs = ", ".join(f"{expected[name]} > {actual[name]}"
                              for name in ("Instructions", "VGPRs", "Subgroups per SIMD", "Scratch size"))
            print(f"{'worse' if is_worse(expected, actual) else 'ok'} {ratios[-1]:.3f} ({pairs}): {job}", flush=True)
    print(f"{len(ratios)} shaders: {statistics.geometric_mean(ratios):.4f} of DXC's instructions; {worse} worse "
          f"({worse / len(ratios):.1%}); {failed} failed; {skipped} skipped, as DXC's could not be measured")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
