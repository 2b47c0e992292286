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
                             f"{source}: error: not supported: .*{cause}")


if __name__ == "__main__":
    unittest.main()
