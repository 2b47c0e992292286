"""Compiles to DXIL and reads the result back. Where DXC's validator `dxv` is in PATH, it judges each container too."""

from __future__ import annotations

import os
import re
import shutil
import struct
import subprocess
import sys
from functools import cached_property
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from harness import ProjectTest  # noqa: E402

PROGRAM_HEADER_SIZE = 24
NO_LIST = 0xFFFFFFFF


def run_llvm(tool: str, bitcode: bytes, *words: str) -> str:
    folder = os.environ.get("LLVM_TOOLS")
    command = [f"{folder}/{tool}" if folder else f"{tool}-22", *words, "-"]
    result = subprocess.run(command, input=bitcode, capture_output=True)
    assert result.returncode == 0 and b"invalid debug info" not in result.stderr, result.stderr.decode()
    return result.stdout.decode(errors="replace")


def words_of(data: bytes) -> list[int]:
    return list(struct.unpack_from(f"<{len(data) // 4}I", data))


def tags_of(node: list) -> dict:
    """Of a node in which each tag is followed by its value."""
    return dict(zip(node[::2], node[1::2]))


def set_bits(number: int) -> list[int]:
    return [bit for bit in range(64) if number >> bit & 1]


class Bitcode:
    def __init__(self, data: bytes):
        self.data = data

    @cached_property
    def dump(self) -> str:
        """The blocks and records, by llvm-bcanalyzer."""
        return run_llvm("llvm-bcanalyzer", self.data, "--dump")

    def records(self, name: str) -> list[list[int]]:
        """The operands of each record that the dump calls so."""
        return [[int(number) for number in re.findall(r" op\d+=(-?\d+)", operands)]
                for operands in re.findall(rf"<{name}( [^>]*|)/>", self.dump)]

    @cached_property
    def text(self) -> str:
        """The verified module as today's LLVM prints it, so with opaque pointers."""
        return run_llvm("opt", self.data, "-S", "-data-layout=e-p:32:32", "-mtriple=unknown", "-passes=verify")

    def calls(self, family: str) -> list[list[str]]:
        """The arguments of each call to dx.op.FAMILY, without their types. The first is the operation's number."""
        found = re.findall(rf"call [^@]*@dx\.op\.{re.escape(family)}(?:\.[^(]*)?\((.*)\)", self.text)
        return [[argument.split(" ", 1)[1] for argument in re.split(r", (?![^{(]*[})])", call)] for call in found]

    def metadata(self, name: str) -> list:
        """A named list of nodes, as nested lists of numbers, strings, None, and other values' spellings."""
        nodes = dict(re.findall(r"^!(\S+) = (?:distinct )?!\{(.*)\}$", self.text, re.M))

        def read(item: str):
            if item.startswith('!"'):
                return re.sub(r"\\([0-9A-F]{2})", lambda match: chr(int(match[1], 16)), item[2:-1])
            if item.startswith("!"):
                return [read(part.strip()) for part in re.findall(r'(?:"[^"]*"|[^,])+', nodes.get(item[1:], ""))]
            value = re.sub(r"^\S+ ", "", item)
            return int(value) if re.fullmatch(r"-?\d+", value) else {"null": None, "true": 1, "false": 0}.get(value, value)

        return read(f"!{name}")


class Container(Bitcode):
    """`parts` has each part's content by name, in order. As a Bitcode it is the DXIL part's."""

    def __init__(self, whole: bytes):
        magic, version, size, count = struct.unpack_from("<4s16xIII", whole)
        assert (magic, version, size) == (b"DXBC", 1, len(whole))
        self.whole = whole
        self.parts: dict[str, bytes] = {}
        for start in struct.unpack_from(f"<{count}I", whole, 32):
            name, length = struct.unpack_from("<4sI", whole, start)
            self.parts[name.decode()] = whole[start + 8:][:length]
        super().__init__(self.parts.get("DXIL", b"")[PROGRAM_HEADER_SIZE:])

    def words(self, part: str) -> list[int]:
        return words_of(self.parts[part])

    def bitcode(self, part: str) -> Bitcode:
        """Of STAT or ILDB."""
        return Bitcode(self.parts[part][PROGRAM_HEADER_SIZE:])


class RuntimeData:
    def __init__(self, part: bytes):
        self.parts = {}
        for offset in words_of(part)[2:2 + words_of(part)[1]]:
            kind, size = struct.unpack_from("<II", part, offset)
            self.parts[kind] = part[offset + 8:offset + 8 + size]

    def text(self, offset: int) -> str:
        return self.parts[1][offset:self.parts[1].index(0, offset)].decode()

    def items(self, offset: int) -> list[int]:
        words = words_of(self.parts[2])[offset:] if offset != NO_LIST else [0]
        return words[1:1 + words[0]]

    def rows(self, kind: int) -> list[list[int]]:
        count, size, *words = words_of(self.parts[kind])
        return [words[row * size // 4:(row + 1) * size // 4] for row in range(count)]

    @property
    def functions(self) -> dict[str, dict]:
        resources = [self.text(row[6]) for row in self.rows(3)] if 3 in self.parts else []
        return {self.text(row[1]): {"link": self.text(row[0]), "resources": [resources[i] for i in self.items(row[2])],
                                    "imports": [self.text(name) for name in self.items(row[3])], "kind": row[4],
                                    "sizes": row[5:7], "kinds": row[9], "model": row[10] & 0xFF, "waves": row[11]}
                for row in self.rows(4)}


class DxilTest(ProjectTest):
    def compile(self, source: str, profile: str, *flags: str) -> Container:
        """HLSL, through `kiln dxc`."""
        self.write("a.hlsl", source)
        self.kiln("dxc", "-T", profile, *flags, "a.hlsl", "-Fo", "a.dxil")
        return self.container("a.dxil")

    def compile_file(self, name: str, source: str, *words: str) -> Container:
        """Any language, through `kiln compile`."""
        self.write(name, source)
        self.kiln("compile", name, "--target", "dxil", *words, "-o", "a.dxil")
        return self.container("a.dxil")

    def refusal(self, source: str, profile: str, *flags: str) -> str:
        """The messages for HLSL that must not compile. The file is a.hlsl."""
        self.write("a.hlsl", source)
        return self.kiln("dxc", "-T", profile, *flags, "a.hlsl", "-Fo", "a.dxil", status=1)

    def container(self, path: str) -> Container:
        container = Container(self.read(path))
        if container.data and shutil.which("dxv"):
            signed = self.scratch / "signed.dxil"
            self.run_program("dxv", path, "-o", str(signed))
            self.assertEqual(signed.read_bytes(), container.whole, "dxv signs it differently")
        return container
