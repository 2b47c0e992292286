"""GLSL's inputs and outputs as Direct3D's signatures, by the rules of docs/dxil.md."""

import re
import unittest

from containers import Container, DxilTest, tags_of
from test_stages import rows
from test_vulkan import glsl

UNDEFINED, CONSTANT, LINEAR, CENTROID, FLAT_LINEAR, FLAT_CENTROID, SAMPLE, FLAT_SAMPLE = range(8)
OUTPUT = "layout(location = 0) out float o;"
TRIANGLES = "layout(triangles, equal_spacing, cw) in; void main() {}"


def interpolations(container: Container) -> dict[str, int]:
    return {f"{element[1]}{element[4][0]}": element[5] for element in container.metadata("dx.entryPoints")[0][2][0]}


def properties(container: Container) -> dict:
    return tags_of(container.metadata("dx.entryPoints")[0][4])


def stored(container: Container) -> list[str]:
    return [call[4] for call in container.calls("storeOutput")]


class VaryingTest(DxilTest):
    def shader(self, stage: str, text: str, extensions: str = "") -> Container:
        return self.compile_file(f"a.{stage}", glsl(extensions, text))

    def refused(self, stage: str, text: str, extensions: str = "") -> str:
        self.write(f"a.{stage}", glsl(extensions, text))
        return self.kiln("compile", f"a.{stage}", "--target", "dxil", "-o", "a.dxil", status=1)


class Vertices(VaryingTest):
    def test_an_attribute_is_one_element_whatever_shares_it(self):
        container = self.shader("vert", """
            layout(location = 1, component = 2) in float z;
            layout(location = 1) in vec2 xy;
            layout(location = 2) in mat2 m;
            layout(location = 7) in float unread;
            void main() { gl_Position = vec4(z, xy.y, m[1][0], m[0][1]); }""")
        self.assertEqual(rows(container, "ISG1"), ["TEXCOORD1 0.xyz yz", "TEXCOORD2 1.xy y", "TEXCOORD3 2.xy x"])

    def test_arrays_of_structs_take_their_locations_in_turn(self):
        container = self.shader("vert", """
            struct S { vec2 a; float b[2]; };
            layout(location = 2) out S list[2];
            layout(location = 9) out Block { float first; layout(location = 12, component = 1) float moved; float next; };
            void main() { list[1].b[1] = 1; }""")
        self.assertEqual([row.split()[:2] for row in rows(container, "OSG1")], [
            ["TEXCOORD2", "3.xy"], ["TEXCOORD3", "4.x"], ["TEXCOORD4", "5.x"], ["TEXCOORD5", "6.xy"], ["TEXCOORD6", "7.x"],
            ["TEXCOORD7", "8.x"], ["TEXCOORD9", "10.x"], ["TEXCOORD_Y12", "13.y"], ["TEXCOORD13", "14.x"]])

    def test_clip_distances_start_at_the_front_and_cull_distances_at_the_back(self):
        source = "out float gl_ClipDistance[%d], gl_CullDistance[%d]; void main() { gl_ClipDistance[0] = gl_CullDistance[0] = 1; }"
        self.assertEqual([row.split()[:2] for row in rows(self.shader("vert", source % (5, 2)), "OSG1")],
                         [["SV_ClipDistance0", "29.xyzw"], ["SV_ClipDistance1", "30.x"], ["SV_CullDistance0", "30.zw"]])
        self.assertEqual([row.split()[:2] for row in rows(self.shader("vert", source % (1, 6)), "OSG1")],
                         [["SV_ClipDistance0", "29.x"], ["SV_CullDistance0", "29.zw"], ["SV_CullDistance1", "30.xyzw"]])

    def test_numbers_have_their_own_rows(self):
        container = self.shader("vert", "void main() { gl_Layer = 1; gl_ViewportIndex = 2; gl_PrimitiveShadingRateEXT = 0; }",
                                "ARB_shader_viewport_layer_array EXT_fragment_shading_rate")
        self.assertEqual(rows(container, "OSG1"), ["SV_ShadingRate0 28.x x", "SV_RenderTargetArrayIndex0 31.x x",
                                                   "SV_ViewportArrayIndex0 31.y y"])

    def test_the_last_location(self):
        source = "layout(location = %d) out float a[2]; void main() { a[0] = 1; }"
        self.assertEqual([row.split()[1] for row in rows(self.shader("vert", source % 29), "OSG1")], ["30.x", "31.x"])
        self.assertIn("its location is too high", self.refused("vert", source % 30))

    def test_the_first_instance_is_told_from_model_6_8_on(self):
        self.write("a.vert", glsl("", "void main() { gl_Position = vec4(gl_InstanceIndex); }"))
        words = ["compile", "a.vert", "--target", "dxil", "-o", "a.dxil", "--shader-model"]
        self.assertEqual(self.kiln(*words, "6.7").count("first instance"), 1)
        self.assertEqual(self.container("a.dxil").calls("startInstanceLocation"), [])
        self.assertNotIn("warning", self.kiln(*words, "6.8"))
        self.assertEqual(self.container("a.dxil").calls("startInstanceLocation"), [["257"]])

    def test_there_is_one_device_and_one_size_of_point(self):
        container = self.shader("vert", OUTPUT + "void main() { gl_PointSize = 1; o = gl_DeviceIndex + 3; }", "EXT_device_group")
        self.assertEqual(stored(container), ["3.000000e+00"])


