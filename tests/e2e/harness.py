"""Each test gets an empty project folder and an empty cache, and drives the real `kiln` in them."""

from __future__ import annotations

import fcntl
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

KILN = os.path.abspath(os.environ.get("KILN", Path(__file__).resolve().parents[2] / "build/bin/kiln"))


def glsl(value: str = "1", head: str = "") -> str:
    return (f"#version 450\n{head}\nlayout(binding = 0) buffer Results {{ uint result; }};\n"
            f"void main() {{ result = {value}; }}\n")


def hlsl(value: str = "1", head: str = "") -> str:
    return (f"// HLSL\n{head}\nRWStructuredBuffer<uint> results;\n"
            f"[numthreads(1, 1, 1)] void main() {{ results[0] = {value}; }}\n")


def assembly(size: int = 1) -> str:
    """A module that costs next to nothing to build."""
    return ('OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main "main"\n'
            f"OpExecutionMode %main LocalSize {size} 1 1\n%void = OpTypeVoid\n%type = OpTypeFunction %void\n"
            "%main = OpFunction %void None %type\n%block = OpLabel\nOpReturn\nOpFunctionEnd\n")


def clean_environment(cache: Path) -> dict[str, str]:
    """With none of the user's own settings for Kiln, and no Make above."""
    kept = {name: value for name, value in os.environ.items()
            if not name.startswith(("KILN_SHARED_CACHE", "KILN_CACHE", "KILN_TIME_LIMIT", "MAKEFLAGS"))}
    return {**kept, "KILN_CACHE_DIR": str(cache), "no_proxy": "127.0.0.1"}


def processes_in(folder: Path) -> dict[int, str]:
    """The command line of each living process whose working folder is there or below."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(process / "cwd").startswith(str(folder)):
                found[int(process.name)] = (process / "cmdline").read_bytes().replace(b"\0", b" ").decode(errors="replace")
        except OSError:
            continue
    return found


def wait_until(condition, seconds: float = 30) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.005)
    return True


class HeldFile:
    """Whoever opens the file waits until this is closed. It is a lease, such as a file server takes."""

    def __init__(self, path: Path) -> None:
        self.file = path.open()
        fcntl.fcntl(self.file, fcntl.F_SETSIG, signal.SIGURG)  # which is ignored, as SIGIO is not
        fcntl.fcntl(self.file, fcntl.F_SETLEASE, fcntl.F_WRLCK)

    def wait_for_reader(self) -> bool:
        waiting = rf":{os.fstat(self.file.fileno()).st_ino} .*\n\d+: +-> LEASE"
        return wait_until(lambda: re.search(waiting, Path("/proc/locks").read_text()))

    def close(self) -> None:
        self.file.close()


class ProjectTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="kiln-test-")
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        self.root = self.scratch / "project"
        self.root.mkdir()
        self.cache = self.scratch / "cache"
        self.environment = clean_environment(self.cache)

    def write(self, path: str, content: str | bytes) -> Path:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def read(self, path: str) -> bytes:
        return (self.root / path).read_bytes()

    def start(self, *command: str) -> subprocess.Popen:
        process = subprocess.Popen(command, cwd=self.root, env=self.environment, stdout=subprocess.PIPE,
                                   stderr=subprocess.STDOUT, text=True, errors="replace")
        self.addCleanup(process.kill)
        return process

    def read_until(self, process: subprocess.Popen, text: str) -> None:
        while text not in process.stdout.readline():
            self.assertIsNone(process.poll())

    def finish(self, process: subprocess.Popen, status: int = 0) -> str:
        text = process.communicate(timeout=120)[0]
        self.assertEqual(process.returncode, status, text)
        self.assertNotRegex(text, "Sanitizer|runtime error")
        return text

    def run_program(self, *command: str, status: int = 0) -> str:
        return self.finish(self.start(*command), status)

    def kiln(self, *words: str, status: int = 0) -> str:
        return self.run_program(KILN, *words, status=status)

    def jobs(self, *words: str) -> list[dict]:
        return [json.loads(line) for line in self.kiln("list", "--json", *words).split("\n") if line.startswith("{")]

    def outputs(self, folder: str = "build/shaders") -> dict[str, bytes]:
        """Every file in the output folder but Ninja's and Kiln's own."""
        return {str(file.relative_to(self.root)): file.read_bytes() for file in (self.root / folder).rglob("*")
                if file.is_file() and ".kiln" not in file.parts and file.name != "build.ninja"}

    def compiled_alone(self, *words: str) -> dict[str, bytes]:
        """What the output folder should hold, by `kiln compile`, which has no state and no cache."""
        expected = {}
        module, reflection = self.scratch / "alone.spv", self.scratch / "alone.json"
        for job in self.jobs(*words):
            self.kiln(*shlex.split(job["command"])[1:-1], str(module), "--reflection", str(reflection))
            expected[job["output"]], expected[job["reflection"]] = module.read_bytes(), reflection.read_bytes()
        return expected

    def disassembly(self, path: str) -> str:
        return self.kiln("compile", path, "--target", "spv1.6", "--emit", "spirv-text", "-o", "-")

    def has_the_systems_shaderc(self) -> bool:
        """Only then does the system's glslc write the same bytes."""
        return re.search(r"shaderc \d+\.\d+", self.kiln("--version"))[0] in self.run_program("glslc", "--version")

    def start_afresh(self) -> None:
        """As on another machine: the same files in another folder, with no outputs and an empty cache."""
        shutil.rmtree(self.root / "build", ignore_errors=True)
        shutil.rmtree(self.cache, ignore_errors=True)
        self.root = self.root.rename(tempfile.mkdtemp(dir=self.scratch))

    def cache_entries(self) -> list[Path]:
        return [file for file in self.cache.rglob("*") if re.fullmatch("[0-9a-f]{32}", file.name)]

    @staticmethod
    def count(summary: str, what: str) -> int:
        match = re.search(rf"(\d+) {what}", "".join(re.findall(r"(?m)^kiln: \d+ jobs?:.*", summary)))
        return int(match[1]) if match else 0
