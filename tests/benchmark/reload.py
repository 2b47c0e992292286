#!/usr/bin/env python3
"""Times a save's way to a game that holds the new module, beside rerunning Ninja. See docs/benchmarks.md."""

from __future__ import annotations

import argparse
import itertools
import math
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "watch"))
from benchmark import Project, peer_flags, peer_rule  # noqa: E402
from watching import KILN, PROBE, SOCKET, Speaker, save_by_renaming  # noqa: E402
from harness import glsl, hlsl  # noqa: E402

SAVES = {"in place": Path.write_text, "by rename": save_by_renaming}
NUMBERS = itertools.count(2)  # every save is new, so that the cache never serves one


class Subject:
    """A shader of one job, and how to edit it so that its module changes."""

    def __init__(self, name: str, source: Path, peer: str, text: Callable[[int], str], keys: str = ""):
        self.name, self.source, self.peer, self.text = name, source, peer, text
        self.section = f"[shader {name}]\nsource = {source}\nstage = compute\n{keys}\n"


def fsr2_subject(folder: Path, language: str, peer: str) -> Subject:
    source = Path(f"fsr2/ffx_fsr2_accumulate_pass.{language}")
    text = (folder / source).read_text()
    manifest = (Path(__file__).parent / f"manifests/fsr2-{language}.ini").read_text().split("[project]")[1].split("[")[0]
    keys = re.sub(r"option\.(\w+) = 0, 1", r"define = \1=1", manifest).replace("stage = compute\n", "")
    return Subject(f"fsr2_{language}", source, peer, lambda n: text.replace("Accumulate(", f"Accumulate({n} + "),
                   keys + "define = FFX_HALF=0")


def write_project(folder: Path, args: argparse.Namespace) -> list[Subject]:
    subjects = [Subject("small_glsl", Path("shaders/0/small.comp"), "glslc", lambda n: glsl(str(n))),
                Subject("small_hlsl", Path("shaders/0/small.hlsl"), "dxc", lambda n: hlsl(str(n)))]
    if args.fsr2:
        shutil.copytree(args.fsr2, folder / "fsr2")
        subjects += [fsr2_subject(folder, "glsl", "glslc"), fsr2_subject(folder, "hlsl", "dxc")]
    for index in range(args.count // args.permutations):
        source = folder / f"shaders/{index // 100}/{index}_cs.hlsl"
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(hlsl(str(index)))
    for subject in subjects:
        (folder / subject.source).write_text(subject.text(1))
    values = ", ".join(map(str, range(args.permutations)))
    (folder / "kiln.ini").write_text(f"[shader rest]\nsource = shaders/**/*_cs.hlsl\noption.VALUE = {values}\n" +
                                     "".join(subject.section for subject in subjects))
    return subjects


def percentile(times: list[float], share: float = 0.95) -> float:
    return sorted(times)[math.ceil(len(times) * share) - 1] * 1e3


def time_peer(project: Project, subject: Subject, jobs: list[dict]) -> float:
    """Edges that never run again only write their output, since Ninja's time does not depend on their commands."""
    job = next(job for job in jobs if job["shader"] == subject.name)
    rest = "".join(f"build .peer/out/rest{index}: touch {other['source']}\n"
                   for index, other in enumerate(jobs) if other["shader"] == "rest")
    project.write_peer_ninja(f"{peer_rule(subject.peer)}\nrule touch\n  command = : > $out\n{rest}",
                             [(job["source"], peer_flags(subject.peer, job))])
    project.run(project.ninja)
    times = []
    for _ in range(project.args.runs):
        time.sleep(0.01)  # Ninja misses a save within its clock's tick
        (project.folder / subject.source).write_text(subject.text(next(NUMBERS)))
        start = time.perf_counter()
        project.run(project.ninja)
        times.append(time.perf_counter() - start)
    return percentile(times)


def edit(project: Project, subject: Subject, game: Speaker, save: Callable) -> float:
    text = subject.text(next(NUMBERS))
    start = time.monotonic_ns()
    save(project.folder / subject.source, text)
    return (game.until("reloaded")["time"] - start) / 1e9


def resident_megabytes(watcher: Speaker) -> str:
    pid = watcher.process.pid
    family = [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    sizes = [int(Path(f"/proc/{each}/status").read_text().split("VmRSS:")[1].split()[0]) * 1024 / 1e6 for each in family]
    return f"watcher {sizes[0]:.1f} MB, workers {sum(sizes[1:]):.1f} MB"


def measure(project: Project, subject: Subject, watcher: Speaker) -> None:
    game = Speaker([PROBE, "game.kiln", subject.name, SOCKET], project.folder, project.environment)
    game.until("started")
    for way, save in SAVES.items():
        times = []
        for _ in range(project.args.runs + 1):
            times.append(edit(project, subject, game, save))
            watcher.until("idle")
        print(f"{subject.name}, {way}: first {times[0] * 1e3:.1f} ms, then median {percentile(times[1:], 0.5):.2f} ms, "
              f"95th {percentile(times[1:]):.2f} ms", flush=True)
    for count in range(1, project.args.edits + 1):
        edit(project, subject, game, save_by_renaming)
        if count % max(project.args.edits // 5, 1) == 0:
            print(f"  after {count} edits: {resident_megabytes(watcher)}", flush=True)
    game.end()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="of other jobs in the project")
    parser.add_argument("--permutations", type=int, default=1, help="of each of their sources")
    parser.add_argument("--fsr2", type=Path, help="its shaders folder")
    parser.add_argument("--peers", action="store_true", help="also times Ninja with glslc and DXC")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--edits", type=int, default=0, help="then makes this many with no pause, and shows memory")
    parser.set_defaults(kiln=KILN, jobs=2)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="kiln-benchmark-") as scratch:
        project = Project(Path(scratch), args)
        subjects = write_project(project.folder, args)
        project.run([KILN, "pack", "-o", "game.kiln", *(subject.name for subject in subjects)])
        project.run(project.build)
        os.sync()  # or the first saves wait while the file system writes that build out
        watcher = Speaker([KILN, "watch", "--json", "-j2"], project.folder, project.environment)
        try:
            watcher.until("ready")
            for subject in subjects:
                while not watcher.lines.empty():
                    watcher.lines.get()
                measure(project, subject, watcher)
        finally:
            watcher.end()
        jobs = project.jobs() if args.peers else []
        for subject in subjects if args.peers else []:
            print(f"{subject.name}, Ninja and {subject.peer}: 95th {time_peer(project, subject, jobs):.1f} ms", flush=True)


if __name__ == "__main__":
    main()
