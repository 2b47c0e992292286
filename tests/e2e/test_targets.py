"""MSL and ESSL: the text, and the remap that tells where its resources are."""

import json
import re
import unittest

from harness import ProjectTest

SOURCE = """
cbuffer Frame : register(b3, space1) { float4x4 view; float4 tint; };
struct Push { [[vk::offset(12)]] float gain; };
[[vk::push_constant]] Push push;
Texture2D albedo : register(t7);
Texture2D<float> heights : register(t8);
SamplerState smooth_sampler : register(s9);
SamplerState sharp_sampler : register(s10);
struct Varyings { float4 position : SV_Position; float2 uv : UV; };
Varyings vs_main(float4 position : POSITION) {
    Varyings result = {mul(view, position), position.xy * heights.Load(int3(0, 0, 0))};
    return result;
}
float4 ps_main(Varyings given) : SV_Target {
    return (albedo.Sample(smooth_sampler, given.uv) + albedo.Sample(sharp_sampler, given.uv)) * tint * push.gain;
}
"""


class Targets(ProjectTest):
    def build(self, target: str, profile: str, keys: str = "") -> dict[str, tuple[str, dict]]:
        self.write("lit.hlsl", SOURCE)
        self.write("kiln.ini", f"[shader lit]\nsource = lit.hlsl\nvertex = vs_main\nfragment = ps_main\n"
                               f"targets = {target}\nheaders = on\n{keys}")
        self.kiln("build", "--profile", profile)
        return {job["stage"]: (self.read(job["output"]).decode(), json.loads(self.read(job["reflection"])))
                for job in self.jobs()}

    def link(self, stages: dict) -> None:
        self.write("out.vert", stages["vertex"][0])
        self.write("out.frag", stages["fragment"][0])
        self.run_program("glslangValidator", "-l", "out.vert", "out.frag")

    def test_essl_stages_link_and_bind_where_the_remap_says(self):
        for profile, keys in ("debug", ""), ("release", "optimize = speed"):
            stages = self.build("essl", profile, keys)
            self.link(stages)
            rows = [(row, text) for text, reflection in stages.values() for row in reflection["remap"]]
            self.assertCountEqual([(row["name"], row.get("sampler")) for row, _ in rows], [
                ("Frame", None), ("heights", None), ("Frame", None), ("push", None), ("albedo", "smooth_sampler"),
                ("albedo", "sharp_sampler")])
            self.assertEqual(len({(row["slot"], row["index"]) for row, _ in rows}), len(rows))
            for row, text in rows:
                self.assertRegex(text, r"ps_push\.gain" if row["slot"] == "uniform" else
                                 rf"binding = {row['index']}\b.* {row['symbol']}\b")

    def test_essl_slots_follow_set_and_binding(self):
        self.write("a_ps.hlsl", """
            Texture2D late : register(t2); Texture2D early : register(t1);
            SamplerState second : register(s4); SamplerState first : register(s3);
            cbuffer B : register(b0, space1) { float b; }; cbuffer A : register(b5) { float a; };
            float4 main() : SV_Target { return b * late.Sample(second, 0) * late.Sample(first, 0) * early.Sample(first, 0) * a; }""")
        self.kiln("compile", "a_ps.hlsl", "--target=essl", "-o", "a.essl", "--reflection=a.json")
        self.assertEqual([(row["name"], row.get("sampler"), row["index"]) for row in json.loads(self.read("a.json"))["remap"]],
                         [("A", None, 0), ("B", None, 1), ("early", "first", 0), ("late", "first", 1), ("late", "second", 2)])

    def test_essl_300_links_by_name(self):
        stages = self.build("essl", "debug", "essl_version = 300")
        self.assertIn("#version 300 es", stages["vertex"][0])
        self.assertIn("out vec2 varying0;", stages["vertex"][0])
        self.link(stages)

    def test_msl_has_the_remap_s_slots_and_so_has_the_header(self):
        text, reflection = self.build("msl", "debug")["fragment"]
        self.assertCountEqual([(row["name"], row["slot"], str(row["index"])) for row in reflection["remap"]],
                              re.findall(r"(\w+) \[\[(buffer|texture|sampler)\((\d+)\)", text))
        index = next(row["index"] for row in reflection["remap"] if row["name"] == "sharp_sampler")
        self.assertIn(f"lit_sharp_sampler_SAMPLER = {index}", self.read("build/shaders/include/lit.h").decode())

    def test_msl_s_entry_point_is_reflected_by_its_new_name(self):
        self.write("a.comp", "#version 450\nlayout(binding = 4) buffer B { uint n[]; } b;\n"
                             "void main() { b.n[0] = b.n.length(); }")
        text = self.kiln("compile", "a.comp", "--target=msl", "-o", "-", "--reflection=a.json")
        reflection = json.loads(self.read("a.json"))
        self.assertIn(f"kernel void {reflection['entry']}(", text)
        self.assertIn({"name": "spvBufferSizeConstants", "slot": "buffer", "index": 25}, reflection["remap"])

    def test_what_a_language_lacks_is_an_error(self):
        self.write("a.geom", "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\n"
                             "void main() { gl_ViewportIndex = 1; EmitVertex(); }")
        self.write("a_ps.hlsl", "Texture2D all[];\nfloat4 main(uint i : I) : SV_Target { return all[i][int2(0, 0)]; }")
        for source, target, cause in (("a.geom", "msl", "geometry stage"), ("a.geom", "essl", "gl_ViewportIndex"),
                                      ("a_ps.hlsl", "msl", "unbounded array 'all'")):
            self.assertRegex(self.kiln("compile", source, "--target", target, "-o", "out", status=1),
                             f"{source}(:\\d+)*: error: not supported: .*{cause}")

    def metal(self, name: str, source: str, *flags: str) -> tuple[str, dict]:
        self.write(name, source)
        text = self.kiln("compile", name, "--target=msl", "-o", "-", "--reflection=a.json", *flags)
        return text, json.loads(self.read("a.json"))

    def test_msl_slots_follow_set_and_binding(self):
        text, reflection = self.metal("a_ps.hlsl", """
            struct Push { float gain; }; [[vk::push_constant]] Push push;
            Texture2D late : register(t0, space1); Texture2D pair[2] : register(t5); Texture2D early : register(t1);
            SamplerState second : register(s9); SamplerState first : register(s1);
            RWTexture2D<uint> counts : register(u7); StructuredBuffer<float4> last : register(t8);
            cbuffer Frame : register(b2) { float4 tint; };
            float4 main(float2 uv : UV) : SV_Target {
                InterlockedAdd(counts[uint2(uv)], 1);
                return push.gain * last[0] * late.Sample(second, uv) * pair[1].Sample(second, uv) * tint
                     * early.Sample(first, uv);
            }""")
        wanted = [("early", "texture", 0), ("first", "sampler", 0), ("Frame", "buffer", 0), ("pair", "texture", 1),
                  ("counts", "texture", 3), ("counts", "buffer", 1), ("last", "buffer", 2), ("second", "sampler", 1),
                  ("late", "texture", 4), ("push", "buffer", 3)]
        self.assertEqual([(row["name"], row["slot"], row["index"]) for row in reflection["remap"]], wanted)
        for name, slot, index in wanted:
            self.assertRegex(text, rf"\b{name}(_atomic)? \[\[{slot}\({index}\)")

    def test_msl_gives_two_views_of_one_buffer_one_slot(self):
        text, reflection = self.metal("a.comp", """#version 450
            layout(binding = 3) buffer C { uint c[]; } other;
            layout(binding = 1) buffer A { uint a[]; } words; layout(binding = 1) buffer B { vec4 b[]; } vectors;
            void main() { other.c[0] = words.a[0]; vectors.b[1] = vec4(1); }""")
        self.assertEqual({row["name"]: row["index"] for row in reflection["remap"]},
                         {"words": 0, "vectors": 0, "other": 1})
        self.assertEqual(re.findall(r"\[\[buffer\((\d+)", text), ["0", "1"])

    def test_msl_takes_the_rows_of_a_matrix_apart(self):
        text, _ = self.metal("a.hlsl", """
            RWStructuredBuffer<float4x3> all; StructuredBuffer<int> numbers; RWStructuredBuffer<float3> result;
            [numthreads(1, 1, 1)] void main() {
                result[0] = all[0][numbers[0]];
                all[1][numbers[1]] = float3(4, 5, 6);
                all[2][numbers[2]].zx = 7;
            }""", "--stage=compute")
        self.assertEqual(re.findall(r"all0._m0\[0u\]\[(\d)u\]\)\[_\d+\];", text), ["0", "1", "2"])
        self.assertEqual(re.findall(r"all0._m0\[(\d)u\]\[(\d)u\]\)\[_\d+\] =", text),
                         [("1", "0"), ("1", "1"), ("1", "2"), ("2", "2"), ("2", "0")])

    def test_msl_renames_what_metal_reserves(self):
        text, reflection = self.metal("a.frag", """#version 450
            struct array { float half3; float new; float rotate; };
            layout(binding = 0) uniform Block { array values; } texture2d;
            layout(location = 0) in vec3 delete; layout(location = 0) out vec4 color;
            float main0(float x) { return x + 2; }
            float rsqrt(float x) { return main0(x); }
            void main() {
                float dot = dot(delete, delete), as_type = rsqrt(dot);
                color = vec4(as_type, texture2d.values.half3, texture2d.values.new, texture2d.values.rotate);
            }""")
        for name in "struct array0", "half30;", "new0;", "float rotate;", "texture2d0 [[", "delete0 [[", \
                "float rsqrt0(", "float main00(", "main0_out main0(", "dot0 = dot(", "as_type0 = rsqrt0(":
            self.assertIn(name, text)
        self.assertEqual(reflection["remap"][0]["name"], "texture2d")
        text, reflection = self.metal("a.hlsl", "[numthreads(1, 1, 1)] void kernel() {}", "--stage=compute",
                                      "--entry=kernel")
        self.assertIn("kernel void kernel0(", text)
        self.assertEqual(reflection["entry"], "kernel0")

    def test_essl_300_is_refused_or_passes_a_compiler_of_300(self):
        taken = ("c = fma(a, a, a)", "c = vec4(mix(i, i * 2, lessThan(i, ivec4(1))))", "c.x = packHalf2x16(a.xy)")
        refused = ("c = vec4(bitCount(i))", "c = ldexp(a, i)", "c = unpackUnorm4x8(i.x)", "c = textureGather(t, a.xy)",
                   "c.x = float(gl_HelperInvocation)", "c.x = gl_SampleID", "c = texelFetch(m, i.xy, 0)")
        for statement in taken + refused:
            self.write("a.frag", "#version 450\nlayout(location = 0) in vec4 a; layout(location = 1) flat in ivec4 i;\n"
                                 "layout(location = 0) out vec4 c; layout(binding = 0) uniform sampler2D t;\n"
                                 f"layout(binding = 1) uniform sampler2DMS m;\nvoid main() {{\n{statement};\n}}")
            said = self.kiln("compile", "a.frag", "--target=essl", "--essl-version=300", "-o", "out.frag",
                             status=int(statement in refused))
            if statement in refused:
                self.assertRegex(said, "a.frag:6:.* 310")
            else:
                self.run_program("glslangValidator", "out.frag")


if __name__ == "__main__":
    unittest.main()
