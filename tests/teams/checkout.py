"""Scratch copies of a shader folder, built by the real `kiln`."""

from __future__ import annotations

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import KILN, clean_environment  # noqa: E402


def read_arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shaders", type=Path, help="a folder, which is copied with its parent's headers")
    parser.add_argument("--manifest", type=Path, required=True)
    parser.add_argument("--runs", type=int, default=3)
    return parser.parse_args()


class Checkout:
    """In a folder of its own, with no outputs and an empty cache."""

    def __init__(self, scratch: Path, args: argparse.Namespace, **variables: str):
        home = Path(tempfile.mkdtemp(dir=scratch))
        self.root = shutil.copytree(args.shaders, home / "shaders")
        for header in args.shaders.resolve().parent.glob("*.h"):
            shutil.copy(header, home)
        shutil.copy(args.manifest, self.root / "kiln.ini")
        self.environment = {**clean_environment(home / "cache"), **variables}
        self.seconds, self.text = 0.0, ""

    def build(self, *words: str, meanwhile=lambda: None) -> Checkout:
        start = time.perf_counter()
        with subprocess.Popen([KILN, "build", *words], cwd=self.root, env=self.environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as build:
            meanwhile()
            printed = build.communicate()[0]
        self.seconds = time.perf_counter() - start
        self.text = " | ".join(line for line in printed.splitlines() if line.startswith("kiln: ") and "trace" not in line)
        if build.returncode:
            sys.exit(printed)
        return self

    def outputs(self) -> dict[Path, bytes]:
        return {file.relative_to(self.root): hashlib.sha256(file.read_bytes()).digest()
                for file in self.root.glob("build/shaders/[!.]*/**/*") if file.is_file()}


def show(label: str, builds: list[Checkout], expected: dict | None = None) -> None:
    """Prints the median build, and ends the script unless each has the expected bytes."""
    if expected is not None and any(build.outputs() != expected or not expected for build in builds):
        sys.exit(f"{label}: the outputs differ from a local build's")
    median = sorted(builds, key=lambda build: build.seconds)[len(builds) // 2]
    print(f"{label:32}{median.seconds * 1000:8.0f} ms  {median.text}", flush=True)