class Fragments(VaryingTest):
    def test_interpolation(self):
        container = self.shader("frag", OUTPUT + """
            layout(location = 0) in float a;
            layout(location = 1) flat in float b;
            layout(location = 2) centroid in float c;
            layout(location = 3) noperspective in float d;
            layout(location = 4) noperspective centroid in float e;
            layout(location = 5) flat in int f;
            void main() { o = a + b + c + d + e + f + gl_FragCoord.x; }""")
        self.assertEqual(interpolations(container), {
            "TEXCOORD0": LINEAR, "TEXCOORD1": CONSTANT, "TEXCOORD2": CENTROID, "TEXCOORD3": FLAT_LINEAR,
            "TEXCOORD4": FLAT_CENTROID, "TEXCOORD5": CONSTANT, "SV_Position0": FLAT_LINEAR})

    def test_the_position_is_a_sample_s_if_the_shader_runs_for_each(self):
        for value, others in [("a", {"TEXCOORD0": SAMPLE}), ("gl_SampleID", {"SV_SampleIndex0": CONSTANT}),
                              ("gl_SamplePosition.x", {"SV_SampleIndex0": CONSTANT}),
                              ("gl_SampleID + gl_SamplePosition.x", {"SV_SampleIndex0": CONSTANT})]:
            with self.subTest(value):
                container = self.shader("frag", f"{OUTPUT} layout(location = 0) sample in float a; void main() {{ o = gl_FragCoord.x + {value}; }}")
                self.assertEqual(interpolations(container), {"SV_Position0": FLAT_SAMPLE, **others})
                self.assertEqual(len(rows(container, "ISG1")), 2)

    def test_a_promise_about_the_depth_is_dropped_if_it_would_move_the_position(self):
        for layout, value, name in [("greater", "1", "SV_DepthGreaterEqual"), ("less", "1", "SV_DepthLessEqual"), ("any", "1", "SV_Depth"),
                                    ("less", "gl_FragCoord.z", "SV_Depth"), ("less", "gl_FragCoord.z + gl_SampleID", "SV_DepthLessEqual")]:
            with self.subTest(layout=layout, value=value):
                container = self.shader("frag", f"layout(depth_{layout}) out float gl_FragDepth; void main() {{ gl_FragDepth = {value}; }}")
                self.assertEqual(rows(container, "OSG1"), [f"{name}0 -1.x x"])

    def test_two_kinds_of_barycentrics(self):
        container = self.shader("frag", OUTPUT + "void main() { o = gl_BaryCoordEXT.x + gl_BaryCoordNoPerspEXT.y; }", "EXT_fragment_shader_barycentric")
        self.assertEqual(interpolations(container), {"SV_Barycentrics0": LINEAR, "SV_Barycentrics1": FLAT_LINEAR})

    def test_a_target_is_one_element_whatever_shares_it(self):
        container = self.shader("frag", """
            layout(location = 1, component = 1) out vec2 yz;
            layout(location = 1) out float x;
            layout(location = 2) out float list[2];
            void main() { yz = vec2(2, 3); x = 1; list = float[](4, 5); }""")
        self.assertEqual(rows(container, "OSG1"), ["SV_Target1 1.xyz xyz", "SV_Target2 2.x x", "SV_Target3 3.x x"])
        self.assertEqual([float(value) for value in stored(container)], [1, 2, 3, 4, 5])

    def test_a_point_is_one_pixel(self):
        self.assertEqual(stored(self.shader("frag", OUTPUT + "void main() { o = gl_PointCoord.y; }")), ["5.000000e-01"])

    def test_helper_invocations(self):
        source = glsl("", OUTPUT + "void main() { o = float(gl_HelperInvocation); }")
        self.assertEqual(self.compile_file("a.frag", source, "--shader-model", "6.6").calls("isHelperLane"), [["221"]])

    def test_a_flat_input_is_the_same_everywhere(self):
        container = self.shader("frag", OUTPUT + "layout(location = 0) flat in float a; void main() { o = interpolateAtCentroid(a); }")
        self.assertEqual((container.calls("evalCentroid"), len(container.calls("loadInput"))), ([], 1))

    def test_one_location_has_one_interpolation(self):
        source = OUTPUT + "layout(location = 0) in float a; layout(location = 0, component = 1) in float b; void main() { o = a + b; }"
        self.assertEqual(rows(self.shader("frag", source), "ISG1"), ["TEXCOORD0 1.x x", "TEXCOORD_Y0 1.y y"])


