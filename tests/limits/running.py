"""Runs `kiln` on files in a fresh folder, and tells what that cost."""

from __future__ import annotations

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

KILN = os.path.abspath(os.environ.get("KILN", Path(__file__).resolve().parents[2] / "build/bin/kiln"))


class Run(NamedTuple):
    status: int
    text: str
    seconds: float  # of processor time
    mebibytes: int  # never less than this script has


def run(files: dict[str, str], *words: str) -> Run:
    with tempfile.TemporaryDirectory(prefix="kiln-limits-") as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        with subprocess.Popen([KILN, *words], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                              text=True, env={**os.environ, "KILN_CACHE_DIR": f"{folder}/.cache"}) as process:
            text = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
    return Run(process.returncode, text, usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10)


def compile_first(files: dict[str, str], *flags: str) -> Run:
    return run(files, "compile", next(iter(files)), "--stage=compute", "-o", "out", "--reflection=out.json", *flags)
