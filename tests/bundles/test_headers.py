"""Generated headers: C fills their structs, and a shader on a real device reports what arrives."""

import struct
import unittest
from pathlib import Path

from harness import KILN, ProjectTest, hlsl

RUNNER = Path(KILN).parents[1] / "tests/execution/run_shaders"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Ibuild/shaders/include"]

HLSL = """struct Light { float3 color; float range; uint2 cells; };
cbuffer C : register(b0) { float3x3 m; float f; row_major float2x3 r; float weights[3]; float after;
                           Light lights[2]; float last; };
StructuredBuffer<uint3> triples : register(t1);
RWStructuredBuffer<float> results : register(u2);
struct Push { float a; float2 b; };
[[vk::push_constant]] Push push;
[numthreads(1, 1, 1)] void main() {
    float read[] = {m[0][1], m[2][2], f, r[1][2], weights[2], after, lights[0].range, lights[1].cells.y, last,
                    triples[1].z, push.b.y};
    for (int i = 0; i < 11; i++) results[i] = read[i];
}
"""
HLSL_FILL = """s_C C = {0}; s_triples_element triples[2] = {{0}}; s_push push = {0};
    C.f = 3; C.after = 6; C.lights[0].range = 7; C.last = 9; triples[1][2] = 10; push.b[1] = 11;"""
GLSL = """#version 450
struct S { float a, b; };
layout(std140, binding = 0) buffer B { S s1[2][3]; S s2; mat2x3 m; bool class_; double d; vec3 tail[]; } b;
layout(binding = 1) buffer Results { float results[]; };
void main() { results[0] = b.s1[1][2].b; results[1] = b.s2.a; results[2] = b.m[1][2]; results[3] = b.class_ ? 4 : 0;
              results[4] = float(b.d); results[5] = b.tail[1].z; }
"""


