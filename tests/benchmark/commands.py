#!/usr/bin/env python3
"""Times Kiln's other commands and libkiln on a project, each beside its peer or a floor. See docs/benchmarks.md."""

from __future__ import annotations

import argparse
import ctypes
import shlex
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from benchmark import CROSS_TARGETS, Project, option_parsers, peer_flags, run_in_scratch, set_up


def compare(project: Project, work: str, ours: str, theirs: str, before=lambda: None, floor: bool = False,
            same_libraries: bool = False) -> None:
    """The parts of a peer's pipeline are timed apart, with no shell around them."""
    words = [project.args.kiln, *shlex.split(ours)]
    for command in [words, *map(shlex.split, theirs.split(" && "))] if work.startswith(" ") else []:
        if subprocess.run(command, cwd=project.folder, env=project.environment, capture_output=True).returncode:
            print(f"{work:<28} {Path(command[0]).name} does not take this shader")
            return
    kiln = project.time(words, before)
    other = sum(project.time(shlex.split(part), before) for part in theirs.split(" && "))
    verdict = f"{kiln / other:5.2f} of the floor" if floor else f"{other / kiln:5.1f}x"
    if same_libraries:
        least = project.time_in_libraries([shlex.split(part) for part in theirs.split(" && ")])
        verdict += f"  {kiln / least:5.2f} of the floor, which is {least * 1e3:.2f} ms"
    print(f"{work:<28} kiln {kiln * 1e3:8.2f} ms  other {other * 1e3:9.2f} ms  {verdict}", flush=True)


def time_project_commands(project: Project, jobs: list[dict]) -> None:
    folder, kiln, peer = project.folder, project.args.kiln, project.args.peer
    project.write_peer_ninja(f"  command = {peer} -M $flags $in", [(job["source"], peer_flags(peer, job)) for job in jobs])
    compare(project, "--version", "--version", "true", floor=True)
    compare(project, "list --json", "list --json", "ninja -f .peer/build.ninja -t compdb")
    runs, project.args.runs = project.args.runs, 1
    compare(project, "graph", "graph", shlex.join(project.ninja))
    project.args.runs = runs
    compare(project, "clean", "clean", "rm -r build", lambda: project.run(project.build), floor=True)
    project.run(project.build)
    archive = "tar -I 'zstd -19 -T0' -cf all.tzst --exclude=.kiln build"
    compare(project, "pack", "pack -o all.kiln", archive, lambda: (folder / "all.kiln").unlink(missing_ok=True))
    project.run([kiln, "pack", "-o", "all.kiln"])
    compare(project, "inspect BUNDLE", "inspect all.kiln", "tar tf all.tzst")
    compare(project, "inspect --verify", "inspect all.kiln --verify", "zstd -t all.tzst", floor=True)
    compare(project, "inspect --extract", "inspect all.kiln --extract x", "tar xf all.tzst --one-top-level=x",
            lambda: project.discard("x"), floor=True)
    manifest = (folder / "kiln.ini").read_text()
    project.make_cold()
    floor = project.time([kiln, "build", "-j1", "--no-cache"], project.make_cold)
    init = project.time([kiln, "init"], (folder / "kiln.ini").unlink)
    print(f"{'init':<28} kiln {init * 1e3:8.2f} ms  other {floor * 1e3:9.2f} ms  {init / floor:5.2f} of the floor  (build -j1)")
    (folder / "kiln.ini").write_text(manifest)


