"""Checks between the stages of a pipeline."""

import unittest

from harness import ProjectTest


class Stages(ProjectTest):
    def glsl(self, status: int, vertex: str, fragment: str, uses: tuple[str, str] = ("", ""), keys: str = "") -> str:
        self.write("kiln.ini", f"[shader s]\nsource = *.vert, *.frag\n{keys}\n")
        self.write("s.vert", f"#version 450\n{vertex}\nvoid main() {{ {uses[0]}; }}\n")
        self.write("s.frag", f"#version 450\nlayout(location = 0) out vec4 color;\n{fragment}\nvoid main() {{ {uses[1]}; }}\n")
        return self.kiln("build", status=status)

    def hlsl(self, status: int, outputs: str, inputs: str, value: str, head: str = "", first: str = "0") -> str:
        self.write("kiln.ini", "[shader s]\nsource = s.hlsl\nvertex = vs\nfragment = ps\noption.N = 0, 1, 2\n")
        self.write("s.hlsl", f"struct Out {{ float4 p : SV_Position; {outputs} }};\nstruct In {{ {inputs} }};\n{head}\n"
                             f"Out vs() {{ Out o = (Out)0; o.p = {first}; return o; }}\n"
                             f"float4 ps(In i) : SV_Target {{ return {value}; }}\n")
        return self.kiln("build", status=status)

    def test_unwritten_input_fails_until_it_is_mended(self):
        written, read = "layout(location = 0) out vec2 uv;", "layout(location = 1) in vec2 uv;"
        self.assertRegex(self.glsl(1, written, read, keys="bundle = x"),
                         r"s.frag:3:\d+: error: .*'uv'.*does not write[\s\S]*s.vert:3:\d+: note")
        self.assertFalse((self.root / "build/shaders/x.kiln").exists())
        self.assertIn("does not write", self.kiln("build", status=1))
        self.assertIn("does not write", self.run_program("ninja", "-C", "build/shaders", status=1))
        self.kiln("pack", "-o", "x.kiln", status=1)
        self.glsl(0, written, read, keys="check_stages = off")
        self.glsl(0, written, read.replace("1", "0"))
        self.assertIn("nothing to do", self.kiln("build"))

    def test_another_type(self):
        text = self.glsl(1, "layout(location = 0) out vec3 uv;", "layout(location = 0) in vec2 uv;")
        self.assertRegex(text, r"s.frag:3:.*vec2.*another type[\s\S]*s.vert:2:.*vec3")
        self.assertIn("another type", self.glsl(1, "layout(location = 0) out int n;", "layout(location = 0) flat in uint n;"))

    def test_blocks_arrays_and_matrices_match_by_location(self):
        self.glsl(0, "layout(location = 0) out Block { vec2 a; mat3 m; vec4 b[2]; } block;",
                  "layout(location = 2) in vec3 column; layout(location = 5) in vec4 last;")

    def test_a_geometry_stage_stands_between(self):
        self.write("s.geom", "#version 450\nlayout(points) in; layout(points, max_vertices = 1) out;\n"
                             "layout(location = 0) in vec3 a[]; layout(location = 0) out vec2 b;\nvoid main() {}\n")
        self.glsl(0, "layout(location = 0) out vec3 a;", "layout(location = 0) in vec2 b;", keys="source = s.geom")
        self.assertIn("geometry stage reads", self.glsl(1, "", "", keys="source = s.geom"))

    def test_many_files_are_paired_by_name_on_request(self):
        self.write("other.vert", "#version 450\nvoid main() {}\n")
        self.glsl(0, "", "layout(location = 0) in vec2 uv;")
        self.glsl(1, "", "layout(location = 0) in vec2 uv;", keys="check_stages = on")

    def test_one_binding_with_two_meanings(self):
        block, uses = "layout(binding = 2) uniform U { vec4 a; } u;", ("gl_Position = u.a", "color = u.a")
        text = self.glsl(1, block, "layout(binding = 2) uniform sampler2D t;", (uses[0], "color = texture(t, vec2(0))"))
        self.assertRegex(text, r"s.frag:3:.*binding 2 of set 0[\s\S]*s.vert:2:")
        self.assertIn("disagree on 'x'", self.glsl(1, block, block.replace("vec4", "float x; vec4"), uses))
        self.glsl(0, block, block.replace("a;", "a, more;"), uses)

    def test_hlsl_semantics(self):
        self.hlsl(0, "float2 a : UV; float2 b : TINT;", "float2 a : uv0;", "i.a.x")
        text = self.hlsl(1, "float2 a : UV; float2 b : TINT;", "float2 b : TINT;", "i.b.x")
        self.assertEqual(text.count("error"), 1, text)
        self.assertIn("another location", text)
        self.assertRegex(self.hlsl(1, "float3 a : UV;", "float2 a : UV;", "i.a.x"), r"s.hlsl:2:.*type[\s\S]*s.hlsl:1:")
        self.assertIn("does not write", self.hlsl(1, "float2 a : UV;", "float2 c : COLOR;", "i.c.x"))
        self.hlsl(0, "[[vk::location(3)]] float2 a : UV;", "[[vk::location(3)]] float2 c : COLOR;", "i.c.x")

    def test_a_fault_of_one_permutation_names_it(self):
        head = "Buffer<float4> a : register(t0); Buffer<float4> b : register(t0);"
        text = self.hlsl(1, "", "float4 p : SV_Position;", "N == 2 ? b[0] : 0", head, "a[0]")
        self.assertRegex(text, r"different variables[\s\S]*N=2")


if __name__ == "__main__":
    unittest.main()
