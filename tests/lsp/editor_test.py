"""Each test gets an empty folder, and a server that must end in good order."""

from __future__ import annotations

import os
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

from client import Client, offset

KILN = os.path.abspath(os.environ.get("KILN", Path(__file__).resolve().parents[2] / "build/bin/kiln"))


def compute(body: str = "", head: str = "") -> str:
    return f"{head}\nRWStructuredBuffer<float> results;\n[numthreads(1, 1, 1)] void main() {{\n    {body}\n}}\n"


class EditorTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="kiln-lsp-")
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name).resolve() / "my gäme"
        self.root.mkdir()

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())

    def start(self, files: dict[str, str], *opened: str, **options: object) -> Client:
        self.write(files)
        client = self.client = Client(KILN, self.root, options)
        self.addCleanup(lambda: self.assertEqual(client.end(), 0))
        for name in opened:
            client.open(name, language={".ini": "ini", ".glsl": "glsl"}.get(Path(name).suffix, "hlsl"))
        return client

    def name_of(self, uri: str) -> str:
        return os.path.relpath(unquote(uri.removeprefix("file://")), self.root)

    def text_of(self, name: str) -> str:
        return self.client.texts[name] if name in self.client.texts else (self.root / name).read_bytes().decode()

    def covered(self, name: str, span: dict) -> str:
        text = self.text_of(name)
        return text[offset(text, span["start"]):offset(text, span["end"])]

    def place(self, location: dict) -> str:
        """As in "sky.hlsl:3 name"."""
        name = self.name_of(location["uri"])
        return f"{name}:{location['range']['start']['line'] + 1} {self.covered(name, location['range'])}".strip()

    def problems(self, name: str) -> list[tuple[str, str]]:
        """The underlined text and the message of each."""
        return [(self.covered(name, each["range"]), each["message"]) for each in self.client.diagnostics(name)]

    def assert_problem(self, name: str, text: str, pattern: str) -> None:
        problems = self.problems(name)
        self.assertEqual([each[0] for each in problems], [text], problems)
        self.assertRegex(problems[0][1], pattern)
