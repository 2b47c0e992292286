"""The order and reach of glslc's and DXC's flags. The expected values are what those programs give."""

import re
import unittest

from harness import ProjectTest, assembly, glsl, hlsl

EMPTY = "#version 450\nvoid main() {}\n"
TRUNCATES = "float2 main(float4 v : V) : SV_Target { return v; }"


class Glslc(ProjectTest):
    def written_by(self, line, status=0):
        before = set(self.root.iterdir())
        self.kiln("glslc", *line.split(), status=status)
        written = {file.name: file.read_bytes() for file in set(self.root.iterdir()) - before}
        for name in written:
            (self.root / name).unlink()
        return written

    def entry_points(self, line):
        return {name: re.search(r'OpEntryPoint (\w+) \S+ "(\w+)"', text.decode()).expand(r"\1 \2")
                for name, text in self.written_by("-S " + line).items()}

    def test_flags_hold_for_the_files_after_them(self):
        for name in ("a.vert", "b.glsl", "c.vert"):
            self.write(name, EMPTY)
        for name in ("d.txt", "e.txt"):
            self.write(name, hlsl() + "[numthreads(1, 1, 1)] void other() {}")
        self.assertEqual(self.entry_points("a.vert -fshader-stage=frag b.glsl -fshader-stage=comp c.vert -x hlsl d.txt "
                                           "-fentry-point=other e.txt -x glsl"),
                         {"a.vert.spvasm": "Vertex main", "b.spvasm": "Fragment main",
                          "c.vert.spvasm": "GLCompute main", "d.spvasm": "GLCompute main",
                          "e.spvasm": "GLCompute other"})

    def test_a_binding_base_is_a_number_as_c_writes_it(self):
        self.write("a.vert", "#version 450\nuniform B { vec4 p; };\nvoid main() { gl_Position = p; }\n")
        line = "-S a.vert -fauto-bind-uniforms -fubo-binding-base "
        for base in ("16", "0x10", "020", "+16", "vert 0X10"):
            self.assertIn(b"Binding 16\n", self.written_by(line + base)["a.vert.spvasm"])
        for base in ("08", "0x", "-0", "0x100000000"):
            self.assertEqual(self.written_by(line + base, status=2), {})

    def test_only_a_pragma_or_the_extension_tells_the_stage(self):
        self.write("a_vs.glsl", EMPTY)
        self.assertIn("put -fshader-stage=STAGE before it",
                      self.kiln("glslc", "a_vs.glsl", "-fshader-stage=frag", status=1))
        self.write("a_vs.glsl", EMPTY + '#include "stage.h"\n')
        self.write("b.frag", '#include "stage.h"\n' + hlsl())
        self.write("stage.h", "#if 0\n#pragma shader_stage(vertex)\n#endif\n#pragma shader_stage(compute)\n")
        self.assertEqual(set(self.entry_points("a_vs.glsl -x hlsl b.frag").values()), {"GLCompute main"})

    def test_a_pragma_in_a_header_beats_the_extension(self):
        self.write("a.vert", '#version 450\n#include "stage.h"\nvoid main() {}\n')
        for condition in ("1", "!defined(GL_EXT_that_nobody_has)"):
            self.write("stage.h", f"#if {condition}\n#pragma shader_stage(compute)\n#endif\n")
            self.assertIn("OpEntryPoint GLCompute", self.kiln("glslc", "-S", "a.vert", "-o", "-"))

    def test_names_of_outputs(self):
        for name in ("s/a.frag", "sky.vs", "b.rgen", "C.VERT", "d.fx", "e.frag.glsl"):
            self.write(name, EMPTY)
        self.assertEqual(set(self.written_by("-c -fshader-stage=vert s/a.frag sky.vs b.rgen C.VERT d.fx e.frag.glsl")),
                         {"a.frag.spv", "sky.spv", "b.spv", "C.spv", "d.spv", "e.frag.spv"})

    def test_names_of_rules(self):
        self.write("s/a.frag", EMPTY)
        for flags, other, name, target in (("-MD", "a.spv", "a.frag.spv.d", "a.frag.spv"),
                                           ("-MD -S", "a.frag.spvasm", "a.frag.spvasm.d", "a.frag.spvasm"),
                                           ("-MD -o x", "x", "x.d", "x"),
                                           ("-MD -E -o x", "x", "a.frag.spv.d", "a.frag.spv"),
                                           ("-MD -o x -MF y -MT $(T)", "x", "y", "$(T)"),
                                           ("-M -S -o x -MF y", "x", "x", "a.frag.spv")):
            written = self.written_by("s/a.frag " + flags)
            self.assertEqual((set(written), written[name]), ({name, other}, f"{target}: s/a.frag\n".encode()), flags)

    def test_hidden_warnings_are_no_errors(self):
        self.write("a.comp", glsl(head="#extension GL_NO_such : warn"))
        self.assertEqual(self.kiln("glslc", "a.comp", "-w", "-Werror"), "")

    def test_hlsl_has_empty_defines_and_shared_bindings(self):
        self.write("a.hlsl", "Buffer<uint> t : register(t0); RWBuffer<uint> u : register(u0);\n"
                             "[numthreads(1, 1, 1)] void main() { u[0] = NOTHING t[0]; }")
        self.assertNotIn(b"NonSemantic", self.written_by("-fshader-stage=comp -DNOTHING -g a.hlsl")["a.spv"])

    def test_hlsl_looks_for_an_include_beside_the_including_file_alone(self):
        for name, text in {"a.hlsl": '#include "s/x.h"', "s/x.h": '#include "y.h"', "y.h": "", "i/y.h": ""}.items():
            self.write(name, text)
        self.assertEqual(self.kiln("glslc", "-M", "-Ii", "a.hlsl"), "a.spv: a.hlsl s/x.h i/y.h\n")
        self.assertEqual(self.kiln("dxc", "-M", "-Ii", "a.hlsl"), "a.hlsl: a.hlsl s/x.h y.h\n")

    def test_assembly_is_only_assembled(self):
        self.write("a.spvasm", assembly())
        self.assertEqual(self.written_by("-c -x hlsl -O a.spvasm"), self.written_by("-c a.spvasm"))
        self.assertEqual(self.written_by("-S a.spvasm"), {})

    def test_what_is_refused(self):
        self.write("a.vert", EMPTY)
        for flags, message in (("-M -MD", "cannot be given together"), ("-x spirv", "expected glsl or hlsl"),
                               ("--target-env=dxil", "or opengl"), ("-DGL_X", "reserved"), ("-c - -", "only once"),
                               ("-fshader-stage=none", "stage cannot be"),
                               ("-c b.hlsl -fubo-binding-base 3", "not supported for HLSL")):
            self.assertIn(message, self.kiln("glslc", "a.vert", *flags.split(), status=2))


