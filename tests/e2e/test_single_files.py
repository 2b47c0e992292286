"""`kiln compile`, `kiln inspect`, `kiln glslc` and `kiln dxc`."""

import json
import unittest

from harness import KILN, ProjectTest, assembly, glsl, hlsl


class Compile(ProjectTest):
    def test_text_as_people_save_it(self):
        text = glsl()
        modules = set()
        for content in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig"), text.rstrip().encode("utf-16")):
            self.write("a.comp", content)
            self.kiln("compile", "a.comp", "--debug-info=lines", "-o", "a.spv")
            modules.add(self.read("a.spv"))
        self.assertEqual(len(modules), 1)

    def test_vulkan_1_2_indexes_input_attachments_without_an_extension(self):
        self.write("a.frag", "#version 450\nlayout(input_attachment_index = 0, binding = 0) uniform subpassInput inputs[2];\n"
                             "layout(push_constant) uniform P { int i; };\nlayout(location = 0) out vec4 color;\n"
                             "void main() { color = subpassLoad(inputs[i]); }\n")
        self.kiln("compile", "a.frag", "--target=vulkan1.2", "-o", "a.spv")
        text = self.kiln("compile", "a.spv", "--target=vulkan1.2", "--emit=spirv-text", "-o", "-")
        self.assertIn("OpCapability InputAttachmentArrayDynamicIndexing", text)
        self.assertNotIn("OpExtension", text)

    def test_diagnostic_has_line_and_caret_and_the_old_output_stays(self):
        self.write("a.comp", glsl(head='#include "b.h"'))
        self.write("b.h", "// fine\n\tuint b = nope;\n")
        self.write("a.spv", "old")
        self.assertIn("b.h:2:11: error: 'nope' : undeclared identifier\n\tuint b = nope;\n\t         ^~~~\n",
                      self.kiln("compile", "a.comp", "-o", "a.spv", status=1))
        self.assertEqual(self.read("a.spv"), b"old")

    def test_headers_that_include_each_other(self):
        self.write("a.comp", glsl(head='#include "x.h"'))
        self.write("x.h", '#include "y.h"\n#include "y.h"\n')
        self.write("y.h", '#include "x.h"\n')
        text = self.kiln("compile", "a.comp", "-o", "a.spv", status=1)
        self.assertIn("x.h -> y.h -> x.h", text)
        self.assertLess(len(text), 2000)
        self.write("x.h", '#ifndef X\n#define X\n#include "y.h"\n#endif\n')
        self.kiln("compile", "a.comp", "-o", "a.spv")

    def test_modules_in_and_out(self):
        self.write("a.spvasm", assembly(8))
        self.kiln("compile", "a.spvasm", "--target", "spv1.3", "-o", "new/folder/a.spv")
        self.assertIn("Version: 1.3", self.disassembly("new/folder/a.spv"))
        self.assertEqual(json.loads(self.kiln("inspect", "new/folder/a.spv"))["workgroup_size"], [8, 1, 1])
        self.kiln("compile", "new/folder/a.spv", "--target", "vulkan1.0", "-o", "b.spv", status=1)
        module = self.read("new/folder/a.spv")
        for size in range(0, len(module), 7):
            self.write("cut.spv", module[:size])
            self.assertIn("cut.spv: error:", self.kiln("inspect", "cut.spv", status=1))

    def test_own_output_with_derivatives_is_a_source(self):
        self.write("a.hlsl", "RWBuffer<float> o; [numthreads(2, 2, 1)] void main(uint i : SV_GroupIndex) { o[i] = ddx(1.0 * i); }")
        self.kiln("compile", "a.hlsl", "--stage", "compute", "-o", "a.spv")
        self.kiln("compile", "a.spv", "-o", "b.spv")
        self.assertIn("SPV_KHR_compute_shader_derivatives", self.disassembly("b.spv"))

    def test_writes_through_a_link(self):
        self.write("a.spvasm", assembly())
        (self.root / "link.spv").symlink_to("real.spv")
        self.kiln("compile", "a.spvasm", "-o", "link.spv")
        self.assertEqual(self.read("real.spv")[:4], b"\x03\x02\x23\x07")

    def test_wrong_usage(self):
        for words in (["a.comp"], ["-o", "x"], ["a.comp", "-o", "x", "--stage", "pixels"], ["a.comp", "-o"]):
            self.kiln("compile", *words, status=2)


