"""What a pixel shader's inputs, outputs and modes become in DXIL."""

import unittest

from containers import DxilTest

FEATURE_INNER_COVERAGE = 0x400
SAMPLE_INDEX, DEPTH, DEPTH_LESS_EQUAL, DEPTH_GREATER_EQUAL = 12, 17, 18, 19


class Pixels(DxilTest):
    def glsl(self, declarations: str, value: str):
        return self.compile_file("a.frag", f"""#version 450
            #extension GL_EXT_fragment_shader_barycentric : enable
            layout(location = 0) out vec4 color;
            {declarations}
            void main() {{ color = vec4({value}); }}""")

    def signatures(self, container) -> list:
        return container.metadata("dx.entryPoints")[0][2]

    def test_interpolation_modes(self):
        modes = {"": 2, "centroid": 3, "noperspective": 4, "noperspective centroid": 5, "sample": 6,
                 "noperspective sample": 7, "nointerpolation": 1}
        inputs = ", ".join(f"{words} float a{i} : A{i}" for i, words in enumerate(modes))
        container = self.compile(f"void main({inputs}) {{}}", "ps_6_0")
        self.assertEqual([element[5] for element in self.signatures(container)[0]], list(modes.values()))

    def test_an_offset_becomes_sixteenths_of_a_pixel(self):
        container = self.glsl("layout(location = 0) in float a;",
                              "interpolateAtOffset(a, vec2(-0.5, 0.5)), interpolateAtOffset(a, vec2(-0.1, 0.1)), 0, 0")
        self.assertEqual([call[4:] for call in container.calls("evalSnapped")], [["-8", "7"], ["-2", "1"]])

    def test_a_computed_vertex_reads_all_three(self):
        container = self.glsl("layout(location = 0) pervertexEXT in float a[3]; layout(location = 1) flat in int i;",
                              "a[i]")
        self.assertEqual([call[4] for call in container.calls("attributeAtVertex")], ["0", "1", "2"])

    def test_the_position_of_a_sample_runs_the_shader_for_each_and_counts_from_the_corner(self):
        container = self.glsl("", "gl_SamplePosition.x")
        self.assertIn(SAMPLE_INDEX, [element[3] for element in self.signatures(container)[0]])
        self.assertRegex(container.text, r"fadd float %\d+, 5.000000e-01")

    def test_the_layout_of_the_depth_chooses_its_semantic(self):
        for layout, kind in [("any", DEPTH), ("less", DEPTH_LESS_EQUAL), ("greater", DEPTH_GREATER_EQUAL)]:
            container = self.glsl(f"layout(depth_{layout}) out float gl_FragDepth;", "gl_FragDepth = 0.5")
            self.assertIn(kind, [element[3] for element in self.signatures(container)[1]])

    def test_a_helper_lane_is_one_operation_from_6_6_on(self):
        container = self.compile("float main() : SV_Target { return IsHelperLane(); }", "ps_6_6")
        self.assertEqual(container.calls("isHelperLane"), [["221"]])

    def test_inner_coverage_is_a_feature(self):
        container = self.compile("uint main(uint a : SV_InnerCoverage) : SV_Target { return a; }", "ps_6_0")
        self.assertEqual(container.words("SFI0"), [FEATURE_INNER_COVERAGE, 0])

    def test_modes_become_attributes_of_the_function(self):
        for attribute, flags, expected in [("", ("-denorm", "preserve"), '"fp32-denorm-mode"="preserve"'),
                                           ("", ("-denorm", "ftz"), '"fp32-denorm-mode"="ftz"'),
                                           ("[WaveOpsIncludeHelperLanes]", (), '"waveops-include-helper-lanes"')]:
            self.assertIn(expected, self.compile(attribute + " void main() {}", "ps_6_7", *flags).text)

    def test_an_output_that_was_never_given_a_value_is_not_written(self):
        container = self.compile("struct Output { float2 a : A; bool2 b : B; };"
                                 "Output main() { Output o; o.a.y = 1; o.b.x = true; return o; }", "vs_6_0")
        self.assertEqual([(call[1], call[3]) for call in container.calls("storeOutput")], [("0", "1"), ("1", "0")])

    def test_a_librarys_index_is_marked_non_uniform(self):
        source = "Buffer<float> all[2][3]; export float f(uint i) {{ return all[{}][1][0]; }}"
        self.assertIn("!dx.nonuniform", self.compile(source.format("NonUniformResourceIndex(i)"), "lib_6_3").text)
        self.assertRegex(self.compile(source.format("i"), "lib_6_3").text, r"mul i32 %\w+, 3\n.*add i32 %\d+, 1\n")

    def test_an_array_of_distances_is_packed_tightly_into_rows_that_follow_each_other(self):
        container = self.compile("void main(float a[2] : SV_ClipDistance, float2 b : SV_CullDistance, float4 c : C) {}",
                                 "ps_6_0", "-pack-optimized")
        self.assertEqual([element[8:10] for element in self.signatures(container)[0]], [[1, 0], [1, 1], [0, 0]])


if __name__ == "__main__":
    unittest.main()