class Dxc(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("a.hlsl", "Texture2D unused : register(t0); Texture2D t; float3x3 m; float f;\n"
                             "float4 main() : SV_Target { return t[uint2(0, 0)] * f; } // the end")

    def dxc(self, flags, status=0):
        return self.kiln("dxc", "-T", "ps_6_0", "a.hlsl", *flags.split(), status=status)

    def test_a_flag_and_its_value_may_be_one_word(self):
        self.write("a.hlsl", "[A]")
        self.kiln("dxc", "-T ps_6_0", "a.hlsl", "", "-P", "-D A = 7", "-Fi  b.i")
        self.assertIn("[7]", (self.root / "b.i").read_text())

    def test_warnings(self):
        self.write("a.hlsl", TRUNCATES)
        for expected, lines in {
            "": ("-no-warnings -WX", "-WX -no-warnings", "-Werror=conversion -Wno-conversion",
                 "-Wconversion -Wno-everything"),
            "warning": ("-Werror -Wno-error", "-WX -Wno-error=conversion", "-Wno-error=conversion -Werror",
                        "-Werror=conversion -Wno-error=conversion", "-Wno-everything -Wconversion"),
            "error": ("-WX -Wno-error", "-Wno-error -Werror", "-Wno-conversion -Werror=conversion",
                      "-Wno-error=conversion -Werror-conversion", "-Wno-everything -Werror=conversion"),
        }.items():
            for flags in lines:
                text = self.dxc("-spirv -Fo a.spv " + flags, status=int(expected == "error"))
                self.assertEqual("".join(re.findall(": (warning|error):", text)), expected, flags)

    def test_which_of_two_counts(self):
        for given, winner in (("-fvk-use-dx-layout -fvk-use-scalar-layout", "-fvk-use-dx-layout"),
                              ("-fvk-bind-globals 5 1 -fvk-bind-globals 6 2", "-fvk-bind-globals 5 1"),
                              ("-fspv-debug=vulkan -Zi", "-fspv-debug=vulkan"),
                              ("-fspv-debug=line -fspv-debug=vulkan", "-fspv-debug=vulkan"),
                              ("-fspv-debug=line -fspv-debug=file", "-fspv-debug=line"),
                              ("-HV 1 -HV 2018 -Qunused-arguments -unheard-of", "-HV 2018")):
            self.assertEqual(self.dxc("-spirv " + given), self.dxc("-spirv " + winner), given)
        self.assertNotIn("the end", self.dxc("-spirv -Zi -fspv-debug=vulkan"))
        self.write("a.hlsl", "Texture2D t : register(t1); float4 main() : SV_Target { return t[uint2(0, 0)]; }")
        self.assertIn("Binding 7", self.dxc("-spirv -fvk-bind-register t1 0 5 1 -fvk-bind-register t1 0 7 1"))

    def container(self, flags):
        self.dxc("-Fo a.dxil " + flags)
        return self.read("a.dxil")

    def test_what_a_flag_implies_for_dxil(self):
        self.assertEqual(self.container("-T ps_5_0"), self.container("-flegacy-resource-reservation"))
        self.assertNotEqual(self.container("-T ps_5_0"), self.container("-T ps_5_1"))
        self.assertEqual(self.container("-fspv-debug=vulkan -fspv-target-env=any"), self.container("-Zi"))
        self.assertIn(b"ILDB", self.container("-Zi -Qembed_debug -Qstrip_debug"))
        self.assertNotIn(b"ILDB", self.container("-Zi -Qstrip_debug"))
        self.write("a.hlsl", "struct [raypayload] P { float x : read(caller) : write(miss); };\n"
                             '[shader("miss")] void miss(inout P p) { p.x = 1; }')
        self.assertEqual(self.container("-T lib_6_7 -disable-payload-qualifiers -enable-payload-qualifiers"),
                         self.container("-T lib_6_7 -disable-payload-qualifiers"))

    def test_what_is_written(self):
        self.assertEqual(self.dxc("-M -Fo a.dxil"), "a.dxil: a.hlsl\n")
        self.dxc("-P -MD -Fo a.dxil -Fe a.txt")
        self.assertIn("OpEntryPoint", self.dxc("-spirv -Frs a.rs -Fsh a.hash"))
        self.assertEqual({file.name for file in self.root.iterdir()}, {"a.hlsl", "a.i"})
        self.assertIn("define void @main", self.dxc("-Fsh a.hash"))

    def test_empty_values(self):
        empty = [word for flag in ("-I", "-D", "-E", "-HV", "-Fo", "-Fe") for word in (flag, "")]
        self.assertEqual(self.kiln("dxc", "-spirv", "-T", "ps_6_0", "a.hlsl", *empty), self.dxc("-spirv"))
        self.assertIn("profile is missing", self.kiln("dxc", "-T", "", "a.hlsl", status=2))

    def test_what_is_refused(self):
        for flags, message in (("-Vn code", "-Vn needs -Fh"), ("-Qembed_debug", "needs -Zi"), ("-Zss", "needs -Zi"),
                               ("-Zs -fspv-debug=line", "together"), ("-fvk-t-shift 1 0", "needs -spirv"),
                               ("-spirv -fvk-t-shift 1 0 -fvk-t-shift 2 all", "together"), ("-dumpbin", "together"),
                               ("-enable-16bit-types", "6.2"), ("-T ps_6_2 -enable-16bit-types -HV 2017", "2018"),
                               ("-denorm ftz", "6.2"), ("-enable-payload-qualifiers", "6.6"),
                               ("-export-shaders-only", "library"), ("-spirv -fspv-target-env=dxil", "universal1.5")):
            self.assertIn(message, self.dxc(flags, status=2))


class Manifest(ProjectTest):
    def test_one_list_follows_dxc_and_a_stronger_section_still_wins(self):
        self.write("a_ps.hlsl", TRUNCATES)
        self.write("kiln.ini", "[shader a]\nsource = a_ps.hlsl\nflags = -no-warnings -WX\n")
        self.assertNotIn("warning", self.kiln("build"))
        self.write("kiln.ini", "[project]\nflags = -no-warnings\n[shader a]\nsource = a_ps.hlsl\nflags = -WX\n")
        self.assertIn("error: implicit truncation", self.kiln("build", status=1))


if __name__ == "__main__":
    unittest.main()
