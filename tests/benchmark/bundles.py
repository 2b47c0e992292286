#!/usr/bin/env python3
"""Measures a project's bundle beside zstd and zip. It needs the `zstd` program. See docs/benchmarks.md."""

import argparse
import io
import json
import re
import shlex
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from benchmark import Project


def zstd_size(*words: object, content: bytes | None = None) -> int:
    return len(subprocess.run(["zstd", "-19", "-qc", *map(str, words)], input=content, capture_output=True, check=True).stdout)


def measure_sizes(folder: Path, jobs: list[dict]) -> None:
    distinct = {(folder / job["output"]).read_bytes(): folder / job["output"] for job in jobs}
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as writer:
        for job in jobs:
            writer.write(folder / job["output"], job["output"])
    size, apart = (folder / "all.kiln").stat().st_size, zstd_size(*distinct.values())
    print(f"{len(jobs)} jobs, {len(distinct)} modules: bundle {size}, each under zstd -19 {apart} ({size / apart:.2f}), "
          f"zip of all jobs {len(archive.getvalue())}, solid {zstd_size(content=b''.join(distinct))}")


def measure_edit(project: Project, pack: list[str], source: Path, edit: list[str]) -> None:
    bundle, old = project.folder / "all.kiln", project.folder / "old.kiln"
    shutil.copy(bundle, old)
    source.write_text(re.sub(*edit, source.read_text(), count=1))
    project.run(pack)
    changed = project.run([pack[0], "inspect", "all.kiln", "--compare", "old.kiln"]).splitlines()[-1]
    patch = zstd_size(f"--patch-from={old}", bundle)
    full, again = project.time(pack, bundle.unlink), project.time(pack, lambda: shutil.copy(old, bundle))
    print(f"{changed}; patch {patch} bytes; full pack {full * 1000:.0f} ms, after the edit {again * 1000:.0f} ms")


def main() -> None:
    build = Path(__file__).resolve().parents[2] / "build"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shaders", type=Path, help="a folder, which is copied")
    parser.add_argument("--manifest", type=Path, required=True)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--edit", nargs=3, metavar=("SOURCE", "PATTERN", "REPLACEMENT"), help="also times a repack")
    parser.add_argument("--timed-with", default="", metavar="COMMAND", help="goes in front of the timed commands")
    parser.set_defaults(kiln=str(build / "bin/kiln"), jobs=2, runs=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="kiln-benchmark-") as scratch:
        folder = Path(shutil.copytree(args.shaders, Path(scratch) / "project", ignore=shutil.ignore_patterns(".git")))
        shutil.copy(args.manifest, folder / "kiln.ini")
        project = Project(folder, args)
        pack = [args.kiln, "pack", "--profile", args.profile, "-o", "all.kiln"]
        project.run(pack)
        measure_sizes(folder, [json.loads(line) for line in project.run([args.kiln, "list", "--json"]).splitlines()])
        print(project.run([*shlex.split(args.timed_with), str(build / "tests/bundles/bundle_timing"), "all.kiln"]), end="")
        if args.edit:
            measure_edit(project, pack, folder / args.edit[0], args.edit[1:])


if __name__ == "__main__":
    main()
