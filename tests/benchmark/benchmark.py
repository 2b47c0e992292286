#!/usr/bin/env python3
"""Times whole commands of Kiln and of Ninja with a peer compiler, side by side. See docs/benchmarks.md."""

from __future__ import annotations

import argparse
import functools
import json
import os
import random
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROFILES = {"vertex": "vs", "fragment": "ps", "compute": "cs", "geometry": "gs", "hull": "hs", "domain": "ds",
            "mesh": "ms", "task": "as"}
GLSLC_STAGES = {"vertex": "vert", "fragment": "frag", "compute": "comp", "geometry": "geom", "hull": "tesc",
                "domain": "tese", "ray_generation": "rgen", "intersection": "rint", "any_hit": "rahit",
                "closest_hit": "rchit", "miss": "rmiss", "callable": "rcall"}
# What a peer is not told: the stage and entry are spelled apart, and it does without Kiln's line information.
KILNS_ALONE = {"--stage", "--entry", "--language", "--debug-info", "--checked-bindings", "--shader-model", "-o"}
VULKANS_ALONE = {"--target", "--shift", "--layout", "--dx-position-w"}
# The SPIR-V that the peer makes on the way, and what spirv-cross is told.
CROSS_TARGETS = {"msl": ("vulkan1.2", "--msl --msl-version 20300"), "essl": ("vulkan1.0", "--es --version 310")}
LIT_SHADER = """
Texture2D shadows; SamplerComparisonState nearest;
cbuffer Lights { float4x4 views[8]; float4 colors[8]; };
float4 main(float3 place : PLACE, float3 normal : NORMAL) : SV_Target {
    float4 sum = SEED;
    [unroll] for (int i = 0; i < 8; i++) {
        float4 seen = mul(views[i], float4(place, 1));
        sum += colors[i] * pow(saturate(dot(normal, normalize(seen.xyz))), 8) * shadows.SampleCmp(nearest, seen.xy, seen.z);
    }
#if QUALITY >= %d
    sum = sqrt(sum);
#endif
    return sum;
}
"""


class Project:
    """A scratch folder with sources, a manifest and a cache of its own."""

    def __init__(self, folder: Path, args: argparse.Namespace):
        self.folder, self.args = folder, args
        self.environment = {**os.environ, "KILN_CACHE_DIR": str(folder / ".cache")}
        self.build = [args.kiln, "build", f"-j{args.jobs}"]
        self.ninja = ["ninja", "-f", ".peer/build.ninja", "-k0", f"-j{args.jobs}"]
        self.bare_ninja = ["ninja", "-C", "build/shaders", f"-j{args.jobs}"]
        self.discarded = 0

    def run(self, command: list[str], check: bool = True) -> str:
        result = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, text=True)
        if check and result.returncode:
            sys.exit(f"{shlex.join(command)} failed:\n{result.stdout[-2000:]}{result.stderr[:4000]}")
        return result.stdout

    def time(self, command: list[str], before: Callable[[], object] = lambda: None) -> float:
        """The median of several runs, in seconds. `subprocess` would add a good part of a millisecond to each."""
        os.chdir(self.folder)
        words = [*shlex.split(self.args.timed_with), *command]
        program = shutil.which(words[0])
        quiet = [(os.POSIX_SPAWN_OPEN, descriptor, os.devnull, os.O_WRONLY, 0) for descriptor in (1, 2)]
        times = []
        for _ in range(self.args.runs):
            before()
            start = time.perf_counter()
            _, status = os.waitpid(os.posix_spawn(program, words, self.environment, file_actions=quiet), 0)
            times.append(time.perf_counter() - start)
            if status:
                self.run(command)
                sys.exit(f"{shlex.join(command)} failed")
        return statistics.median(times)

    def time_in_libraries(self, commands: list[list[str]]) -> float:
        """What one process must spend to do the work of these with their libraries: their time, less their starts."""
        starts = [[words[0], "--revision" if words[0] == "spirv-cross" else "--version"] for words in commands]
        return self.time(["true"]) + sum(map(self.time, commands)) - sum(map(self.time, starts))

    def discard(self, *names: str) -> None:
        """Moves folders aside. Deleting them would bill the file system's clean-up to the next command."""
        for name in names:
            if (self.folder / name).exists():
                self.discarded += 1
                (self.folder / name).rename(self.folder / f".discarded-{self.discarded}")

    def make_cold(self) -> None:
        self.discard("build", ".cache")

    def make_cold_for_ninja(self) -> None:
        self.make_cold()
        self.run([self.args.kiln, "generate"])

    def jobs(self) -> list[dict]:
        return [json.loads(line) for line in self.run([self.args.kiln, "list", "--json"]).splitlines()]

    def write_peer_ninja(self, rule: str, edges: list[tuple[str, list[str]]]) -> None:
        def escaped(text: str) -> str:
            return text.replace("$", "$$")

        lines = [f"builddir = .peer/out\nrule compile\n{rule}\n"]
        for index, (source, flags) in enumerate(edges):
            lines.append(f"build .peer/out/{index}.spv: compile {escaped(source).replace(' ', '$ ')}\n"
                         f"  flags = {escaped(shlex.join(flags))}\n")
        (self.folder / ".peer").mkdir(exist_ok=True)
        (self.folder / ".peer/build.ninja").write_text("".join(lines))

    def peak_memory(self, command: list[str]) -> float:
        """The sum of each process's own peak, in MB: more than they ever hold at once."""
        peaks: dict[str, int] = {}
        child = subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=subprocess.DEVNULL,
                                 stderr=subprocess.DEVNULL)
        while child.poll() is None:
            family = [str(child.pid)]
            for pid in family:
                try:
                    family += Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
                    peaks[pid] = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0])
                except (OSError, IndexError):
                    continue
            time.sleep(0.01)
        return sum(peaks.values()) * 1024 / 1e6


