#!/usr/bin/env python3
"""Compares what a Vulkan driver makes of Kiln's code and of DXC's, as `kiln cost` reports it. See docs/benchmarks.md.

Both compilers build the same manifest. DXIL reaches the driver through dxil-spirv. Jobs count once if DXC gives them the same code.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

CONVERSION = ["--ssbo-uav", "--ssbo-srv", "--typed-uav-read-without-format", "--min-precision-native-16bit"]
PROFILES = """
[profile kiln]
output = .kiln-output
debug_info = none
[profile dxc]
output = .dxc-output
debug_info = none
compiler = dxc
"""
# Only the output of an HLSL compiler may use what the linked validator does not know, so the modules pose as such.
MEASURING = """
[project]
targets = vulkan1.3
language = hlsl
compiler = cp {source} {output}
checked_bindings = off
validate = off
check_stages = off
"""
STAGES = ["vertex", "fragment", "compute", "hull", "domain", "geometry", "task", "mesh"]


def run(args, program, command, folder, *words):
    environment = {**os.environ, "KILN_CACHE_DIR": str(args.work / "cache")}
    return subprocess.run([program, command, "-C", folder, *words], env=environment, capture_output=True, text=True)


def records(result):
    if not result.stdout:
        sys.exit(result.stderr or "no jobs")
    return [json.loads(line) for line in result.stdout.splitlines()]


def set_up(args, name, shaders, manifest=None):
    folder = args.work / args.target / name
    if not folder.exists():
        shutil.copytree(shaders, folder, ignore=shutil.ignore_patterns(".git", "kiln.ini"))
        if manifest:
            shutil.copy(manifest, folder / "kiln.ini")
        else:
            run(args, args.meter, "init", folder, f"--target={args.target}")
        text = re.sub(r"(?m)^targets? *=.*\n", "", (folder / "kiln.ini").read_text())
        (folder / "kiln.ini").write_text(f"[project]\ntargets = {args.target}\n{text}{PROFILES}")
    (folder / ".modules").mkdir(exist_ok=True)
    return folder


def keep_module(args, folder, output):
    """Names the SPIR-V after the output's content, so that equal code is measured once. None if there is no SPIR-V."""
    if not output.exists():
        return None
    module = folder / ".modules" / f"{hashlib.sha256(output.read_bytes()).hexdigest()[:16]}.spv"
    if not module.exists() and args.target == "dxil":
        subprocess.run(["dxil-spirv", output, "--output", module, *CONVERSION], capture_output=True)
    elif not module.exists():
        shutil.copy(output, module)
    return module.name if module.exists() else None


def build(args, program, folder, profile):
    """The jobs, each with its module. A job that the compiler rejects has none."""
    run(args, program, "build", folder, f"--profile={profile}", f"-j{args.jobs}")
    jobs = records(run(args, program, "list", folder, f"--profile={profile}", "--json"))
    return [{**job, "module": keep_module(args, folder, folder / job["output"])} for job in jobs]


def measure(args, folder, jobs):
    """The figures of each module that the driver compiles."""
    sections = {f"[shader m{job['module'][:-4]}]\nsource = {job['module']}\nstage = {job['stage']}\n"
                f"entry = {'main' if args.target == 'dxil' else job['entry']}\n" for job in jobs if job["module"]}
    (folder / "kiln.ini").write_text(MEASURING + "".join(sorted(sections)))
    costs = records(run(args, args.meter, "cost", folder, f"--gpu={args.gpu}", f"-j{args.jobs}", "--json"))
    return {cost["source"]: cost for cost in costs if cost["status"] == "measured"}


def compare(args, folder):
    """For each of DXC's distinct modules: the job, DXC's figures and Kiln's. Figures that could not be had are None."""
    pairs = {}
    for theirs, ours in zip(build(args, args.meter, folder, "dxc"), build(args, args.kiln, folder, "kiln")):
        if theirs["stage"] in STAGES:
            pairs.setdefault(theirs["module"] or theirs["output"], (theirs, ours))
    chosen = list(pairs.values())[::args.every]
    costs = measure(args, folder / ".modules", [job for pair in chosen for job in pair])
    return [(ours, costs.get(theirs["module"]), costs.get(ours["module"])) for theirs, ours in chosen]


def is_worse(expected, actual):
    return actual["instructions"] > 1.1 * expected["instructions"] or actual["occupancy"] < expected["occupancy"]


def describe(job, expected, actual):
    changes = ", ".join(f"{name} {expected[name]} > {actual[name]}" for name in ("instructions", "registers", "occupancy", "scratch"))
    return (f"{'worse' if is_worse(expected, actual) else 'ok'} {actual['instructions'] / expected['instructions']:.3f} "
            f"({changes}; {expected['source']} > {actual['source']}): {job['output']}")


def print_row(name, results):
    ratio = statistics.geometric_mean(actual["instructions"] / expected["instructions"] for _, expected, actual in results)
    worse = sum(is_worse(expected, actual) for _, expected, actual in results)
    better = sum(is_worse(actual, expected) for _, expected, actual in results)
    print(f"| {name} | {len(results)} | {ratio:.4f} | {worse} ({worse / len(results):.1%}) | {better} ({better / len(results):.1%}) |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", metavar="NAME=SHADERS[=MANIFEST]", help="without a manifest, `kiln init` writes one")
    parser.add_argument("--work", type=lambda text: Path(text).resolve(), required=True, help="a folder that keeps results between runs")
    parser.add_argument("--kiln", default="kiln")
    parser.add_argument("--meter", default="kiln", help="the kiln that runs DXC and the driver; results are reused while it is the same")
    parser.add_argument("--gpu", default="navi21")
    parser.add_argument("--target", default="vulkan1.3")
    parser.add_argument("--jobs", "-j", type=int, default=os.cpu_count())
    parser.add_argument("--every", type=int, default=1, metavar="N", help="measure only every Nth shader")
    parser.add_argument("--verbose", action="store_true", help="print every shader, not only those that are worse")
    args = parser.parse_args()
    by_set, failed, skipped = {}, 0, 0
    for words in (text.split("=") for text in args.sets):
        for job, expected, actual in compare(args, set_up(args, *words)):
            if not expected or not actual:
                failed, skipped = failed + bool(expected), skipped + (not expected)
                print(f"{words[0]}: {'FAILED' if expected else 'skipped'}: {job['output']}", flush=True)
                continue
            by_set.setdefault(words[0], []).append((job, expected, actual))
            if args.verbose or is_worse(expected, actual):
                print(f"{words[0]}: {describe(job, expected, actual)}", flush=True)
    everything = [result for results in by_set.values() for result in results]
    by_stage = {stage: [result for result in everything if result[0]["stage"] == stage] for stage in STAGES}
    print("| Shaders | Number | Instructions, of DXC's | Kiln's is worse | DXC's is worse |\n| --- | --: | --: | --: | --: |")
    for name, results in [*by_set.items(), *by_stage.items(), ("All", everything)]:
        if results:
            print_row(name, results)
    print(f"{failed} failed; {skipped} skipped, as DXC's could not be built or measured")
    return 1 if failed or not everything else 0


if __name__ == "__main__":
    sys.exit(main())