def time_module_commands(project: Project, job: dict) -> None:
    peer = project.args.peer
    alone = [*peer_flags(peer, job), job["source"], "-o" if peer == "glslc" else "-Fo", "m.spv"]
    project.run([project.args.kiln, peer, *alone])
    project.run([project.args.kiln, "compile", "m.spv", f"--target={job['target']}", "--emit=spirv-text", "-o", "m.spvasm"])
    print(f"{job['source']}, {(project.folder / 'm.spv').stat().st_size} bytes:")
    target, validate = f"--target={job['target']}", "spirv-val --scalar-block-layout m.spv"
    compare(project, f"  {peer}", shlex.join([peer, *alone[:-1], "o"]), shlex.join([peer, *alone[:-1], "o"]))
    for work, ours, theirs in [
        ("inspect MODULE", "inspect m.spv", f"{validate} && spirv-cross --reflect --output o m.spv"),
        ("compile, from SPIR-V text", f"compile m.spvasm {target} -o o", f"spirv-as m.spvasm -o o && {validate}"),
        ("compile, to SPIR-V text", f"compile m.spv {target} --emit=spirv-text -o o", f"{validate} && spirv-dis m.spv -o o"),
        ("compile -O", f"compile m.spv {target} -O -o o", f"spirv-opt -O --scalar-block-layout m.spv -o o && {validate}"),
    ]:
        compare(project, f"  {work}", ours, theirs, same_libraries=work != "inspect MODULE")
    compare(project, "  compile, to LLVM IR", "compile m.spv --target=llvm -o m.ll", f"{validate} && {project.args.llvm_as} m.ll -o o", floor=True)
    source = shlex.join(word for word in shlex.split(job["command"])[1:-2] if not word.startswith("--target"))
    for name, (_, flags) in CROSS_TARGETS.items():
        check = f" && glslangValidator -S {job['stage'][:4]} o" * (name == "essl")
        compare(project, f"  compile, to {name}", f"{source} --target={name} -o k",
                f"{shlex.join([peer, *alone])} && spirv-cross {flags} --output o m.spv{check}", same_libraries=bool(check))


class LibraryJob(ctypes.Structure):
    _fields_ = [("path", ctypes.c_char_p), ("content", ctypes.c_void_p), ("content_size", ctypes.c_size_t),
                ("language_and_stage", ctypes.c_int * 2), ("texts", ctypes.c_void_p * 4),
                ("optimize_and_debug_info", ctypes.c_int * 2), ("flags", ctypes.POINTER(ctypes.c_char_p))]


def time_library(project: Project, jobs: list[dict]) -> None:
    """The floor is a build on one core, less its start: what the same jobs cost a warm worker."""
    library = ctypes.CDLL(str(Path(project.args.kiln).parents[1] / "lib/libkiln.so"))
    library.kiln_compiler_create.restype = ctypes.c_void_p
    library.kiln_compile.restype = ctypes.POINTER(ctypes.c_bool)
    floor = project.time([project.args.kiln, "build", "-j1", "--no-cache"], project.make_cold)
    calls = []
    for job in jobs:
        flags = [word.encode() for word in shlex.split(job["command"])[3:-2]]
        calls.append(LibraryJob(job["source"].encode(), flags=(ctypes.c_char_p * (len(flags) + 1))(*flags)))
    times = []
    for _ in range(project.args.runs):
        start = time.perf_counter()
        compiler = ctypes.c_void_p(library.kiln_compiler_create(None))
        for call in calls:
            result = library.kiln_compile(compiler, ctypes.byref(call))
            assert result[0], call.path
            library.kiln_result_destroy(result)
        library.kiln_compiler_destroy(compiler)
        times.append(time.perf_counter() - start)
    ours = statistics.median(times)
    print(f"{'kiln_compile, every job':<28} kiln {ours * 1e3:8.2f} ms  other {floor * 1e3:9.2f} ms  "
          f"{ours / floor:5.2f} of the floor  (build -j1)")


def run(folder: Path, args: argparse.Namespace) -> None:
    project = set_up(folder, args)
    project.run(project.build)
    jobs = project.jobs()
    plain = sorted((job for job in jobs if job["stage"] in ("vertex", "fragment", "compute")),
                   key=lambda job: (folder / job["output"]).stat().st_size)
    for job in plain[len(plain) // 4], plain[-1]:
        time_module_commands(project, job)
    time_library(project, jobs)
    time_project_commands(project, jobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, parents=[option_parsers()[1]])
    parser.add_argument("--peer", choices=["glslc", "dxc"], required=True)
    parser.add_argument("--llvm-as", default=shutil.which("llvm-as-22") or "llvm-as")
    run_in_scratch(run, parser.parse_args())


if __name__ == "__main__":
    main()
