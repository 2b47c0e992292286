"""Kiln and DXC, each as something that turns a program into messages and code."""

from __future__ import annotations

import hashlib
import pickle
import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from case_files import Program

# What `kiln dxc` starts from.
DEFAULTS = ["--checked-bindings=off", "--debug-variables=off"]
INCLUDE = f"-I{Path(__file__).resolve().parents[1]}"


@dataclass
class Output:
    messages: str
    code: bytes


class Kiln:
    def __init__(self, server: Path):
        self.server = server
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen([self.server], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def stop(self) -> int:
        self.process.communicate()
        return self.process.returncode

    def read_field(self) -> bytes:
        size, = struct.unpack("<I", self.process.stdout.read(4))
        return self.process.stdout.read(size)

    def ask(self, verb: str, detail: str, content: bytes) -> Output:
        self.process.stdin.write(b"".join(struct.pack("<I", len(field)) + field
                                          for field in (verb.encode(), detail.encode(), content)))
        self.process.stdin.flush()
        try:
            return Output(self.read_field().decode(errors="replace"), self.read_field())
        except struct.error:
            status = self.stop()
            self.start()
            return Output(f"error: the server ended with status {status}", b"")

    def compile(self, program: Program) -> Output:
        target = "--target=vulkan1.0" if "-spirv" in program.flags else "--target=dxil"
        flags = [*DEFAULTS, INCLUDE, target, *(flag for flag in program.flags if flag != "-spirv")]
        return self.ask("compile", "\n".join(flags), program.source.encode())

    def listing(self, container: bytes, part: str) -> str:
        output = self.ask("list", part, container)
        assert not output.messages, output.messages
        return output.code.decode(errors="replace")


def validator_flags(program: Program) -> list[str]:
    """DXC would write for its own validator, and Kiln writes for 1.8 unless the model needs a later one."""
    if "-spirv" in program.flags or "-validator-version" in program.flags:
        return []
    model = program.flags[program.flags.index("-T") + 1].split("_")[2]
    return ["-validator-version", f"1.{max(int(model), 8)}"] if model.isdigit() else []


class Dxc:
    def __init__(self, command: str, cache: Path | None):
        self.command, self.cache = command, cache

    def run(self, program: Program) -> Output:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "case.hlsl").write_text(program.source)
            command = [self.command, INCLUDE, *validator_flags(program), *program.flags, "case.hlsl", "-Fo", "code"]
            result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=60)
            return Output(result.stderr, b"" if result.returncode else Path(folder, "code").read_bytes())

    def compile(self, program: Program) -> Output:
        if not self.cache or "#include \"" in program.source:
            return self.run(program)
        entry = self.cache / hashlib.sha256(repr(program).encode()).hexdigest()
        if not entry.exists():
            self.cache.mkdir(exist_ok=True)
            entry.write_bytes(pickle.dumps(self.run(program)))
        return pickle.loads(entry.read_bytes())
