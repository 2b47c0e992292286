"""Flags of DXC and glslc that are accepted, that are refused, and the rarer ones that work."""

import re
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, glsl, hlsl

NO_EFFECT, REFUSED = (Path(__file__).resolve().parents[2] / "src/compile/other_flags.c").read_text().split("refused_flags[]")
WARNS = "#define A 1\n#define A 2\n#if 1\n#endif x\n#warning w\n[foo] float2 main(float4 v : V) : SV_Target { return v; }"


class DxcTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("a.hlsl", hlsl())

    def container(self, *flags: str) -> bytes:
        self.kiln("dxc", "-T", "cs_6_0", "a.hlsl", "-Fo", "a.dxil", *flags)
        return self.read("a.dxil")

    def test_accepted_flags_change_nothing(self):
        plain = [f"-{name}" for name in re.findall(r'PLAIN\("(.*?)"', NO_EFFECT)
                 if name not in ("spirv", "Qembed_debug", "Gfa", "fspv-debug=tool")]
        valued = " ".join(f"-{name}clang" if name.endswith("=") else f"-{name} x"
                          for name in re.findall(r'WITH_VALUE\("(.*?)"', NO_EFFECT))
        self.assertGreater(len(plain), 40)
        self.assertEqual(self.container(*plain, *valued.split(), "-opt-select", "a", "b", "-W4", "-encoding", "utf16"),
                         self.container())
        self.write("kiln.ini", f"[shader a]\nsource = a.hlsl\nstage = compute\nflags = {valued} -ftime-trace -fmax-id-bound=9\n")
        self.kiln("build")

    def test_refusals_give_their_reason(self):
        flags = re.findall(r'SYNTAX_(DXC|GLSLC), "(.*?)"', REFUSED)
        self.assertGreater(len(flags), 20)
        for syntax, name in flags:
            self.write("kiln.ini", f"[shader a]\nsource = a.hlsl\nflags = -{name}\n")
            self.assertRegex(self.kiln("list", status=1), rf"kiln.ini:3.*not supported: -{name}: \w+ ")
        self.assertIn("no linker", self.kiln("dxc", "-link", "a.hlsl", "-Qunused-arguments", status=2))

    def test_pdb_in_private_data(self):
        self.assertEqual(self.container("-Qpdb_in_private"), self.container())
        self.container("-Zi", "-Qpdb_in_private", "-Qstrip_debug", "-Fd", "a.pdb")
        self.kiln("dxc", "-dumpbin", "a.dxil", "-getprivate", "private")
        self.assertEqual(self.read("private"), self.read("a.pdb"))
        self.assertIn("together", self.kiln("dxc", "-T", "cs_6_0", "a.hlsl", "-Qpdb_in_private", "-Qstrip_priv", status=2))

    def test_the_old_flag_for_preprocessing(self):
        for line, output in (("-Po one.i a.hlsl", "one.i"), ("a.hlsl /Po two.i", "two.i"), ("-Po a.hlsl", "a.i")):
            self.kiln("dxc", *line.split())
            self.assertIn(b"numthreads", self.read(output))

    def test_groups_of_warnings(self):
        self.write("w.hlsl", WARNS)
        common = ["dxc", "-T", "ps_6_0", "w.hlsl", "-Fo", "w.dxil"]
        names = ["macro-redefined", "endif-labels", "#warnings", "attributes", "non-gcc"]
        self.assertEqual(self.kiln(*common, "-WX", *(f"-Wno-{name}" for name in names)), "")
        self.assertEqual(self.kiln(*common, "-WX", *(f"-Wno-error={name}" for name in names)).count(": warning:"), 5)
        for name in names:
            self.assertEqual(self.kiln(*common, f"-Werror={name}", status=1).count(": error:"), 1, name)
        self.write("w.hlsl", '#pragma message("hello")\nfloat main() : SV_Target { return 1; }')
        self.assertIn("warning: hello", self.kiln(*common, "-WX"))

    def test_the_file_of_messages_has_the_format(self):
        self.write("a.hlsl", hlsl("oops"))
        self.kiln("dxc", "-T", "cs_6_0", "a.hlsl", "-Fe", "log", "-fdiagnostics-format=msvc", status=1)
        self.assertRegex(self.read("log"), rb"^a.hlsl\(4,\d+\): error: ")


class GlslcTest(ProjectTest):
    def test_same_bytes_as_glslc(self):
        self.write("a.comp", glsl("gl_MaxDrawBuffers + uint(b.y) + gl_MinProgramTexelOffset",
                                  "layout(binding = 1) uniform Block { float a; vec3 b; };"))
        self.write("limits.txt", "MaxDrawBuffers 3\nwhileLoops 1\n")
        modules, is_comparable = set(), self.has_the_systems_shaderc()
        for flags in (["-fhlsl-16bit-types", "-fhlsl_functionality1"], ["-fhlsl-offsets"], ["-flimit-file", "limits.txt"],
                      ["-flimit=MaxDrawBuffers 5 MinProgramTexelOffset -20"], ["-fhlsl-iomap", "-fubo-binding-base", "7"]):
            self.run_program("glslc", "a.comp", "-o", "real.spv", *flags)
            self.run_program(KILN, "glslc", "a.comp", "-o", "own.spv", *flags)
            if is_comparable:
                self.assertEqual(self.read("own.spv"), self.read("real.spv"), flags)
            modules.add(self.read("own.spv"))
        self.assertEqual(len(modules), 5)
        for flag, message in (("-flimit=MaxFog 1", "MaxFog"), ("-flimit=MaxLights", "a number after")):
            self.assertIn(message, self.kiln("glslc", "a.comp", flag, status=2))

    def test_limits_in_a_manifest(self):
        self.write("a.comp", glsl("gl_MaxDrawBuffers * 100 + gl_MaxSamples"))
        self.write("kiln.ini", "[shader a]\nsource = a.comp\nglsl_limit = MaxDrawBuffers 3, MaxSamples 7\n")
        self.kiln("build")
        self.assertIn("OpConstant %uint 307", self.disassembly(self.jobs()[0]["output"]))

    def test_preserved_bindings(self):
        self.write("a.comp", glsl(head="layout(binding = 9) uniform Unused { float a; };"))
        self.assertNotIn("Binding 9", self.kiln("glslc", "-O", "-S", "a.comp", "-o", "-"))
        self.assertIn("Binding 9", self.kiln("glslc", "-O", "-S", "a.comp", "-o", "-", "-fpreserve-bindings"))

    def test_flags_for_hlsl(self):
        self.write("a.hlsl", "Texture2D<float> t : register(t2); half main(float p : P) : SV_Target { return t[int2(p, 0)] * half(p); }")
        text = self.kiln("glslc", "-fshader-stage=frag", "a.hlsl", "-S", "-o", "-", "-fhlsl-16bit-types",
                         "-fhlsl-functionality1", "-fhlsl-iomap", "-ftexture-binding-base", "10")
        for sign in "OpTypeFloat 16", "UserSemantic", "Binding 12":
            self.assertIn(sign, text)


if __name__ == "__main__":
    unittest.main()
