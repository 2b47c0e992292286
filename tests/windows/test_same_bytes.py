"""The packages for Linux and Windows write the same bytes and share cache entries, whatever a checkout's line ends."""

import os
import shutil
import zipfile
from pathlib import Path

from harness import KILN, ProjectTest, glsl, hlsl
from servers import WRITER, FickleServer

BUILD = Path(KILN).parents[2]
LINUX_KILN = os.environ.get("LINUX_KILN", str(BUILD.parent / "linux/bin/kiln"))  # any with the pinned libraries
SOURCE = Path(__file__).resolve().parents[2]
FUNCTIONS = "sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 sqrt".split()


def folded(suffix: str) -> str:
    calls = [f"{name}({number / 41}{suffix})" for name in FUNCTIONS for number in range(1, 41)]
    calls += [f"pow({number / 7}{suffix}, 1.3{suffix}) + sin({number}e20{suffix})" for number in range(1, 41)]
    return "".join(f"values[{index}] = {call};\n" for index, call in enumerate(calls))


class SameBytes(ProjectTest):
    def lay_out(self, line_end: str, more: str = "") -> None:
        files = {"kiln.ini": f"[project]\nstage = compute\nbundle = game\nheaders = on\ninclude = early, late\n{more}\n"
                             "[shader h]\nsource = h/*.hlsl\ntargets = vulkan1.2, dxil, msl\noption.A = 0, 1\n"
                             "[shader g]\nsource = g/*.comp\ntargets = vulkan1.4\n",
                 "late/value.h": "#define VALUE \\\n (1 + __LINE__)\n/* two\nlines */\n",
                 "h/a.hlsl": hlsl("VALUE + A", '#include "value.h"'),
                 "h/folded.hlsl": f"RWStructuredBuffer<float> values;\n[numthreads(1, 1, 1)] void main() {{\n{folded('f')}}}\n",
                 "g/a.comp": glsl("VALUE", '#include "value.h"'),
                 "g/folded.comp": "#version 450\nlayout(binding = 0) buffer B { double values[]; };\n"
                                  f"void main() {{\n{folded('')}}}\n"}
        for path, text in files.items():
            self.write(path, text.replace("\n", line_end))

    def check_both_build_the_same(self, *words: str) -> None:
        self.run_program(LINUX_KILN, "build", "--no-cache", *words)
        expected = self.outputs()
        shutil.rmtree(self.root / "build")
        self.kiln("build", "--no-cache", *words)
        found = self.outputs()
        self.assertEqual([path for path in expected.keys() | found.keys() if found.get(path) != expected.get(path)], [])
        shutil.rmtree(self.root / "build")

    def test_each_profile(self):
        self.lay_out("\n", "[profile full]\noptimize = speed\n[project]")
        for profile in ("debug", "release", "full"):
            self.check_both_build_the_same("--profile", profile)

    def test_the_example(self):
        self.root = self.scratch / "game"
        shutil.copytree(SOURCE / "examples/game", self.root, ignore=shutil.ignore_patterns("build"))
        self.check_both_build_the_same()

    def test_linux_feeds_a_desk_whose_lines_end_in_crlf(self):
        server = FickleServer()
        self.addCleanup(server.stop)
        self.environment.update(KILN_SHARED_CACHE=server.url, KILN_SHARED_CACHE_TIMEOUT="100", **WRITER)
        self.lay_out("\n")
        self.run_program(LINUX_KILN, "build")
        expected = self.outputs()
        self.lay_out("\r\n")
        shutil.rmtree(self.root / "build")
        self.assertNotIn("compiled", self.kiln("build"))
        self.assertEqual(self.outputs(), expected)
        self.start_afresh()
        self.assertIn("shared cache", self.kiln("build"))
        self.assertEqual(self.outputs(), expected)
        shutil.rmtree(self.root / "build")
        self.kiln("build", "--no-cache")
        self.assertEqual(self.outputs(), expected)


class Zip(ProjectTest):
    def test_it_needs_nothing_but_windows(self):
        archive, = BUILD.glob("packages/*.zip")
        zipfile.ZipFile(archive).extractall(self.scratch / "any where")
        prefix, = self.scratch.glob("any where/*")
        for path in ("lib/kiln.lib", "lib/kiln_runtime.lib", "lib/cmake/Kiln/KilnShaders.cmake", "share/kiln/kiln.ps1"):
            self.assertTrue((prefix / path).exists(), path)
        for program in [*prefix.rglob("*.exe"), *prefix.rglob("*.dll")]:
            self.assertNotRegex(self.run_program("x86_64-w64-mingw32-objdump", "-p", str(program)), "DLL Name: lib")
        self.root = self.scratch / "game"
        shutil.copytree(SOURCE / "examples/cmake", self.root, ignore=shutil.ignore_patterns("build"))
        self.run_program("cmake", "-B", "b", "-G", "Ninja", "--toolchain", str(SOURCE / "packaging/libraries/mingw.cmake"),
                         f"-DCMAKE_PREFIX_PATH={prefix}", f"-DKILN_EXECUTABLE={KILN}",
                         f"-DCMAKE_MAKE_PROGRAM={shutil.which('ninja', path=os.defpath)}")
        self.run_program("cmake", "--build", "b")
        shutil.copy(prefix / "bin/kiln_runtime.dll", self.root / "b")
        self.assertIn("Frame has 32 bytes", self.run_program("wine", "b/tint.exe"))
        self.assertIn("compiled", self.run_program("wine", str(prefix / "bin/kiln.exe"), "build", "--no-cache"))