def settings_of(job: dict) -> list[tuple[str, str]]:
    words = iter(shlex.split(job["command"])[3:])
    return [(word, next(words)) if word in ("-D", "-I", "-o") else word.partition("=")[::2] for word in words]


def peer_flags(peer: str, job: dict) -> list[str]:
    settings = settings_of(job)
    if peer == "glslc":
        flags = [f"-fshader-stage={GLSLC_STAGES.get(job['stage'], job['stage'])}"]
    else:
        model = dict(settings).get("--shader-model", "6.6").replace(".", "_")
        flags = ["-T", f"{PROFILES.get(job['stage'], 'lib')}_{model}", "-E", job["entry"]]
        flags += ["-spirv"] * (job["target"] != "dxil")
        if job["target"] == "dxil" and job["stage"] not in [*PROFILES, "library"]:
            flags += ["-exports", job["entry"], "-auto-binding-space", "0"]
    for key, value in settings:
        if key in ("-D", "-I"):
            flags.append(key + value)
        elif key in VULKANS_ALONE and job["target"] == "dxil":
            continue
        elif key == "--root-signature-define":
            flags += ["-rootsig-define", value]
        elif key == "--target":
            value = CROSS_TARGETS[value][0] if value in CROSS_TARGETS else value
            flags.append(f"--target-env={value}" if peer == "glslc" else f"-fspv-target-env={value}")
        elif key == "--shift":
            flags += [f"-fvk-{value[0]}-shift", *value.split()[1:]]
        elif key == "--16bit-types":
            flags += ["-enable-16bit-types"] * (value == "on")
        elif key == "--dx-position-w":
            flags += ["-fvk-use-dx-position-w"] * (value == "on")
        elif key == "--hlsl-version":
            flags += ["-HV", value]
        elif key == "--layout":
            flags.append(f"-fvk-use-{value}-layout")
        elif key in ("-O", "-Os"):
            flags.append(key if peer == "glslc" else "-O3")
        elif key == "-O0" or key.startswith("-Wno-"):
            flags.append(key)
        elif key not in KILNS_ALONE:
            sys.exit(f"the benchmark cannot spell {key} for {peer}")
    return flags


def peer_rule(peer: str, target: str | None = None) -> str:
    cross = f" && spirv-cross {CROSS_TARGETS[target][1]} $out --output $out.txt" if target in CROSS_TARGETS else ""
    if peer == "glslc":
        return f"  command = glslc $flags $in -o $out -MD -MF $out.d{cross}\n  depfile = $out.d\n  deps = gcc"
    return f"  command = dxc $flags $in -Fo $out{cross}"