class Headers(ProjectTest):
    def build(self, source: str, text: str, keys: str = "") -> str:
        self.write("kiln.ini", f"[shader s]\nsource = {source}\nstage = compute\nheaders = on\n{keys}\n")
        self.write(source, text)
        return self.kiln("build")

    def header(self) -> str:
        return self.read("build/shaders/include/s.h").decode()

    def compile_everywhere(self, text: str) -> None:
        self.write("use.c", text)
        for compiler in (["cc", "-std=c99"], ["cc", "-std=gnu17"], ["c++", "-std=c++11", "-x", "c++"]):
            self.run_program(*compiler, *STRICT, "-fsyntax-only", "use.c")

    def check_arrival(self, source: str, fill: str, inputs: dict[str, str], count: int, directives: str = "") -> None:
        """`fill` sets the values 1 to `count`, and the shader copies them to `results` in that order."""
        dumps = "".join(f'fwrite(&{name}, sizeof {name}, 1, fopen("{name}.bin", "wb"));' for name in inputs)
        self.write("fill.c", f'#include <stdio.h>\n#include "s.h"\nint main(void) {{ {fill} {dumps} }}\n')
        self.run_program("cc", *STRICT, "fill.c", "-o", "fill")
        self.run_program("./fill")
        for name, directive in inputs.items():
            words = (hex(word) for word, in struct.iter_unpack("<I", self.read(f"{name}.bin")))
            directives += f"//! {directive} {' '.join(words)}\n"
        results = "Results" if source.endswith("glsl") else "results"
        directives += "//! only spirv\n"
        directives += f"//! buffer {results} 0*{count}\n//! expect {results} {' '.join(f'{i + 1}.0' for i in range(count))}\n"
        self.write(f"run/{source}", self.read(source).decode() + directives)
        self.assertNotRegex(self.run_program(str(RUNNER), "run"), "[1-9][0-9]* skipped")

    def test_a_vertex_input_has_one_name_with_kiln_and_with_dxc(self):
        self.write("s.hlsl", "float4 main(float4 p : POSITION, float4 uv : TEXCOORD1) : SV_Position { return p + uv; }")
        self.write("kiln.ini", "[shader s]\nsource = s.hlsl\nstage = vertex\nheaders = on\n")
        use = '#include "s.h"\nchar holds[s_POSITION0_LOCATION == 0 && s_TEXCOORD1_LOCATION == 1 && %s == 1 ? 1 : -1];'
        self.kiln("build")
        self.compile_everywhere(use % "s_uv_LOCATION")
        self.write("s.vert", "#version 450\nlayout(location = 0) in vec4 POSITION;\nlayout(location = 1) in vec4 TEXCOORD1;\n"
                             "void main() { gl_Position = POSITION + TEXCOORD1; }")
        listing = self.kiln("compile", "s.vert", "--emit", "spirv-text", "-o", "-")
        self.write("s.spvasm", listing.replace(' "POSITION"', ' "in.var.POSITION"').replace(' "TEXCOORD1"', ' "in.var.TEXCOORD1"'))
        self.write("kiln.ini", "[shader s]\nsource = s.spvasm\nstage = vertex\nheaders = on\n")
        self.kiln("build")
        self.compile_everywhere(use % "s_in_var_TEXCOORD1_LOCATION")

    def test_hlsl_values_arrive_under_each_layout(self):
        common = "C.m[1][0] = 1; C.m[2][2] = 2; C.r[1][2] = 4; C.weights[2][0] = 5; C.lights[1].cells[1] = 8;"
        layouts = {"-fvk-use-gl-layout": common, "-Zpc": common,
                   "-fvk-use-dx-layout": "C.m[4] = 1; C.m[10] = 2; C.r[1][2] = 4; C.weights[8] = 5; C.lights_last.cells[1] = 8;",
                   "-fvk-use-scalar-layout": common.replace("weights[2][0]", "weights[2]")}
        for flag, fill in layouts.items():
            with self.subTest(flag):
                self.build("s.hlsl", HLSL, f"flags = {flag}")
                self.check_arrival("s.hlsl", HLSL_FILL + fill, {"C": "buffer C", "triples": "buffer triples", "push": "push"},
                                   11, f"//! flags {flag}\n")

    def test_glsl_values_arrive(self):
        self.build("s.glsl", GLSL)
        self.assertIn("offsetof(s_b, s2) == 96", self.header())
        self.check_arrival("s.glsl", "union { s_b b; char bytes[s_b_ELEMENTS_OFFSET + 2 * sizeof(s_b_element)]; } all = {0};"
                           "all.b.s1[1][2].b = 1; all.b.s2.a = 2; all.b.m[1][2] = 3; all.b.class_ = 1; all.b.d = 5;"
                           "((s_b_element *)(all.bytes + s_b_ELEMENTS_OFFSET))[1][2] = 6;", {"all": "buffer b"}, 6)

    def test_a_layout_is_advised_only_where_it_helps(self):
        targets, advice = "targets = vulkan1.2, dxil", "'layout = dx' gives both"
        for head in ("cbuffer C { float3x3 m; float f; };", "tbuffer C { float2 a[2]; float f; };",
                     "struct S { float3 v; }; StructuredBuffer<S> C;\n#define f C[0].v.x"):
            self.assertIn(advice, self.build("s.hlsl", hlsl("f", head), targets))
            self.assertNotIn("warning", self.build("s.hlsl", hlsl("f", head), f"{targets}\nlayout = dx"))
        for head, keys in (("cbuffer C { row_major float2x2 m; float f; };", ""),
                           ("cbuffer C { float f; min16float low; };", ""), ("cbuffer C { float f; min16float low; };", "layout = dx")):
            self.start_afresh()
            text = self.build("s.hlsl", hlsl("f", head), f"{targets}\n{keys}")
            self.assertIn("warning: in 'C'", text)
            self.assertNotIn(advice, text)

    def test_targets_that_differ_get_a_struct_each_and_a_warning(self):
        text = self.build("s.hlsl", hlsl("f", "cbuffer C { float3x3 m; float f; };"), "targets = vulkan1.2, dxil")
        self.assertRegex(text, "s.hlsl:2.*warning: in 'C', 'f' is at offset 48 for vulkan1.2, but 44 for dxil")
        self.assertIn("offsetof(s_C_dxil, f) == 44", self.header())
        self.assertIn("offsetof(s_C_vulkan1_2, f) == 48", self.header())
        self.compile_everywhere('#include "s.h"\nint numbers[] = {s_C_BINDING, s_C_SET, s_C_REGISTER, s_C_SPACE};\n')

    def test_options(self):
        self.build("s.hlsl", hlsl("a[0].x", "cbuffer C { float4 a[N]; };"), 'option.N = 1, 2\noption.M = -1, 1, a?"b"\\c')
        self.compile_everywhere('#include "s.h"\nchar a[sizeof(s_C_N_2) == 32 && s_N_2 == 1 && s_M_minus_1 == 0 ? 1 : -1];\n'
                                "const char *text(void) { return s_M_text(s_M_1); }\n")

    def test_awkward_names_compile_together(self):
        names = ["3d sky", "class", "a-b", "a_b", "a.b", "static", "été", "*"]
        self.write("kiln.ini", "[project]\nheaders = on\nstage = compute\n" + "".join(f"[shader {name}]\nsource = s.hlsl\n" for name in names))
        self.write("s.hlsl", hlsl("restrict + asm_ + x", "cbuffer assert { float restrict, asm_, _asm, offsetof, linux; }; float x;"))
        self.kiln("build")
        self.compile_everywhere("".join(f'#include "{name}.h"\n' for name in names) + "a_b_assert a; a_b_2_assert b; shader_3d_sky_Globals c;\n")

    def test_another_file_of_that_name_is_kept(self):
        self.write("build/shaders/include/s.h", "int mine;\n")
        self.write("kiln.ini", "[shader s]\nsource = s.hlsl\nstage = compute\nheaders = on\n")
        self.write("s.hlsl", hlsl())
        self.assertIn("will not replace it", self.kiln("build", status=1))
        self.kiln("clean")
        self.assertEqual(self.header(), "int mine;\n")

    def test_is_rewritten_only_when_its_text_changes(self):
        self.build("s.hlsl", hlsl("a", "cbuffer C { float a; };"))
        header = self.root / "build/shaders/include/s.h"
        before = header.stat()
        self.build("s.hlsl", hlsl("a * 2", "\ncbuffer C { float a; };"))
        self.assertEqual((header.stat().st_ino, header.stat().st_mtime_ns), (before.st_ino, before.st_mtime_ns))
        self.build("s.hlsl", hlsl("a", "cbuffer C { float b, a; };"))
        header.unlink()
        self.kiln("build")
        self.assertIn("offsetof(s_C, a) == 4", self.header())
        self.build("s.hlsl", hlsl(), "headers = off")
        self.assertFalse(header.parent.exists())


if __name__ == "__main__":
    unittest.main()