class Primitives(VaryingTest):
    def control(self, evaluation: str, text: str) -> Container:
        self.write("a.tese", glsl("", evaluation))
        return self.shader("tesc", "layout(vertices = 4) out;" + text)

    def test_the_tessellator_s_settings(self):
        for layout, settings, factors in [("isolines, equal_spacing", [1, 1, 2], 2), ("isolines, point_mode, equal_spacing", [1, 1, 1], 2),
                                          ("triangles, fractional_even_spacing, point_mode", [2, 4, 1], 4), ("quads, fractional_odd_spacing, cw", [3, 3, 3], 6)]:
            with self.subTest(layout):
                container = self.control(f"layout({layout}) in; void main() {{}}", "void main() { gl_TessLevelOuter[3] = gl_TessLevelInner[1] = 1; }")
                self.assertEqual(properties(container)[3][3:6], settings)
                self.assertEqual(len(rows(container, "PSG1")), factors)

    def test_a_patch_s_locations_follow_its_factors(self):
        container = self.control(TRIANGLES, "layout(location = 2) patch out Block { float a; vec2 b; }; void main() { a = gl_PatchVerticesIn; }")
        self.assertEqual([row.split()[:2] for row in rows(container, "PSG1")][3:],
                         [["SV_InsideTessFactor0", "4.x"], ["TEXCOORD2", "8.x"], ["TEXCOORD3", "9.xy"]])
        self.assertIn("4.000000e+00", [call[4] for call in container.calls("storePatchConstant")])

    def test_both_stages_have_the_position_once(self):
        hull = self.control(TRIANGLES, "void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; }")
        self.assertEqual((rows(hull, "ISG1"), rows(hull, "OSG1")), (["SV_Position0 0.xyzw xyzw"],) * 2)
        domain = self.shader("tese", "layout(triangles) in; layout(location = 1) in float unread[]; void main() { gl_Position = gl_in[1].gl_Position.yyyy; }")
        self.assertEqual((rows(domain, "ISG1"), rows(domain, "OSG1")), (["SV_Position0 0.xyzw y", "TEXCOORD1 2.x"], ["SV_Position0 0.xyzw xyzw"]))

    def test_a_control_shader_cannot_have_effects(self):
        self.write("a.tese", glsl("", TRIANGLES))
        for effect in "word = 1", "atomicAdd(word, 1)", "atomicCompSwap(word, 1, 2)", "imageStore(image, ivec2(0), vec4(1))", "imageStore(texels, 0, vec4(1))":
            with self.subTest(effect):
                self.assertIn("[control-shader-replay]", self.refused("tesc", f"""layout(vertices = 3) out;
                    layout(binding = 0) buffer B {{ uint word; }};
                    layout(binding = 1, r32f) uniform image2D image;
                    layout(binding = 2, r32f) uniform imageBuffer texels;
                    void main() {{ {effect}; }}"""))

    def test_a_geometry_shader_s_streams(self):
        container = self.shader("geom", """layout(lines_adjacency, invocations = 2) in; layout(points, max_vertices = 5) out;
            layout(location = 0, stream = 2) out float a;
            void main() { a = gl_InvocationID + gl_in[3].gl_Position.z + gl_PrimitiveIDIn; EmitStreamVertex(2); }""")
        self.assertEqual(properties(container)[1], [6, 5, 0b100, 1, 2])
        self.assertEqual([len(container.calls(name)) for name in ("gsInstanceID", "primitiveID", "emitStream")], [1, 1, 1])
        self.assertEqual(container.calls("loadInput"), [["4", "0", "0", "2", "3"]])

    def test_a_group_s_size_may_be_a_specialization_constant(self):
        container = self.shader("comp", "layout(local_size_x = 2, local_size_y = 3, local_size_z = 4, local_size_x_id = 0) in; void main() {}")
        self.assertEqual(properties(container)[4], [2, 3, 4])

    def test_a_task_shader_needs_no_payload(self):
        container = self.shader("task", "void main() { EmitMeshTasksEXT(1, 2, 3); }", "EXT_mesh_shader")
        self.assertEqual([call[1:4] for call in container.calls("dispatchMesh")], [["1", "2", "3"]])
        self.assertEqual(properties(container)[10][1], 4)