def set_up(folder: Path, args: argparse.Namespace) -> Project:
    shutil.copytree(args.shaders, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git"))
    project = Project(folder, args)
    if args.manifest:
        shutil.copy(args.manifest, folder / "kiln.ini")
    elif not (folder / "kiln.ini").exists():
        project.run([args.kiln, "init", "--target=vulkan1.2"])
    if args.target:
        text = re.sub(r"(?m)^targets? *=.*\n", "", (folder / "kiln.ini").read_text())
        model = "shader_model = 6.6\n" * ("import" not in text)
        (folder / "kiln.ini").write_text(f"[project]\ntargets = {args.target}\n{model}{text}")
    project.run(project.build, check=False)
    leave_out(project, [job for job in project.jobs() if not (folder / job["output"]).exists()], "Kiln")
    return project


def leave_out(project: Project, jobs: list[dict], rejecter: str) -> None:
    manifest = project.folder / "kiln.ini"
    text = manifest.read_text()
    for shader, source in sorted({(job["shader"], job["source"]) for job in jobs}):
        print(f"left out, as {rejecter} rejects it: {source}")
        text = text.replace(f"[shader {shader}]\n", f'[shader {shader}]\nsource = "!{source}"\n')
    manifest.write_text(text)


def time_peer(project: Project) -> float:
    """One cold build. Sources that the peer rejects leave the project, and then the rest is timed again."""
    peer = project.args.peer
    for _ in range(2):
        jobs = project.jobs()
        project.discard(".peer")
        project.write_peer_ninja(peer_rule(peer, project.args.target), [(job["source"], peer_flags(peer, job)) for job in jobs])
        start = time.perf_counter()
        project.run(project.ninja, check=False)
        seconds = time.perf_counter() - start
        rejected = [job for index, job in enumerate(jobs) if not (project.folder / f".peer/out/{index}.spv").exists()]
        if not rejected:
            return seconds
        if len(rejected) == len(jobs):
            project.run(project.ninja)  # fails with the peer's message
        leave_out(project, rejected, "the peer")
    sys.exit("the peer rejects jobs that cannot be left out")


def show(work: str, kiln: float, peer: float | None) -> None:
    comparison = f"  peer {peer * 1e3:10.1f} ms  {peer / kiln:7.1f}x" if peer else ""
    print(f"{work:<34} kiln {kiln * 1e3:9.1f} ms{comparison}", flush=True)


def run_build(folder: Path, args: argparse.Namespace) -> None:
    project = set_up(folder, args)
    peer = time_peer(project) if args.peer else None
    project.run(project.build)
    print(f"{len(project.jobs())} jobs")
    show("cold", project.time(project.build, project.make_cold), peer)
    show("outputs deleted, cache warm", project.time(project.build, lambda: project.discard("build")), peer)
    show("nothing to do", project.time(project.build), project.time(project.ninja) if args.peer else None)
    show("cold, under a bare Ninja", project.time(project.bare_ninja, project.make_cold_for_ninja), peer)
    project.make_cold()
    print(f"memory, cold: {project.peak_memory(project.build):.0f} MB")


def processor_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def compare_shipping(project: Project) -> None:
    """One cold build of each, of a project that Kiln's own compiler has built. Their bytes must be the same."""
    folder = project.folder
    project.args.peer, project.args.runs = "dxc", 1
    start = processor_seconds()
    peer = time_peer(project)
    middle = processor_seconds()
    jobs = project.jobs()
    with (folder / "kiln.ini").open("a") as manifest:
        manifest.write("\n[project]\ncompiler = dxc\n")
    project.make_cold()
    show(f"{len(jobs)} jobs, cold, by DXC", project.time(project.build), peer)
    print(f"processor time: kiln {processor_seconds() - middle:.1f} s, peer {middle - start:.1f} s")
    different = [job["output"] for index, job in enumerate(jobs) if job["target"] not in CROSS_TARGETS and
                 (folder / job["output"]).read_bytes() != (folder / f".peer/out/{index}.spv").read_bytes()]
    show("outputs deleted, cache warm", project.time(project.build, lambda: project.discard("build")), peer)
    if different:
        sys.exit("\n".join(["these differ from what DXC's command line gives:", *different]))


def run_ship(folder: Path, args: argparse.Namespace) -> None:
    compare_shipping(set_up(folder, args))


def run_equal(folder: Path, args: argparse.Namespace) -> None:
    """Both options' values are read, so only a preprocessor can tell that QUALITY may change nothing."""
    (folder / "lit_ps.hlsl").write_text(LIT_SHADER % (2 if args.all_differ else 1))
    values = ", ".join(map(str, range(args.count // 2)))
    (folder / "kiln.ini").write_text(f"[shader lit]\nsource = lit_ps.hlsl\ntargets = {args.target}\nshader_model = 6.6\n"
                                     f"option.QUALITY = 1, 2\noption.SEED = {values}\n")
    compare_shipping(Project(folder, args))


def run_single(folder: Path, args: argparse.Namespace) -> None:
    project = set_up(folder, args)
    jobs = project.jobs()
    kiln = peer = floor = 0.0
    sample = random.Random(0).sample(jobs, min(args.sample, len(jobs)))
    for job in sample:
        words = [*peer_flags(args.peer, job), job["source"], "-o" if args.peer == "glslc" else "-Fo", "out.spv"]
        remove_output = functools.partial((folder / "out.spv").unlink, missing_ok=True)
        peer += project.time([args.peer, *words], remove_output)
        kiln += project.time([args.kiln, args.peer, *words], remove_output)
        floor += project.time_in_libraries([["glslc", *words]]) if args.peer == "glslc" else 0
    show(f"one process, mean of {len(sample)} jobs", kiln / len(sample), peer / len(sample))
    if floor:
        print(f"{kiln / floor:.2f} of the floor, which is {floor / len(sample) * 1e3:.1f} ms")


def run_alone(folder: Path, args: argparse.Namespace) -> None:
    project = set_up(folder, args)
    print(project.run(project.build, check=False), end="")
    check_alone(project)


def check_alone(project: Project) -> None:
    folder, args = project.folder, project.args

    def differs(job: dict) -> bool:
        output, alone = folder / job["output"], folder / (job["output"] + ".alone")
        words = shlex.split(job["command"])[1:-1]
        project.run([args.kiln, *words, str(alone), "--reflection", f"{alone}.json"], check=False)
        pairs = [(output, alone), (folder / job["reflection"], Path(f"{alone}.json"))]
        return any(a.exists() != b.exists() or a.exists() and a.read_bytes() != b.read_bytes() for a, b in pairs)

    jobs = project.jobs()
    with ThreadPoolExecutor(args.jobs) as pool:
        different = [job["output"] for job, verdict in zip(jobs, pool.map(differs, jobs)) if verdict]
    print(f"{len(jobs) - len(different)} of {len(jobs)} equal the job compiled alone", *different, sep="\n")
    sys.exit(1 if different else 0)


def write_scaled_project(folder: Path, job_count: int, permutations: int) -> None:
    (folder / "common.glsl").write_text("layout(binding = 0) buffer Data { uint values[]; };\n")
    for index in range(job_count // permutations):
        source = folder / f"shaders/{index // 100}/{index}.comp"
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(f'#version 450\n#include "../../common.glsl"\nvoid main() {{ values[{index}] = VALUE; }}\n')
    values = ", ".join(map(str, range(permutations)))
    (folder / "kiln.ini").write_text(f"[shader all]\nsource = shaders/**/*.comp\noption.VALUE = {values}\n")


def run_scale(folder: Path, args: argparse.Namespace) -> None:
    write_scaled_project(folder, args.count, args.permutations)
    project = Project(folder, args)
    start = time.perf_counter()
    memory = project.peak_memory(project.build)
    print(f"{args.count} jobs, cold: {time.perf_counter() - start:.1f} s, {memory:.0f} MB")
    # Ninja's no-op does not depend on the command, so its one cold build gets one that only writes the two files.
    jobs = project.jobs()
    rule = '  command = : $flags > $out; echo "$out: $in common.glsl" > $out.d\n  depfile = $out.d\n  deps = gcc'
    project.write_peer_ninja(rule, [(job["source"], peer_flags("glslc", job)) for job in jobs])
    project.run(project.ninja)
    project.run(project.build)
    show("nothing to do", project.time(project.build), project.time(project.ninja))
    edited = folder / jobs[0]["source"]
    show("one source edited", project.time(project.build, lambda: edited.write_text(edited.read_text() + "\n")), None)
    project.run(project.bare_ninja)
    project.run([args.kiln, "build", "all"])  # which fills Ninja's log, as a cold build under Ninja would
    show("nothing to do, under a bare Ninja", project.time(project.bare_ninja), project.time(project.ninja))


def run_ir(folder: Path, args: argparse.Namespace) -> None:
    text = (Path(__file__).resolve().parents[1] / "llvm/modules/particles.ll").read_text()
    for index in range(args.count):
        (folder / f"{index}.ll").write_text(text.replace("%id, %limit", f"%id, {index + 1}"))
    (folder / "kiln.ini").write_text("[project]\ntargets = vulkan1.3\n[shader all]\nsource = *.ll\n")
    project = Project(folder, args)
    project.write_peer_ninja(f"  command = {args.llc} -O0 -filetype=obj $in -o $out",
                             [(job["source"], []) for job in project.jobs()])
    peer = project.time(project.ninja, lambda: project.discard(".peer/out"))
    show("cold", project.time(project.build, project.make_cold), peer)
    check_alone(project)


def option_parsers() -> tuple[argparse.ArgumentParser, argparse.ArgumentParser]:
    """For any project, and for one of real shaders."""
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--kiln", default=str(Path(__file__).resolve().parents[2] / "build/bin/kiln"))
    common.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    common.add_argument("--runs", type=int, default=7, help="of each timed command but the peer's cold build")
    common.add_argument("--timed-with", default="", metavar="COMMAND", help="goes in front of those commands")
    real = argparse.ArgumentParser(add_help=False, parents=[common])
    real.add_argument("shaders", type=Path, help="a folder, which is copied")
    real.add_argument("--manifest", type=Path, help="for that folder; by default its own, or what `kiln init` writes")
    real.add_argument("--target", help="in place of the manifest's, as dxil, msl or essl")
    return common, real


def run_in_scratch(run: Callable, args: argparse.Namespace) -> None:
    args.kiln = os.path.abspath(shutil.which(args.kiln) or args.kiln)
    with tempfile.TemporaryDirectory(prefix="kiln-benchmark-") as scratch:
        run(Path(scratch), args)


def main() -> None:
    common, real = option_parsers()
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    def add(name: str, run: Callable, parent: argparse.ArgumentParser, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, parents=[parent], help=summary)
        command.set_defaults(run=run)
        return command

    add("build", run_build, real, "cold, warm and idle builds").add_argument("--peer", choices=["glslc", "dxc"])
    add("ship", run_ship, real, "a cold build with `compiler = dxc`, beside Ninja with DXC")
    equal = add("equal", run_equal, common, "the same for a made-up shader, half of whose permutations are equal")
    equal.add_argument("count", type=int)
    equal.add_argument("--target", default="dxil")
    equal.add_argument("--all-differ", action="store_true", help="no two permutations are equal")
    single = add("single", run_single, real, "one process a job")
    single.add_argument("--peer", choices=["glslc", "dxc"], required=True)
    single.add_argument("--sample", type=int, default=40)
    add("alone", run_alone, real, "checks each output of a build against that job compiled alone")
    scale = add("scale", run_scale, common, "a made-up project of many jobs")
    scale.add_argument("count", type=int)
    scale.add_argument("--permutations", type=int, default=1, help="of each source")
    ir = add("ir", run_ir, common, "a made-up project of LLVM IR, beside one llc a Ninja edge")
    ir.add_argument("count", type=int)
    ir.add_argument("--llc", default="llc-22")
    args = parser.parse_args()
    run_in_scratch(args.run, args)


if __name__ == "__main__":
    main()