class Glslc(ProjectTest):
    def test_same_bytes_as_glslc(self):
        self.write("s/a.glsl", '#version 450\n#pragma shader_stage(vertex)\n#include <v.h>\nuniform Block { float b; };\n'
                               "void main() { gl_Position = vec4(max(b, V), EXTRA, 0, 1); }\n")
        self.write("headers/v.h", "#define V 2.0\n")
        common = ["s/a.glsl", "-Iheaders", "-DEXTRA=3", "-fauto-bind-uniforms"]
        is_comparable = self.has_the_systems_shaderc()
        for flags in (["-MD", "-fubo-binding-base", "vert", "5", "-fnan-clamp", "-finvert-y"],
                      ["-O"], ["--target-env=vulkan1.1", "--target-spv=spv1.4"], ["-g", "-mfmt=c"], ["-Os", "-std=450core"],
                      ["--target-env=opengl"], ["-E"], ["-M"]):
            results = []
            for program in (["glslc"], [KILN, "glslc"]):
                self.run_program(*program, *common, *flags, "-o", "out")
                results.append({file.name: file.read_bytes() for file in self.root.glob("out*")})
                for name in results[-1]:
                    (self.root / name).unlink()
            self.assertEqual(results[1].keys(), results[0].keys(), flags)
            if is_comparable:
                self.assertEqual(results[1], results[0], flags)

    def test_through_a_link_with_several_files(self):
        self.write("s/a.comp", glsl())
        self.write("s/b.comp", glsl("oops"))
        (self.root / "glslc").symlink_to(KILN)
        self.run_program("./glslc", "-c", "s/b.comp", "s/a.comp", status=1)
        self.assertEqual([file.name for file in self.root.glob("*.spv")], ["a.comp.spv"])

    def test_warnings(self):
        self.write("a.comp", glsl(head="#extension GL_NO_such : warn"))
        self.assertEqual(self.kiln("glslc", "a.comp", "-w"), "")
        self.assertIn("a.comp:2:1: error:", self.kiln("glslc", "a.comp", "-Werror", status=1))

    def test_no_flag_is_ignored(self):
        self.assertIn("unknown flag '-fast'", self.kiln("glslc", "-fast", "a.comp", status=2))
        self.assertIn("not supported", self.kiln("glslc", "--show-limits", "a.comp", status=2))


