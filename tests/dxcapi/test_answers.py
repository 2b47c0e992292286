"""Holds the library's reflection and disassembly against DXC's, whose answers lie beside each shader.

A shader's first lines are its jobs. With DXC_LIBRARY set to DXC's libdxcompiler.so, this records the answers anew.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

SHADERS = Path(__file__).resolve().parent / "shaders"
CLIENT, LIBRARY, RECORDED_FROM = os.environ["DXC_CLIENT"], os.environ["KILN_DXC_LIBRARY"], os.environ.get("DXC_LIBRARY")


def run(library: str, *words: object) -> str:
    return subprocess.run([CLIENT, library, *map(str, words)], check=True, stdout=subprocess.PIPE, text=True).stdout


class AnswersTest(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def compile(self, library: str, shader: Path, flags: str) -> Path:
        (self.folder / "jobs").write_text("\t".join([str(shader), *flags.split()]))
        run(library, "compile", self.folder / "jobs", self.folder)
        self.assertEqual([path.read_text() for path in self.folder.glob("*.txt")], [])
        return self.folder / "0.bin"

    def reflections(self, library: str, shader: Path) -> str:
        """Without what describes the code and not the interface."""
        texts = [f"{flags}\n{run(library, 'reflect', self.compile(library, shader, flags))[:-1]}\n"
                 for flags in re.findall(r"(?m)^// (-T .*)", shader.read_text())]
        return re.sub(r"(?m)^(counts|creator): .*\n", "", "".join(texts))

    def test_reflection_is_dxcs(self) -> None:
        for shader in sorted(SHADERS.glob("*.hlsl")):
            with self.subTest(shader.name):
                if RECORDED_FROM:
                    shader.with_suffix(".reflection").write_text(self.reflections(RECORDED_FROM, shader))
                self.assertEqual(self.reflections(LIBRARY, shader), shader.with_suffix(".reflection").read_text())

    def test_counts_of_instructions(self) -> None:
        text = run(LIBRARY, "reflect", self.compile(LIBRARY, SHADERS / "stages.hlsl", "-T gs_6_0 -E geometry"))
        self.assertRegex(text, r"creator: Kiln .*\ncounts: all=[1-9].* cuts=1 emits=2 barriers=0")

    def test_disassembly(self) -> None:
        expected = {
            ("stages.hlsl", "-T cs_6_0 -E compute"): [
                r'^; +"stage": "compute"', r'^target triple = "dxil-ms-dx"', r"^%dx.types.Handle = type \{ i8\* \}",
                r"^@\S+ = .*constant \[3 x float\] \[float 5.000000e-01, float 0x3FB99999A0000000, float -2.000000e\+00\]",
                r"^define void @compute\(\) \{", r"= getelementptr .*\[4 x i32\], \[4 x i32\] addrspace\(3\)\* @\S+, i32 0, i32 %\d+",
                r"= atomicrmw add i32 addrspace\(3\)\* %\d+, i32 %\d+ seq_cst$",
                r"= cmpxchg i32 addrspace\(3\)\* getelementptr .*i32 0, i32 1\), i32 3, i32 %\d+ seq_cst seq_cst$",
                r"= extractvalue \{ i32, i1 \} %\d+, 0", r"= phi i32 \[ \S+, %\d+ \], \[ \S+, %\d+ \]", r"= icmp u[lg]t i32 %",
                r"^  switch i32 %\d+, label %\d+ \[\n    i32 1, label %\d+$", r"= fmul fast float %", r"= uitofp i32 %\d+ to float",
                r"= select i1 %\d+, i32 %\d+, i32 %\d+", r"= load float, float\* %\d+, align 4", r"^  br .*, !llvm.loop !\d+",
                r"^; <label>:\d+", r"^declare void @dx.op.barrier\(i32, i32\) noduplicate nounwind",
                r"^!\d+ = !\{i32 4, i32 2, i32 8\}", r"^!(\d+) = distinct !\{!\1, "],
            ("library.hlsl", "-T lib_6_6"): [
                r'^define <3 x float> @"\\01\?albedo@@[^"]*"\(i32\)', r"= alloca %struct.Payload, align \d",
                r"= insertelement <3 x float> undef, float %\d+, i\d\d 0", r"^  store .*, align 4", r"^  ret <3 x float> %",
                r"bitcast \(%dx.types.Handle\* @scene to "],
        }
        for (name, flags), patterns in expected.items():
            text = run(LIBRARY, "disassemble", self.compile(LIBRARY, SHADERS / name, flags))
            for pattern in patterns:
                self.assertRegex(text, f"(?m){pattern}")
        self.assertEqual(run(LIBRARY, "disassemble", self.compile(LIBRARY, SHADERS / "stages.hlsl", "-T vs_6_0 -E vertex -spirv")), "\f")

    @unittest.skipIf(LIBRARY.endswith(".dll"), "it makes a locale for glibc")
    def test_the_clients_locale_has_no_effect(self) -> None:
        characters = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
        (self.folder / "map").write_text(f"<code_set_name> PLAIN\nCHARMAP\n{characters}END CHARMAP\n")
        (self.folder / "rules").write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n')
        # Its status tells of the other categories, which are missing.
        subprocess.run(["localedef", "--quiet", "-c", "-f", "map", "-i", "rules", "./comma"], cwd=self.folder)
        shader = self.folder / "a.hlsl"
        shader.write_text('[RootSignature("StaticSampler(s0, mipLODBias=0.5)")]\n'
                          "float main() : SV_Target { int whole = 2.5; return whole * 1.25e-1; }")
        with mock.patch.dict(os.environ, LOCPATH=str(self.folder), CLIENT_LOCALE="comma"):
            self.assertRegex(run(LIBRARY, "disassemble", self.compile(LIBRARY, shader, "-T ps_6_0")),
                             r"(?s)mipLODBias=0\.5.*float 2\.500000e-01")
            (self.folder / "jobs").write_text(f"{shader}\t-Tps_6_0\t-WX")
            run(LIBRARY, "compile", self.folder / "jobs", self.folder)
        self.assertIn("2.5 becomes 2", (self.folder / "0.txt").read_text())

    @unittest.skipIf(os.environ.get("KILN_SANITIZE") or LIBRARY.endswith(".dll"), "it measures Linux's own heap")
    def test_memory_stays_flat(self) -> None:
        jobs = [f"{SHADERS / 'buffers.hlsl'}\t-Tps_6_6\t-Dloose=loose{index}" for index in range(100)]
        (self.folder / "jobs").write_text("\n".join(jobs))
        megabytes = [float(line.split()[2]) for line in run(LIBRARY, "time", self.folder / "jobs", 2, 20).splitlines()]
        self.assertLess(max(megabytes[10:]), max(megabytes[:10]) + 3)


if __name__ == "__main__":
    unittest.main()
