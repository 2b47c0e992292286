#!/usr/bin/env python3
"""Feeds Kiln's readers their seeds or, in a build with libFuzzer, fuzzes them. See README.md."""

from __future__ import annotations

import argparse
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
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


def processor_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def fuzz(command: list, project: Path, corpus: Path, seconds: int) -> bool:
    """libFuzzer's own limit is on wall time. SIGUSR1 ends it in good order."""
    flags = ["-max_len=16384", "-timeout=120", "-rss_limit_mb=4096", f"-artifact_prefix={corpus}-",
             "-entropic_scale_per_exec_time=1", "-print_final_stats=1", "-close_fd_mask=3"]
    with subprocess.Popen([*command, *flags, corpus], cwd=project, stdin=subprocess.DEVNULL) as process:
        while process.poll() is None and processor_seconds(process.pid) < seconds:
            time.sleep(1)
        process.send_signal(signal.SIGUSR1)
    return process.returncode == 0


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