class Refusals(VaryingTest):
    def test_what_direct3d_lacks(self):
        word, image = "layout(binding = 0) buffer B { uint word; float real; uint64_t wide; };", "layout(binding = 1) uniform sampler2D image;"
        for stage, extensions, text, message in [
            ("comp", "EXT_shader_atomic_float", "void main() { atomicAdd(real, 1.0); }", "atomic arithmetic on floats"),
            ("comp", "KHR_shader_subgroup_arithmetic", "void main() { word = subgroupInclusiveMin(word); }", "scans for the least"),
            ("comp", "KHR_shader_subgroup_clustered", "void main() { word = subgroupClusteredAdd(word, 2); }", "a part of a wave"),
            ("comp", "EXT_buffer_reference", "layout(buffer_reference) buffer P { uint a; }; void main() { P(wide).a = 1; }", "pointers to buffers"),
            ("comp", "EXT_shader_8bit_storage", "layout(binding = 2) buffer C { uint8_t a; }; void main() { word = uint(a); }", "8-bit"),
            ("frag", "AMD_texture_gather_bias_lod", "void main() { real = textureGatherLodAMD(image, vec2(0), 1).x; }", "from a chosen level"),
            ("frag", "", "layout(binding = 2, r32ui) uniform uimage2DMS samples; void main() { imageAtomicAdd(samples, ivec2(0), 0, 1); }", "multisampled"),
            ("vert", "", "layout(location = 0, xfb_offset = 0) out float a; void main() { a = 1; }", "transform feedback"),
            ("mesh", "EXT_mesh_shader", "layout(points, max_vertices = 1, max_primitives = 1) out; void main() {}", "put out points"),
        ]:
            with self.subTest(message):
                said = self.refused(stage, word + image + text, f"ARB_gpu_shader_int64 {extensions}")
                self.assertRegex(said, rf"a\.{stage}.*error: .*{re.escape(message)}")


if __name__ == "__main__":
    unittest.main()
