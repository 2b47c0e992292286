"""Inputs on which a search of all pairs, or of all paths, would take minutes. Each must end in two seconds."""

from __future__ import annotations

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

from running import KILN
from shapes import GROWING, repeated, shader

SECONDS = 20 if os.environ.get("KILN_SANITIZE") else 2  # of processor time, after which the system ends the command
SOURCES = "[shader all]\nsource = 0/**/*_cs.hlsl\n"


class ScalingTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="kiln-scaling-")
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)

    def write(self, path: str, text: str) -> None:
        (self.root / path).write_text(text)

    def kiln(self, *words: str, status: int = 0) -> str:
        result = subprocess.run([KILN, *words], cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS)))
        self.assertEqual(result.returncode, status, result.stdout[:2000])
        return result.stdout

    def link_folders(self, count: int, targets) -> None:
        for folder in range(count):
            (self.root / str(folder)).mkdir()
            for index, target in enumerate(targets(folder)):
                (self.root / f"{folder}/to{index}").symlink_to(f"../{target}")

    def test_includes_in_another_letter_case(self) -> None:
        name = "a_long_start_that_all_names_share_" * 3 + "@.h"
        for header in repeated(3000, name).split():
            self.write(header, "")
        self.write("a_cs.hlsl", shader(repeated(3000, f'#include "{name.upper()}"\n', "") * 10))
        self.kiln("compile", "a_cs.hlsl", "-o", "out")

    def test_links_that_double_the_paths_to_folders_with_no_source(self) -> None:
        self.link_folders(30, lambda folder: [folder + 1] * 2 * (folder < 29))
        self.write("0/a_cs.hlsl", shader())
        self.write("kiln.ini", SOURCES)
        self.assertEqual(self.kiln("list").count("\n"), 1)
        self.write("3/b_cs.hlsl", shader())
        self.assertEqual(self.kiln("list").count("\n"), 1 + 2**3)

    def test_links_that_double_the_paths_to_a_source(self) -> None:
        self.link_folders(20, lambda folder: [folder + 1] * 2 * (folder < 19))
        self.write("19/a_cs.hlsl", shader())
        self.write("kiln.ini", SOURCES)
        self.assertRegex(self.kiln("list", status=1), "kiln.ini:2:.*limit of 10000 folders")
        (self.root / "kiln.ini").unlink()
        self.assertIn("limit of 10000 folders", self.kiln("init", status=1))

    def compiles(self, shape: str, size: int, *flags: str) -> None:
        self.write("a_cs.hlsl", GROWING[shape][1](size))
        self.kiln("compile", "a_cs.hlsl", "-o", "out", *flags)

    def test_namespaces_in_use(self) -> None:
        self.compiles("namespaces", 25000)

    def test_overloads_that_need_conversions(self) -> None:
        self.compiles("converting overloads", 20000)

    def test_inout_arguments(self) -> None:
        arguments = repeated(16000, "v@", ",")
        self.write("a_cs.hlsl", shader(f"void f({repeated(16000, 'inout uint a@', ',')}) {{ a0++; }}",
                                       repeated(16000, "uint v@ = x;") + f"f({arguments});" * 3 + "x = v0;"))
        self.kiln("compile", "a_cs.hlsl", "--target=dxil", "-o", "out")

    def test_root_ranges(self) -> None:
        count = 60000
        ranges = repeated(count, "SRV(t@)", ",")
        textures = repeated(2000, "Buffer<uint> b@ : register(t@);")
        for more, status in ("", 0), (",SRV(t77)", 1):
            self.write("a_cs.hlsl", shader(f'{textures}\n[RootSignature("UAV(u0), DescriptorTable({ranges}{more})")]',
                                           repeated(2000, "x += b@[0];")))
            text = self.kiln("compile", "a_cs.hlsl", "--target=dxil", "-o", "out", status=status)
        self.assertIn("'SRV(t77)' overlaps 'SRV(t77)'", text)

    def test_an_output_folder_for_each_of_many_shaders(self) -> None:
        self.write("a_cs.hlsl", shader(body="x = N;"))
        self.write("kiln.ini", f"[project]\noption.N = {repeated(20, '@', ',')}\n" +
                   repeated(1000, "[shader s@]\nsource = a_cs.hlsl\noutput = o/@"))
        self.kiln("generate")
        self.kiln("clean")

    def test_a_manifest_that_is_too_long(self) -> None:
        self.write("kiln.ini", "[project]\n" + "define = A\n" * 2_000_000)
        self.assertRegex(self.kiln("list", status=1), "^kiln.ini: error: .*limit of 1048576 lines")
        self.write("kiln.ini", "[project]\n" + repeated(2000, "[profile p@]"))
        self.assertIn("limit of 1024 sections", self.kiln("list", status=1))

    def test_a_manifest_with_an_error_on_each_line(self) -> None:
        for line in "key@ = 1", "source = @.hlsl", "[shader s@]":
            self.write("kiln.ini", "[shader a]\n" + repeated(100_000, line))
            text = self.kiln("list", status=1)
            self.assertEqual(text.count(": error: "), 100)
            self.assertEqual(text.count("after the limit of 100 errors"), 1)


if __name__ == "__main__":
    unittest.main()
