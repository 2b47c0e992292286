#!/usr/bin/env python3
"""Feeds Kiln's readers their seeds or, in a build with libFuzzer, fuzzes them. See README.md."""

from __future__ import annotations

import argparse
import hashlib
import resource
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
    result = subprocess.run([*command, *files], cwd=project, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                            errors="replace")
    if result.returncode:
        print(f"{corpus.name} failed:\n{result.stderr[-6000:]}")
        return False
    accepted = int(result.stdout.split()[-1])
    print(f"{corpus.name}: {accepted} of {len(files)} inputs accepted")
    return accepted > 0


def processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def fuzz(command: list, project: Path, corpus: Path, seconds: int) -> bool:
    """libFuzzer counts wall time, so it is started again until it has had its share of the processor."""
    flags = ["-max_len=16384", "-timeout=120", "-rss_limit_mb=4096", f"-artifact_prefix={corpus}-",
             "-entropic_scale_per_exec_time=1", "-print_final_stats=1", "-close_fd_mask=3"]
    end = processor_seconds() + seconds
    while (left := end - processor_seconds()) > 0:
        time = f"-max_total_time={max(int(left) + 1, seconds // 4)}"
        if subprocess.run([*command, *flags, time, corpus], cwd=project, stdin=subprocess.DEVNULL).returncode:
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=lambda text: Path(text).resolve())
    parser.add_argument("readers", nargs="*", help="all of them, if none is named")
    parser.add_argument("--seconds", type=int, help="how much processor time to fuzz each for")
    parser.add_argument("--longer", nargs="*", default=[], metavar="READER=SECONDS", help="another time for some")
    parser.add_argument("--keep", type=lambda text: Path(text).resolve(), help="the folder for inputs and findings")
    arguments = parser.parse_args()
    programs = programs_by_reader(arguments.build)
    longer = {reader: int(seconds) for reader, seconds in (pair.split("=") for pair in arguments.longer)}
    passed = {}
    with tempfile.TemporaryDirectory(prefix="kiln-fuzz-") as scratch:
        seeds = Seeds(arguments.build / "bin/kiln", Path(scratch, "project"))
        for reader in arguments.readers or programs:
            corpus = (arguments.keep or Path(scratch, "inputs")) / reader
            project = shutil.copytree(seeds.project, Path(scratch, reader))
            write_seeds(getattr(seeds, reader)(), corpus)
            command = [programs[reader], f"--reader={reader}"]
            passed[reader] = (fuzz(command, project, corpus, longer.get(reader, arguments.seconds)) if arguments.seconds
                              else replay(command, project, corpus))
    for reader, has_passed in passed.items():
        print(f"{reader}: {'passed' if has_passed else 'FAILED'}")
    return 0 if all(passed.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