class Dxc(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("a.hlsl", hlsl("V + W", '#include "v #1.h"'))
        self.write("my headers/v #1.h", "#define V 40\n")
        self.common = ["-spirv", "-T", "cs_6_0", "-I", "my headers", "-DW=2", "a.hlsl"]

    def test_spellings_agree(self):
        self.kiln("dxc", *self.common, "-E", "main", "-Zpr", "-Fo", "plain.spv", "-MF", "plain.d", "-Fc", "plain.txt")
        self.assertIn(b"Version: 1.0", self.read("plain.txt"))
        self.assertTrue(self.read("plain.d").startswith(b"plain.spv: a.hlsl my"))
        self.write("flags.txt", '/Tcs_6_0 /Emain\r\n"/Imy headers" /D W=2 /Zpr\r\n'.encode("utf-8-sig"))
        (self.root / "dxc").symlink_to(KILN)
        self.run_program("./dxc", "-spirv", "@flags.txt", "/Foslashed.spv", "a.hlsl", "/Fh", "a.h", "-Vn", "code")
        self.assertEqual(self.read("slashed.spv"), self.read("plain.spv"))
        self.assertTrue(self.read("a.h").startswith(b"const unsigned char code[] = {\n  0x03, 0x02, 0x23, 0x07,"))

    def test_flags_reach_the_front_end(self):
        self.write("v.hlsl", "cbuffer C : register(b1) { float3x3 m; float f; half h; };\nfloat loose;\n"
                             "float4 main(float3 b : B, float a : A, float unused : U, uint i : SV_InstanceID) : SV_Position {\n"
                             "    return float4(mul(m, b), f + h + a + i + loose);\n}\n")
        plain = self.kiln("dxc", "-spirv", "-T", "vs_6_2", "v.hlsl")
        for flags, expected in {
            "-Zpr": "ColMajor", "-enable-16bit-types": "OpTypeFloat 16", "-fvk-use-dx-layout": "1 Offset 44",
            "-fvk-use-scalar-layout": "1 Offset 36", "-fvk-b-shift 10 0": "Binding 11",
            "-fvk-bind-globals 7 2": "DescriptorSet 2", "-fspv-preserve-interface": "%in_var_U",
            "-fvk-invert-y": "OpFNegate", "-fvk-support-nonzero-base-instance": "BaseInstance",
            "-fvk-stage-io-order=alpha": "%in_var_A Location 0", "-fspv-reflect": "UserSemantic",
            "-fspv-entrypoint-name=other": '"other"', "-fspv-target-env=vulkan1.1": "Version: 1.3", "-Zi": "float loose;",
            "-auto-binding-space 5": "DescriptorSet 5",
        }.items():
            self.assertNotIn(expected, plain)
            self.assertIn(expected, self.kiln("dxc", "-spirv", "-T", "vs_6_2", "v.hlsl", *flags.split()), flags)

    def test_only_kilns_own_door_rejects_a_shared_binding(self):
        self.write("b_ps.hlsl", "Texture2D t : register(t0);\ncbuffer C : register(b0) { int3 at; };\n"
                                "float4 main() : SV_Target { return t.Load(at); }\n")
        self.kiln("dxc", "-spirv", "-T", "ps_6_0", "b_ps.hlsl", "-Fo", "b.spv")
        self.assertIn("binding 0", self.kiln("compile", "b_ps.hlsl", "-o", "b.spv", status=1))
        self.kiln("compile", "b_ps.hlsl", "--shift", "t 100 all", "-o", "b.spv")

    def test_preprocessing_and_rules(self):
        self.kiln("dxc", *self.common, "-P", "-Fi", "out.i")
        self.assertIn(b"40 + 2", self.read("out.i"))
        self.assertEqual(self.kiln("dxc", *self.common, "-M"), "a.hlsl: a.hlsl my\\ headers/v\\ \\#1.h\n")

    def test_no_flag_is_ignored(self):
        self.assertIn("did you mean '-Zpr'", self.kiln("dxc", *self.common, "-Zprr", status=2))
        self.assertIn("unknown flag '/Qx'", self.kiln("dxc", *self.common, "/Qx", status=2))
        self.assertIn("not supported", self.kiln("dxc", *self.common, "-fcgl", status=2))
        self.assertIn("-T ps_6_6", self.kiln("dxc", "-spirv", "a.hlsl", status=2))

    def test_flags_that_dxc_takes_or_refuses_together(self):
        self.kiln("dxc", *self.common, "-Fo", "plain.spv")
        self.kiln("dxc", "stray", "-opt-select", "a", "b", "-opt-disable", "gvn", "-Wshadow", *self.common,
                  "-Fo", "b.spv")
        self.assertEqual(self.read("b.spv"), self.read("plain.spv"))
        for flags in "-Zpr /Zpc", "-Oconfig=-O -O1", "-Oconfig=-O -Oconfig=-Os", "-Qstrip_reflect", "-Gec":
            self.assertIn("cannot be given together", self.kiln("dxc", *self.common, *flags.split(), status=2))
        self.assertIn("only for vertex", self.kiln("dxc", *self.common, "-fvk-invert-y", status=2))

    def test_a_mode_that_the_linked_validator_may_lack_stays(self):
        self.kiln("dxc", *self.common, "-fspv-enable-maximal-reconvergence", "-Fo", "a.spv")
        self.assertIn(b"SPV_KHR_maximal_reconvergence", self.read("a.spv"))

    def test_one_kind_of_warning_is_hidden_shown_or_an_error(self):
        self.write("w.hlsl", "float2 main(float4 v : V) : SV_Target { return v; }")
        line = "dxc", "-spirv", "-T", "ps_6_0", "w.hlsl", "-Fo", "w.spv"
        self.assertEqual(self.kiln(*line, "-Wno-conversion"), "")
        self.assertIn("warning:", self.kiln(*line, "-Wno-conversion", "-Wconversion", "-Werror=parameter-usage"))
        self.assertIn("error:", self.kiln(*line, "-Werror=conversion", status=1))
        self.write("w.hlsl", "float gain = 1; float main() : SV_Target { return gain; }")
        self.assertIn("warning:", self.kiln(*line, "-WX"))


if __name__ == "__main__":
    unittest.main()
