#!/usr/bin/env python3
"""Feeds Kiln's readers their seeds or, in a build with libFuzzer, fuzzes them. See README.md."""

from __future__ import annotations

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from seeds import Seeds


def programs_by_reader(build: Path) -> dict[str, Path]:
    programs = [program for name in ("fuzz", "fuzz_llvm") if (program := build / "tests/fuzz" / name).exists()]
    return {reader: program for program in programs for reader in subprocess.check_output(program, text=True).split()}


def write_seeds(seeds: list[str | bytes], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for seed in filter(None, seeds):
        content = seed.encode(errors="replace") if isinstance(seed, str) else seed
        (folder / hashlib.sha1(content).hexdigest()).write_bytes(content)


def replay(command: list, project: Path, corpus: Path) -> bool:
    """Some seeds must be accepted, or the fuzzer would not get past the reader's first check."""
    files = sorted(corpus.iterdir())
    result = subprocess.run([*command, *files], cwd=project, capture_output=True, text=True, errors="replace")
    if result.returncode:
        print(f"{corpus.name} failed:\n{result.stderr[-6000:]}")
        return False
    print(f"{corpus.name}: {int(result.stdout)} of {len(files)} inputs accepted")
    return int(result.stdout) > 0


def fuzz(command: list, project: Path, corpus: Path, seconds: int) -> bool:
    flags = [f"-max_total_time={seconds}", "-max_len=16384", "-timeout=120", "-rss_limit_mb=4096",
             f"-artifact_prefix={corpus}-", "-entropic_scale_per_exec_time=1", "-print_final_stats=1"]
    return subprocess.run([*command, *flags, corpus], cwd=project).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda text: Path(text).resolve())
    parser.add_argument("readers", nargs="*", help="all of them, if none is named")
    parser.add_argument("--seconds", type=int, help="how long to fuzz each")
    parser.add_argument("--keep", type=lambda text: Path(text).resolve(), help="the folder for inputs and findings")
    arguments = parser.parse_args()
    programs = programs_by_reader(arguments.build)
    passed = []
    with tempfile.TemporaryDirectory(prefix="kiln-fuzz-") as scratch:
        seeds = Seeds(arguments.build / "bin/kiln", Path(scratch, "project"))
        for reader in arguments.readers or programs:
            corpus = (arguments.keep or Path(scratch, "inputs")) / reader
            project = shutil.copytree(seeds.project, Path(scratch, reader))
            write_seeds(getattr(seeds, reader)(), corpus)
            command = [programs[reader], f"--reader={reader}"]
            passed.append(fuzz(command, project, corpus, arguments.seconds) if arguments.seconds
                          else replay(command, project, corpus))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
